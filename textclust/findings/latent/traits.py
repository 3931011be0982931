"""Each indicator as one figure per class, from which the classes are plotted and named."""

from __future__ import annotations

from dataclasses import dataclass, replace
from itertools import groupby

import numpy as np
import pandas as pd

from textclust.algorithms.distances import ratio
from textclust.algorithms.latent.uncertainty import Estimates
from textclust.findings.latent.labels import short_labels
from textclust.scoring.latent import Classes


@dataclass(frozen=True)
class Trait:
    """A mean, or the chance of an answer in percent. Arrays are in the order of the groups."""

    column: str
    label: str
    estimates: Estimates
    people: np.ndarray
    overall: float
    """Over the classes that have enough people, so that it gives no other away."""
    spread: float
    explained: float
    """The share of its variance that lies between the classes."""
    ends: tuple[float, float]
    true_of: np.ndarray
    """The share of each group's members who give the answer, or lie on its side of `overall`."""
    is_answer: bool = False
    is_counted: bool = False
    """Its steps were numbered here, not in the data."""
    answer: str = ""

    @property
    def standing(self) -> np.ndarray:
        return ((self.estimates.value - self.overall) / self.spread).round(9)

    def standardised(self) -> Trait:
        estimates = self.estimates.rescaled(1 / self.spread, -self.overall / self.spread)
        return replace(self, estimates=estimates, overall=0, spread=1)


def head_counts(classes: Classes, people: np.ndarray | pd.Series) -> np.ndarray:
    """Add up the people in each group, and none for a class that is nobody's likeliest."""
    return np.bincount(classes.labels + 1, people, classes.best.k + 1)[1:]


def traits_of(classes: Classes, people: np.ndarray, min_people: int) -> list[Trait]:
    """Return a mean for each number or rating, and a chance for each other answer."""
    best, order, found, traits = classes.best, classes.order, classes.uncertainty, []
    labels = short_labels([*classes.values, *classes.answers])

    def add(
        column: pd.Series,
        label: str,
        means: Estimates,
        within: np.ndarray,
        ends: tuple[float, float],
        scores: np.ndarray,
        answer: str | None = None,
        is_counted: bool = False,
    ) -> None:
        is_answer = answer is not None
        behind = head_counts(classes, people * column.notna())
        if (shares := best.shares[order] * (behind >= min_people)).any():
            overall = float(np.average(means.value[order], weights=shares))
            between = np.average((means.value[order] - overall) ** 2, weights=shares)
            total = max(between + np.average(within[order], weights=shares), 1e-300)
            figures = (overall, float(np.sqrt(total)), float(between / total))
            sides = np.sign(means.value[order] - overall)[classes.labels]
            holds = scores > 0 if is_answer else (scores - overall) * sides > 0
            weights = classes.weights * column.notna().to_numpy()
            true_of = ratio(head_counts(classes, weights * holds), head_counts(classes, weights))
            traits.append(
                Trait(
                    str(column.name),
                    label,
                    means[order],
                    behind,
                    *figures,
                    ends,
                    true_of,
                    is_answer,
                    is_counted,
                    answer or "",
                )
            )

    for at, (name, column) in enumerate(classes.values.items()):
        add(
            column,
            labels[name],
            found.means[:, at],
            best.variances[:, at],
            (column.min(), column.max()),
            column.to_numpy(),
        )
    for at, (name, column) in enumerate(classes.answers.items()):
        answers, chances = column.cat.categories, best.probabilities[at]
        if len(answers) == 1:
            continue
        if column.cat.ordered or at in best.layout.ordered:
            numbers = pd.to_numeric(pd.Series(answers), errors="coerce").to_numpy(float)
            counted = bool(np.isnan(numbers).any())
            steps = np.arange(1.0, len(answers) + 1) if counted else numbers
            low, high = steps.min(), steps.max()
            means = found.probabilities(at, (steps[:, None] - low) / (high - low))
            means = means[:, 0].rescaled(high - low, low)
            within = chances @ steps**2 - means.value**2
            add(
                column,
                labels[name],
                means,
                within,
                (low, high),
                steps[column.cat.codes],
                is_counted=counted,
            )
            continue
        percents = found.probabilities(at).rescaled(100)
        for code, answer in enumerate(answers):
            if people[column == answer].sum() >= min_people:
                within = 1e4 * chances[:, code] * (1 - chances[:, code])
                label = f"{labels[name]}: {answer}"
                chosen = (column == answer).to_numpy()
                add(column, label, percents[:, code], within, (0, 100), chosen, str(answer))
    return traits


def without_complements(traits: list[Trait]) -> list[Trait]:
    """Leave out the first of a column's two answers, which says no more than the second."""
    columns = [list(same) for _, same in groupby(traits, lambda trait: trait.column)]
    return [trait for same in columns for trait in same[len(same) == 2 :]]
