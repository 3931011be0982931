"""How consistently the items of a scale measure one thing."""

import numpy as np

from textclust.algorithms.distances import ratio

FACTOR_STEPS = 2000


def pairwise_covariance(items: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """Return each pair's covariance over the rows that have both. NaN is missing."""
    known, values = ~np.isnan(items), np.nan_to_num(items)
    counts, sums = (known.T * weights) @ known, (values.T * weights) @ known
    pairs = (known.T * np.sign(weights)) @ known
    covariance = ratio((values.T * weights) @ values, counts) - ratio(sums * sums.T, counts**2)
    return covariance * pairs / np.where(pairs > 1, pairs - 1, np.nan)


def alpha(covariance: np.ndarray) -> float:
    """Return Cronbach's alpha, or NaN for fewer than two items."""
    n, total = len(covariance), covariance.sum()
    return float(n / (n - 1) * (1 - covariance.trace() / total)) if n > 1 and total > 0 else np.nan


def omega(covariance: np.ndarray) -> float:
    """Return McDonald's omega, from one factor fitted by maximum likelihood to 3 or more items."""
    if len(covariance) < 3 or not np.isfinite(covariance).all():
        return np.nan
    values, vectors = np.linalg.eigh(covariance)
    if values[0] <= 1e-9 * values[-1]:
        return np.nan
    loadings, unique = vectors[:, -1] * np.sqrt(values[-1]), np.diag(covariance) / 2
    for _ in range(FACTOR_STEPS):  # EM (Rubin and Thayer, 1982).
        uncertainty = 1 / (1 + loadings @ (loadings / unique))
        scoring = uncertainty * loadings / unique
        crossed = covariance @ scoring
        before, loadings = loadings, crossed / (uncertainty + scoring @ crossed)
        unique = np.diag(covariance) - loadings * crossed
        if np.abs(loadings - before).max() < 1e-8 * np.sqrt(values[-1]):
            break
    return float(loadings.sum() ** 2 / (loadings.sum() ** 2 + unique.sum()))


def rest_correlations(covariance: np.ndarray) -> np.ndarray:
    """Return each item's correlation with the sum of the others."""
    variances, with_total = np.diag(covariance), covariance.sum(axis=1)
    rest = covariance.sum() - 2 * with_total + variances
    return ratio(with_total - variances, np.sqrt((variances * rest).clip(0)))


def opposed_items(covariance: np.ndarray, n: int) -> np.ndarray:
    """Mark the items that run against the majority by more than chance explains in `n` rows."""
    deviations = np.sqrt(np.diag(covariance).clip(0))
    correlations = np.nan_to_num(
        ratio(covariance, np.outer(deviations, deviations)), posinf=0, neginf=0
    )
    signs = np.where(np.linalg.eigh(correlations)[1][:, -1] < 0, -1, 1)
    signs = signs * np.sign(signs.sum() + signs[0] / 2)  # In a tie, the first item decides.
    aligned = rest_correlations(correlations * np.outer(signs, signs))
    return (signs < 0) & (aligned * np.sqrt(n) > 3.5)
