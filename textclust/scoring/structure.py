"""Whether groups are parted by gaps, or are bands of one continuum.

Between two neighbouring groups, members are placed on the line from one centre to the other. A gap
is a stretch of that line that is clearly emptier than a stretch on each side. Each member is placed
by centres taken from the other half of the members, or the fit itself would open a gap.
"""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from textclust.algorithms.distances import (
    Metric,
    distances,
    filled,
    principal_components,
    sample,
    unit_rows,
)
from textclust.scoring.smoothing import smoothed

STRUCTURE_ROWS = 3000
FEWEST = 10
"""Members that a group needs for a gap beside it to show."""
SPLITS = 5
ROWS_PER_COLUMN = 10
PATH_DIMENSIONS = 3
PATH_DENSITY = 0.7
"""How dense, compared with the thinner group, a path must stay to join two groups."""
NEIGHBOURS = 10
EVIDENCE = 2.8
"""Standard errors. An even spread, the hardest case, passes this about once in a hundred."""
STRETCHED_EVIDENCE = 3.2
"""More, because the stretch is fitted to the same rows."""
STEP = 0.05
EDGES = np.arange(-0.6, 1.6 + STEP / 2, STEP)
"""Bins along the line, on which the two centres stand at 0 and 1."""
WIDTHS = (5, 8)


@dataclass(frozen=True)
class Structure:
    """Where there are gaps between groups."""

    gaps: Mapping[tuple[int, int], bool]
    """For each pair of neighbouring groups, whether a gap parts them."""
    too_small: list[int]
    """The groups that could not be tested."""
    members: int
    sampled: bool = False

    @property
    def islands(self) -> list[list[int]]:
        """The tested groups, gathered into those that run into one another."""
        islands = [{group} for group in set().union(*self.gaps)]
        for pair in (set(pair) for pair, parted in self.gaps.items() if not parted):
            joined = pair.union(*(island for island in islands if island & pair))
            islands = [*(island for island in islands if not island & pair), joined]
        return sorted(map(sorted, islands))

    @property
    def distinct(self) -> bool:
        """Whether gaps part most neighbours, or make half the cuts that the groups need."""
        islands = self.islands
        cuts = sum(map(len, islands)) - 1
        return 2 * sum(self.gaps.values()) > len(self.gaps) or 2 * (len(islands) - 1) >= cuts > 0


def structure(
    rows: np.ndarray, labels: np.ndarray, metric: Metric = "euclidean", seed: int = 0, k: int = 0
) -> Structure:
    """Find the gaps between neighbouring groups. Unassigned members may fill one."""
    random, k = np.random.default_rng(seed), k or labels.max() + 1
    usable = np.flatnonzero(np.isfinite(rows).any(axis=1))
    drawn = usable[sample(len(usable), STRUCTURE_ROWS, seed)]
    labels = labels[drawn]
    large = np.bincount(labels[labels >= 0], minlength=k) >= FEWEST
    tested = np.flatnonzero(large).tolist()
    gaps = {}
    if len(tested) > 1:
        rows = filled(rows[drawn])
        rows = unit_rows(rows) if metric == "cosine" else smoothed(rows, random)
        gaps = _gaps(rows, labels, tested, random)
    return Structure(gaps, np.flatnonzero(~large).tolist(), len(drawn), len(drawn) < len(usable))


def _gaps(
    rows: np.ndarray, labels: np.ndarray, groups: list[int], random: np.random.Generator
) -> dict[tuple[int, int], bool]:
    """Test each pair of neighbours for a gap: also when stretched, if rows are enough."""
    views = [(rows, EVIDENCE)]
    if len(rows) >= ROWS_PER_COLUMN * rows.shape[1]:
        views.insert(0, (_rounded(rows, labels), STRETCHED_EVIDENCE))
    members = labels == np.array(groups)[:, None]
    pairs = _neighbours(_centres(views[0][0], members))
    thin = np.any([_evidence(view, members, pairs, random) >= least for view, least in views], 0)
    return {
        (groups[a], groups[b]): bool(is_thin) and not _bridged(rows[members[a]], rows[members[b]])
        for (a, b), is_thin in zip(pairs, thin, strict=True)
    }


def _rounded(rows: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """Stretch the rows so that groups are about round, as their spread can hide a gap."""
    members = labels == np.unique(labels)[:, None]
    within = np.atleast_2d(np.cov((rows - members.T @ _centres(rows, members)).T))
    spreads, directions = np.linalg.eigh(within + np.diag(rows.var(axis=0)) / 20)
    return rows @ directions / np.sqrt(spreads.clip(1e-300))


def _evidence(
    rows: np.ndarray, members: np.ndarray, pairs: list[tuple[int, int]], random: np.random.Generator
) -> np.ndarray:
    """For each pair of groups, by how many standard errors their deepest gap is a gap."""
    rows, labels = rows - rows.mean(axis=0), np.arange(1, len(members) + 1) @ members
    histograms = np.zeros((len(pairs), len(EDGES) - 1))
    for _ in range(SPLITS):
        half = np.zeros(len(rows), dtype=bool)
        half[np.lexsort((random.random(len(rows)), labels))[::2]] = True
        for fitted in (half, ~half):
            centres = _centres(rows[fitted], members[:, fitted])
            products, among = centres @ rows[~fitted].T, centres @ centres.T
            for histogram, pair in zip(histograms, pairs, strict=True):
                histogram += np.histogram(_positions(products, among, *pair), EDGES)[0]
    return np.array([_deepest_gap(histogram / SPLITS) for histogram in histograms])


def _bridged(first: np.ndarray, second: np.ndarray) -> bool:
    """Return whether a dense path leads from one group to the other, following the members' bend.

    A bent continuum has one, although its shadow on a straight line is thin in the middle.
    """
    rows = principal_components(np.vstack([first, second]), PATH_DIMENSIONS)[0]
    start, end = rows[: len(first)].mean(axis=0), rows[len(first) :].mean(axis=0)
    length = np.linalg.norm(end - start)
    along = (rows - start) @ (end - start) / length**2
    crowds = []
    for stop in np.linspace(0, 1, 9):
        near = abs(along - stop) < 1 / 8
        if not near.any():
            return False
        middle = rows[near].mean(axis=0) + (stop - along[near].mean()) * (end - start)
        crowds.append((np.linalg.norm(rows - middle, axis=1) < length / 4).sum())
    thinner_end = min(max(crowds[:2]), max(crowds[-2:]))
    return bool(min(crowds[2:-2]) > max(PATH_DENSITY * thinner_end, FEWEST))


def _centres(rows: np.ndarray, members: np.ndarray) -> np.ndarray:
    return members @ rows / members.sum(axis=1, keepdims=True)


def _neighbours(centres: np.ndarray) -> list[tuple[int, int]]:
    """Return the near pairs with no third centre between them (the Gabriel graph)."""
    apart = distances(centres, centres) ** 2
    near = apart.argsort(axis=1).argsort(axis=1) <= NEIGHBOURS
    pairs = np.argwhere(np.triu(near | near.T, 1)).tolist()
    return [(a, b) for a, b in pairs if (apart[a] + apart[b]).min() >= apart[a, b]]


def _positions(products: np.ndarray, among: np.ndarray, start: int, end: int) -> np.ndarray:
    """Where rows stand between two centres, from their products with all centres and the centres'
    products among themselves.

    Rows that are sideways nearer to a third centre are left out. Going by plain distance instead
    would narrow the strip in its middle, and so feign a gap.
    """
    from_start = products - products[start] - (among[start] - among[start, start])[:, None]
    offsets = among - among[start] - among[start][:, None] + among[start, start]
    length = offsets[end, end]
    if length <= 0:
        return np.empty(0)
    along, centres_along = from_start[end] / length, offsets[end] / length
    aside = np.diag(offsets) - centres_along**2 * length
    towards = from_start - np.outer(centres_along * length, along)
    rivals = aside > length / 4
    return along[(2 * towards[rivals] < aside[rivals, None]).all(axis=0)]


def _deepest_gap(histogram: np.ndarray) -> float:
    deepest = 0.0
    for width in WIDTHS:
        # On this scale the difference of two counts has a standard error of 1 (Anscombe).
        heights = np.sqrt(2 * (np.convolve(histogram, np.ones(width), "valid") + 3 / 8))
        middles = EDGES[: len(heights)] + width * STEP / 2
        for at in np.flatnonzero(abs(middles - 0.5) < 0.26):
            sides = min(heights[: at - width + 1].max(), heights[at + width :].max())
            deepest = max(deepest, sides - heights[at])
    return deepest
