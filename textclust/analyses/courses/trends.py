"""Whether groups of lines rise or fall by more than grouping noise would make them.

Grouping puts the lines that happen to fall together, so an ordinary test of a group's slope would
find trends in any noise. Here flat lines with the same noise are grouped in the same way.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.special import chdtrc, chdtri

from textclust.algorithms.distances import ratio
from textclust.analyses.courses.figures import Measure
from textclust.scoring.variables import LEVEL

DRAWS = 39
"""A group must be steeper than every group in all of these. That is a test at 2.5%, since a
false rise and a false fall tend to come together."""
LEAST_VARIANCE = 1e-6


@dataclass(frozen=True)
class Lines:
    """Shares, with a row per course and a column per year, and how far chance moves each."""

    shares: np.ndarray
    years: np.ndarray
    variances: np.ndarray
    """NaN where there is no share."""
    is_counted: bool
    """Without the numbers of respondents, all variances are alike and their size is unknown."""

    @classmethod
    def of(cls, shares: np.ndarray, years: np.ndarray, weights: np.ndarray) -> "Lines":
        """Make lines of shares. `weights` are the people that they are worth (see `evidence`)."""
        present = np.isfinite(shares)
        if not np.isfinite(weights[present]).any():
            return cls(shares, years, np.where(present, LEAST_VARIANCE, np.nan), False)
        weights = np.where(present, np.nan_to_num(weights, nan=np.nanmin(weights)), np.nan)
        usual = (np.nansum(shares * weights, axis=1) + 0.5) / (np.nansum(weights, axis=1) + 1)
        return cls(shares, years, (usual * (1 - usual))[:, None] / weights, True)

    def centred(self, values: np.ndarray) -> np.ndarray:
        """Subtract each course's mean, in which a year counts by its precision."""
        means = np.nansum(values / self.variances, axis=1) / np.nansum(1 / self.variances, axis=1)
        return values - means[:, None]

    @cached_property
    def direction(self) -> np.ndarray:
        """For each course a straight rise, in standard errors and of length 1."""
        rise = self.centred(self.years) / np.sqrt(self.variances)
        return rise / np.sqrt(np.nansum(rise**2, axis=1, keepdims=True))

    def slopes(self, shares: np.ndarray) -> tuple[np.ndarray, float]:
        """Return each course's slope in standard errors, and by how much those had to be widened.

        Cohorts differ by more than sampling, which shows in how the usual course strays from a
        straight line.
        """
        errors = self.centred(shares) / np.sqrt(self.variances)
        slopes = np.nansum(errors * self.direction, axis=1)
        strays, spare = np.nansum(errors**2, axis=1) - slopes**2, np.isfinite(shares).sum(1) - 2
        excess = strays[spare > 0] / chdtri(spare[spare > 0], 0.5)
        widening = float(np.sqrt(max(np.median(excess), 1))) if len(excess) else 1.0
        return slopes / widening, widening

    def trends(
        self,
        labels: np.ndarray,
        claimed: np.ndarray,
        regroup: Callable[[np.ndarray, int], np.ndarray],
        seed: int,
    ) -> np.ndarray:
        """Mark the groups that go beyond chance the way `claimed`: 1 up, -1 down, 0 neither."""
        if not self.is_counted and len(self.years) < 3:
            return np.zeros(len(claimed), dtype=bool)
        slopes, widening = self.slopes(self.shares)
        steepness, random = claimed * _pooled(slopes, labels), np.random.default_rng(seed)
        # Each course keeps its mean, so that the flat lines differ in level as the real ones do.
        levels, stands = self.shares - self.centred(self.shares), steepness > 0
        for draw in range(DRAWS):
            if not stands.any():
                break
            noise = random.normal(size=levels.shape) * np.sqrt(self.variances) * widening
            flat = levels + self.centred(noise)
            stands &= steepness > np.abs(_pooled(self.slopes(flat)[0], regroup(flat, draw))).max()
        return stands


def are_alike(shares: np.ndarray, weights: np.ndarray, measure: Measure) -> bool:
    """Test by chi-square whether one row can stand for all.

    Never without the weights, nor for means, whose variance is overstated.
    """
    present = np.isfinite(shares)
    freedom = present.sum() - present.any(axis=0).sum()
    if measure.is_mean or not freedom or np.isnan(weights[present]).any():
        return False
    common = ratio(np.nansum(shares * weights, axis=0), np.nansum(weights * present, axis=0))
    misfit = ratio(np.nansum(weights * (shares - common) ** 2, axis=0), common * (1 - common))
    return bool(chdtrc(freedom, np.nansum(misfit)) >= LEVEL)


def _pooled(slopes: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """Return each group's slopes as one standard score."""
    assigned = labels[labels >= 0]
    return np.nan_to_num(
        ratio(np.bincount(assigned, slopes[labels >= 0]), np.sqrt(np.bincount(assigned)))
    )
