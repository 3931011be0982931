"""How far two groupings of the same members agree."""

import numpy as np
from numpy.typing import ArrayLike

from textclust.algorithms.groups import UNASSIGNED


def crosstab(first: ArrayLike, second: ArrayLike) -> np.ndarray:
    """Counts with a row per value of `first` and a column per value of `second`, both sorted."""
    rows, row = np.unique(np.asarray(first), return_inverse=True)
    columns, column = np.unique(np.asarray(second), return_inverse=True)
    return counts(row, column, len(rows), len(columns))


def counts(first: np.ndarray, second: np.ndarray, rows: int, columns: int) -> np.ndarray:
    """The cross-table of two sets of labels from 0, without the members that either leaves out."""
    cells = (first.astype(int) * columns + second)[(first >= 0) & (second >= 0)]
    return np.bincount(cells, minlength=rows * columns).reshape(rows, columns)


def matched(table: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The rows and columns, one to one, that hold most members (the Hungarian method)."""
    from scipy.optimize import linear_sum_assignment

    rows, columns = linear_sum_assignment(table, maximize=True)
    return rows, columns


def aligned(labels: np.ndarray, reference: np.ndarray) -> np.ndarray:
    """`labels` renumbered to agree best with `reference`. Spare groups get further numbers."""
    size = max(labels.max(), reference.max()) + 1
    numbers = matched(counts(labels, reference, size, size))[1]
    return np.append(numbers, UNASSIGNED)[labels]


def agreement(first: ArrayLike, second: ArrayLike) -> float:
    """The share of members, from 0 to 1, on which the best matching of groups agrees."""
    table = crosstab(first, second)
    return float(table[matched(table)].sum() / table.sum())


def adjusted_rand(first: ArrayLike, second: ArrayLike) -> float:
    """Hubert and Arabie's index: 1 for the same grouping, about 0 by chance."""
    table = crosstab(first, second).astype(float)
    both, rows, columns, every = (
        np.sum(sizes * (sizes - 1)) for sizes in (table, table.sum(1), table.sum(0), table.sum())
    )
    if both == rows == columns:
        return 1.0
    chance = rows * columns / every
    return float((both - chance) / ((rows + columns) / 2 - chance))


def normalised_mutual_information(first: ArrayLike, second: ArrayLike) -> float:
    """Shared information over the arithmetic mean of the two entropies."""
    table = crosstab(first, second)
    apart = _entropy(table.sum(axis=0)) + _entropy(table.sum(axis=1))
    return max(0.0, 2 * (apart - _entropy(table)) / apart) if apart else 1.0


def weighted_kappa(first: np.ndarray, second: np.ndarray) -> float:
    """Cohen's kappa with quadratic weights, for steps of a scale. NaN if all are on one step."""
    by_chance = first.var() + second.var() + (first.mean() - second.mean()) ** 2
    return float(1 - np.mean((first - second) ** 2) / by_chance) if by_chance else np.nan


def _entropy(sizes: np.ndarray) -> float:
    shares = sizes[sizes > 0] / sizes.sum()
    return float(-shares @ np.log(shares))
