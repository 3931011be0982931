"""Whether each group comes back when the analysis is repeated on half the members."""

from collections.abc import Callable

import numpy as np

from textclust.algorithms.distances import ratio, sample
from textclust.progress import track
from textclust.scoring.agreement import counts

RESAMPLE_ROWS = 2000
FEWEST_MEMBERS = 20
"""Half of fewer members can be grouped in so few ways that any groups come back."""
FEWEST_IN_GROUP = 5
RELIABLE = 0.6
"""Hennig's advice: a group under this is not to be relied on."""
STABLE = 0.75
REFERENCE = (
    "Hennig, C. (2007). Cluster-wise assessment of cluster stability. "
    "Computational Statistics & Data Analysis, 52(1), 258-271."
)


def resample_size(members: int) -> int:
    """Return how many members each refit gets."""
    return min((members + 1) // 2, RESAMPLE_ROWS)


def testable(labels: np.ndarray) -> np.ndarray:
    """For each group, whether there are enough members for its stability to mean anything."""
    sizes = np.bincount(labels[labels >= 0])
    return (sizes >= FEWEST_IN_GROUP) & (sizes.sum() >= FEWEST_MEMBERS)


def stabilities(
    labels: np.ndarray, refit: Callable[[np.ndarray, int], np.ndarray], resamples: int, seed: int
) -> np.ndarray:
    """Each group's mean best Jaccard overlap with a refitted group, or NaN with too few members."""
    k, enough = labels.max() + 1, testable(labels)
    if not enough.any():
        return np.full(k, np.nan)
    totals, seen = np.zeros(k), np.zeros(k)
    seeds = np.random.default_rng(seed).integers(2**31, size=resamples).tolist()
    for refit_seed in track(seeds, "Testing how stable the groups are"):
        drawn = sample(len(labels), resample_size(len(labels)), refit_seed)
        # Shifted by one, so that unassigned members count in the groups' sizes.
        before, after = labels[drawn] + 1, np.asarray(refit(drawn, refit_seed)) + 1
        shared = counts(before, after, k + 1, after.max() + 1)
        either = shared.sum(axis=1, keepdims=True) + shared.sum(axis=0) - shared
        totals += (shared / np.maximum(either, 1))[1:, 1:].max(axis=1, initial=0)
        seen += shared[1:].any(axis=1)
    return np.where(enough, ratio(totals, seen), np.nan)
