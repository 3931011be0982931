"""Scores from the distances between members, by running sums and so without an n x n matrix."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd

from textclust.algorithms.distances import BLOCK, Metric, distances, ratio, sample, unit_rows
from textclust.algorithms.groups import UNASSIGNED, widths

PAIR_ROWS = 5000
"""With more members, a seeded sample of this many is scored."""


@dataclass(frozen=True)
class PairScores:
    """NaN where a score is undefined: one group, no two members together, or equal distances."""

    proximity_incidence: float
    silhouette: float
    sampled: bool = False


def pair_scores(
    rows: np.ndarray, labels: np.ndarray, metric: Metric = "euclidean", seed: int = 0
) -> PairScores:
    """Score the separation of the assigned members, on the pairs that share a column."""
    assigned = np.flatnonzero(labels >= 0)
    drawn = assigned[sample(len(assigned), PAIR_ROWS, seed)]
    rows, (groups, labels) = rows[drawn], np.unique(labels[drawn], return_inverse=True)
    if not 1 < len(groups) < len(labels):
        return PairScores(np.nan, np.nan)
    members = np.eye(len(groups))[labels]
    sums, counts, squares = np.zeros(members.shape), np.zeros(members.shape), 0.0
    for start in range(0, len(rows), BLOCK):
        block = slice(start, start + BLOCK)
        apart = distances(rows[block], rows[start:], metric)
        apart[np.tril_indices(len(apart))] = np.nan
        measured = np.isfinite(apart)
        apart[~measured] = 0
        squares += 2 * float(np.vdot(apart, apart))
        for totals, terms in ((sums, apart), (counts, measured.astype(float))):
            totals[block] += terms @ members[start:]
            totals[start:] += terms.T @ members[block]
    return PairScores(
        _correlation(sums, counts, squares, members),
        float(widths(ratio(sums, counts), labels).mean()),
        len(drawn) < len(assigned),
    )


def margins(rows: np.ndarray, labels: np.ndarray, metric: Metric) -> np.ndarray:
    """Return how much nearer each member is to its group's centre than to the next, 0 to 1."""
    result = np.full(len(labels), np.nan)
    if len(groups := np.unique(labels[labels >= 0])) > 1:
        for block, apart in _to_centres(rows, labels, metric):
            result[block] = widths(apart, groups.searchsorted(labels[block])).clip(0)
    return result


def nearest_groups(rows: np.ndarray, labels: np.ndarray, metric: Metric) -> np.ndarray:
    """Return the group with the nearest centre: the member's own in a tie, -1 if unmeasured."""
    groups, result = np.unique(labels[labels >= 0]), np.full(len(labels), UNASSIGNED)
    for block, apart in _to_centres(rows, labels, metric):
        width = widths(apart, groups.searchsorted(labels[block]))
        other = groups[np.nan_to_num(apart, nan=np.inf).argmin(axis=1)]
        result[block] = np.where(width < -1e-9, other, labels[block])
    result[np.isnan(rows).all(axis=1)] = UNASSIGNED
    return result


def _to_centres(
    rows: np.ndarray, labels: np.ndarray, metric: Metric
) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """Yield blocks of assigned members: their positions, and distances to each group's centre."""
    assigned = np.flatnonzero(labels >= 0)
    rows = unit_rows(rows) if metric == "cosine" else rows
    grouped = pd.DataFrame(rows[assigned]).groupby(labels[assigned])
    centres = (grouped.median() if metric == "manhattan" else grouped.mean()).to_numpy()
    for start in range(0, len(assigned), 20 * BLOCK):
        block = assigned[start : start + 20 * BLOCK]
        yield block, distances(rows[block], centres, metric)


def _correlation(
    sums: np.ndarray, counts: np.ndarray, squares: float, members: np.ndarray
) -> float:
    pairs, together = counts.sum(), np.vdot(counts, members)
    if not 0 < together < pairs:
        return np.nan
    mean, share = sums.sum() / pairs, together / pairs
    variance = squares / pairs - mean**2
    if variance <= 1e-12 * mean**2:
        return np.nan
    covariance = np.vdot(sums, members) / pairs - mean * share
    return float(np.clip(covariance / np.sqrt(variance * share * (1 - share)), -1, 1))
