"""Intervals and tests for shares, with the respondent as the unit.

Every figure is a share from 0 to 1 with a `weight`: the number of independent people that it is
worth. For one question that is its respondents. A paragraph is worth somewhat more, by as much as
its questions disagree within a person, and never as much as all its answers.
"""

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.special import betainc, ndtr, stdtrit, xlogy

from textclust.scoring.intervals import Z
from textclust.scoring.intervals import wilson as wilson


def mean_margin(variance: pd.Series, people: pd.Series) -> pd.Series:
    """Return half the width of Student's 95% interval for a mean."""
    return stdtrit(people.where(people > 1) - 1, 0.975) * np.sqrt(variance / people)


def correlation_interval(r: float, pairs: float) -> tuple[float, float]:
    """Return Fisher's 95% interval."""
    centre, half = np.arctanh(np.clip(r, -1 + 1e-12, 1 - 1e-12)), Z / np.sqrt(pairs - 3)
    return float(np.tanh(centre - half)), float(np.tanh(centre + half))


def p_of_correlation(r: float, pairs: float) -> float:
    """Return a correlation's two-sided p, by Fisher's transformation."""
    return float(2 * ndtr(-np.arctanh(min(abs(r), 1 - 1e-12)) * np.sqrt(pairs - 3)))


def p_of_change(a: ArrayLike, n_a: ArrayLike, b: ArrayLike, n_b: ArrayLike) -> np.ndarray:
    """Return the two-sided p that two shares differ, by a continuity-corrected G-test.

    It stays close to Fisher's exact test in small classes, and takes weights that are not whole.
    """
    a, n_a, b, n_b = (np.asarray(value, float) for value in (a, n_a, b, n_b))
    pooled = (a * n_a + b * n_b) / (n_a + n_b)
    excess = (a - pooled) * n_a
    excess = np.sign(excess) * np.maximum(np.abs(excess) - 0.5, 0)
    expected = np.array([pooled * n_a, (1 - pooled) * n_a, pooled * n_b, (1 - pooled) * n_b])
    observed = expected + np.array([excess, -excess, -excess, excess])
    deviance = 2 * (xlogy(observed, observed) - xlogy(observed, expected)).sum(axis=0)
    return 2 * ndtr(-np.sqrt(np.maximum(deviance, 0)))


def p_of_being_under(share: ArrayLike, weight: ArrayLike, limit: ArrayLike) -> np.ndarray:
    """Return the one-sided exact binomial p that a share is under `limit`."""
    share, weight, limit = (np.asarray(value, float) for value in (share, weight, limit))
    return betainc(np.maximum(weight * (1 - share), 1e-12), weight * share + 1, 1 - limit)


def _adjusted(p: pd.Series, family: pd.Series) -> pd.Series:
    """Return Benjamini and Hochberg's adjusted p within each family."""
    ordered = p.sort_values(ascending=False)
    within = ordered.groupby(family)
    scaled = ordered * within.transform("size") / within.rank(method="max")
    return scaled.groupby(family).cummin().reindex(p.index)


def discoveries(p: pd.Series, course: pd.Series, rate: float) -> pd.Series:
    """Mark the tests that stand, holding the expected share of wrongly named courses at `rate`.

    A course's tests are combined by Simes's rule and courses are chosen by Benjamini and
    Hochberg's. Their tests are then judged at the level of Benjamini and Bogomolov.
    """
    within = _adjusted(p, course)
    by_course = within.groupby(course).min()
    chosen = _adjusted(by_course, pd.Series(0, by_course.index)) <= rate
    return course.isin(chosen.index[chosen]) & (within <= rate * chosen.mean() * (1 + 1e-9))


def cronbach_alpha(answers: np.ndarray) -> float:
    """Return the reliability of the sum of the columns; NaN where it does not vary."""
    questions, total = answers.shape[1], answers.sum(axis=1).var()
    if not total:
        return np.nan
    return float(questions / (questions - 1) * (1 - answers.var(axis=0).sum() / total))
