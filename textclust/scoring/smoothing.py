"""Undoing the gaps that rounding makes."""

import numpy as np


def smoothed(rows: np.ndarray, random: np.random.Generator) -> np.ndarray:
    return rows
