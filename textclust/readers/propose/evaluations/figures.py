"""A row per class, with a ready percentage or mean for each question."""

from collections import Counter

import numpy as np
import pandas as pd

from textclust.errors import InputError
from textclust.plan import IGNORE
from textclust.readers.propose import counted, years
from textclust.readers.propose.draft import Draft
from textclust.readers.propose.evaluations import named
from textclust.readers.propose.evidence import Column, follows, kinds
from textclust.wording import quoted


def _may_be_question(column: Column) -> bool:
    is_statistic = column.mentions("statistic", "coded") and len(column.wording.split()) < 6
    is_other = is_statistic or column.is_background or column.is_called("pass rate", "fail rate")
    return column.is_numeric and not (is_other or column.is_row_number)


def is_summary(draft: Draft) -> bool:
    """Whether a row is a class's, and not one student's."""
    if any(c.scale and c.scale.evaluative for c in draft.having("rating") or draft.open()):
        return False
    numeric = draft.having("rating")
    numeric += [] if numeric and named.are_named(draft) else draft.open(_may_be_question)
    is_counted = draft.column("responses") or draft.called("responses", counted.may_count)
    figures, small = sum(c.is_figure for c in numeric), sum(c.is_small for c in numeric)
    return figures > small or (bool(is_counted) and small < figures + 3)


def _kind(column: Column) -> str:
    """`percentages`, `means`, or "" if the numbers do not show."""
    highest = np.nanmax(column.numbers, initial=0)
    if column.share(".*%") or "%" in column.header or (highest <= 1 and column.distinct > 1):
        return "percentages"
    return "means" if highest <= 10 and (column.is_figure or column.is_asked) else ""


def what_they_hold(draft: Draft, columns: list[Column]) -> str:
    found = {_kind(column) for column in columns if column.values}
    if len(found) == 1 and "" not in found:
        return found.pop()
    draft.ask(
        f"the numbers in {quoted((c.header for c in columns), 3)} do not show what they are. Give"
        " --holds percentages for percent positive, --holds means, or --holds answers if each row"
        " is one student's.",
        "holds",
        "percentages",
    )
    return "percentages"


def propose(draft: Draft, holds: str | None) -> str:
    """The questions are the columns of percentages or of means, whichever there are more of."""
    headers = Column(
        "", "", 0, pd.Categorical([c.header for c in draft.open(lambda c: c.is_figure)])
    )
    if headers.distinct > 1 and years.is_years(draft, headers):
        message = "has a column for each term or year. Give it a row for each instead."
        raise InputError(f"{draft.sheet.title} {message}", option="files")
    counted.ask_for_people(draft, "responses")
    for role in ("average grade", "average delay"):
        draft.take(role)
    lettered = draft.open(lambda c: c.share(r"[A-F][-+]? ?\([\d.,]+\)") and not c.is_background)
    draft.require("average grade", lettered, "the average grade")
    for column in (*counted.shares_of_a_whole(draft), *_benchmarks(draft)):
        draft.give(column, f"{IGNORE}:unexplained")
    free = draft.open(lambda c: _may_be_question(c) and not _is_response_rate(draft, c))
    uses = Counter(map(_kind, draft.having("rating") or free))
    order = ("means", "percentages") if draft.hints.scale else ("percentages", "means")
    kind = holds or max(order, key=uses.__getitem__)
    unmarked = [c for c in free if not _kind(c) and (c.is_figure or c.is_asked)]
    alike = [c for c in free if _kind(c) == kind] + unmarked * bool(holds or not uses[kind])
    if named.are_named(draft):
        named.leave_out_others(draft, alike)
    else:
        for column in alike:
            draft.give(column, "rating")
        _ask_about_others(draft, [column for column in free if column not in alike], kind)
    return holds or (what_they_hold(draft, rated) if (rated := draft.having("rating")) else kind)


def _benchmarks(draft: Draft) -> list[Column]:
    """Return the figures that are the same for all classes of a term, or of a subject in it."""
    terms = draft.groups("year", "term", "subject", "programme")
    if len(terms) - kinds(terms) < counted.FEWEST_ROWS:
        return []
    figures = draft.open(lambda column: column.is_figure and 2 * column.filled > len(terms))
    same = [column for column in figures if follows(column, terms)]
    return same if len(same) < len(figures) else []


def _is_response_rate(draft: Draft, column: Column) -> bool:
    responses, enrolled = draft.column("responses"), draft.column("enrolled")
    rate = responses.numbers / np.fmax(enrolled.numbers, 1) if responses and enrolled else np.inf
    return any(np.allclose(column.numbers / whole, rate, atol=0.006) for whole in (1, 100))


def _ask_about_others(draft: Draft, others: list[Column], kind: str) -> None:
    """Means that happen to be whole look like codes, and an average grade like a mean."""
    start = min((column.position for column in draft.having("rating")), default=len(draft.columns))
    for column in others:
        is_whole_mean = kind == "means" and column.is_small and column.position > start
        if column.is_figure or (is_whole_mean and not follows(column, draft.groups("course"))):
            is_grade = _kind(column) != "percentages" and not draft.column("average grade")
            other = "average grade" if column.is_figure and is_grade else "rating"
            draft.doubt(column, IGNORE, f"holds figures unlike the questions' {kind}", other)
