"""Whether the answers can tell a model's parameters apart at all."""

from math import prod

import numpy as np

from textclust.algorithms.latent.em import softmax
from textclust.algorithms.latent.layout import Layout

MOST_PATTERNS = 4000


def identified(layout: Layout, k: int) -> bool:
    """Whether the model is locally identified for almost all values of its parameters."""
    if layout.continuous:  # Finite mixtures of normals always are (Teicher, 1963).
        return True
    n_parameters = layout.n_parameters(k) + k - 1
    if n_parameters >= prod(layout.sizes):
        return False
    return k == 1 or _three_rich_groups(layout, k) or _rank(layout, k) == n_parameters


def _three_rich_groups(layout: Layout, k: int) -> bool:
    """The sufficient condition of Allman, Matias and Rhodes (2009), which most models meet."""
    groups = [1, 1, 1]
    for size in sorted(layout.block_sizes, reverse=True):
        groups[groups.index(min(groups))] *= size
    return sum(min(k, size) for size in groups) >= 2 * k + 2


def _rank(layout: Layout, k: int) -> int:
    """Of the derivatives of the patterns' log-probabilities at a random point (Goodman, 1974)."""
    random = np.random.default_rng(0)
    sizes = layout.block_sizes
    if prod(sizes) <= MOST_PATTERNS:
        patterns = np.indices(sizes).reshape(len(sizes), -1)
    else:
        patterns = random.integers(sizes, size=(MOST_PATTERNS, len(sizes))).T
    logs, slopes = np.zeros((k, patterns.shape[1])), []
    for block, cells in zip(layout.blocks, patterns, strict=True):
        terms = block.terms(k)
        probabilities = softmax((terms @ random.normal(size=terms.shape[2])).T)[0].T
        logs += np.log(probabilities[:, cells])
        slopes.append((terms - probabilities[:, None] @ terms, cells))
    posteriors = softmax(logs)[0]
    columns = [sum(posteriors[c, :, None] * s[c, cells] for c in range(k)) for s, cells in slopes]
    return int(np.linalg.matrix_rank(np.column_stack([posteriors[1:].T - 1 / k, *columns])))
