"""k-means and k-medians: Lloyd's algorithm from many starts at once.

Unlike in scikit-learn's `KMeans`, a missing value is left out of its row's distances and of the
centres, and the order of the rows has no effect.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from textclust.algorithms.distances import distances, distinct_rows, ratio

SEARCH_ROWS = 5000
"""With more distinct rows, the starts compete on a sample and the winner is finished on all."""
STEPS = 300


@dataclass(frozen=True)
class Partition:
    """Groups around centres."""

    labels: np.ndarray
    """From 0, largest group first. A row that shares no column with any centre has -1."""
    centres: np.ndarray
    cost: float
    """Summed over the values present: squared distances for k-means, else distances."""
    members: np.ndarray | None = None
    """Where the centres are rows themselves, their positions."""


class Means:
    """Rows under squared Euclidean distance. Centres have the shape (start, group, column)."""

    def __init__(self, rows: np.ndarray, weights: np.ndarray) -> None:
        self.rows, self.weights = rows, weights
        self.present = np.isfinite(rows).astype(float)
        self.complete = bool(self.present.all())
        # Distances come from products, which lose digits far from the origin.
        self.origin = np.nansum(rows, axis=0) / np.maximum(self.present.sum(axis=0), 1)
        self.values = np.nan_to_num(rows - self.origin)
        counted = self.present[:, :1] if self.complete else self.present
        self.weighted = np.hstack([self.values, counted]) * weights[:, None]

    @cached_property
    def terms(self) -> np.ndarray:
        return np.vstack([self.values.T, np.ones(len(self.rows)), (self.values**2).sum(axis=1)])

    @cached_property
    def terms_by_column(self) -> np.ndarray:
        return np.vstack([self.values.T, self.present.T, self.values.T**2])

    def distances(self, centres: np.ndarray) -> np.ndarray:
        """Return the distances (centre, row), averaged over the columns that the two share."""
        present = np.isfinite(centres)
        moved = np.where(present, centres - self.origin, 0)
        if self.complete and present.all():
            terms = [-2 * moved, (moved**2).sum(axis=1), np.ones(len(moved))]
            return np.column_stack(terms) / moved.shape[1] @ self.terms
        total = np.hstack([-2 * moved, moved**2, present]) @ self.terms_by_column
        return ratio(total, present @ self.present.T)

    def centres(self, labels: np.ndarray, k: int) -> np.ndarray:
        """Return the centres (start, group, column) for each start's labels."""
        members = labels[:, None, :] == np.arange(k, dtype=labels.dtype)[:, None]
        totals = members.reshape(-1, len(self.rows)).astype(float) @ self.weighted
        sums, counts = np.split(totals.reshape(len(labels), k, -1), [self.rows.shape[1]], axis=2)
        return ratio(sums, counts) + self.origin

    def cost(self, residuals: np.ndarray) -> float:
        """Return the weighted sum of the rows' distances to their centres."""
        return float(self.weights @ np.nansum(residuals**2, axis=1))


class Medians:
    """Rows under Manhattan distance."""

    def __init__(self, rows: np.ndarray, weights: np.ndarray) -> None:
        self.rows, self.weights = rows, weights
        self.rankings = [np.argsort(column)[: np.isfinite(column).sum()] for column in rows.T]

    def distances(self, centres: np.ndarray) -> np.ndarray:
        """Return the distances (centre, row), averaged over the columns that the two share."""
        return distances(centres, self.rows, "manhattan") / centres.shape[1]

    def centres(self, labels: np.ndarray, k: int) -> np.ndarray:
        """Return the centres (start, group, column) for each start's labels."""
        groups = (labels + k * np.arange(len(labels))[:, None]).astype(np.uint16)
        medians = [
            _medians(column[ranking], self.weights[ranking], groups[:, ranking], k * len(labels))
            for column, ranking in zip(self.rows.T, self.rankings, strict=True)
        ]
        return np.stack(medians, axis=1).reshape(len(labels), k, -1)

    def cost(self, residuals: np.ndarray) -> float:
        """Return the weighted sum of the rows' distances to their centres."""
        return float(self.weights @ np.nansum(np.abs(residuals), axis=1))


Space = Means | Medians


def k_means(
    rows: np.ndarray, k: int, seed: int = 0, starts: int = 20, weights: np.ndarray | None = None
) -> Partition:
    """Fit mean centres by Euclidean distance: fewer than `k` if fewer rows differ."""
    return fit_centres(Means, rows, k, seed, starts, weights)


def k_medians(
    rows: np.ndarray, k: int, seed: int = 0, starts: int = 20, weights: np.ndarray | None = None
) -> Partition:
    """Fit median centres by Manhattan distance: fewer than `k` if fewer rows differ."""
    return fit_centres(Medians, rows, k, seed, starts, weights)


def nearest(apart: np.ndarray) -> np.ndarray:
    """Each row's nearest centre from distances (centre, row), or -1 where none can be measured."""
    return np.where(np.isnan(apart).all(axis=0), -1, _first_least(apart[None])[0].astype(int))


def by_size(labels: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """Return the groups that have members, from the heaviest."""
    sizes = np.bincount(labels[labels >= 0], weights[labels >= 0])
    return np.argsort(-sizes, kind="stable")[: np.count_nonzero(sizes)]


def collapsed(rows: np.ndarray, weights: np.ndarray | None) -> tuple[np.ndarray, np.ndarray]:
    """Positions of the distinct rows that count, sorted by content, and their summed weights.

    Fitting to these makes a result independent of the order of rows.
    """
    first, kinds = distinct_rows(rows)
    totals = np.bincount(kinds, weights).astype(float)
    counts = (totals > 0) & np.isfinite(rows[first]).any(axis=1)
    if not counts.any():
        raise ValueError("No row has both a value and a weight above zero.")
    return first[counts], totals[counts]


def seeded(space: Space, k: int, starts: int, random: np.random.Generator) -> np.ndarray:
    """Draw starting centres by k-means++: each by its distance from those before it."""
    chosen = np.empty((starts, k), dtype=int)
    gaps = np.full((starts, len(space.rows)), np.nan)
    for group in range(k):
        unmeasured = np.fmax.reduce(gaps, axis=1, initial=1e-9, keepdims=True)
        odds = (np.where(np.isnan(gaps), unmeasured, gaps.clip(0)) * space.weights).cumsum(axis=1)
        chosen[:, group] = (odds < random.random((starts, 1)) * odds[:, -1:]).sum(axis=1)
        gaps = np.fmin(gaps, space.distances(space.rows[chosen[:, group]]))
    return space.rows[chosen]


def refined(space: Space, centres: np.ndarray, steps: int = STEPS) -> tuple[np.ndarray, float]:
    """The best centres, and their cost, that Lloyd's steps reach from each set of `centres`."""
    starts, k, columns = centres.shape
    centres = centres.copy()
    labels = np.full((starts, len(space.rows)), -1, dtype=np.int16)
    moving = np.arange(starts)
    for _ in range(steps):
        apart = space.distances(centres[moving].reshape(-1, columns)).reshape(len(moving), k, -1)
        closest = _first_least(apart)
        changed = (closest != labels[moving]).any(axis=1)
        moving, closest = moving[changed], closest[changed]
        if not len(moving):
            break
        labels[moving] = closest
        centres[moving] = space.centres(closest, k)
        for start, group in np.argwhere(np.isnan(centres[moving]).all(axis=2)):
            # An empty group starts again from the row that is served worst.
            served = np.fmin.reduce(space.distances(centres[moving[start]]), axis=0)
            centres[moving[start], group] = space.rows[served.argmax()]
    costs = [
        space.cost(space.rows - candidate[of])
        for candidate, of in zip(centres, labels, strict=True)
    ]
    return centres[np.argmin(costs)], min(costs)


def fit_centres(
    kind: type[Space], rows: np.ndarray, k: int, seed: int, starts: int, weights: np.ndarray | None
) -> Partition:
    """Return the best partition that Lloyd's algorithm reaches from the starts."""
    rows = np.asarray(rows, dtype=float)
    positions, totals = collapsed(rows, weights)
    space, random = kind(rows[positions], totals), np.random.default_rng(seed)
    k = min(k, len(positions))
    # Small tables have the most local optima, and there further starts cost nothing.
    starts = 1 if k == 1 else starts * int(np.clip(200 // len(positions), 1, 5))
    if len(positions) > SEARCH_ROWS:
        draws = random.multinomial(SEARCH_ROWS, totals / totals.sum()).astype(float)
        search = kind(space.rows[draws > 0], draws[draws > 0])
        first = refined(search, seeded(search, k, starts, random))[0][None]
    else:
        first = seeded(space, k, starts, random)
    centres, cost = refined(space, first)
    centres = centres[by_size(nearest(space.distances(centres)), totals)]
    return Partition(assigned(kind, rows, centres), centres, cost)


def assigned(kind: type[Space], rows: np.ndarray, centres: np.ndarray) -> np.ndarray:
    """Each row's nearest centre. Rows are taken by content, so that rounding breaks ties alike."""
    first, kinds = distinct_rows(rows)
    return nearest(kind(rows[first], np.ones(len(first))).distances(centres))[kinds]


def _first_least(apart: np.ndarray) -> np.ndarray:
    """`argmin` over the middle axis, ignoring NaN, at several times its speed."""
    k = apart.shape[1]
    is_least = apart == np.fmin.reduce(apart, axis=1, keepdims=True)
    return (k - (is_least * np.arange(k, 0, -1, dtype=np.int16)[:, None]).max(axis=1)) % k


def _medians(values: np.ndarray, weights: np.ndarray, groups: np.ndarray, count: int) -> np.ndarray:
    """Return the weighted median of sorted `values` in each group. `groups` has a row per start."""
    if not len(values):
        return np.full(count, np.nan)
    order = np.argsort(groups.ravel(), kind="stable") % len(values)
    totals = np.bincount(groups.ravel(), np.tile(weights, len(groups)), count)
    half, slack = totals.cumsum() - totals / 2, totals * 1e-9
    middles = np.searchsorted(weights[order].cumsum(), [half - slack, half + slack])
    return np.where(totals > 0, values[order.take(middles, mode="clip")].mean(axis=0), np.nan)
