"""Distances and structure for answers in categories.

Any correlated continuum is fitted better by two latent classes than by one, so that shows nothing.
Classes count as distinct only if they also fit better than continuous traits do, and have gaps.
"""

from collections.abc import Collection
from dataclasses import replace
from itertools import product

import numpy as np
import pandas as pd
from scipy.optimize import minimize
from scipy.special import logsumexp

from textclust.algorithms.distances import distinct_rows
from textclust.scoring.latent import latent_classes
from textclust.scoring.structure import STRUCTURE_ROWS, Structure, structure

BLUR = 0.35
"""How far answers are moved at random, so that their steps do not show as gaps."""
NODES = {1: 31, 2: 13}
"""Points along each trait, by the number of traits."""
TRAIT_STEPS = 150
MOST_CLASSES = 10


def indicator_columns(answers: pd.DataFrame, ordered: Collection[str] = ()) -> np.ndarray:
    """Numbers whose Manhattan distance counts differing answers, or levels if they are ordered."""
    columns = [np.empty((len(answers), 0))]
    for name, column in answers.items():
        codes, size = column.cat.codes.to_numpy()[:, None], len(column.cat.categories)
        values = codes if name in ordered or size <= 2 else (codes == np.arange(size)) / 2
        columns.append(np.where(codes < 0, np.nan, values))
    return np.hstack(columns)


def structure_of_answers(
    answers: pd.DataFrame, labels: np.ndarray, seed: int = 0, weights: np.ndarray | None = None
) -> Structure:
    """Find the gaps between groups in categorical columns. Weights count as frequencies."""
    random, k = np.random.default_rng(seed), labels.max() + 1
    people = answers.notna().any(axis=1).to_numpy() * (1 if weights is None else weights)
    drawn = _people(people, random)
    answers = answers.iloc[drawn].dropna(axis=1, how="all")
    answers = answers.apply(lambda column: column.cat.remove_unused_categories())
    cells = _cells(answers)
    blurred = cells + random.uniform(-BLUR, BLUR, cells.shape)
    found = structure(blurred, labels[drawn], seed=seed, k=k)
    found = replace(found, sampled=bool(people.sum() > STRUCTURE_ROWS))
    if not any(found.gaps.values()):
        return found
    # One class more is allowed, for the members who fit none of the groups.
    plain = latent_classes(
        answers, range(min(k, MOST_CLASSES), min(k, MOST_CLASSES) + 2), seed
    ).best
    if all(plain.bic < _trait_bic(answers, traits, random) for traits in NODES):
        return found
    return replace(found, gaps=dict.fromkeys(found.gaps, False))


def _people(weights: np.ndarray, random: np.random.Generator) -> np.ndarray:
    """Row positions, each repeated by its weight; a systematic sample if there are too many."""
    count = int(np.clip(round(weights.sum()), 1, STRUCTURE_ROWS))
    marks = (np.arange(count) + random.random()) * weights.sum() / count
    return np.searchsorted(weights.cumsum(), marks, side="right").clip(max=len(weights) - 1)


def _cells(answers: pd.DataFrame) -> np.ndarray:
    """Return a column of 0 and 1 for each answer, NaN where the question has none."""
    parts = [
        pd.get_dummies(column, dtype=float).mask(column.isna()) for _, column in answers.items()
    ]
    return np.hstack(parts)


def _trait_bic(answers: pd.DataFrame, traits: int, random: np.random.Generator) -> float:
    """Return the BIC of Bock's nominal response model, with normally distributed traits."""
    sizes = np.array([len(column.cat.categories) for _, column in answers.items()])
    starts = sizes.cumsum() - sizes
    cells = np.nan_to_num(_cells(answers))
    first, kinds = distinct_rows(cells)
    cells, counts = cells[first], np.bincount(kinds)
    nodes = np.array(list(product([1.0], *[np.linspace(-3.5, 3.5, NODES[traits])] * traits)))
    priors = -(nodes[:, 1:] ** 2).sum(axis=1) / 2
    priors -= logsumexp(priors)

    def loss(parameters: np.ndarray) -> tuple[float, np.ndarray]:
        logits = nodes @ parameters.reshape(traits + 1, -1)
        logs = logits - np.logaddexp.reduceat(logits, starts, axis=1).repeat(sizes, axis=1)
        joint = cells @ logs.T + priors
        likelihoods = logsumexp(joint, axis=1)
        observed = (np.exp(joint - likelihoods[:, None]).T * counts) @ cells
        expected = np.add.reduceat(observed, starts, axis=1).repeat(sizes, axis=1) * np.exp(logs)
        return -counts @ likelihoods, (nodes.T @ (expected - observed)).ravel()

    start = random.normal(0, 0.3, (traits + 1) * sizes.sum())
    fitted = minimize(loss, start, jac=True, method="L-BFGS-B", options={"maxiter": TRAIT_STEPS})
    parameters = (traits + 1) * (sizes - 1).sum() - (traits - 1)
    return float(2 * fitted.fun + parameters * np.log(counts.sum()))
