"""Which columns of a sheet are questions, which are comments, and what the others say."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence

import pandas as pd

from textclust.codes import folded
from textclust.errors import InputError
from textclust.readers.asking import NUMBERING, unnumbered
from textclust.readers.evaluations.answers import (
    best_scale,
    covered,
    given,
    in_order,
    mostly_numbers,
)
from textclust.readers.evaluations.model import Guide
from textclust.readers.evaluations.questionnaire import GRID_ROW, Question
from textclust.readers.offerings import KEY
from textclust.readers.offerings.columns import (
    COURSE_NAME,
    ENROLLED,
    PROGRAMME,
    SECTION,
    STUDENT,
    TEACHER,
    column_for,
    headers,
    whole_numbers,
)
from textclust.readers.offerings.people import ANONYMOUS, addresses
from textclust.readers.sheet import Sheet
from textclust.wording import quoted

FACTS = ["teacher", "questionnaire", "programme", "name"]
MOST_CHOICES = 12
FEWEST_TO_RECOGNISE = 5
"""So many columns of small numbers beside a course are an evaluation, whatever their headers."""
_QUESTIONNAIRE = headers(
    "questionnaire, questionnaire version, form, form version, survey version, questionario,"
    " fragebogen, 问卷"
)
_RESPONDENT = headers("respondent, respondent id, response id, response number, participant, id")
_COMMENT = re.compile(
    r"(?i)comment|suggest|remark|free.?text|anything else|kommentar|anmerkung"
    r"|osservazion|suggeriment|意见|建议|意見|建議|评语|留言"
)
_PERSONAL = re.compile(
    r"(?i)\b(?:name|surname|e-?mail|phone|address|contact|student (?:id|number)|nome|cognome)\b"
    r"|姓名|学号|电话|邮箱|联系"
)
_NO_RATING = re.compile(
    r"(?i)\brank|all that apply|check all|多选|排序"
    r"|^(?:expected |final )?grade$|^(?:您的)?(?:性别|年龄|年级)"
    r"|^(?:what is your |your )?(?:age|gender|sex|year(?: of study)?)\W*$|how old"
    r"|^(?:in )?(?:which|what) (?:year|semester|term|section|group)\b|^how many\b"
    r"|^(?:number|no\.?) of |^(?:ects )?credits$"
    r"|^(?:anno(?: di corso)?|età|sesso|genere)\W*$"
)
_CODED = re.compile(r"(?i)(?:q|d|item|question|domanda|frage|par)[ _]?\d{1,3}(?:[._]\w+)*[a-z]?")


def context(sheet: Sheet, guide: Guide) -> pd.DataFrame:
    """For each row: course, year, term, section, enrolled, student, person and the `FACTS`."""
    rows, chosen = guide.placing.offerings(sheet), dict(guide.columns)
    # --student is about the exams, but the evaluations may have that column too.
    student = sheet.match([chosen.pop("student", None) or ""])
    aliases = {
        "teacher": TEACHER,
        "programme": PROGRAMME,
        "questionnaire": _QUESTIONNAIRE,
        "name": COURSE_NAME,
        "section": SECTION,
        "student": (*filter(None, [student]), *STUDENT),
        "person": _RESPONDENT,
    }
    for role, names in aliases.items():
        option = role if role in chosen else None
        if (
            not chosen.get(role)
            and (found := sheet.match(names))
            and _is_rating(sheet, found, guide)
        ):
            names = ()
        column = column_for(sheet, names, chosen.get(role), option, role)
        rows[role] = sheet.text(column) if column else ""
    if sheet.export == "EvaSys" and not chosen.get("teacher") and sheet.match(["nachname"]):
        rows["teacher"] = sheet.text(sheet.require(["nachname"], role="teacher"))
    for role in ("person", "student"):
        rows[role] = rows[role].mask(rows[role].str.lower().isin(ANONYMOUS), "")
    if (
        sheet.account.roles.get(sheet.match(["id"]) or "") == "person"
        and rows.groupby(KEY)["person"].nunique().max() == 1
    ):
        rows["person"] = ""  # That id is the course's.
    if "student" not in sheet.account.roles.values():
        rows["student"] = addresses(sheet, rows)
    rows["person"] = rows["student"].where(rows["student"] != "", rows["person"])
    enrolled = column_for(sheet, ENROLLED, chosen.get("enrolled"), "enrolled")
    return rows.assign(enrolled=whole_numbers(sheet, enrolled) if enrolled else float("nan"))


def _is_rating(sheet: Sheet, column: str, guide: Guide) -> bool:
    """A question may be called `Teacher` or `Programme`."""
    if guide.questionnaire.match(column) or column in guide.questions:
        return True
    values = given(sheet, column, guide)
    percentages = any(text.endswith("%") for text in values)
    return percentages or (not mostly_numbers(values) and is_labelled(values, guide))


def unused(sheet: Sheet) -> list[str]:
    return [column for column in sheet.columns if column not in sheet.account.roles]


def named_questions(sheet: Sheet, guide: Guide) -> dict[str, Question] | None:
    """The columns that the paragraph file or `--questions` names; None if there is neither."""
    columns = unused(sheet)
    if guide.questions:
        columns = [c for name in guide.questions for c in _run_of_columns(sheet, name)]
    if not guide.questionnaire.questions:
        return as_questions(sheet, columns) if guide.questions else None
    found: dict[Question, str] = {}
    for column in columns:
        question = guide.questionnaire.match(column, sheet.worded(column))
        if question and found.setdefault(question, column) != column:
            sheet.log.fault(
                f"{sheet.title}: the paragraph file's '{question.name}' fits both column"
                f" '{found[question]}' and '{column}'. Give each its whole header there.",
                "paragraphs",
            )
    if not found:
        listed = quoted((question.name for question in guide.questionnaire.questions), 4)
        raise InputError(
            f"{sheet.title} has none of the paragraph file's questions ({listed})."
            f" Its columns are {quoted(sheet.columns, 12)}.",
            option="paragraphs",
        )
    return {column: question for question, column in found.items()}


def _run_of_columns(sheet: Sheet, name: str) -> list[str]:
    """A column, the columns `FIRST..LAST`, or a list with commas."""
    if column := sheet.match([name]):
        return [column]
    first, dots, last = name.partition("..")
    ends = [sheet.match([end.strip()]) for end in (first, last)]
    if dots and ends[0] and ends[1]:
        low, high = sorted(sheet.positions[end] for end in ends if end)
        return [c for c in unused(sheet) if low <= sheet.positions[c] <= high]
    parts = [sheet.match([part.strip()]) for part in name.split(",")]
    if all(parts):
        return [part for part in parts if part]
    sheet.find(chosen=name, option="questions")
    return []


def as_questions(sheet: Sheet, columns: Sequence[str]) -> dict[str, Question]:
    """Each under the shortest name that tells it from the others: grid row, wording or header."""
    options = {}
    for column in columns:
        text = sheet.worded(column)
        options[column] = [row[1] if (row := GRID_ROW.fullmatch(text)) else text, text, column]
    uses = Counter(name for names in options.values() for name in set(names))
    return {
        column: Question(next((name for name in names if uses[name] == 1), column))
        for column, names in options.items()
    }


def comment_columns(sheet: Sheet, guide: Guide, questions: Sequence[str] = ()) -> list[str]:
    """Columns of free text. Those that ask for a name or an address are never among them."""
    if guide.comments:
        found = (sheet.find(chosen=name, option="comments") for name in guide.comments)
        return [column for column in found if column]
    columns = []
    for column in unused(sheet):
        header = sheet.worded(column)
        if column in questions or _PERSONAL.search(header):
            continue
        values = given(sheet, column, guide)
        if values and not mostly_numbers(values) and is_prose(header, values, guide):
            sheet.use(column, "comments")
            columns.append(column)
    return columns


def is_prose(header: str, values: Mapping[str, int], guide: Guide) -> bool:
    if _COMMENT.search(header):
        # "The teacher's comments were useful" is a question.
        scale = best_scale(values, guide.scale)
        on_scale = covered(scale, values) / sum(values.values()) if scale else 0
        return on_scale < (0.9 if len(header.split()) < 4 else 0.5)
    wordy = [text for text in values if len(re.findall(r"[\u4e00-\u9fff]{2}|\s+", text)) >= 3]
    single = sum(values[text] == 1 for text in wordy)
    picks = any("┋" in text for text in values)
    return 2 * single > len(values) > 2 and not picks and not is_labelled(values, guide)


def is_labelled(values: Mapping[str, int], guide: Guide) -> bool:
    """Whether these are a scale's labels, perhaps with some that will be named as faults."""
    scale = best_scale(values, guide.scale)
    if not scale or not scale.evaluative:
        return False
    kinds = sum(scale.code(text) is not None for text in values)
    return 2 * covered(scale, values) >= sum(values.values()) or (
        kinds > 1 and len(values) < MOST_CHOICES
    )


def found_questions(sheet: Sheet, guide: Guide) -> dict[str, Question]:
    """The columns of labels, and the columns of numbers that the layout shows to be questions."""
    labelled, numeric = [], {}
    for column in unused(sheet):
        values, header = given(sheet, column, guide), sheet.worded(column)
        if not values or is_no_rating(header):
            continue
        if not mostly_numbers(values):
            labelled += [column] if is_labelled(values, guide) else []
        elif _could_be_ratings(values, guide):
            numeric[column] = values
    scales = sum(
        len(v) > 2 and all(text.isdecimal() and int(text) <= 10 for text in v)
        for v in numeric.values()
    )
    if sheet.export or (scales >= FEWEST_TO_RECOGNISE and "course" in sheet.account.roles.values()):
        sheet.recognised("a row per respondent")
    asked = numeric_questions(sheet, numeric, guide, others_found=bool(labelled))
    if not labelled and not asked:
        raise no_questions(sheet, guide)
    return as_questions(sheet, [c for c in sheet.columns if c in labelled or c in asked])


def is_no_rating(header: str) -> bool:
    """Whether a survey's question asks for a ranking, several ticks or the student's background."""
    return bool(_NO_RATING.search(unnumbered(header)))


def _could_be_ratings(values: Mapping[str, int], guide: Guide) -> bool:
    """Ages, counts and tick boxes are numbers too."""
    if guide.scale and guide.scale.ends:
        if set(values) == {"0", "1"} and guide.scale.code("0") is None:
            return False
        return 10 * covered(guide.scale, values) > sum(values.values())
    small = sum(n for text, n in values.items() if re.fullmatch(r"-?(?:\d|10)(?:[.,]0+)?", text))
    return 2 * small > sum(values.values()) and set(values) != {"0", "1"}


def _is_numbered(column: str) -> bool:
    shapes = (_CODED, NUMBERING, GRID_ROW)
    return any(shape.fullmatch(column) for shape in shapes) or folded(column).isdigit()


def looks_asked(sheet: Sheet, column: str) -> bool:
    header = sheet.worded(column)
    is_sentence = len(header.split()) > 3 or header.endswith(("?", "？", "。"))
    return bool(sheet.export) or _is_numbered(column) or is_sentence


def numeric_questions(
    sheet: Sheet, numeric: Mapping[str, Mapping[str, int]], guide: Guide, others_found: bool = False
) -> list[str]:
    """Codes and counts can look just like answers, so only the headers can tell them apart."""
    asked = [column for column in numeric if looks_asked(sheet, column)]
    if 3 * len(asked) > 2 * len(numeric):  # Among many sentences, a short one is a question too.
        first, last = sheet.positions[asked[0]], sheet.positions[asked[-1]]
        among = [c for c in numeric if first < sheet.positions[c] < last and len(c.split()) > 1]
        asked = [column for column in numeric if column in (*asked, *among)]
    settled = len(asked) == len(numeric) or any(_is_numbered(column) for column in asked)
    if settled or (others_found and not asked and not guide.scale):
        return asked
    columns, faults = list(numeric), []
    found = in_order(text for values in numeric.values() for text in values)
    if not guide.scale and not guide.holds:
        faults.append(f" Their values are {found}: give the scale too, as in --answers 1..5.")
    raise InputError(
        f"{sheet.title} does not show which of its numeric columns are questions:"
        f" {quoted(columns, 40)}. Name them in a paragraph file, or with --questions, where"
        f" '{columns[0]}..{columns[-1]}' would stand for all of them.{''.join(faults)}",
        option="questions",
    )


def passed_over(sheet: Sheet, guide: Guide) -> list[str]:
    """Unused columns that read like questions with a few fixed answers."""
    return [
        sheet.worded(column)
        for column in unused(sheet)
        if looks_asked(sheet, column)
        and not is_no_rating(sheet.worded(column))
        and 1 < len(values := given(sheet, column, guide)) < MOST_CHOICES
        and max(values.values()) > 1
    ]


def no_questions(sheet: Sheet, guide: Guide) -> InputError:
    if grade := sheet.match(["grade", "voto", "成绩"]):
        message = f"{sheet.title} has a column '{grade}' but no answers. Give exams as --exams."
        return InputError(message, option="files")
    choices = {c: v for c in unused(sheet) if 1 < len(v := given(sheet, c, guide)) < MOST_CHOICES}
    repeated = [
        f"'{column}' holds {in_order(values)}"
        for column, values in choices.items()
        if max(values.values()) > 1 and not _PERSONAL.search(sheet.worded(column))
    ]
    seen = "; ".join(repeated[:3]) or f"its columns are {quoted(sheet.columns, 12)}"
    return InputError(
        f"{sheet.title} has no column of answers on a known scale: {seen}. Give the scale, worst"
        " first, as in --answers Bad,OK,Good, or name the columns with --questions.",
        option="answers",
    )
