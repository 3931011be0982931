"""The first page: what a coordinator with ten minutes needs."""

import pandas as pd

from textclust.analyses.courses.figures import Figures, benchmark
from textclust.analyses.courses.options import CoursesOptions
from textclust.readers.terms import year_label
from textclust.result import Table
from textclust.wording import counted

ROOM = 9
"""Courses that fit on the page, of which a third is kept for those that improved."""
MANY_UNIFORM = 0.25


def shortlists(flags: pd.DataFrame) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The most pressing flag of each course to look at, and of each that improved."""
    rose = flags["kind"] == "rise"
    return flags[~rose].drop_duplicates("course"), flags[rose]


def front_tables(flags: pd.DataFrame, figures: Figures) -> list[Table]:
    concerns, improved = shortlists(flags)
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
    if flags.empty:
        note = "None stands out by more than chance."
        if figures.paragraphs["year"].nunique() < 2:
            note = "Changes show from the second year on. The sheet By paragraph compares courses."
        elif figures.paragraphs["weight"].isna().all():
            note = "Without the numbers of responses, a change cannot be told from chance."
    return Table(name, title, frame, note, front=True)


def summary_of(
    flags: pd.DataFrame, figures: Figures, everyone: Figures, options: CoursesOptions
) -> list[str]:
    offerings, sentences = figures.offerings, []
    shown = offerings[offerings["shown"]]
    if len(shown):
        sentences += [_extent(flags, figures, shown), _standing(figures, everyone)]
    if hidden := len(offerings) - len(shown):
        sentences.append(
            f"The evaluations of {counted(hidden, 'course-year')} with under {options.min_people}"
            " responses are hidden, and are in no total."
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


def _extent(flags: pd.DataFrame, figures: Figures, shown: pd.DataFrame) -> str:
    first, last = (year_label(year) for year in (figures.years[0], figures.years[-1]))
    span = f" from {first} to {last}" if first != last else last and f" in {last}"
    responses = (
        counted(int(shown["responses"].sum()), "response")
        if shown["responses"].any()
        else "figures"
    )
    rated = shown.dropna(subset="response_rate")
    rate = (
        f" ({rated['responses'].sum() / rated['enrolled'].sum():.0%} of those enrolled)"
        if len(rated)
        else ""
    )
    basis = f"{responses}{rate}{span}"
    courses = counted(len(figures.courses), "course")
    if first == last:
        return f"This report covers {courses}, with {basis}."
    concerns, improved = (len(found) for found in shortlists(flags))
    return (
        f"Of {courses}, {concerns or 'none'} {'need' if concerns > 1 else 'needs'} a look and"
        f" {improved or 'none'} improved, going by {basis}."
    )


def _standing(figures: Figures, everyone: Figures) -> str:
    """The best and the worst paragraph in the latest year, beside the institution's."""
    measure, year = figures.measure, figures.paragraphs["year"].max()
    own, usual = (
        benchmark(f.paragraphs, ["year", "paragraph"]).loc[year, "share"]
        for f in (figures, everyone)
    )
    unit = "a mean of " if measure.is_mean else "", "" if measure.is_mean else " positive"

    def figure(name: str) -> str:
        beside = "" if figures is everyone else f"; all courses {measure.text(usual[name])}"
        return f"({unit[0]}{measure.text(own[name])}{unit[1]}{beside})"

    when = f"In {year_label(year)} students" if year else "Students"
    best, worst = own.idxmax(), own.idxmin()
    if best == worst:
        return (
            f"{when} rated “{best}” {figure(best)}."
            if len(own) == 1
            else f"{when} rated all paragraphs alike."
        )
    return f"{when} rated “{best}” best {figure(best)} and “{worst}” worst {figure(worst)}."
