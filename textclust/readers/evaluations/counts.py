"""Evaluations that are already counted: a column of counts or percentages for each answer."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

import pandas as pd

from textclust.errors import InputError
from textclust.readers.evaluations.answers import ask_for_scale, best_scale, covered, facing
from textclust.readers.evaluations.columns import unused
from textclust.readers.evaluations.forms import by_question, class_sizes, tally_of
from textclust.readers.evaluations.model import Batch, Guide
from textclust.readers.evaluations.questionnaire import Question
from textclust.readers.evaluations.summaries import NOT_A_COUNT, responses_in
from textclust.readers.offerings import KEY
from textclust.readers.offerings.columns import refuse, whole_numbers
from textclust.readers.scales import Scale, means_no_answer, spelling
from textclust.readers.sheet import Sheet

_UNIT = r"n|#|count|answers?|score|%|pct|percent(?:age)?|人数|比例"
_HEADER = re.compile(
    rf"(?:(?P<before>{_UNIT})(?:[ :]+|(?<=[%#])|(?=[-\d])))?(?P<label>.+?)"
    rf"(?:(?: |(?=[%(人比]))\(?(?P<after>{_UNIT})\)?)?"
)
_PERCENT = {"%", "pct", "percent", "percentage", "比例"}
ROUNDING = 0.035
"""How far from the whole a row of rounded percentages may add up."""
MOST_ROWS = 0.6
"""If more of the rows add up to the whole, the others are slips among percentages."""
FEWEST_ANSWERING = 0.8
"""Rows that add up to 100, but to less than this share of their responses, are not counts."""


@dataclass(frozen=True)
class AnswerColumns:
    labels: Mapping[str, str]
    """The answer that each column counts."""
    unanswered: list[str]
    scale: Scale | None
    """None for bare numbers, whose scale only the user can give."""
    percentages: bool


def answer_columns(sheet: Sheet, guide: Guide, has_questions: bool) -> AnswerColumns | None:
    """The columns named after answers, as in `Agree`, `Agree (%)`, `n4` or `4`; counts if both."""
    for percentages in (False, True):
        labels = {}
        for column in unused(sheet):
            parts = _HEADER.fullmatch(spelling(column))
            if parts and percentages == bool({parts["before"], parts["after"]} & _PERCENT):
                whole = guide.scale and guide.scale.code(column) is not None
                labels[column] = column if whole else parts["label"].replace("minus ", "-")
        numbers = {c: label for c, label in labels.items() if re.fullmatch(r"-?\d{1,2}", label)}
        seen = dict.fromkeys(labels.values(), 1)
        scale = best_scale(seen, guide.scale)
        scale = scale if scale and covered(scale, seen) > 1 else None
        on_scale = (
            {c: a for c, a in labels.items() if scale.code(a) is not None} if scale else numbers
        )
        # Without a column of questions, columns 1, 2, 3 are the questions themselves.
        named = (scale and not scale.ends) or all(map(_says_count, on_scale))
        if len(on_scale) > 1 and (has_questions or named):
            unanswered = [
                column
                for column, label in labels.items()
                if column not in on_scale and means_no_answer(label, guide.missing)
            ]
            return AnswerColumns(on_scale, unanswered, scale or guide.scale, percentages)
    return None


def _says_count(column: str) -> bool:
    return bool(re.match(r"(n|count) ?(-|minus )?\d", spelling(column)))


def counts_per_answer(
    sheet: Sheet, rows: pd.DataFrame, guide: Guide, question: str | None, found: AnswerColumns
) -> Batch:
    for column in found.labels:
        sheet.use(column, "answers")
    responses = responses_in(sheet, guide)
    in_percent = _holds_percentages(sheet, guide, found, responses)
    sheet.recognised(f"{'percentages' if in_percent else 'counts'} per answer")
    _refuse_unknown_answers(sheet, guide, found)
    counts = (
        _from_percentages(sheet, guide, found, responses) if in_percent else _read(sheet, found)
    )
    if responses is not None and not in_percent:
        cause = (
            "starts a row that adds up to more than its responses. Correct it or, if these are"
            " percentages, give --holds percentages"
        )
        refuse(sheet, next(iter(found.labels)), counts.sum(axis=1) > responses, cause, "holds")
    known = not in_percent or responses is not None
    tallies, classes = [], []
    for asked, own in (
        by_question(sheet, question, guide) if question else [(Question("Overall"), sheet)]
    ):
        own_counts, own_rows = counts.loc[own.cells.index], rows.loc[own.cells.index]
        scale = asked.scale or found.scale
        if scale is None:
            labels = dict.fromkeys(found.labels.values(), 1)
            ask_for_scale(sheet, "its columns count the answers", labels, numbers=True)
            break
        codes = {column: scale.code(label) for column, label in found.labels.items()}
        for column in (column for column, code in codes.items() if code is None):
            cause = f"counts an answer that is not on the scale ({scale.name})"
            refuse(own, column, own_counts[column] > 0, cause, "answers")
        pooled = own_counts.groupby([own_rows[key] for key in KEY]).sum()
        pooled = pooled.T.groupby(codes).sum().T.rename(columns=int)
        people = pooled.sum(axis=1).round().to_numpy() * (1 if known else float("nan"))
        tallies.append(tally_of(asked.name, facing(scale, asked, sheet), pooled, people))
        answers = own_counts.sum(axis=1) if responses is None else responses
        sizes = own_rows.assign(answers=answers if known else float("nan"))
        classes.append(class_sizes(sizes, asked.name))
    return Batch(rows.loc[sheet.cells.index], classes=classes, tallies=tallies)


def _read(sheet: Sheet, found: AnswerColumns) -> pd.DataFrame:
    return pd.DataFrame({c: whole_numbers(sheet, c) for c in found.labels}).fillna(0)


def _shares(sheet: Sheet, found: AnswerColumns) -> pd.DataFrame:
    columns = [*found.labels, *found.unanswered]
    return pd.DataFrame({column: sheet.numbers(column) for column in columns}).fillna(0)


def _holds_percentages(
    sheet: Sheet, guide: Guide, found: AnswerColumns, responses: pd.Series | None
) -> bool:
    if guide.holds in ("counts", "percentages"):
        return guide.holds == "percentages"
    signs = any(text.endswith("%") for column in found.labels for text in sheet.distinct(column))
    if found.percentages or signs:
        return True
    values = _shares(sheet, found)
    totals = values.sum(axis=1)[lambda total: total > 0]
    wholes = [((totals / whole - 1).abs() <= ROUNDING).mean() > MOST_ROWS for whole in (100, 1)]
    if totals.empty or not any(wholes):
        return False
    if (values % 1 > 0).any(axis=None):
        return True
    if responses is not None:
        alike = (totals / responses[totals.index]).between(FEWEST_ANSWERING, 1)
        return not alike.all() and wholes[0]
    if wholes[0] and not all(map(_says_count, found.labels)):
        raise InputError(
            f"{sheet.title}: every row adds up to about 100, so it may hold counts or percentages."
            " Give --holds counts or --holds percentages.",
            option="holds",
        )
    return False


def _from_percentages(
    sheet: Sheet, guide: Guide, found: AnswerColumns, responses: pd.Series | None
) -> pd.DataFrame:
    values = _shares(sheet, found)
    totals = values.sum(axis=1)
    answered = values[list(found.labels)].sum(axis=1)
    whole = 1 if totals.max() <= 2 else 100
    # Some tools give percentages of all forms, others of those that answered.
    fits = [(total / whole - 1).abs() <= ROUNDING for total in (totals, answered)]
    wrong = ((totals > 0) & ~fits[0] & ~fits[1]) | (values < 0).any(axis=1)
    refuse(
        sheet, next(iter(found.labels)), wrong, "starts a row that does not add up to 100%", "holds"
    )
    if responses is None:
        responses = responses_in(sheet, guide, needed=True)
    people = 1 if responses is None else responses.fillna(0)
    return values[list(found.labels)].div(totals, axis=0).mul(people, axis=0).fillna(0)


def _refuse_unknown_answers(sheet: Sheet, guide: Guide, found: AnswerColumns) -> None:
    """A column of numbers among or beside the answers would change every percentage."""
    places = [sheet.positions[column] for column in found.labels]
    for column in unused(sheet):
        near = min(places) - 1 <= sheet.positions[column] <= max(places) + 1
        parts = _HEADER.fullmatch(spelling(column))
        label = parts["label"] if parts else column
        explained = label in map(spelling, found.labels.values()) or NOT_A_COUNT.search(column)
        unanswered = any(means_no_answer(text, guide.missing) for text in (label, column))
        if near and not (explained or unanswered) and sheet.is_numeric(column):
            sheet.log.fault(
                f"{sheet.place(sheet.header_row, column)}: '{column}' stands beside the answers"
                " but is not on their scale. Give the whole scale with --answers, or list it"
                " under --missing.",
                "answers",
            )
    scale = found.scale
    codes = [scale.code(label) for label in found.labels.values()] if scale else []
    if scale and all(code is not None and scale.answers[code].points > 0 for code in codes):
        sheet.log.fault(
            f"{sheet.title} counts only positive answers. Add a column for each other answer.",
            "files",
        )
