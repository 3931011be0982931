"""Evaluations that are already summed up: percent positive, or a mean, for each question."""

import re

import pandas as pd

from textclust.errors import InputError
from textclust.readers.evaluations import columns
from textclust.readers.evaluations.answers import ask_for_scale, facing, given, mostly_numbers
from textclust.readers.evaluations.forms import by_question, class_sizes
from textclust.readers.evaluations.model import Batch, Guide, Tally
from textclust.readers.evaluations.questionnaire import Question
from textclust.readers.offerings import KEY
from textclust.readers.offerings.columns import column_for, headers, refuse, whole_numbers
from textclust.readers.sheet import Sheet

RESPONSES = headers(
    "responses, respondents, number of responses, number of respondents, total responses,"
    " n responses, response count, forms returned, evals made, evaluations, n, risposte, schede,"
    " questionari, 参评人数, 评价人数"
)
MEAN = headers("mean, average, avg, mean score, average score, media, mittelwert, 平均分, 均值")
POSITIVE = headers("percent positive, positive, pct positive, percent, percentage, 满意率, 好评率")
NOT_A_COUNT = re.compile(
    r"(?i)total|\bsum\b|mean|average|avg|median|\bsd\b|st\.?d|deviation|\brate\b|_rate|positive"
    r"|^n$|count$|credits|ects|hours|hrs|medi[ao]|合计|平均|参评率|gpa|dfw|attempt|section|crn"
    r"|question|item|students|registered|\b(?:no|id|code)\b"
)
"""Columns of numbers that may stand beside counts without being one of them."""
_FIGURE = re.compile(r"[\d.,]+\s*%|\d\d?[.,]\d*[1-9]\d*")
_NOT_A_QUESTION = re.compile(
    r"(?i)response.?rate|return.?rate|pass.?rate|grade|delay|\bsd\b|std|deviation|credits|\bects\b"
    r"|hours|hrs|参评率"
)


def responses_in(sheet: Sheet, guide: Guide, needed: bool = False) -> pd.Series | None:
    column = column_for(sheet, RESPONSES, guide.columns.get("responses"), "responses")
    if column is None and needed and guide.min_people > 1:
        sheet.log.fault(
            f"{sheet.title} does not say how many people each figure rests on, so small classes"
            " cannot be hidden. Name that column with --responses, or show all with"
            " --min-people 1.",
            "responses",
        )
    return whole_numbers(sheet, column) if column else None


def is_summary(sheet: Sheet, guide: Guide) -> bool:
    """Whether a sheet with a column per question has a row per class, not per respondent."""
    if guide.holds:
        return guide.holds in ("percentages", "means")
    named = columns.named_questions(sheet, guide)
    values = [given(sheet, column, guide) for column in named or _candidates(sheet)]
    if any(v and not mostly_numbers(v) and columns.is_labelled(v, guide) for v in values):
        return False
    counted = guide.columns.get("responses") or sheet.match(RESPONSES)
    numeric = [v for v in values if mostly_numbers(v)]
    broken = [v for v in numeric if 2 * sum(bool(_FIGURE.fullmatch(t)) for t in v) > len(v)]
    return bool(counted) or 2 * len(broken) > len(numeric)


def _candidates(sheet: Sheet) -> list[str]:
    return [c for c in columns.unused(sheet) if not _NOT_A_QUESTION.search(c) or len(c.split()) > 3]


def _in_percent(sheet: Sheet, column: str) -> bool:
    return "%" in column or any(text.endswith("%") for text in sheet.distinct(column))


def row_per_class(sheet: Sheet, rows: pd.DataFrame, guide: Guide) -> Batch:
    """A column of percentages or of means for each question."""
    responses = responses_in(sheet, guide, needed=True)
    questions = columns.named_questions(sheet, guide)
    if questions is None:
        questions = columns.as_questions(sheet, _figure_columns(sheet, guide))
    for column in questions:
        sheet.use(column, "questions")
    sheet.log.raise_faults()
    means = _holds_means(sheet, guide, list(questions))
    figures = [(question, sheet, column) for column, question in questions.items()]
    rows = rows.assign(responses=float("nan") if responses is None else responses)
    return _summed(sheet, rows, guide, figures, responses, means)


def row_per_question(
    sheet: Sheet, rows: pd.DataFrame, guide: Guide, question: str, column: str, means: bool
) -> Batch:
    """One column of percentages or of means, beside a column of questions."""
    responses = responses_in(sheet, guide, needed=True)
    figures = [(asked, own, column) for asked, own in by_question(sheet, question, guide)]
    return _summed(sheet, rows.loc[sheet.cells.index], guide, figures, responses, means)


def _figure_columns(sheet: Sheet, guide: Guide) -> list[str]:
    numeric = {c: v for c in _candidates(sheet) if mostly_numbers(v := given(sheet, c, guide))}
    if not numeric:
        raise columns.no_questions(sheet, guide)
    if guide.holds != "means" and (marked := [c for c in numeric if _in_percent(sheet, c)]):
        return marked
    if all((sheet.numbers(column) % 1 > 0).any() for column in numeric):
        return list(numeric)
    return columns.numeric_questions(sheet, numeric, guide)


def _holds_means(sheet: Sheet, guide: Guide, questions: list[str]) -> bool:
    if guide.holds:
        return guide.holds == "means"
    if all(_in_percent(sheet, column) for column in questions):
        return False
    values = pd.concat([sheet.numbers(column) for column in questions])
    if (values % 1 > 0).any() and values.max() <= 10:
        return values.max() > 1 or guide.scale is not None
    raise InputError(
        f"{sheet.title} has numbers from {values.min():g} to {values.max():g}, and does not show"
        " what they are. Give --holds percentages for percent positive, --holds means, or"
        " --holds answers if each row is one student's.",
        option="holds",
    )


def _summed(
    sheet: Sheet,
    rows: pd.DataFrame,
    guide: Guide,
    figures: list[tuple[Question, Sheet, str]],
    responses: pd.Series | None,
    means: bool,
) -> Batch:
    sheet.recognised("means" if means else "percent positive")
    values = [own.numbers(column) for _, own, column in figures]
    # A spreadsheet stores a cell that shows 62.5% as 0.625.
    signed = any(t.endswith("%") for _, own, column in figures for t in own.distinct(column))
    whole = 1 if pd.concat(values).max() <= 1 and not signed else 100
    if means and not (guide.scale and guide.scale.ends):
        ends = {f"{end:g}": 1 for end in pd.concat(values).agg(["min", "max"])}
        ask_for_scale(sheet, "its means lie between", ends, numbers=True)
        sheet.log.raise_faults()
    tallies, classes = [], []
    for (question, own, column), value in zip(figures, values, strict=True):
        worst, best = _ends(question, guide, sheet) if means else _percent(question, whole, sheet)
        share = (value - worst) / (best - worst)
        outside = (share < 0) | (share > 1)
        absent = [text for text in own.distinct(column) if text not in given(own, column, guide)]
        span = f"is not between {min(worst, best)} and {max(worst, best)}"
        refuse(own, column, outside & ~own.cells[column].isin(absent), span, "answers")
        share = share.mask(outside)
        people = (
            pd.Series(float("nan"), share.index) if responses is None else responses[share.index]
        )
        if responses is not None:
            refuse(
                own, column, share.notna() & people.isna(), "has no number of responses beside it"
            )
        answers = people.fillna(1).where(share.notna())
        own_rows = rows.loc[share.index].assign(
            answers=answers, positive=share * answers, people=people.where(share.notna())
        )
        totals = own_rows.groupby(KEY)[["answers", "positive", "people"]].sum(min_count=1)
        tallies.append(Tally(question.name, totals))
        classes.append(class_sizes(own_rows.assign(answers=people), question.name))
    return Batch(rows, classes=classes, tallies=tallies, means=means)


def _ends(question: Question, guide: Guide, sheet: Sheet) -> tuple[int, int]:
    if question.direction == "middle":
        sheet.log.fault(
            f"{sheet.title}: a mean cannot show how many chose the middle answer to"
            f" '{question.name}'. Leave it out of the paragraph file, or use counts per answer.",
            "paragraphs",
        )
    scale = question.scale or guide.scale
    return (scale and facing(scale, question, sheet).ends) or (0, 1)


def _percent(question: Question, whole: int, sheet: Sheet) -> tuple[int, int]:
    if question.direction != "normal":
        sheet.log.fault(
            f"{sheet.title}: a ready percentage cannot be turned round for '{question.name}'."
            " Mark it as normal if it is already the share of good answers, or use counts.",
            "paragraphs",
        )
    return 0, whole
