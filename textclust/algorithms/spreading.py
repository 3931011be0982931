"""Groups for all rows from the known groups of a few."""

import numpy as np

from textclust.algorithms import neighbours
from textclust.algorithms.density import FITTED_ROWS
from textclust.algorithms.distances import sample, unit_rows
from textclust.algorithms.groups import group_means, indicators

ONWARD = 0.8
"""The share of a row's evidence that comes from its neighbours and not from its own label."""
STEPS = 30
ROUNDS = 3
LIKENESS = 3


def guided_groups(
    rows: np.ndarray, known: np.ndarray, found: np.ndarray, seed: int = 0
) -> np.ndarray:
    """Return the known groups under their numbers, then any that they leave uncovered.

    `found` is a grouping made without them. Its groups that hold no known row stay, as long as
    there are no more groups than it had.
    """
    members = indicators(found)
    untouched = np.flatnonzero(~members[known >= 0].any(axis=0))
    largest = untouched[np.argsort(-members.sum(axis=0)[untouched], kind="stable")]
    anchors = known.copy()
    for group in largest[: max(found.max() - known.max(), 0)]:
        anchors[found == group] = anchors.max() + 1
    return spread(rows, anchors, seed)


def spread(rows: np.ndarray, known: np.ndarray, seed: int = 0) -> np.ndarray:
    """Return labels for unit rows, where `known` has -1 for those without. Known labels stay.

    Labels spread along the neighbour graph (Zhou et al., 2004). Likeness to each group's centre
    adds to that, and decides for the rows that no label reaches.
    """
    if (known >= 0).all():
        return known
    drawn = np.union1d(sample(len(rows), FITTED_ROWS, seed), np.flatnonzero(known >= 0))
    seeds = indicators(known[drawn])
    step = neighbours.normalised(neighbours.neighbour_graph(rows[drawn]))
    reached = seeds
    for _ in range(STEPS):
        reached = ONWARD * (step @ reached) + (1 - ONWARD) * seeds
    reached = reached / reached.sum(axis=0)
    evidence = neighbours.links(rows, rows[drawn]) @ reached
    evidence[drawn] = reached
    evidence /= evidence.sum(axis=1, keepdims=True) + 1e-12
    labels = known
    for _ in range(ROUNDS):
        likeness = rows @ unit_rows(group_means(rows, labels)).T
        labels = np.where(known >= 0, known, (evidence + LIKENESS * likeness).argmax(axis=1))
    return labels
