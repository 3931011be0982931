"""Each latent class's share and profile: the estimates as tables and as a plot."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from textclust.algorithms.latent.uncertainty import Estimates
from textclust.findings.latent.traits import Trait, head_counts, traits_of, without_complements
from textclust.result import About, Chart, Column, Groups, Table, alike, verbatim
from textclust.scoring.latent import Classes

PLOTTED_TRAITS = 16
PLOTTED_CLASSES = 8
SHARED_RANGE = 0.5
"""Indicators that all cover this much of one range are drawn in their own units."""
LONGEST_RATING = 10
"""A scale of up to this many steps is drawn whole."""
INTERVAL = alike({"se": "SE", "low": "95% from", "high": "95% to"}, "precise")
REMARK = Column("remark", format="text")


def estimate_columns(estimates: Estimates, unit: float = 1) -> dict[str, np.ndarray]:
    """Return the columns of a table, with a remark for each estimate that has no error."""
    columns = estimates.rescaled(unit).columns()
    missing = np.where(np.isnan(columns["se"]), "not determined", "")
    columns["remark"] = np.where(columns.pop("boundary"), "on the boundary", missing)
    return columns


def shares_table(classes: Classes, names: Sequence[str], sizes: np.ndarray) -> Table:
    shares = estimate_columns(classes.uncertainty.shares[classes.order], 100)
    frame = pd.DataFrame({"group": np.arange(1, len(names) + 1), "name": names, **shares})
    frame.insert(6, "average_posterior", classes.best.average_posteriors[classes.order])
    return Table(
        "class_shares",
        "Class shares",
        frame.rename(columns={"estimate": "share"}),
        "Each class's share in the model, in percent. It allows for uncertain members, and so "
        "differs a little from the group's size. An average probability over 0.8 means that the "
        "group's members clearly belong to it.",
        columns=[
            *("group", "name", REMARK),
            Column("share", format="percent"),
            *(replace(column, format="percent") for column in INTERVAL),
            Column("average_posterior", "Average probability"),
        ],
        about=Groups(sizes, keys=("group", "name")),
    )


def estimates_table(classes: Classes, people: np.ndarray) -> Table:
    found, order, parts = classes.uncertainty, classes.order, []

    def add(name: str, figure: str, estimates: Estimates, behind: np.ndarray, unit: int) -> None:
        keys = {"group": np.arange(1, len(order) + 1), "indicator": name, "figure": figure}
        parts.append(pd.DataFrame(keys | estimate_columns(estimates, unit) | {"behind": behind}))

    for at, (name, column) in enumerate(classes.values.items()):
        behind = head_counts(classes, people * column.notna())
        add(name, "Mean", found.means[order, at], behind, 1)
        add(name, "SD", found.deviations[order, at], behind, 1)
    for at, (name, column) in enumerate(classes.answers.items()):
        chances, behind = found.probabilities(at), head_counts(classes, people * column.notna())
        for code, answer in enumerate(column.cat.categories):
            few = np.minimum(behind, people[column == answer].sum())
            add(name, f"% {answer}", chances[order, code], few, 100)
    frame = pd.concat(parts).sort_values("group", kind="stable", ignore_index=True)
    counts = frame.pop("behind").to_numpy()
    return Table(
        "estimates",
        "Profiles with intervals",
        frame,
        "The model's estimates for each class. One on the boundary, such as a chance of 0% or "
        "100%, has no standard error, and was held there in finding the others.",
        columns=[
            "group",
            "indicator",
            "figure",
            Column("estimate", format="precise"),
            *INTERVAL,
            REMARK,
        ],
        about=Groups(counts),
    )


def chances_table(classes: Classes, names: Sequence[str], people: np.ndarray | None) -> Table:
    best, order = classes.best, classes.order
    heads = classes.weights if people is None else people
    rows = [["Share of members", "", np.nan, *100 * best.shares[order]]]
    counts = [[heads.sum()] * 3 + list(head_counts(classes, heads))]
    for i, (name, column) in enumerate(classes.answers.items()):
        behind = head_counts(classes, heads * column.notna())
        for a, answer in enumerate(column.cat.categories):
            r2 = np.nan if a else best.indicator_r2[i]
            rows.append([name, str(answer), r2, *100 * best.probabilities[i][order, a]])
            counts.append(
                list(np.minimum([np.inf] * 3 + list(behind), heads[column == answer].sum()))
            )
    columns = ["indicator", "answer", "r2", *names]
    counted = Groups(dict(pd.DataFrame(counts, columns=columns).items()))
    return Table(
        "class_profiles",
        "Class profiles",
        pd.DataFrame(rows, columns=columns),
        "The chance of each answer in each class of the best model. R² is the share of an "
        "indicator's variation that the classes explain: near 0, it does not tell them apart.",
        columns=[
            *("indicator", "answer", Column("r2", "R²")),
            *alike(verbatim(names), "percent", (0, 100)),
        ],
        about=About.MEMBERS if people is None else counted,
    )


def profile_charts(
    classes: Classes, names: Sequence[str], people: np.ndarray | None, min_people: int
) -> list[Chart]:
    """Plot the means, and apart from them the chances of answers that have no order."""
    traits = traits_of(classes, classes.weights if people is None else people, min_people)
    traits = without_complements(traits)
    means, chances = ([t for t in traits if t.is_answer == kind] for kind in (False, True))
    charts = []
    if means:
        lows, highs = np.transpose([trait.ends for trait in means])
        shared = highs.min() - lows.max() >= SHARED_RANGE * (highs.max() - lows.min())
        units = "Mean" if shared else "Standard deviations from the overall mean"
        means = means if shared else [trait.standardised() for trait in means]
        ends = (float(lows.min()), float(highs.max()))
        limits = (
            ends
            if shared and ends[1] - ends[0] <= LONGEST_RATING and not np.mod(ends, 1).any()
            else None
        )
        charts.append(_chart("Profile of each latent class", means, names, units, people, limits))
    if chances:
        title = "Answers in each latent class" if means else "Profile of each latent class"
        charts.append(_chart(title, chances, names, "Chance of the answer (%)", people, (0, 100)))
    return charts


def _chart(
    title: str,
    traits: list[Trait],
    names: Sequence[str],
    units: str,
    people: np.ndarray | None,
    limits: tuple[float, float] | None,
) -> Chart:
    telling = np.argsort([-round(trait.explained, 6) for trait in traits], kind="stable")
    shown = [traits[at] for at in sorted(telling[:PLOTTED_TRAITS])]
    is_line, data, counts = len(names) <= PLOTTED_CLASSES, {}, {}
    parts = {"value": "", "low": " (from)", "high": " (to)"} if is_line else {"value": ""}
    for at, name in enumerate(names):
        for part, ending in parts.items():
            data[name + ending] = [getattr(trait.estimates, part)[at] for trait in shown]
            counts[name + ending] = np.array([trait.people[at] for trait in shown])
    notes = {
        "The bars are 95% intervals." if is_line else f"{units}.": True,
        "Ratings in words and levels count 1, 2, 3... from the lowest.": any(
            trait.is_counted for trait in shown
        ),
        f"Of {len(traits)} figures, these {len(shown)} tell the classes apart best.": (
            len(shown) < len(traits)
        ),
    }
    return Chart(
        "line" if is_line else "heatmap",
        title,
        pd.DataFrame({"indicator": [trait.label for trait in shown], **data}),
        "indicator",
        tuple(names),
        y_title=units,
        limits=limits,
        intervals=tuple((name, f"{name} (from)", f"{name} (to)") for name in names if is_line),
        note=" ".join(note for note, holds in notes.items() if holds),
        front=people is not None,
        about=About.MEMBERS if people is None else Groups(counts, keys=["indicator"]),
    )
