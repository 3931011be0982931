"""How far two groupings of the same members agree."""

import numpy as np
from numpy.typing import ArrayLike
from scipy.optimize import linear_sum_assignment
from sklearn.metrics.cluster import contingency_matrix

from textclust.algorithms.groups import UNASSIGNED


def counts(first: np.ndarray, second: np.ndarray, rows: int, columns: int) -> np.ndarray:
    """The cross-table of two sets of labels from 0, without the members that either leaves out."""
    cells = (first.astype(int) * columns + second)[(first >= 0) & (second >= 0)]
    return np.bincount(cells, minlength=rows * columns).reshape(rows, columns)


def matched(table: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return the rows and columns, one to one, that hold most members (the Hungarian method)."""
    rows, columns = linear_sum_assignment(table, maximize=True)
    return rows, columns


def aligned(labels: np.ndarray, reference: np.ndarray) -> np.ndarray:
    """`labels` renumbered to agree best with `reference`. Spare groups get further numbers."""
    size = max(labels.max(), reference.max()) + 1
    numbers = matched(counts(labels, reference, size, size))[1]
    return np.append(numbers, UNASSIGNED)[labels]


def agreement(first: ArrayLike, second: ArrayLike) -> float:
    """Return the share of members, from 0 to 1, on which the best matching of groups agrees."""
    table = contingency_matrix(first, second)
    return float(table[matched(table)].sum() / table.sum())
