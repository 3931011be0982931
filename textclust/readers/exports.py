"""What marks the export of each survey tool, and which of its columns are not questions."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from textclust.codes import folded


@dataclass(frozen=True)
class Export:
    """The patterns match whole folded headers (see `folded`)."""

    name: str
    marks: tuple[str, ...]
    """Each must match a header."""
    metadata: str
    personal: str = ""
    """Names and addresses, which are removed as the file is read."""
    second_row: Literal["wording", "grid"] | None = None
    not_responses: tuple[str, str, str] | None = None
    """A header, the folded values under it that mark a row to leave out, and the reason."""
    blanks: tuple[str, ...] = ()


ADDRESS = (
    "e?mail(address)?|emailadresse|indirizzoe?mail|postaelettronica|correoelectronico"
    "|(电子)?邮箱|电子邮件(地址)?"
)
CONTACT = f"{ADDRESS}|ip(address|addr|adresse)?|indirizzoip|direccionip|ip地址"
"""Never a question or a feature, in any table."""
NAMES = (
    "(first|last|full|user|userfull|sur)?name|nome(completo)?|cognome|nombre(completo)?"
    "|(vor|nach)name|(您的|你的)?姓名|名称|全名|用户全名"
)
EXPORTS = (
    Export(
        "Qualtrics",
        ("responseid|v1", "startdate|v8", "enddate|v9", "finished|status|v10"),
        "v([1-9]|10)|(start|end|recorded)date|status|progress|durationinseconds|finished"
        "|response(id|set)|locationaccuracy|distributionchannel|userlanguage|qrecaptchascore"
        r"|q\d+(topics|parenttopics|firstclick|lastclick|pagesubmit|clickcount)|sc\d+",
        "name|recipient.*|external(data)?reference|location(latitude|longitude)",
        "wording",
        ("status", "1|17|.*(preview|vorschau|anteprima|vistaprevia|预览).*", "survey preview"),
    ),
    Export(
        "SurveyMonkey",
        ("respondentid", "collectorid|"),  # Grid questions leave blanks in the first row.
        r"(respondent|collector)id|(start|end)date|customdata\d*",
        "(first|last)name",
        "grid",
    ),
    Export(
        "LimeSurvey",
        ("datesubmitted|submitdate", "lastpage", "startlanguage"),
        "(response)?id|datesubmitted|submitdate|lastpage|startlanguage|seed|datestarted|startdate"
        "|datelastaction|datestamp|(total|interview)time|(group|question)time.*|filecount.*"
        "|referrerurl|refurl",
        "(first|last)name|token|accesscode",
        not_responses=("datesubmitted|submitdate", "", "unfinished response"),
    ),
    Export(
        "Wenjuanxing",
        ("序号", "提交答卷时间"),
        "序号|提交答卷时间|所用时间|来源|来源详情|总分",
        r"来自ip|\d*(您的|你的)?姓名|微信.*",
        blanks=("(跳过)", "(空)", "（跳过）", "（空）", "-2", "-3"),
    ),
    Export(
        "Microsoft Forms",
        (
            "id",
            "starttime|oradiinizio|startzeit|horadeinicio|开始时间",
            "completiontime|oradicompletamento|fertigstellungszeit|horadefinalizacion|完成时间",
        ),
        "id|starttime|oradiinizio|startzeit|horadeinicio|开始时间|completiontime|完成时间"
        "|oradicompletamento|fertigstellungszeit|horadefinalizacion|lastmodifiedtime"
        "|oraultimamodifica|上次修改时间|totalpoints|quizfeedback|language",
        NAMES,
    ),
    Export(
        "EvaSys",
        ("lehrveranstaltung", "kennung", "periode"),
        "teilbereich|anrede|titel|lehrveranstaltung|kennung|raumort|studiengang|lvart"
        "|teilnehmer(zahl)?|sekundardozenten|periode|bogen(nr)?|fragebogen|zeitstempel"
        "|datensatzursprung|vorname|nachname",
    ),
    Export(
        "Moodle Feedback",
        ("responsenumber|numerorisposta|numeroderespuesta|antwortnummer",),
        "responsenumber|numerorisposta|numeroderespuesta|antwortnummer|groups|date|idnumber",
        NAMES,
    ),
)
_GOOGLE = Export(
    "Google Forms",
    ("timestamp|informazionicronologiche|marcatemporal|zeitstempel|时间戳记?",),
    "timestamp|informazionicronologiche|marcatemporal|zeitstempel|时间戳记?|totalscore",
)


def export_of(header: Sequence[str]) -> Export | None:
    names = [folded(name) for name in header]
    for export in EXPORTS:
        if all(any(re.fullmatch(mark, name) for name in names) for mark in export.marks):
            # V1, V2... are also what R calls unnamed columns.
            if "v1" in names and all(re.fullmatch(r"v\d+|id|", name) for name in names):
                continue
            return export
    # A log may start with a time stamp too, but it has no sentences or grid rows for headers.
    asks = any(len(name.split()) > 3 or name.endswith(("]", "?", "？")) for name in header)
    return _GOOGLE if asks and re.fullmatch(_GOOGLE.marks[0], names[0]) else None


def header_of(export: Export, rows: list[list[str]]) -> tuple[list[str], list[str], int]:
    """The names and the wording of the columns, and how many of the rows are header."""
    names, below = rows[0], rows[1:]
    if export.second_row == "grid" and below and not below[0][0]:
        return _with_grid_rows(names, below[0]), names, 2
    if export.second_row == "wording" and below:
        # Someone may have deleted the extra rows by hand: a response has a date where they don't.
        start = next(i for i, name in enumerate(names) if folded(name) in ("startdate", "v8"))
        extra = [row for row in below[:2] if row[start] and not re.search(r"\d", row[start])]
        extra = extra if extra[:1] == below[:1] else []
        wording = next((row for row in extra if "ImportId" not in row[start]), names)
        keys = [w if re.fullmatch(r"V\d+", n) else n for n, w in zip(names, wording, strict=True)]
        return keys, wording, 1 + len(extra)
    return names, names, 1


def _with_grid_rows(questions: list[str], rows: list[str]) -> list[str]:
    names, stem = [], ""
    for question, row in zip(questions, rows, strict=True):
        stem = question or stem
        plain = folded(row) in ("", "response", "openendedresponse")
        names.append(question if plain else f"{stem} [{row}]")
    return names
