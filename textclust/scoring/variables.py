"""Groups against other variables: the right test for each, its effect size, Holm's correction."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from textclust.scoring.agreement import crosstab
from textclust.scoring.fisher import PValue, fisher

LEVEL = 0.05
MOST_CATEGORIES = 50
REFERENCE = (
    "Holm, S. (1979). A simple sequentially rejective multiple test procedure. "
    "Scandinavian Journal of Statistics, 6(2), 65-70."
)


@dataclass(frozen=True)
class Association:
    test: str
    """Its name or, where `p` is None, why there was none."""
    members: int
    p: PValue | None = None
    effect: float = np.nan
    measure: str = ""
    strength: str = ""


def association(groups: ArrayLike, values: ArrayLike, seed: int = 0) -> Association:
    """Test one variable. Floats are numbers, all else categories; missing values are left out."""
    pairs = pd.DataFrame({"group": _plain(groups), "value": _plain(values)}).dropna()
    kinds, count = pairs.nunique(), len(pairs)
    if kinds["group"] < 2:
        return Association("Not tested: known for fewer than two groups", count)
    if kinds["value"] < 2:
        return Association("Not tested: the same for all", count)
    if pairs["value"].dtype.kind == "f":
        return _kruskal_wallis(pairs)
    if is_identifying(pairs["value"]):
        return Association("Not tested: too many different values", count)
    table = crosstab(*(pd.factorize(pairs[column], sort=True)[0] for column in pairs))
    return _independence(table, seed)


def holm(p_values: ArrayLike) -> np.ndarray:
    """P-values corrected for testing them all. NaN stays, and does not count as a test."""
    values = np.array(p_values, dtype=float)
    order = np.argsort(values)[: np.isfinite(values).sum()]
    values[order] = np.maximum.accumulate(values[order] * np.arange(len(order), 0, -1))
    return np.minimum(values, 1)


def _plain(values: ArrayLike) -> pd.Series:
    return pd.Series(values).reset_index(drop=True)


def is_identifying(values: pd.Series) -> bool:
    """Names, addresses and free text, which no test can use and no report should list."""
    return bool(values.nunique() > min(MOST_CATEGORIES, max(len(values) / 2, 3)))


def _kruskal_wallis(pairs: pd.DataFrame) -> Association:
    from scipy.special import chdtrc

    ranks = pairs["value"].rank()
    by_group = ranks.groupby(pairs["group"], observed=True).agg(["size", "mean"])
    # The statistic, corrected for ties, is n - 1 times the ranks' share of explained variance.
    statistic = by_group["size"] @ (by_group["mean"] - ranks.mean()) ** 2 / ranks.var()
    effect = float(statistic / (len(pairs) - 1))
    p = PValue(float(chdtrc(len(by_group) - 1, statistic)))
    strength = _strength(effect, medium=0.06, large=0.14)
    return Association("Kruskal-Wallis", len(pairs), p, effect, "Epsilon squared", strength)


def _independence(table: np.ndarray, seed: int) -> Association:
    from scipy.special import chdtrc

    count = int(table.sum())
    expected = np.outer(table.sum(axis=1), table.sum(axis=0)) / count
    statistic = ((table - expected) ** 2 / expected).sum()
    if expected.min() < 5:
        test, p = "Fisher's exact", fisher(table, seed)
    else:
        freedom = (table.shape[0] - 1) * (table.shape[1] - 1)
        test, p = "Chi-square", PValue(float(chdtrc(freedom, statistic)))
    cramer = float(np.sqrt(statistic / count / (min(table.shape) - 1)))
    return Association(test, count, p, cramer, "Cramér's V", _strength(cramer, 0.3, 0.5))


def _strength(effect: float, medium: float, large: float) -> str:
    return "Large" if effect >= large else "Moderate" if effect >= medium else "Small"
