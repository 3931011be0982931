"""What the groups of a table look like: their centres, their profiles and a map."""

import numpy as np
import pandas as pd

from textclust.algorithms.distances import filled, principal_components, sample
from textclust.algorithms.groups import UNASSIGNED
from textclust.findings.columns import widened
from textclust.findings.grouping import Grouping
from textclust.findings.naming import titles, without_few
from textclust.result import Chart, Groups, Result, Table, alike, verbatim
from textclust.wording import counted, listed

MAP_POINTS = 1500
PROFILE_COLUMNS = 40
ACROSS = 8
"""The most columns that fit across the page. With more, the groups go across."""


def overview(result: Result) -> str:
    groups, rows = result.groups, len(result.members)
    shares = [f"'{name}' ({share:.0f}%)" for name, share in groups[["name", "share"]].to_numpy()]
    left = int(result.members["group"].isna().sum())
    rest = f" Unassigned: {counted(left, 'row')}." if left else ""
    sizes = f"{counted(rows, 'row')} in {counted(len(groups), 'group')}"
    return f"The table has {sizes}: {listed(shares, 6)}.{rest}"


def centres_of(values: pd.DataFrame, labels: np.ndarray, statistic: str) -> pd.DataFrame:
    return values[labels != UNASSIGNED].groupby(labels[labels != UNASSIGNED]).agg(statistic)


def centres_table(result: Result, centres: pd.DataFrame, kind: str, people: pd.DataFrame) -> Table:
    """`people` counts those behind each of the `centres`."""
    frame = widened(result.groups[["group", "name"]], centres)
    note = f"Each group's {kind}, in the table's own units."
    keys, figures = ("group", "name"), frame.columns[2:]
    about = Groups(dict(people.set_axis(figures, axis=1).items()), keys)
    return Table(
        "centres", "Centres", frame, note, columns=[*keys, *alike(verbatim(figures))], about=about
    )


def with_portraits(
    result: Result,
    values: pd.DataFrame,
    grouping: Grouping,
    centres: pd.DataFrame,
    kind: str,
    min_people: int,
) -> Result:
    names, labels = titles(result.groups), grouping.labels
    shown = without_few(values, labels, min_people)
    varying = shown.loc[:, shown.nunique() > 1]
    charts = []
    if len(names) > 1 and varying.shape[1] > 1 and grouping.features is not None:
        features = grouping.features[:, values.columns.isin(varying.columns)]
        charts = [
            _profiles(varying, centres, labels, names),
            _map(varying, features, labels, names),
        ]
    table = centres_table(result, centres, kind, centres_of(values, labels, "count"))
    return result.extended(tables=[table], charts=charts)


def _profiles(
    values: pd.DataFrame, centres: pd.DataFrame, labels: np.ndarray, names: list[str]
) -> Chart:
    people = centres_of(values, labels, "count")
    standing = (centres[values.columns].where(people > 0) - values.mean()) / values.std()
    telling = standing.abs().max().nlargest(PROFILE_COLUMNS).index
    data = standing.loc[:, standing.columns.isin(telling)].set_axis(names)
    reach = max(float(data.abs().max().max()), 0.1)
    people, side = people[data.columns], "Group"
    if len(telling) > ACROSS:
        data, people, side = data.T, people.T, "Column"
    data = data.rename(columns={side: f"{side} (data)"})
    return Chart(
        "heatmap",
        "What sets each group apart",
        data.rename_axis(side).reset_index(),
        side,
        tuple(data.columns),
        limits=(-reach, reach),
        note="How far each group's centre lies above or below the overall mean, in standard "
        "deviations.",
        front=True,
        about=Groups(dict(people.set_axis(data.columns, axis=1).items()), keys=[side]),
    )


def _map(values: pd.DataFrame, features: np.ndarray, labels: np.ndarray, names: list[str]) -> Chart:
    assigned = np.flatnonzero(values.notna().any(axis=1))
    drawn = assigned[sample(len(assigned), MAP_POINTS, 0)]
    drawn = drawn[np.argsort(labels[drawn], kind="stable")]
    if values.shape[1] == 2:
        points, axes, note = values.to_numpy()[drawn], list(values.columns), ""
    else:
        points, kept = principal_components(filled(features[drawn]), 2)
        axes = ["First principal component", "Second principal component"]
        note = f" The map keeps {kept:.0%} of their differences, so it may hide gaps."
    data = pd.DataFrame(points, columns=["x", "y"]).assign(Group=np.array(names)[labels[drawn]])
    data = data.dropna()
    sampled = f", for a sample of {len(drawn):,}" if len(drawn) < len(assigned) else ""
    return Chart(
        "scatter",
        "Map of the groups",
        data,
        "x",
        ("y",),
        series="Group",
        x_title=axes[0],
        y_title=axes[1],
        note=f"A point per row{sampled}. Rows that are alike lie close together.{note}",
        front=True,
        about=Groups(np.bincount(labels[assigned])[labels[drawn][data.index]]),
    )
