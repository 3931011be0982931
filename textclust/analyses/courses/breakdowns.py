"""The figures of all courses by another column of the evaluations, such as the campus."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from textclust.analyses.courses.classes import Classes, fewest_people
from textclust.analyses.courses.figures import Figures, asked_in, benchmark, paragraph_means
from textclust.analyses.courses.layout import in_order, interval_columns, table, with_interval
from textclust.readers.evaluations.model import BY
from textclust.readers.evaluations.tallying import Answers
from textclust.readers.offerings import KEY
from textclust.result import Groups, Table


def breakdown_table(
    names: Sequence[str], answers: Answers, classes: Classes, figures: Figures, min_people: int
) -> Table:
    frames = [
        _breakdown(answers.rows[BY + name], answers, classes, figures, min_people).assign(by=name)
        for name in names
    ]
    frame = pd.concat(frames)[["by", "value", "year", "paragraph", "share", "people", "weight"]]
    return table(
        "breakdowns",
        "Breakdowns",
        with_interval(frame, figures.measure),
        f"Over all courses. A value is left out if no class has {min_people} people with it, or if"
        " subtracting other figures would tell of fewer. The groups take different courses, which"
        " may explain a difference.",
        columns=["by", "value", *interval_columns(figures.measure)],
        about=Groups("responses"),
    )


def _breakdown(
    values: pd.Series, answers: Answers, classes: Classes, figures: Figures, min_people: int
) -> pd.DataFrame:
    cell, cells = pd.MultiIndex.from_arrays([classes.of_rows, values]).factorize()
    keys = ["class", "value"]
    asked = asked_in(answers.tallied(cell, cells.set_names(keys)), keys)
    asked["fewest"] = fewest_people(asked, classes.roster)
    asked = asked.join(classes.roster[[*KEY, "counted_in"]], on="class")
    asked = asked.merge(figures.questions[[*KEY, "question"]])
    shown = [
        own[own["value"].isin(_safe_values(own, min_people))]
        for _, own in asked.groupby(["year", "question"])
    ]
    totals = benchmark(
        pd.concat([asked[:0], *shown]).assign(weight=lambda own: own["people"]),
        ["value", "year", "question"],
    )
    found = paragraph_means(totals.reset_index(), figures.paragraph_of, ["value", "year"])
    return in_order(found.reset_index(), "paragraph", figures.paragraph_names, "year", "value")


def _safe_values(asked: pd.DataFrame, least: int) -> list[str]:
    """The values whose figure for a question tells of no few people, and nor does the rest's."""
    if least <= 1:
        return [value for value in asked["value"].unique() if value]
    by = asked.groupby(["counted_in", "value"])
    people, fewest = (
        by["people"].sum().unstack(fill_value=0),
        by["fewest"].max().unstack(fill_value=0),
    )
    whole = people.sum(axis=1)

    def is_safe(values: list[str]) -> bool:
        own = people[values].sum(axis=1)
        # The classes' figures are known, so those by whom it differs from some of them count too.
        apart = np.minimum(own, whole - own).sum()
        # One student may have answered in many courses, so only the largest class is sure.
        return bool(fewest[values].max(axis=None) >= least and not 0 < apart < least)

    by_size = people.sum().sort_values(kind="stable").index
    shown = [value for value in by_size if value and is_safe([value])]
    while shown and (hidden := [*by_size.difference(shown)]) and not is_safe(hidden):
        shown.pop(0)
    return shown
