"""Groups against other variables: the right test for each, its effect size, Holm's correction."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy import stats
from sklearn.metrics.cluster import contingency_matrix

from textclust.scoring.fisher import PValue, fisher

LEVEL = 0.05
MOST_CATEGORIES = 50
REFERENCE = (
    "Holm, S. (1979). A simple sequentially rejective multiple test procedure. "
    "Scandinavian Journal of Statistics, 6(2), 65-70."
)


@dataclass(frozen=True)
class Association:
    """The test of one variable against the groups."""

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
    table = contingency_matrix(*(pd.factorize(pairs[column], sort=True)[0] for column in pairs))
    return _independence(table, seed)


def weighted_table(values: pd.Series, weights: np.ndarray) -> pd.DataFrame:
    """Count categories x groups, with weights (members x groups) that may be negative."""
    return pd.DataFrame(weights).groupby(values.to_numpy()).sum().clip(lower=0)


def weighted_averages(values: pd.Series, weights: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return each group's median and mean, or NaN if its weights come to under one member."""
    table = pd.DataFrame(weights).groupby(values.to_numpy()).sum()
    shares = table / table.sum().where(table.sum() >= 1)
    # Negative weights can make the running total cross a half more than once.
    middles = [
        (shares.cumsum() < half).sum().clip(upper=len(table) - 1)
        for half in (0.5 - 1e-6, 0.5 + 1e-6)
    ]
    medians = table.index.to_numpy()[middles].mean(axis=0)
    means = table.index.to_numpy() @ shares.to_numpy()
    return np.where(np.isnan(means), np.nan, medians), means


def reweighted(found: Association, values: pd.Series, weights: np.ndarray) -> Association:
    """Return the same test, with the effect size that weights (members x groups) give."""
    if values.dtype.kind == "f":
        ranks, sizes = values.rank(), weights[values.notna()].sum(axis=0)
        between = np.nansum(sizes * (weighted_averages(ranks, weights)[1] - ranks.mean()) ** 2)
        effect = min(float(between / ranks.var(ddof=0) / ranks.count()), 1)
        return replace(found, effect=effect, strength=_strength(effect, medium=0.06, large=0.14))
    table = weighted_table(values, weights)
    table = table.loc[table.any(axis=1), table.any(axis=0)].to_numpy()
    if min(table.shape) < 2:
        return found
    statistic = stats.chi2_contingency(table, correction=False).statistic
    effect = float(np.sqrt(statistic / table.sum() / (min(table.shape) - 1)))
    return replace(found, effect=effect, strength=_strength(effect, 0.3, 0.5))


def holm(p_values: ArrayLike) -> np.ndarray:
    """P-values corrected for testing them all. NaN stays, and does not count as a test."""
    values = np.array(p_values, dtype=float)
    order = np.argsort(values)[: np.isfinite(values).sum()]
    values[order] = np.maximum.accumulate(values[order] * np.arange(len(order), 0, -1))
    return np.minimum(values, 1)


def _plain(values: ArrayLike) -> pd.Series:
    return pd.Series(values).reset_index(drop=True)


def is_identifying(values: pd.Series) -> bool:
    """Return whether values are like names or free text, which no report should list."""
    return bool(values.nunique() > min(MOST_CATEGORIES, max(len(values) / 2, 3)))


def _kruskal_wallis(pairs: pd.DataFrame) -> Association:
    test = stats.kruskal(*(values for _, values in pairs.groupby("group", observed=True)["value"]))
    effect, p = float(test.statistic / (len(pairs) - 1)), PValue(float(test.pvalue))
    strength = _strength(effect, medium=0.06, large=0.14)
    return Association("Kruskal-Wallis", len(pairs), p, effect, "Epsilon squared", strength)


def _independence(table: np.ndarray, seed: int) -> Association:
    chi_square = stats.chi2_contingency(table, correction=False)
    if chi_square.expected_freq.min() < 5:
        test, p = "Fisher's exact", fisher(table, seed)
    else:
        test, p = "Chi-square", PValue(float(chi_square.pvalue))
    cramer = float(stats.contingency.association(table))
    return Association(test, int(table.sum()), p, cramer, "Cramér's V", _strength(cramer, 0.3, 0.5))


def _strength(effect: float, medium: float, large: float) -> str:
    return "Large" if effect >= large else "Moderate" if effect >= medium else "Small"
