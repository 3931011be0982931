"""Rules for each question's scale and good end."""

import re
from collections import Counter
from collections.abc import Mapping

import numpy as np
import pandas as pd

from textclust.codes import naturally
from textclust.plan import IGNORE
from textclust.readers.evaluations.answers import scale_and_direction
from textclust.readers.evaluations.model import Survey
from textclust.readers.offerings.totals import is_total
from textclust.readers.propose import ratings
from textclust.readers.propose.draft import Draft
from textclust.readers.propose.evidence import Column, grouped
from textclust.readers.propose.offerings import classes_of
from textclust.readers.propose.words import is_value
from textclust.readers.scales import (
    Scale,
    best_scale,
    declared,
    means_no_answer,
    number_and_label,
    spelling,
)
from textclust.wording import quoted

CONTRARY = -0.2
"""A correlation with the other questions. It must be four standard errors below zero, too."""
FEWEST_TO_SHOW_A_SCALE = 50
_ANCHOR = re.compile(r"(?<![\d.])(\d\d?)\s*(?:[=:–(-]|is |being |means )\s*[\"“']?([^\d,;.()\"”]+)")


def settle(draft: Draft) -> None:
    """Give each rating its scale and direction, as in `rating:1..5:reversed`."""
    is_wide = bool(draft.column("rating"))
    found = draft.having("rating") if is_wide else _listed(draft)
    if not found:
        return _ask_for_questions(draft)
    roles, kept = (
        (draft.plan.columns, draft.kept.columns)
        if is_wide
        else (draft.plan.questions, draft.kept.questions)
    )
    beside = Counter(text for column in found for text in column.answers)
    scales, directions = {}, {}
    for column in found:
        listed = draft.hints.questionnaire.match(
            draft.plan.questions.get(column.header, "") if is_wide else "",
            column.header,
            column.wording,
        )
        scale, direction = scale_and_direction(_told(draft, column.header))
        old_scale, old_direction = scale_and_direction(kept.get(column.header, ""))
        scales[column] = (
            scale or (listed and listed.scale) or _scale(draft, column, beside, old_scale)
        )
        directions[column] = direction or (listed and listed.direction) or old_direction
    _ask_for_scales(draft, [column for column in found if scales[column] is None])
    _check_counted(draft, found[0], scales[found[0]])
    known = {column: declared(text) for column, text in scales.items() if text}
    contrary = _contrary(
        draft,
        {c: s.directed("reversed") if directions[c] == "reversed" else s for c, s in known.items()},
    )
    for column in found:
        good = directions[column] or _direction(column, known.get(column), column in contrary)
        roles[column.header] = ":".join(filter(None, ["rating", scales[column], good]))
    if all(roles[column.header].endswith("unjudged") for column in found):
        for column in found:
            draft.ask_about(column, "rating:normal", "may be best at either end", "rating:reversed")
    _ask_about_lengths(
        draft,
        [
            c
            for c in known
            if scales[c] == draft.options.answers
            and c.is_small
            and not kept.get(c.header)
            and not scale_and_direction(_told(draft, c.header))[0]
        ],
    )
    return None


def _check_counted(draft: Draft, labels: Column, scale: str | None) -> None:
    if scale and not draft.having("rating", "answer"):
        its = declared(scale)
        if all(its.answers[its.code(text) or 0].points > 0 for text in labels.answers):
            draft.ask(
                "it counts only positive answers. Add a column for each other answer.", "files"
            )


def _told(draft: Draft, question: str) -> str:
    key = next((key for key in draft.told if spelling(key) == spelling(question)), None)
    draft.log.heeded |= {k for k in draft.options.read if key and k.endswith(key)}
    return draft.told.get(key or "", "")


def _listed(draft: Draft) -> list[Column]:
    """The questions that a column lists, or the only one, each with its own answers."""
    survey: Survey = draft.hints
    question, answer = draft.column("question"), draft.column("answer")
    labels = pd.Categorical([draft.plan.detail(column.header) for column in draft.having("count")])
    if not (answer or len(labels)):
        return []
    texts = (
        sorted(filter(None, question.cells.unique()), key=naturally) if question else ["Overall"]
    )
    chosen = {
        spelling(part) for name in draft.options.questions for part in (name, *name.split(","))
    }
    found = []
    for text in texts:
        own = (
            answer.where(question.cells == text, text)
            if answer and question
            else Column(text, text, 0, labels)
        )
        role = _told(draft, text) or (
            "" if ratings.are_named(draft) else draft.kept.questions.get(text)
        )
        is_named = (not chosen or spelling(text) in chosen) and (
            not survey.questionnaire.questions or survey.questionnaire.match(text)
        )
        is_rating = not answer or own.is_figure or ratings.is_rating(draft, own)
        if role or (ratings.are_named(draft) and is_named) or (texts[1:] and is_total(text)):
            role = role or (IGNORE if is_total(text) and not ratings.are_named(draft) else "rating")
        elif not is_rating and (own.is_prose or own.mentions("comment")) and not own.is_names:
            role = "comment"
        elif ratings.are_named(draft):
            role = IGNORE
        elif own.mentions("background") or not own.answers or (own.scale and not is_rating):
            role, draft.log.unexplained[text] = IGNORE, None
        draft.plan.questions[text] = role or "rating"
        found += [own] if draft.plan.questions[text].startswith("rating") else []
    return found


def _covered(scale: Scale | None, column: Column) -> float:
    return column.share(lambda text: scale.code(text) is not None, True) if scale else 0


def _scale(draft: Draft, column: Column, beside: Mapping[str, int], kept: str) -> str | None:
    """The scale's name or its answers; "" for ready percentages, and None if it is not known."""
    own, holds = draft.hints.scale, draft.plan.settings["holds"]
    if holds == "means" or (holds == "percentages" and not draft.column("count")):
        return (
            ""
            if holds == "percentages"
            else _anchored(column, own) or draft.options.answers or kept or None
        )
    known = None if column.is_numeric else best_scale(column.answers, beside)
    if own and not own.ends and _covered(own, column) >= (_covered(known, column) or 0.01):
        return str(draft.options.answers)
    if kept and not (own and declared(kept).ends) and _covered(declared(kept), column) > 0.5:
        return kept
    if known and _covered(known, column) == 1:
        return known.name
    is_coded = own and own.ends and column.header in draft.sheet.grid.value_labels
    numbered = draft.options.answers if is_coded or _covered(own, column) > 0.1 else None
    rest = (draft.options.answers or "agreement") if not column.answers else None
    return (
        _anchored(column, own)
        or numbered
        or (known and _covered(known, column) > 0.3 and known.name)
        or rest
    )


def _anchors(column: Column) -> dict[int, str]:
    """The labels that the header or the cells give to numbers, as in `1 = poor`."""
    pairs = [*_ANCHOR.findall(column.wording), *map(number_and_label, column.answers)]
    return {
        int(n): re.sub(r"\s(to|and|a|bis|y|e)$|^the ", "", label.strip(" -–'"))
        for n, label in pairs
        if n
    }


def _anchored(column: Column, own: Scale | None) -> str | None:
    """The ends of a scale of numbers, if their labels show which is good."""
    points = {}
    for number, label in _anchors(column).items():
        scale = best_scale({label: 1})
        if scale and scale.direction != "middle":
            points[number] = np.sign(scale.answers[scale.code(label) or 0].points)
        elif is_value("worst", label) or is_value("best", label):
            points[number] = 1 if is_value("best", label) else -1
    ends = (
        sorted(own.ends) if own and own.ends else [min(points, default=0), max(points, default=0)]
    )
    highest = np.nanmax(column.numbers, initial=max(_anchors(column), default=0))
    if not (own and own.ends) and (
        ends[0] > 1 or ends[1] not in (highest, 5, 7, 10) or ends[1] < max(highest, 4)
    ):
        return None
    rise = sum(sign * (2 * number - sum(ends)) for number, sign in points.items())
    return f"{ends[rise < 0]}..{ends[rise > 0]}" if rise else None


def _likeliest_ends(columns: list[Column]) -> str:
    numbers = [
        [
            float(n)
            for t in c.answers
            if (n := number_and_label(t)[0] or t.replace(",", ".")).replace(".", "", 1).isdecimal()
        ]
        or [1]
        for c in columns
    ]
    highest = np.median([max(n for n in its if n < 99 or n == min(its)) for its in numbers])
    is_four = highest == 4 and sum(column.filled for column in columns) > 2 * FEWEST_TO_SHOW_A_SCALE
    top = 4 if is_four else next((top for top in (5, 6, 7, 10) if top >= highest), 100)
    return f"{min(1, *(int(min(its)) for its in numbers))}..{top}"


def _ask_for_scales(draft: Draft, columns: list[Column]) -> None:
    numeric = [column for column in columns if column.share(r"-?[\d.,]+(\W+\D+)?", True) > 0.5]
    usual = _likeliest_ends(numeric) if numeric and not draft.hints.scale else ""
    for column in numeric:
        if not usual or int(_likeliest_ends([column]).split("..")[1]) > int(usual.split("..")[1]):
            draft.ask_about(
                column, f"rating:{_likeliest_ends([column])}", "is on another scale than the rest"
            )
    if usual:
        draft.ask(
            f"the answers to {quoted((c.header for c in numeric), 3)} are {numeric[0].examples()}."
            " Bare numbers do not say how long the scale is or which end is good: give its ends,"
            " worst first, as in --answers 1..5 or --answers 5..1.",
            "answers",
            usual,
        )
    if worded := [column for column in columns if column not in numeric]:
        labels = quoted(sorted({text[:40] for column in worded for text in column.answers}), 12)
        draft.ask(
            f"the answers to {quoted((c.header for c in worded), 3)} are {labels}. They are on no"
            " known scale: list them, worst first, as in --answers Bad,OK,Good, or give --read"
            ' "HEADER=rating:Bad,OK,Good" or --read "HEADER=ignore" for each.',
            "answers",
        )


def _ask_about_lengths(draft: Draft, columns: list[Column]) -> None:
    """A question or a year that stays well short of the good end may have had a shorter scale."""
    if not (columns and draft.hints.scale.ends and draft.column("rating")):
        return
    worst, best = draft.hints.scale.ends
    highest = {c: np.nanmax(np.where(c.numbers < 99, c.numbers, 0), initial=0) for c in columns}
    for column in columns:
        is_short = column.filled >= FEWEST_TO_SHOW_A_SCALE and highest[column] + 2 <= best <= max(
            highest.values()
        )
        is_long = (
            sum(
                text.isdecimal() and max(worst, best) < int(text) <= 10
                for text in column.answers
                if not means_no_answer(text, draft.hints.missing)
            )
            > 1
        )
        if (
            is_short and not draft.plan.columns[column.header].endswith(("unjudged", "middle"))
        ) or is_long:
            ends = f"{worst}..{highest[column]:g}" if is_short else _likeliest_ends([column])
            draft.ask_about(
                column,
                f"rating:{ends}",
                "may be on another scale than the rest",
                f"rating:{draft.options.answers}" if is_short else IGNORE,
            )
    year = draft.column(draft.plan.settings.get("year from", "year"))
    named = np.array([its.get("year", "") for its in draft.plan.files.values()])[draft.origin]
    by_year = pd.DataFrame({c: c.numbers for c in columns}).groupby(
        np.asarray(year.cells) if year and not year.is_date else named
    )
    tops, sizes = by_year.max().max(axis=1), by_year.count().sum(axis=1)
    short = tops[(tops + 2 <= best) & (sizes >= 2 * FEWEST_TO_SHOW_A_SCALE) & (tops.max() >= best)]
    for label, top in short.items() if not draft.options.answers_in else ():
        draft.ask(
            f"no answer of {label} is above {top:g}, though other years reach {best}. Give its"
            f" scale with --answers-in {label}={worst}..{top:g}, or {label}={worst}..{best}.",
            "answers_in",
            f"{label}={worst}..{top:g}",
        )


def _direction(column: Column, scale: Scale | None, is_contrary: bool) -> str:
    """Agreeing is good, unless the wording or the other answers cast doubt on it."""
    if scale and scale.direction == "middle":
        return "middle"
    if (
        scale
        and scale.ends
        and len(scale.steps) % 2
        and any(
            (its := best_scale({label: 1})) and its.direction == "middle"
            for label in _anchors(column).values()
        )
    ):
        return "middle"
    is_verdict = (
        scale and not scale.ends and scale.name.startswith(("quality", "satisfaction", "calidad"))
    )
    is_two_edged = column.mentions("two-edged") and not (
        column.mentions("as it should be") or is_verdict
    )
    is_other = column.mentions("about the student") or is_contrary
    return "unjudged" if is_two_edged or is_other else "normal"


def _contrary(draft: Draft, scales: Mapping[Column, Scale]) -> list[Column]:
    """The questions that people answer well when they answer the others badly."""
    question, points = draft.column("question"), {}
    if (
        len(scales) < 3
        or draft.plan.settings["holds"] != "answers"
        or draft.column("count")
        or (question and not draft.having("student", "respondent"))
    ):
        return []
    step = 1 if question else len(draft.origin) // ratings.FORMS_COMPARED + 1
    people = grouped(classes_of(draft), draft.groups("student", "respondent")) if question else None
    for column, scale in scales.items():
        worth = {
            text: scale.answers[code].points
            for text in column.values
            if (code := scale.code(text)) is not None
        }
        own = pd.Series(column.mapped(worth.get)[::step])
        points[column] = (
            own.groupby(people[question.cells == column.header]).mean()
            if question and people is not None
            else own
        )
    links = ratings.with_the_rest(pd.DataFrame(points))
    return list(
        links.index[(links["n"] > 30) & (links["r"] < np.minimum(CONTRARY, -4 / links["n"] ** 0.5))]
    )


def missing_answer(draft: Draft, column: Column) -> str:
    """The answer that a column among the counts most likely counts, by its place."""
    counts = sorted(draft.having("count"), key=lambda other: abs(other.position - column.position))
    labels = [draft.plan.detail(other.header) for other in counts]
    scale = draft.hints.scale or best_scale(dict.fromkeys(labels, 1))
    if scale and not scale.ends:
        used = {scale.answers[code].points for t in labels if (code := scale.code(t)) is not None}
        free = [
            answer.label
            for answer in scale.answers
            if -answer.points in used - {0} and answer.points not in used
        ]
        return next(
            iter([*free, *(a.label for a in scale.answers if not a.points and 0 not in used)]),
            "N/A",
        )
    if not all(re.fullmatch(r"-?\d+", label) for label in labels[:2]) or not counts[1:]:
        return "N/A"
    slope = (int(labels[1]) - int(labels[0])) / (counts[1].position - counts[0].position)
    return str(round(int(labels[0]) + slope * (column.position - counts[0].position)))


def _ask_for_questions(draft: Draft) -> None:
    if any(fault.message.startswith(draft.sheet.title) for fault in draft.log.faults):
        return
    if grade := next((c for c in draft.columns.values() if c.rank("grade") in range(5)), None):
        draft.ask(
            f"it has a column '{grade.header}' but no answers. Give exams as --exams.", "files"
        )
    elif ratings.are_named(draft):
        option = "questions" if draft.options.questions else "paragraphs"
        has = draft.plan.questions or draft.columns
        draft.ask(f"it has none of the questions that were named, but {quoted(has, 12)}.", option)
    else:
        seen = [
            f"'{c.header}' holds {c.examples()}"
            for c in draft.open(lambda c: 1 < c.distinct < min(12, c.filled) and not c.is_names)
        ]
        draft.ask(
            f"no column has answers on a known scale. Its columns are {quoted(draft.columns, 12)}."
            f" {'; '.join(seen[:3])}{'. ' * bool(seen)}Give the scale, worst first, as in --answers"
            ' Bad,OK,Good, or name the columns with --questions or --read "HEADER=rating".',
            "answers",
        )
