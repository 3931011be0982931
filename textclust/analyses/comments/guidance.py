"""Reading what the user knows: the codebook, a saved coder, and answers that people coded."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import pandas as pd

from textclust.analyses.comments.options import CommentsOptions
from textclust.analyses.comments.survey import Survey
from textclust.codes import folded, matching, tidied
from textclust.errors import InputError
from textclust.readers.layout import Layout
from textclust.readers.sheet import Sheet
from textclust.readers.tables import TableReader
from textclust.readers.wordlists import in_list
from textclust.text.coding.codebook import Code, key_of
from textclust.text.coding.coder import Coder
from textclust.text.coding.merging import merged_name
from textclust.wording import counted, quoted

CODEBOOK = Layout("codes", ("theme",), ("definition", "keyword", "example"), ("theme",))
CODED = Layout(
    "coded", ("id", "question", "text", "checked", "suggested"), required=("id", "label")
)
MOST_CODES = 200
ANY = ""
"""In place of a question: the codes are for all that the respondent wrote."""


@dataclass(frozen=True)
class Coded:
    """People's codes."""

    codes: dict[tuple[int, str], tuple[str, ...]] = field(default_factory=dict)
    """By respondent and question."""
    offered: tuple[str, ...] = ()
    """The themes that a report had suggested for these answers, once for each."""

    def answers(self, survey: Survey) -> pd.DataFrame:
        """A row per answer that is concerned: its `answer` number, and the coded `unit`."""
        units = {key: unit for unit, key in enumerate(self.codes)}
        keys = zip(survey.answers["respondent"], survey.answers["question"], strict=True)
        found = [units.get(key, units.get((key[0], ANY), -1)) for key in keys] if units else []
        frame = pd.DataFrame({"unit": found}, dtype=int).reset_index(names="answer")
        return frame[frame["unit"] >= 0]


def read_codebook(options: CommentsOptions, reader: TableReader) -> list[Code]:
    """A theme may have several rows, and its name need be only in the first."""
    sheets = reader.tables(options.codebook, CODEBOOK, options, "codebook")
    reader.log.raise_faults()
    names: dict[str, str] = {}
    cells: dict[tuple[str, str], list[str]] = {}
    for sheet in sheets:
        themes = sheet.joined("theme").map(tidied).replace("", None).ffill()
        cause = "has a semicolon, which is what parts one code from the next"
        sheet.refuse(sheet.plan.having("theme")[0], themes.str.contains("[;；]", na=False), cause)
        for row, theme in themes.dropna().items():
            name = names.setdefault(key_of(theme), theme)
            for column in sheet.plan.having(*CODEBOOK.many):
                if cell := sheet.cells.at[row, column].strip():
                    cells.setdefault((name, sheet.plan.role(column)), []).append(cell)

    def parts(name: str, role: str) -> list[str]:
        return [*dict.fromkeys(cells.get((name, role), []))]

    codes = [
        Code(
            name,
            " ".join(parts(name, "definition")),
            tuple(w for w in in_list(",".join(parts(name, "keyword"))) if w.strip("*- ")),
            tuple(parts(name, "example")),
        )
        for name in names.values()
    ]
    bare = [code.name for code in codes if not code.has_meaning]
    if bare and options.examples is None:
        raise InputError(
            f"The codebook does not say what is meant by {quoted(bare, 3)}. Add a definition, or"
            " give coded answers as --examples.",
            option="codebook",
        )
    _check_count(names, "codebook")
    return codes


def read_coder(options: CommentsOptions, reader: TableReader) -> Coder | None:
    if options.coder is None:
        return None
    if not isinstance(options.coder, Path):
        raise InputError("`coder` takes the path of a coder.json.", option="coder")
    path = options.coder / "coder.json" if options.coder.is_dir() else options.coder
    return Coder.load(reader.files(path, (".json",), "coder")[0])


def read_coded(
    options: CommentsOptions, option: str, survey: Survey, reader: TableReader, themes: list[str]
) -> Coded:
    """From `examples` or `labels`. An empty label means that no code applies."""
    if option == "labels" and survey.labels is not None:
        return Coded(
            {
                (row, ANY): _merged(_codes_in(label), options.merge)
                for row, label in survey.labels.items()
            }
        )
    header = reader.log.settings.get("id")
    sheets = reader.tables(getattr(options, option), CODED, options, option, [header or "id"])
    reader.log.raise_faults()
    codes: dict[tuple[int, str], tuple[str, ...]] = {}
    offered: list[str] = []
    for sheet in sheets:
        _keep_checked(sheet, option)
        keys = _keys(sheet, survey, option)
        for key, label in zip(keys, sheet.joined("label"), strict=True):
            codes[key] = (*codes.get(key, ()), *_codes_in(label))
        offered.extend(code for label in sheet.joined("suggested") for code in _codes_in(label))
    known = {
        key_of(name) for code_names in (themes, offered, *codes.values()) for name in code_names
    }
    codes = {key: _parted(code_names, known) for key, code_names in codes.items()}
    if merge := options.merge:
        offered = [merged_name(name, merge) for name in offered]
        codes = {key: _merged(names, merge) for key, names in codes.items()}
    names = {key_of(name) for code_names in codes.values() for name in code_names}
    if sheets and not names:
        raise InputError(f"{sheets[0].title} gives no answer a code.", option=option)
    _check_count(names, option)
    coded = Coded(codes, tuple(offered))
    if sheets and coded.answers(survey).empty:
        raise InputError(f"The answers in {sheets[0].title} are all blank.", option=option)
    if option == "examples" and coded.answers(survey)["unit"].duplicated().any():
        raise InputError(
            "The examples do not say which of a respondent's answers they code. Add a column"
            " 'question', or choose one question with --text.",
            option=option,
        )
    return coded


def _merged(codes: Iterable[str], merge: Mapping[str, str]) -> tuple[str, ...]:
    return (*dict.fromkeys(merged_name(code, merge) for code in codes),)


def _codes_in(label: str) -> tuple[str, ...]:
    return tuple(filter(None, map(tidied, re.split("[;；]", label))))


def _parted(codes: Iterable[str], known: set[str]) -> tuple[str, ...]:
    """Known themes with a comma between them are those themes, and not a new one."""
    found: list[str] = []
    for code in codes:
        parts = [tidied(part) for part in re.split("[,，]", code)]
        found += parts if all(key_of(part) in known for part in parts) else [code]
    return (*dict.fromkeys(found),)


def _check_count(names: Iterable[str], option: str) -> None:
    if (count := len(set(names))) > MOST_CODES:
        message = f"--{option} has {count:,} different codes, and at most {MOST_CODES} can be used."
        raise InputError(message, option=option)


def _keep_checked(sheet: Sheet, option: str) -> None:
    """A report's own suggestions are no evidence until somebody has looked at them."""
    if not sheet.column("suggested"):
        return
    label, suggested = (
        sheet.joined(role).map(lambda text: set(map(key_of, _codes_in(text))))
        for role in ("label", "suggested")
    )
    is_seen = (label != suggested) | ~sheet.joined("checked").str.lower().isin(["", "no", "false"])
    if not is_seen.any():
        raise InputError(
            f"No row of {sheet.title} is corrected or marked as checked. Correct its Label,"
            " and put an x under 'Checked' where it is right.",
            option=option,
        )
    sheet.leave_out(~is_seen, "neither corrected nor marked as checked")


def _keys(sheet: Sheet, survey: Survey, option: str) -> Sequence[tuple[int, str]]:
    """Each row's respondent and question. Rows for somebody else are left out."""
    row_of = {code: row for row, code in survey.ids.items()}
    found = matching(sheet.joined("id"), row_of)
    if not found and not sheet.column("text"):
        raise InputError(
            f"None of the {counted(len(sheet.cells), 'id')} in {sheet.title} is in the survey,"
            f" whose ids are like {quoted(survey.ids[:2])}. Name its column of ids with --id.",
            option=option,
        )
    asked = {
        folded(text): question for h, question in survey.questions.items() for text in (h, question)
    }
    questions = sheet.joined("question").map(lambda text: asked.get(folded(text)) if text else ANY)
    if questions.isna().all():
        raise InputError(
            f"The questions in {sheet.title} are none of those that are coded:"
            f" {quoted(survey.questions)}.",
            option=option,
        )
    sheet.leave_out(questions.isna(), "its question is not among those coded")
    rows = sheet.joined("id").map(found).map(row_of)
    if sheet.column("text"):
        rows = _by_wording(rows, questions.dropna(), sheet.joined("text"), survey)
    if rows.isna().all():
        raise InputError(f"No text in {sheet.title} is in the survey.", option=option)
    sheet.leave_out(
        rows.isna(), f"its {'text' if sheet.column('text') else 'id'} is not in the survey"
    )
    return list(zip(rows.dropna().astype(int), questions[sheet.cells.index], strict=True))


def _by_wording(
    rows: pd.Series, questions: pd.Series, shown: pd.Series, survey: Survey
) -> pd.Series:
    """Return the respondent who wrote each text. Row numbers shift when an export changes."""
    answers = survey.answers.assign(text=survey.answers["text"].map(folded))
    written = answers.groupby("respondent")["text"].sum()
    authors = answers.groupby(["question", "text"])["respondent"].first().to_dict()
    authors |= {(ANY, text): row for (_, text), row in authors.items()}

    def respondent(row: float, question: str, text: str) -> float | None:
        unmasked = map(folded, re.split(r"\[[^][]*\]", text))
        is_same = row in written and all(part in written[row] for part in unmasked)
        return row if is_same else authors.get((question, folded(text)))

    return pd.Series([*map(respondent, rows, questions, shown)], rows.index, dtype=float)
