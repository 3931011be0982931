"""The patterns compared on `--profiles`, with every user in their closest pattern."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

import pandas as pd

from textclust.analyses.usage.options import UsageOptions
from textclust.codes import matching
from textclust.disclosure.people import People
from textclust.findings.profiles import against_variables
from textclust.result import Column, Groups, Table
from textclust.scoring.variables import LEVEL
from textclust.wording import counted

INACTIVE = "Inactive"
VARIABLES_IN_FRONT = 6
CATEGORIES_IN_FRONT = 4
_RESULTS = ("final|overall", r"grade(?![a-z])|mark(?!e)|score|result|exam|pass|gpa|voto|成绩")
"""Without `--outcomes`, these decide which variables come first. They change no figure."""


@dataclass(frozen=True)
class Outcomes:
    headline: str | None
    summary: str
    tables: list[Table]
    notes: list[str]


def compare_outcomes(
    groups: pd.Series,
    numbers: list[int],
    profiles: pd.DataFrame,
    outcomes: Sequence[str],
    options: UsageOptions,
) -> Outcomes:
    """Compare the categorical `groups`, which are indexed by user, on their profiles.

    The inactive are shown beside the patterns but not tested, or they alone could make it seem
    that the patterns differ.
    """
    row_of = {user: row for row, user in matching(profiles.index, groups.index).items()}
    strays = len(profiles) - len(row_of)
    notes = [f"Among the profiles, {counted(strays, 'id')} matched none of the users."] * (
        strays > 0
    )
    groups = groups[groups.index.isin(row_of)]
    profiles = profiles.loc[groups.index.map(row_of)]
    people = People.of(groups.index, options.min_people)
    patterns = groups.cat.set_categories(groups.cat.categories.drop(INACTIVE, errors="ignore"))
    tested = against_variables(patterns, profiles, people, options.seed, "patterns", numbers)
    details = tested.details
    if (groups == INACTIVE).sum() >= options.min_people:
        with_inactive = against_variables(groups, profiles, people, numbers=[*numbers, 0])
        details = _inactive_unnumbered(with_inactive.details)
    tables = [details, replace(tested.tests, reader="checks")]

    tests = tested.tests.value.set_index("variable").dropna(subset="p")
    tests = tests[tests.index.isin(details.value["variable"])]
    differs = tests["p_holm"] < LEVEL
    results = [name for words in _RESULTS for name in tests.index if re.search(words, name, re.I)]
    ranked = dict.fromkeys([*(outcomes or results), *tests.index[differs]])
    shown = [name for name in ranked if name in tests.index][:VARIABLES_IN_FRONT]
    if not shown:
        return Outcomes(None, tested.summary, tables, notes)
    rows = _main_figures(details, shown, options.min_people)
    headline = f"The patterns show no clear difference in '{shown[0]}'."
    if differs[shown[0]]:
        headline = _largest_gap(rows, details, shown[0]) or f"The patterns differ in '{shown[0]}'."
    front = [_front_table(rows, details, tests["finding"], options.min_people)] if len(rows) else []
    return Outcomes(headline, tested.summary, [*front, *tables], notes)


def _people_behind(table: Table) -> pd.DataFrame:
    assert isinstance(table.about, Groups)
    return pd.DataFrame(table.about.counts(table.value))


def _inactive_unnumbered(details: Table) -> Table:
    names = {"group_0": "inactive"}
    about = Groups(dict(_people_behind(details).rename(columns=names)), ("variable", "figure"))
    frame = details.value.rename(columns=names)
    return replace(details, value=frame, columns=[*details.columns, "inactive"], about=about)


def _main_figures(details: Table, variables: list[str], min_people: int) -> pd.DataFrame:
    """Choose the means and largest shares as text needs them: without what the gate would hide."""
    people = _people_behind(details).drop(columns="all")
    figures = details.value[people.columns].where(people >= min_people)
    rows = details.value[["variable", "figure"]].join(figures)
    rows = rows[(figures.count(axis=1) > 1) & (rows["figure"] != "Median")]
    largest = rows.loc[figures.loc[rows.index].mean(axis=1).sort_values(ascending=False).index]
    rows = largest.groupby("variable").head(CATEGORIES_IN_FRONT).sort_index()
    return pd.concat(rows[rows["variable"] == name] for name in variables)


def _written(row: pd.Series) -> pd.Series:
    """Write a row's figures with the digits that it takes to tell them apart."""
    values = row.drop(["variable", "figure"]).astype(float)
    if row["figure"] != "Mean":
        return values.map("{:.0f}%".format, na_action="ignore")
    gap = values.max() - values.min()
    digits = 0 if gap >= 10 else 1 if gap >= 1 else 2
    return values.map(f"{{:,.{digits}f}}".format, na_action="ignore")


def _front_table(rows: pd.DataFrame, details: Table, findings: pd.Series, min_people: int) -> Table:
    figures = rows.apply(_written, axis=1).astype("str")
    frame = rows[["variable", "figure"]].join(figures)
    frame["finding"] = frame["variable"].map(findings).mask(frame["variable"].duplicated())
    note = "A difference does not show that a way of using the platform causes it."
    if figures.isna().any(axis=None):
        note += f" An empty cell would tell of fewer than {min_people} people."
    return Table(
        "outcomes_in_brief",
        "Results and background",
        frame.reset_index(drop=True),
        note,
        columns=[*details.columns, Column("finding", "Between the patterns")],
        about=Groups(
            dict(_people_behind(details).loc[rows.index]), ("variable", "figure", "finding")
        ),
        front=True,
    )


def _largest_gap(rows: pd.DataFrame, details: Table, variable: str) -> str | None:
    """Put into words the figure of a variable on which two patterns lie furthest apart."""
    figures = rows[rows["variable"] == variable].filter(like="group_")
    gaps = figures.max(axis=1) - figures.min(axis=1)
    if not gaps.max() > 0:
        return None
    row, values = rows.loc[gaps.idxmax()], figures.loc[gaps.idxmax()]
    written, is_mean = _written(row), row["figure"] == "Mean"

    def figure_of(column: str) -> str:
        number = column.removeprefix("group_")
        name = details.column(column).label.removeprefix(f"{number}. ")
        return f"{written[column]} {'in' if is_mean else 'of'} pattern {number} ({name})"

    verb = "averages" if is_mean else f"is '{row['figure'].removeprefix('% ')}' for"
    sentence = (
        f"'{variable}' {verb} {figure_of(values.idxmax())}, against {figure_of(values.idxmin())}"
    )
    if pd.notna(written.get("inactive")):
        sentence += f" and {written['inactive']} {'among' if is_mean else 'of'} the inactive"
    return f"{sentence}."
