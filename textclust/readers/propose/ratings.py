"""Rules for tables with a column per question: which are ratings, and which are comments."""

from collections import Counter

import numpy as np
import pandas as pd

from textclust.errors import InputError
from textclust.plan import IGNORE
from textclust.readers.evaluations.model import Survey
from textclust.readers.propose.draft import UNCHOSEN, Draft
from textclust.readers.propose.evidence import MOST_CHOICES, Column, first, follows
from textclust.readers.propose.offerings import classes_of
from textclust.readers.scales import spelling
from textclust.wording import quoted

ALIKE = 0.5
"""A column of numbers that correlates so much with the other ratings is one of them."""
FORMS_COMPARED = 20_000


def are_named(draft: Draft) -> bool:
    return bool(draft.options.questions or draft.hints.questionnaire.questions)


def take_named(draft: Draft, runs: bool = False) -> None:
    """The columns that the paragraph file or `--questions` names; with `runs`, also `A..Z`."""
    survey: Survey = draft.hints
    for column in draft.having("same as"):
        draft.plan.questions[column.header] = draft.plan.detail(column.header)
        draft.told[column.header] = draft.plan.columns[column.header] = "rating"
    draft.plan.questions = draft.kept.questions | draft.plan.questions
    if not are_named(draft):
        return
    columns = [c for name in draft.options.questions for c in _run_of_columns(draft, name, runs)]
    found: dict[object, Column] = {}
    for column in columns if draft.options.questions else draft.columns.values():
        texts = (draft.plan.questions.get(column.header, column.header), column.wording)
        question = survey.questionnaire.match(*texts) if survey.questionnaire.questions else column
        if question and found.setdefault(question, column) is not column:
            both = quoted([found[question].header, column.header])
            draft.ask(
                f"one row of the paragraph file fits both {both}. List each by its whole header.",
                "paragraphs",
            )
    for column in (column for column in draft.columns.values() if column.header not in draft.told):
        if column in found.values():
            draft.give(column, "rating")
        elif draft.plan.role(column.header) == "rating":
            draft.give(column, UNCHOSEN)


def _run_of_columns(draft: Draft, name: str, runs: bool) -> list[Column]:
    """A column, a list with commas, or the columns `FIRST..LAST`."""
    for parts in ([name], name.split(","), name.split("..")):
        found = [column for part in parts if (column := draft.find(part.strip()))]
        if len(found) == len(parts):
            if len(found) == 1 or ".." not in name:
                return found
            low, *_, high = sorted(column.position for column in found)
            between = list(draft.columns.values())[low : high + 1] if runs else found
            return [c for c in between if draft.plan.role(c.header) in ("", "rating", IGNORE)]
    columns = quoted(draft.columns, 12)
    raise InputError(
        f"{draft.sheet.title} has no column '{name}'. Its columns are {columns}.",
        option="questions",
    )


def is_rating(draft: Draft, column: Column) -> bool:
    """Whether the values are a scale's labels, or numbers that could be a scale's."""
    own = draft.hints.scale
    if column.is_boxes or column.is_figure or column.is_date:
        return False
    if own and column.share(lambda text: own.code(text) is not None, by_rows=True) > 0.3:
        return set(column.answers) != {"0", "1"} or own.code("0") is not None
    is_numbered = (
        column.distinct < MOST_CHOICES
        and column.share(r"\d\d?(\W+\D+)?", True) > 0.8
        and column.share(r"1\d.*|[2-9]\d.*") < 0.2
    )
    is_known = column.scale and column.scale.name != "yes or no"
    return bool(
        is_known or ((column.is_small or is_numbered) and not set(column.answers) <= {"0", "1"})
    )


def take_ratings(draft: Draft) -> None:
    found = draft.open(lambda c: is_rating(draft, c) and not (c.is_row_number and c.position == 0))
    found = [c for c in found if (c.scale and c.scale.evaluative) or not c.mentions("background")]
    if are_named(draft):
        absent = draft.hints.questionnaire.absent(
            q.name
            for c in draft.having("rating")
            if (
                q := draft.hints.questionnaire.match(
                    draft.plan.questions.get(c.header, c.header), c.wording
                )
            )
        )
        for column in found:
            if absent and not draft.options.questions and (column.scale or draft.hints.scale):
                draft.doubt(
                    column,
                    f"same as:{absent[0]}",
                    f"is not in the paragraph file, whose '{absent.pop(0)}' is not here",
                )
            elif column.scale or column.is_asked:
                draft.give(column, UNCHOSEN)
        return
    is_export = "tool" in draft.plan.settings or draft.column("date") is first(
        draft.columns.values()
    )
    alike = _alike([column for column in [*draft.having("rating"), *found] if column.is_numeric])
    places = [column.position for column in found if column.is_asked and column.is_numeric]
    for column in found:
        is_only = len(found) == 1 and not draft.column("rating")
        is_among = places and places[0] < column.position < places[-1]
        is_asked = column.is_asked or ((is_export or is_among) and column.distinct > 1) or is_only
        if not column.is_numeric or is_asked or column in alike:
            draft.give(column, "rating")
    _take_unknown_scales(draft)


def _alike(columns: list[Column]) -> list[Column]:
    if len(columns) < 3 or len(columns[0].cells) < 20:
        return []
    step = len(columns[0].cells) // FORMS_COMPARED + 1
    links = with_the_rest(pd.DataFrame({at: c.numbers[::step] for at, c in enumerate(columns)}))
    return [column for column, link in zip(columns, links["r"], strict=True) if link > ALIKE]


def with_the_rest(points: pd.DataFrame) -> pd.DataFrame:
    """For each column, its correlation `r` with the mean of the others, over `n` rows."""
    values = (points - points.mean()).to_numpy()
    given = ~np.isnan(values)
    with np.errstate(all="ignore"):
        rest = (np.nansum(values, axis=1)[:, None] - values) / (given.sum(axis=1)[:, None] - 1)
        both = np.isfinite(rest)
        own, rest = (
            np.where(both, x - np.where(both, x, 0).sum(0) / both.sum(0), 0) for x in (values, rest)
        )
        r = (own * rest).sum(0) / np.sqrt((own**2).sum(0) * (rest**2).sum(0))
    return pd.DataFrame({"r": r, "n": both.sum(0)}, points.columns)


def _take_unknown_scales(draft: Draft) -> None:
    """Choices that several columns share are a scale, which the user is then asked for."""
    choices = draft.open(
        lambda c: (
            c.is_category and not c.is_numeric and 1 < c.distinct < min(MOST_CHOICES, c.filled)
        )
    )
    choices = [
        c
        for c in choices
        if not (c.is_names and not c.is_asked) and not c.mentions("background", "personal")
    ]
    uses = Counter(
        spelling(text) for c in [*choices, *draft.having("rating")] for text in c.answers
    )
    shared = [c for c in choices if c.share(lambda text: uses[spelling(text)] > 1) > 0.6]
    for column in (
        shared if shared or draft.column("rating") else [c for c in choices if c.is_asked]
    ):
        draft.give(column, "rating")


def ask_about_numbers(draft: Draft) -> None:
    """Codes and counts can look just like answers."""
    numbered = [column for column in draft.having("rating") if column.is_numeric]
    if are_named(draft) or not (numbered or draft.hints.scale or not draft.column("rating")):
        return
    classes, places = classes_of(draft), [column.position for column in draft.having("rating")]
    for column in draft.open(
        lambda c: is_rating(draft, c) and not (c.mentions("background") or c.is_row_number)
    ):
        if not follows(column, classes):
            is_among = not places or min(places) < column.position <= max(places) + 1
            places += [column.position] if is_among and places else []
            roles = ("rating", IGNORE) if is_among else (IGNORE, "rating")
            draft.doubt(column, roles[0], "holds numbers like a question's answers", roles[1])


def take_comments(draft: Draft) -> None:
    """Sentences under any header; short answers only under a question that follows the ratings."""
    if draft.options.comments:
        return
    start = min((column.position for column in draft.having("rating")), default=0)
    classes = classes_of(draft)
    for column in draft.open(lambda c: not (c.is_numeric or c.is_date or c.is_boxes)):
        if (
            column.is_names
            or column.is_identifier
            or not column.answers
            or (column.mentions("personal") and not column.share(r"(\S+ ){8}.*") > 0.2)
        ):
            continue
        singles = sum(count == 1 for count in column.answers.values())
        is_own = 2 * singles >= len(column.answers) or column.distinct > MOST_CHOICES
        is_open = (
            column.position > start
            and column.is_asked
            and is_own
            and not column.scale
            and not column.mentions("background")
        )
        is_prose = column.is_prose and (
            column.position > start or column.share(r"(\S+ ){6}.*|.{12,}[。，].*") > 0.2
        )
        is_title = (
            1 < column.filled > 2 * column.distinct
            and follows(column, classes)
            and column.filled == len(classes)
        )
        if column.mentions("comment") or ((is_open or is_prose) and not is_title):
            draft.give(column, "comment")


def _figures(draft: Draft) -> list[Column]:
    """The open columns of numbers that are no codes and no other statistic by their header."""
    return draft.open(
        lambda c: (
            c.is_numeric
            and not c.is_row_number
            and (
                len(c.wording.split()) > 5
                or not (
                    c.mentions("statistic", "background", "coded")
                    or c.is_called("pass rate", "fail rate")
                )
            )
        )
    )


def is_summary(draft: Draft) -> bool:
    """Whether a row is a class's, and not one student's."""
    columns = draft.having("rating") or draft.open()
    if any(column.scale and column.scale.evaluative for column in columns):
        return False
    numeric = draft.having("rating") or _figures(draft)
    is_counted = draft.column("responses") or draft.called(
        "responses", lambda c: c.is_whole and not c.is_row_number
    )
    return bool(is_counted) or sum(c.is_figure for c in numeric) > sum(c.is_small for c in numeric)


def _kind(column: Column) -> str:
    highest = np.nanmax(column.numbers, initial=0)
    if column.share(".*%") or "%" in column.header or highest <= 1:
        return "percentages"
    return "means" if highest <= 10 and (column.is_figure or column.is_asked) else ""


def figures_hold(draft: Draft, columns: list[Column]) -> str:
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


def take_figures(draft: Draft, holds: str | None) -> str:
    """The columns of percentages or of means, whichever there are more of."""
    for role in ("average grade", "average delay"):
        draft.take(role)
    lettered = draft.open(
        lambda c: c.share(r"[A-F][-+]? ?\([\d.,]+\)") > 0.5 and not c.mentions("background")
    )
    draft.require("average grade", lettered, "the average grade")
    sizes = [column.numbers for role in ("responses", "enrolled") for column in draft.having(role)]
    rate = sizes[0] / np.fmax(sizes[1], 1) if sizes[1:] else np.inf
    free = [
        c
        for c in _figures(draft)
        if not any(np.allclose(c.numbers / whole, rate, atol=0.006) for whole in (1, 100))
    ]
    uses = Counter(map(_kind, draft.having("rating") or free))
    kind = holds or max(
        ("means", "percentages")[:: 1 if draft.hints.scale else -1], key=uses.__getitem__
    )
    for column in free:
        is_like = _kind(column) == kind or (
            (holds or not uses[kind])
            and not _kind(column)
            and (column.is_figure or column.is_asked)
        )
        if is_like and not are_named(draft):
            draft.give(column, "rating")
        elif are_named(draft) or any(text.startswith("rating") for text in draft.told.values()):
            continue
        elif column.is_figure or (
            kind == "means"
            and column.is_small
            and not follows(column, draft.groups("course"))
            and min((c.position for c in draft.having("rating")), default=999) < column.position
        ):
            other = (
                "average grade"
                if column.is_figure and not draft.column("average grade")
                else "rating"
            )
            draft.doubt(column, IGNORE, f"holds figures unlike the questions' {kind}", other)
    return holds or (
        figures_hold(draft, draft.having("rating")) if draft.column("rating") else kind
    )
