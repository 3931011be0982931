"""How alike two rows are to an unsupervised random forest (Breiman; Shi and Horvath 2006).

Each tree learns to tell real rows from rows whose columns were shuffled one by one, and two rows
are as close as the share of trees in which they reach the same leaf.
"""

import numpy as np
from scipy import sparse

ROWS_PER_TREE = 256
"""Trees grown on more rows have leaves so small that nearly all proximities are zero."""
CASES_AT_ONCE = 20_000
"""Trees are grown side by side, a level at a time, in batches that fit the processor's cache."""


def leaves(rows: np.ndarray, trees: int, seed: int) -> np.ndarray:
    """The leaf that each row (a column of the result) reaches in each tree.

    Every tree gets its own shuffled rows: a forest that shares one set mostly learns that set.
    """
    random, size = np.random.default_rng(seed), min(len(rows), ROWS_PER_TREE)
    values, ranks = np.unique(rows.astype(np.float32), return_inverse=True)
    ranks = ranks.reshape(rows.shape).astype(np.int32)
    columns, found = np.arange(rows.shape[1]), []
    step = CASES_AT_ONCE // (2 * size)
    for done in range(0, trees, step):
        count = min(step, trees - done)
        real = ranks[random.integers(len(rows), size=(count, size))]
        shuffled = ranks[random.integers(len(rows), size=real.shape), columns]
        found.append(_grown(np.hstack([real, shuffled]), ranks, values.astype(float), random))
    return np.vstack(found)


def _grown(
    cases: np.ndarray, rows: np.ndarray, values: np.ndarray, random: np.random.Generator
) -> np.ndarray:
    """Grows a tree on each layer of `cases`, whose first half is real, and sends `rows` down it.

    Both hold positions in the sorted `values`.
    """
    trees, size, width = cases.shape
    cases = cases.reshape(-1, width)
    node, real = np.repeat(np.arange(trees), size), np.tile(np.arange(size) < size // 2, trees)
    moving = np.arange(trees * len(rows))
    at, row = np.divmod(moving, len(rows))
    reached, numbered = np.empty(len(moving), dtype=np.int32), 0
    while True:
        sizes = np.bincount(node)
        reals, ends = np.bincount(node, real), sizes.cumsum()
        varies = np.logical_or.reduceat(cases != cases[ends - 1].repeat(sizes, 0), ends - sizes)
        splits = (reals > 0) & (reals < sizes) & varies.any(axis=1)
        reached[moving], numbered = numbered + at, numbered + len(sizes)
        if not splits.any():
            by_tree = reached.reshape(trees, -1)
            return np.array([np.unique(own, return_inverse=True)[1] for own in by_tree], np.int32)
        renumbered, kept, goes_on = splits.cumsum() - 1, splits[node], splits[at]
        cases, real, node = cases.compress(kept, 0), real[kept], renumbered[node[kept]]
        moving, row, at = moving[goes_on], row[goes_on], renumbered[at[goes_on]]

        column, cut = _best_cuts(cases, real, node, _candidates(varies[splits], random), values)
        at = 2 * at + (values[rows[row, column[at]]] > cut[at])
        node = 2 * node + (values[cases[np.arange(len(node)), column[node]]] > cut[node])
        order = node.argsort(kind="stable")
        cases, real, node = cases.take(order, 0), real[order], node[order]


def _candidates(varies: np.ndarray, random: np.random.Generator) -> np.ndarray:
    """For each node, the square root of the columns at random, at least one of which varies."""
    lots = random.random(varies.shape)
    lots[np.arange(len(lots)), (lots + ~varies).argmin(axis=1)] = -1
    return lots.argsort(axis=1)[:, : int(np.sqrt(varies.shape[1]))]


def _best_cuts(
    cases: np.ndarray, real: np.ndarray, node: np.ndarray, tried: np.ndarray, values: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Each node's column and cut with the least Gini impurity. The cases are in order of node."""
    sizes, reals, each = np.bincount(node), np.bincount(node, real), np.arange(len(node))
    starts = sizes.cumsum() - sizes
    # One sort orders the cases by node and then by value, and carries along which are real.
    keys = node << 32 | cases.take(tried.T.repeat(sizes, 1) + each * cases.shape[1]) << 1 | real
    keys.sort(axis=1)
    left = each + 1 - starts[node]
    right = sizes[node] - left
    expected = (reals.cumsum() - reals)[node] + left * (reals / sizes)[node]
    gains = ((keys & 1).cumsum(axis=1) - expected) ** 2 / np.maximum(left * right, 1)
    gains[:, :-1][keys[:, 1:] >> 1 == keys[:, :-1] >> 1] = -1
    gains[:, right == 0] = -1
    best = np.maximum.reduceat(gains, starts, axis=1).argmax(axis=0)
    gains = gains[best[node], each]
    peaks = np.flatnonzero(gains == np.maximum.reduceat(gains, starts)[node])
    last_left = peaks[np.searchsorted(peaks, starts)]
    either_side = (keys[best, [last_left, last_left + 1]] & 0xFFFFFFFF) >> 1
    return tried[np.arange(len(best)), best], values[either_side].mean(axis=0)


def proximities(reached: np.ndarray) -> np.ndarray:
    """From the result of `leaves`, the share of trees in which each two rows share a leaf."""
    trees, count = reached.shape
    numbered = (reached + (reached.max() + 1) * np.arange(trees)[:, None]).T.ravel()
    ones = np.ones(reached.size, dtype=np.float32)
    members = sparse.csr_array((ones, numbered, trees * np.arange(count + 1)))
    return (members @ members.T).toarray().astype(float) / trees
