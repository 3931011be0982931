"""Putting columns on one scale, so that none outweighs the others by its unit."""

from typing import Literal

import numpy as np
import pandas as pd

Scale = Literal["range", "standard", "none"]
IN_WORDS = {"range": "scaled to their range", "standard": "standardised", "none": "unscaled"}


def scaled(rows: np.ndarray, scale: Scale) -> np.ndarray:
    """Scale each column. A constant one becomes 0, and a missing value stays missing."""
    if scale == "none":
        return rows
    # Sorted, because a sum's last digits depend on the order of its terms.
    columns = pd.DataFrame(np.sort(rows, axis=0))
    low, width = columns.min(), columns.max() - columns.min()
    if scale == "standard":
        low, width = columns.mean().where(width > 0, low), columns.std().where(width > 0)
    return (rows - low.to_numpy()) / width.where(width > 0, 1).to_numpy()
