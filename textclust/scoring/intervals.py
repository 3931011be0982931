"""The interval for a share of people."""

from typing import TypeVar

import numpy as np
import pandas as pd
from scipy.special import ndtri

REFERENCE = (
    "Wilson, E. B. (1927). Probable inference, the law of succession, and statistical inference. "
    "Journal of the American Statistical Association, 22(158), 209-212."
)
Shares = TypeVar("Shares", float, pd.Series)
Z = float(ndtri(0.975))


def wilson(share: Shares, weight: Shares) -> tuple[Shares, Shares]:
    """Return the ends of Wilson's 95% interval."""
    pull = Z**2 / weight
    centre = (share + pull / 2) / (1 + pull)
    half = np.sqrt(pull * share * (1 - share) + pull**2 / 4) / (1 + pull)
    return np.clip(centre - half, 0, 1), np.clip(centre + half, 0, 1)
