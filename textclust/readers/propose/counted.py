"""Rules for tables that count people: a column for each answer or grade, or a count in each row."""

from collections.abc import Callable, Sequence

import numpy as np

from textclust.plan import IGNORE
from textclust.readers.evaluations.counts import ROUNDING
from textclust.readers.propose.draft import Draft
from textclust.readers.propose.evidence import Column, first, follows, kinds

MOST_ROWS = 0.6
"""If more of the rows add up to the whole, the others are slips among percentages."""
FEWEST_ANSWERING = 0.8
"""Rows that add up to 100, but to less than this share of their people, are not counts."""


def may_count(column: Column) -> bool:
    """Whether the values could be numbers of people, and the header does not say otherwise."""
    is_other = column.mentions("background", "average", "coded") or column.is_row_number
    return column.is_whole and not is_other and np.nanmedian(column.numbers) < 1900


def total_of(columns: Sequence[Column]) -> np.ndarray:
    total: np.ndarray = np.nansum([column.numbers for column in columns], axis=0)
    return total


def ask_about_neighbours(draft: Draft, label_of: Callable[[Column], str]) -> None:
    """A column of numbers among or beside the counts may be one more, and change every figure."""
    while counts := draft.having("count"):
        total, places = total_of(counts), [column.position for column in counts]
        near = draft.open(
            lambda c: c.is_numeric and not c.mentions("statistic", "average", "background", "coded")
        )
        near = [c for c in near if min(places) - 1 <= c.position <= max(places) + 1]
        is_like = counts[0].is_figure or counts[-1].is_figure
        near = [c for c in near if (is_like or not c.is_figure) and not c.is_row_number]
        # A total or a class size is at least their sum, in more rows than chance allows.
        column = first(
            c
            for c in near
            if (len(total) < 4 and (c.numbers != total).any()) or (c.numbers < total).any()
        )
        if column is None:
            return
        draft.doubt(
            column, f"count:{label_of(column)}", "stands beside the counts, and may be one more"
        )


def holds_percentages(draft: Draft, people: Column | None) -> bool | None:
    """Whether the columns of counts are percentages. None if they could be either."""
    counts = draft.having("count")
    if any(column.share(".*%") or "%" in column.header for column in counts):
        return True
    totals = total_of(counts)
    filled = totals > 0
    wholes = [
        filled.any() and (abs(totals[filled] / whole - 1) <= ROUNDING).mean() > MOST_ROWS
        for whole in (100, 1)
    ]
    if any(wholes) and any((column.numbers % 1 > 0).any() for column in counts):
        return True
    if wholes[0] and people:
        shares = totals[filled] / np.fmax(people.numbers[filled], 1)
        return not ((shares >= FEWEST_ANSWERING) & (shares <= 1)).all()
    return None if wholes[0] else False


def ask_for_people(draft: Draft, role: str, option: str) -> None:
    """Ready figures need the number of people behind them, or small classes cannot be hidden."""
    if draft.column(role) or draft.options.min_people < 2:
        return
    # Of two, the larger is the enrolment.
    counts = sorted(draft.open(may_count)[:2], key=lambda column: np.nansum(column.numbers))
    if not draft.require(role, counts, "the number of people behind each figure"):
        draft.ask(
            "it does not say how many people each figure rests on, so small classes cannot be"
            f' hidden. Name that column with --read "HEADER={role}", or give --min-people 1.',
            option,
        )


def ask_about_weights(draft: Draft, key: np.ndarray) -> None:
    """Where no two rows say the same, a column of whole numbers may count each."""
    if draft.column("count") or len(key) < 3:
        return
    for column in draft.open(lambda c: may_count(c) and c.distinct > 1 and not c.is_asked):
        others = (
            c.codes
            for c in draft.open(
                lambda c: c.is_category and not c.is_numeric and 2 * c.distinct <= c.filled
            )
        )
        if any(kinds(key, codes) == len(key) for codes in (key, *others)):
            draft.doubt(column, "count", "could count the people in each row, and so weight it")
            return


def ask_about_enrolment(draft: Draft, classes: np.ndarray, responses: np.ndarray) -> None:
    """A number for each class that goes with its responses, and is no less, may be its size."""
    for column in () if draft.column("enrolled") else draft.open(may_count):
        rates = (responses / np.fmax(column.numbers, 1))[column.codes >= 0]
        if column.mentions("statistic") or (rates <= 1).mean() < 0.9 or np.median(rates) < 0.1:
            continue
        if (rates == 1).all():
            draft.give(column, IGNORE)
        elif follows(column, classes) and not follows(column, draft.groups("course", "subject")):
            draft.doubt(column, "enrolled", "could be the number enrolled")
            return
