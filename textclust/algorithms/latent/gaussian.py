"""Continuous indicators, which are normal and independent within a class.

They are fitted in standard units. A normal log-density is linear in a value, its square and a
constant, so these become columns of the design and share its matrix products with the answers.
"""

from __future__ import annotations

from dataclasses import dataclass
from math import log, pi

import numpy as np

LEAST_VARIANCE = 1e-10
"""As a share of the indicator's variance: below it, double precision gives out."""
ROUGH_VARIANCE = 1e-4
"""The same for single precision."""
FEW_MEMBERS = 10
NARROW = 0.01
"""A class of few members with this share of the usual variance is a chance clump of values."""


@dataclass(frozen=True)
class Continuous:
    """The standard units of one continuous indicator."""

    centre: float
    spread: float
    least_variance: float = LEAST_VARIANCE
    """In standard units. A class with no more has collapsed onto a point."""

    @classmethod
    def of(cls, values: np.ndarray, weights: np.ndarray | None = None) -> Continuous:
        """Find the units of a column, in which NaN is missing."""
        weights = np.ones(len(values)) if weights is None else weights
        known = ~np.isnan(values) & (weights > 0)
        distinct, inverse = np.unique(values[known], return_inverse=True)
        if len(distinct) < 2:
            return cls(float(distinct.sum()), 1.0, 1.0)
        shares = np.bincount(inverse, weights[known]) / weights[known].sum()
        centre = float(shares @ distinct)
        variance = float(shares @ (distinct - centre) ** 2)
        # Rounding to steps has a variance of its own, which no real class can go under.
        step = float(np.sort(np.diff(distinct))[(len(distinct) - 2) // 2])
        return cls(centre, variance**0.5, min(max(step**2 / 12 / variance, LEAST_VARIANCE), 0.5))


def natural_parameters(
    means: np.ndarray, log_variances: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return what a value, its square and its presence each add to the log-density."""
    precisions = np.exp(-log_variances)
    slopes = means * precisions
    return slopes, -0.5 * precisions, -0.5 * (means * slopes + log_variances + log(2 * pi))


def maximise(
    sums: np.ndarray, squares: np.ndarray, counts: np.ndarray, free: bool
) -> tuple[np.ndarray, np.ndarray]:
    """Return the means and variances that fit these totals best. Classes are the first axis."""
    means = sums / counts
    deviations = squares - means * sums
    return means, deviations / counts if free else deviations.sum(axis=0) / counts.sum(axis=0)


def has_collapsed(log_variances: np.ndarray, floors: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    """Mark the variances that have shrunk onto one value, or onto a few that lie close by chance.

    The likelihood grows without limit there, so such a peak says nothing about the classes.
    """
    variances = np.exp(log_variances)
    usual = (variances * sizes[..., None]).sum(axis=0) / sizes.sum(axis=0)[..., None]
    clumps = (sizes[..., None] < FEW_MEMBERS) & (variances < NARROW * usual)
    return clumps | ((variances < 1.001 * floors) & (floors < 1))
