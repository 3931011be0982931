"""Partitioning around medoids (Kaufman and Rousseeuw 1990)."""

import numpy as np

from textclust.algorithms.centres import Partition, by_size, collapsed, nearest
from textclust.algorithms.distances import BLOCK, Metric, distances, distinct_rows, sample

MATRIX_ROWS = 3000
"""With more distinct rows, the medoids are chosen in a seeded sample of this many."""


def k_medoids(
    rows: np.ndarray,
    k: int,
    seed: int = 0,
    metric: Metric = "euclidean",
    weights: np.ndarray | None = None,
) -> Partition:
    """Group the rows around `k` of them. Missing values are left out of distances."""
    positions, totals = collapsed(rows, weights)
    drawn = sample(len(positions), MATRIX_ROWS, seed)
    candidates = rows[positions[drawn]]
    apart = distances(candidates, candidates, metric)
    apart[np.isnan(apart)] = np.nanmax(apart)
    chosen = positions[drawn[medoids(apart, min(k, len(candidates)), totals[drawn])]]
    chosen = chosen[by_size(nearest(distances(rows[chosen], rows[positions], metric)), totals)]
    centres = rows[chosen]
    first, kinds = distinct_rows(rows)
    apart = distances(centres, rows[first], metric)
    cost = np.nansum(np.fmin.reduce(apart, axis=0) * np.bincount(kinds, weights))
    return Partition(nearest(apart)[kinds], centres, float(cost), chosen)


def pam(apart: np.ndarray, k: int) -> tuple[np.ndarray, np.ndarray]:
    """The medoids' positions and each row's group, from a symmetric matrix of dissimilarities.

    A row equally far from several medoids joins the group whose untied members are nearest on
    average. Other ties go by the rows' sorted dissimilarities, so never by their order.
    """
    ranked = np.sort(apart, axis=1)
    order = np.lexsort(((ranked**2).sum(axis=1), ranked.sum(axis=1)))
    chosen = order[medoids(apart[np.ix_(order, order)], k, np.ones(len(apart)))]
    is_nearest = apart[chosen] == apart[chosen].min(axis=0)
    is_nearest[:, chosen] = np.eye(k, dtype=bool)
    untied = is_nearest & (is_nearest.sum(axis=0) == 1)
    average = np.round(untied @ apart / untied.sum(axis=1, keepdims=True) / (apart.max() or 1), 12)
    labels = np.where(is_nearest, average, np.inf).argmin(axis=0)
    ranking = by_size(labels, np.ones(len(labels)))
    return chosen[ranking], np.argsort(ranking)[labels]


def medoids(apart: np.ndarray, k: int, weights: np.ndarray) -> np.ndarray:
    """Choose medoids by BUILD, then make the best swap until none helps (FastPAM1)."""
    chosen = [int((apart @ weights).argmin())]
    while len(chosen) < k:
        costs = _capped_sums(apart, apart[chosen].min(axis=0), weights)
        costs[chosen] = np.inf
        chosen.append(int(costs.argmin()))
    while k > 1:
        first, second = np.partition(apart[chosen], 1, axis=0)[:2]
        members = (apart[chosen].argmin(axis=0)[:, None] == np.arange(k)) * weights[:, None]
        # After a swap, the members of the medoid that left fall back on their second nearest.
        kept = _capped_sums(apart, first, members)
        costs = kept.sum(axis=1, keepdims=True) - kept + _capped_sums(apart, second, members)
        costs[chosen] = np.inf
        newcomer, leaver = np.unravel_index(costs.argmin(), costs.shape)
        if costs[newcomer, leaver] >= (first @ weights) * (1 - 1e-12):
            break
        chosen[leaver] = int(newcomer)
    return np.array(chosen)


def _capped_sums(apart: np.ndarray, caps: np.ndarray, weights: np.ndarray) -> np.ndarray:
    blocks = range(0, len(apart), BLOCK)
    return np.concatenate([np.minimum(apart[at : at + BLOCK], caps) @ weights for at in blocks])
