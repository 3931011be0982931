"""Fisher's exact test for tables of any size."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy.stats import random_table

from textclust.algorithms.distances import distinct_rows

PARTIAL_TABLES = 1_000_000
"""The most that are enumerated before the test turns to simulation."""
SIMULATIONS = 100_000
SIMULATED_CELLS = 5_000_000
FLOOR = 1e-6
TIED = 1e-7
"""Log-probabilities this close are equal."""


@dataclass(frozen=True)
class PValue:
    """A p-value, or a bound on it."""

    value: float
    is_bound: bool = False
    """True when the p-value is only known to be below `value`."""
    simulated: bool = False

    def __str__(self) -> str:
        return f"p < {self.value:.1g}" if self.is_bound else f"p = {self.value:.2g}"


def fisher(table: ArrayLike, seed: int = 0) -> PValue:
    """Return the probability, given the margins, of the tables that are no likelier than this one.

    It is exact where that is quick, then a proven bound, and only then a seeded simulation.
    """
    cells = np.asarray(table, dtype=int)
    cells = cells[cells.any(axis=1)][:, cells.any(axis=0)]
    if min(cells.shape) < 2:
        return PValue(1.0)
    cells = cells if len(cells) >= cells.shape[1] else cells.T
    rows, columns = np.sort(cells.sum(axis=1))[::-1], np.sort(cells.sum(axis=0))
    factorials = np.append(0, np.log(np.arange(1, cells.sum() + 1)).cumsum())
    # A table's log-probability is `constant` less its `weight`, the sum of its log-factorials.
    constant = factorials[rows].sum() + factorials[columns].sum() - factorials[-1]
    weight = factorials[cells].sum() - TIED
    exact = _exact(rows, columns, factorials, constant, weight)
    if exact is not None:
        return PValue(min(exact, 1.0)) if exact > 1e-300 else PValue(1e-300, is_bound=True)
    ways = sum(math.log(math.comb(int(row) + len(columns) - 1, int(row))) for row in rows[1:])
    if ways + constant - weight < math.log(FLOOR):
        return PValue(FLOOR, is_bound=True)
    return _simulated(rows, columns, factorials, weight, seed)


def _exact(
    rows: np.ndarray, columns: np.ndarray, factorials: np.ndarray, constant: float, weight: float
) -> float | None:
    """Enumerate the upper and lower half of the tables apart, and join those that fit together."""
    upper = _partial_tables(rows[0::2], columns, factorials)
    lower = upper and _partial_tables(rows[1::2], columns, factorials)
    if upper is None or lower is None:
        return None
    # What the upper half leaves of each column is what the lower half must use.
    kinds = distinct_rows(np.vstack([upper[0], columns - lower[0]])[:, :-1])[1]
    upper_weights, lower_weights = upper[1], lower[1]
    asking, answering = np.split(kinds, [len(upper_weights)])
    order = np.lexsort((lower_weights, answering))
    answering, lower_weights = answering[order], lower_weights[order]
    total = 0.0
    by_kind = np.argsort(asking, kind="stable")
    for block in np.split(by_kind, np.flatnonzero(np.diff(asking[by_kind])) + 1):
        start, end = np.searchsorted(answering, asking[block[0]] + np.array([0, 1]))
        weights = lower_weights[start:end]
        tails = np.append(np.logaddexp.accumulate(-weights[::-1])[::-1], -np.inf)
        at_least = np.searchsorted(weights, weight - upper_weights[block])
        total += np.exp(constant - upper_weights[block] + tails[at_least]).sum()
    return float(total)


def _partial_tables(
    rows: np.ndarray, columns: np.ndarray, factorials: np.ndarray
) -> tuple[np.ndarray, np.ndarray] | None:
    """For each way to fill `rows`, what is left of the column totals and the weight so far."""
    left, weights = columns[None].astype(np.int32), np.zeros(1)
    for row in rows:
        needed = np.full(len(left), row)
        for column in range(len(columns)):
            least = np.maximum(needed - left[:, column + 1 :].sum(axis=1), 0)
            choices = np.minimum(needed, left[:, column]) - least + 1
            if choices.sum() > PARTIAL_TABLES:
                return None
            parent = np.repeat(np.arange(len(left)), choices)
            cell = np.arange(len(parent)) - (choices.cumsum() - choices - least)[parent]
            left, needed = left[parent], needed[parent] - cell
            left[:, column] -= cell
            weights = weights[parent] + factorials[cell]
    return left, weights


def _simulated(
    rows: np.ndarray, columns: np.ndarray, factorials: np.ndarray, weight: float, seed: int
) -> PValue:
    draws = SIMULATIONS if len(rows) * len(columns) * SIMULATIONS <= SIMULATED_CELLS else 10_000
    tables, random = random_table(rows, columns), np.random.default_rng(seed)
    batches = (tables.rvs(1000, random_state=random) for _ in range(draws // 1000))
    hits = sum(int((factorials[batch].sum(axis=(1, 2)) >= weight).sum()) for batch in batches)
    if not hits:
        return PValue(1 / draws, is_bound=True, simulated=True)
    return PValue((hits + 1) / (draws + 1), simulated=True)
