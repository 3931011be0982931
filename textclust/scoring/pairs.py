"""Scores from the distances between members, by running sums and so without an n x n matrix."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from textclust.algorithms.distances import BLOCK, Metric, distances, ratio, sample, unit_rows
from textclust.algorithms.groups import widths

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
    """Unassigned members, and pairs that share no column, are left out."""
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
    """How much nearer each member is to its group's centre than to the next, from 0 to 1."""
    assigned = labels >= 0
    rows = unit_rows(rows[assigned]) if metric == "cosine" else rows[assigned]
    own = np.unique(labels[assigned], return_inverse=True)[1]
    grouped = pd.DataFrame(rows).groupby(own)
    centres = (grouped.median() if metric == "manhattan" else grouped.mean()).to_numpy()
    result = np.full(len(labels), np.nan)
    if len(centres) > 1:
        blocks = [slice(start, start + 20 * BLOCK) for start in range(0, len(rows), 20 * BLOCK)]
        parts = [widths(distances(rows[block], centres, metric), own[block]) for block in blocks]
        result[assigned] = np.concatenate(parts).clip(0)
    return result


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
