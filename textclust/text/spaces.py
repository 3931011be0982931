"""Putting vectors from different sources on one footing."""

from collections.abc import Iterable

import numpy as np

from textclust.algorithms.distances import unit_rows

View = tuple[float, np.ndarray]
"""A weight, and a vector for each item. A row of zeros means that nothing is known."""


def centred(rows: np.ndarray, kinds: np.ndarray | None = None) -> np.ndarray:
    """Unit rows without the direction that they all share, or that those of each kind share."""
    rows = unit_rows(rows).astype(np.float32)
    known = rows.any(axis=1)
    for kind in [known] if kinds is None else [known & kinds, known & ~kinds]:
        # Rows that are all alike would be left with nothing but rounding errors.
        if kind.any() and np.linalg.norm(shared := rows[kind].mean(axis=0)) < 0.999:
            rows[kind] -= shared
    return unit_rows(rows)


def joined(views: Iterable[View]) -> np.ndarray:
    """Unit rows whose cosine is the weighted mean of the cosines in each view."""
    return unit_rows(np.hstack([weight**0.5 * rows for weight, rows in views], dtype=np.float32))
