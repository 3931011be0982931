"""How a chart's data is arranged for drawing, in the workbook and the figures alike."""

import numpy as np
import pandas as pd

from textclust.report.style import MOST_POINTS, width
from textclust.result import Chart

MOST_LABELS = 60


def signed_series(chart: Chart) -> dict[str, pd.Series]:
    """Return each line's or bar's values in the order of drawing: faint first, or from zero."""
    left = chart.y[: chart.negative or 0]
    names = sorted([*left[::-1], *chart.y[len(left) :]], key=lambda name: name not in chart.faint)
    values = chart.data[names].astype(float)
    return {name: -values[name] if name in left else values[name] for name in names}


def error_bars(chart: Chart) -> dict[str, tuple[pd.Series, pd.Series]]:
    """Return how far each line's intervals reach below and above it, or 0 where there is none."""
    data = chart.data
    return {
        name: (
            (data[name] - data[low]).fillna(0).clip(0),
            (data[high] - data[name]).fillna(0).clip(0),
        )
        for name, low, high in chart.intervals
        if name in chart.y
    }


def point_groups(chart: Chart) -> dict[str, pd.DataFrame]:
    """Return a scatter plot's points by colour, evenly thinned when there are too many to see."""
    points = chart.data.dropna(subset=[chart.x, chart.y[0]])
    points = points.iloc[:: len(points) // MOST_POINTS + 1]
    if chart.series is None:
        return {"": points}
    groups = points.groupby(chart.series, sort=False, dropna=False, observed=True)
    if not isinstance(points[chart.series].dtype, pd.CategoricalDtype):
        order = sorted(groups, key=lambda pair: -len(pair[1]))
    else:
        order = list(points.groupby(chart.series, dropna=False, observed=True))
    return {"none" if pd.isna(name) else str(name): rows for name, rows in order}


def point_labels(chart: Chart) -> list[tuple[float, float, str]]:
    """Return the labels that fit above their points without covering an earlier one."""
    if chart.label is None:
        return []
    points = chart.data[[chart.x, chart.y[0]]].astype(float)
    spans = (points.max() - points.min()).replace(0, 1).to_numpy()
    named = points.assign(text=chart.data[chart.label].astype("str")).dropna()
    placed: list[tuple[float, float, str]] = []
    for x, y, text in named[named["text"] != ""].head(10 * MOST_LABELS).to_numpy():
        if len(placed) < MOST_LABELS and all(
            abs(y - top) / spans[1] > 0.05
            or abs(x - left) / spans[0] > 0.0062 * (width(text) + width(other))
            for left, top, other in placed
        ):
            placed.append((x, y, text))
    return placed


def layers(chart: Chart) -> list[list[str]]:
    """Return a graph's nodes in rows: each below its parents, and near them."""
    nodes = chart.data[chart.x].tolist()
    parents = {node: [start for start, end in chart.edges if end == node] for node in nodes}
    rows: list[list[str]] = []
    across: dict[str, float] = {}
    while waiting := [node for node in nodes if node not in across]:
        ready = [node for node in waiting if all(p in across for p in parents[node])] or waiting
        ready.sort(key=lambda node: float(np.mean([across.get(p, 0) for p in parents[node]] or 0)))
        across |= {node: (place + 0.5) / len(ready) for place, node in enumerate(ready)}
        rows.append(ready)
    return rows
