"""Undoing the gaps that measuring makes.

Counts and ratings come in steps and pile up at their floor and ceiling, so even a continuum has
lumps. Here each value is drawn afresh from the stretch that would have been recorded as it, where
one normal cloud expects it. That closes the gaps between steps, and leaves the wider ones open.
"""

import numpy as np
from scipy.special import ndtr, ndtri

COARSE_STEPS = 7
COARSE_COLUMNS = 100
SWEEPS = 15
FEW = 4
"""So many equal values may be chance, even in a small table."""
PILE = 0.03
"""The share of rows at a column's end that shows a floor or a ceiling."""


def smoothed(rows: np.ndarray, random: np.random.Generator) -> np.ndarray:
    """Redraw each stepped value from the stretch that it stands for."""
    rows = rows[:, np.ptp(rows, axis=0) > 0]
    units = rows.std(axis=0)
    rows = (rows - rows.mean(axis=0)) / units
    stepped = {at: _stretches(column) for at, column in enumerate(rows.T) if _has_ties(column)}
    # Wide tables need a firm ridge, or each column is predicted perfectly from the others.
    ridge = np.eye(len(units)) * (len(units) / len(rows))
    for _ in range(SWEEPS if stepped else 0):
        means = rows.mean(axis=0)
        precision = np.linalg.inv(np.cov(rows.T, bias=True) + ridge)
        for at, (low, high) in stepped.items():
            weights = precision[at] / precision[at, at]
            expected = rows[:, at] - (rows @ weights - means @ weights)
            deviation = precision[at, at] ** -0.5
            shares = random.uniform(*(ndtr((end - expected) / deviation) for end in (low, high)))
            rows[:, at] = (expected + deviation * ndtri(shares.clip(1e-9, 1 - 1e-9))).clip(
                low, high
            )
    return rows * units


def is_coarse(rows: np.ndarray) -> bool:
    """Return whether every column has as few steps as a rating scale."""
    steps = (len(np.unique(column[~np.isnan(column)])) for column in rows.T)
    return rows.shape[1] <= COARSE_COLUMNS and all(count <= COARSE_STEPS for count in steps)


def _has_ties(column: np.ndarray) -> bool:
    return bool(np.unique(column, return_counts=True)[1].max() > max(FEW, PILE * len(column)))


def _stretches(column: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return the least and the most that each value may stand for."""
    values, kinds, counts = np.unique(column, return_inverse=True, return_counts=True)
    steps = np.diff(values)
    below, above = np.append(steps[0], steps), np.append(steps, steps[-1])
    # Halfway to the next value, unless that lies across a gap far wider than the other step.
    low, high = values - np.minimum(below / 2, above), values + np.minimum(above / 2, below)
    piled = counts > max(FEW, PILE * len(column))
    low[0], high[-1] = -np.inf if piled[0] else low[0], np.inf if piled[-1] else high[-1]
    return low[kinds], high[kinds]
