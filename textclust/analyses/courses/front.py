"""The first page: what a coordinator with ten minutes needs."""

from math import comb

import pandas as pd

from textclust.analyses.courses import evidence
from textclust.analyses.courses.figures import Figures
from textclust.analyses.courses.options import CoursesOptions
from textclust.readers.terms import year_label
from textclust.result import Table
from textclust.scoring.variables import LEVEL
from textclust.wording import counted, quoted

ROOM = 9
"""Courses that fit on the page, of which a third is kept for those that improved."""
MANY_UNIFORM = 0.25


def shortlists(flags: pd.DataFrame) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The most pressing flag of each course to look at, and of each that improved."""
    rose = flags["kind"] == "rise"
    return flags[~rose].drop_duplicates("course"), flags[rose]


def front_tables(flags: pd.DataFrame, figures: Figures) -> list[Table]:
    concerns, improved = shortlists(flags)
    if _why_no_flags(figures):
        return [_shortlist("to_look_at", "Courses to look at", concerns, ROOM, figures)]
    room = max(ROOM // 3, ROOM - len(concerns))
    return [
        _shortlist(
            "to_look_at", "Courses to look at", concerns, ROOM - min(room, len(improved)), figures
        ),
        _shortlist("improved", "Courses that improved", improved, room, figures),
    ]


def _shortlist(name: str, title: str, flags: pd.DataFrame, room: int, figures: Figures) -> Table:
    shown = flags[:room]
    courses = [f"{code} {figures.courses.at[code, 'name']}".strip() for code in shown["course"]]
    frame = pd.DataFrame(
        {"course": courses, "reason": shown["reason"].tolist(), "action": ""}, dtype="str"
    )
    note = (
        f"The {room} clearest of {len(flags):,}; the sheet Flags has them all."
        if len(flags) > room
        else ""
    )
    if limit := _why_no_flags(figures):
        note = f"{limit} {'None' if flags.empty else f'{len(shown)} of {len(flags):,}'} to show."
    elif flags.empty:
        note = "None stands out by more than chance."
    return Table(
        name,
        title,
        frame,
        note,
        columns=["course", "reason", "action"],
        about=figures.about,
        front=True,
    )


def headline(flags: pd.DataFrame, figures: Figures) -> str:
    """Nothing where there are no flags to speak of, for want of years or of counts."""
    if _why_no_flags(figures):
        return ""
    concerns, improved = (len(found) for found in shortlists(flags))
    return (
        f"Of {counted(len(figures.courses), 'course')}, {concerns or 'none'}"
        f" {'need' if concerns > 1 else 'needs'} a look and {improved or 'none'} improved."
    )


def _why_no_flags(figures: Figures) -> str:
    if figures.paragraphs.empty:
        return "No class is large enough to be shown."
    if figures.paragraphs["year"].nunique() < 2:
        return (
            "Changes show from the second year on. Until then only clearly low ratings are named."
        )
    if figures.paragraphs["weight"].isna().all():
        return "Without the numbers of responses, a change cannot be told from chance."
    return ""


def summary_of(figures: Figures, everyone: Figures, options: CoursesOptions) -> list[str]:
    shown = figures.offerings[figures.offerings["shown"]]
    basis = [_extent(figures, shown)] if len(shown) else []
    if hidden := len(figures.offerings) - len(shown):
        basis.append(
            f"{counted(hidden, 'course-year')} with under {options.min_people} respondents"
            f" {'is' if hidden == 1 else 'are'} hidden."
        )
    sentences = [" ".join(basis), *([_standing(figures, everyone)] if len(shown) else [])]
    if len(doubted := figures.unjudged["question"].unique()):
        sentences.append(
            f"The answers to {quoted(doubted, 3)} are on the sheet 'Not judged', and in no rating"
            " or flag: it is not clear which answer is good, or the question is about the student."
            ' To judge one, give --read "QUESTION=rating:normal", or reversed or middle.'
        )
    if (uniform := uniform_share(figures)) >= MANY_UNIFORM:
        sentences.append(
            f"{uniform:.0%} of respondents tick one answer throughout, so differences between"
            " questions are understated."
        )
    return sentences


def uniform_share(figures: Figures) -> float:
    judged = figures.offerings["judged"].sum()
    return figures.offerings["uniform"].sum() / judged if judged else float("nan")


def _extent(figures: Figures, shown: pd.DataFrame) -> str:
    first, last = (year_label(year) for year in (figures.years[0], figures.years[-1]))
    span = f" from {first} to {last}" if first != last else last and f" in {last}"
    sentence = f"The figures cover {counted(len(figures.courses), 'course')}{span}"
    if responses := int(shown["responses"].sum()):
        sentence += f", with {counted(responses, 'response')}"
    if len(rated := shown.dropna(subset="response_rate")):
        sentence += f" ({rated['responses'].sum() / rated['enrolled'].sum():.0%} of those enrolled)"
    return f"{sentence}."


def _standing(figures: Figures, everyone: Figures) -> str:
    """The best and the worst paragraph in the latest year, beside the institution's.

    Some paragraph comes first even in noise, so the two are named only if their difference stands
    among all the pairs that could have been at the ends.
    """
    measure, year = figures.measure, figures.paragraphs["year"].max()
    own, usual = (scope.paragraph_totals.loc[year, "share"] for scope in (figures, everyone))

    def figure(name: str) -> str:
        beside = (
            "" if figures is everyone else f", against {measure.text(usual[name])} in all courses"
        )
        return measure.worded(own[name]) + beside

    when = f"In {year_label(year)} students" if year else "Students"
    best, worst = own.agg(["idxmax", "idxmin"])
    if best == worst:
        return f"{when} rated {f'“{best}”' if len(own) == 1 else 'everything'} at {figure(best)}."
    weight = figures.paragraph_totals.loc[year, "weight"]
    p = evidence.p_of_change(own[best], weight[best], own[worst], weight[worst])
    if not p * comb(len(own), 2) < LEVEL:
        low, high = measure.worded(own[worst]), measure.text(own[best])
        return f"{when} gave ratings from {low} to {high}; the differences may be chance."
    return f"{when} rated “{best}” best ({figure(best)}) and “{worst}” worst ({figure(worst)})."
