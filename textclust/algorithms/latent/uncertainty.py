"""Standard errors and 95% intervals for the estimates of a fitted model, by the delta method."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal

import numpy as np
from scipy.special import expit, logit, ndtr, ndtri

from textclust.algorithms.distances import ratio
from textclust.algorithms.latent.information import EMPTY, Information, inverse
from textclust.algorithms.latent.model import Model
from textclust.algorithms.latent.patterns import Standardiser

Errors = Literal["observed", "robust", "outer-product"]
"""The observed information, the sandwich (Mplus's MLR), or the gradients' products (poLCA)."""
Z = float(ndtri(0.975))
MOST_PARAMETERS = 1500
ROWS_PER_PARAMETER = 10
UNBOUNDED_LOGIT = 5.0
"""With this standard error, a logit rests on a cell of under 0.04 members: it has no limit."""


@dataclass(frozen=True)
class Estimates:
    """Arrays of one shape. An estimate on a boundary, or undetermined, has NaN for its error."""

    value: np.ndarray
    se: np.ndarray
    low: np.ndarray
    high: np.ndarray
    boundary: np.ndarray

    @classmethod
    def normal(cls, value: np.ndarray, se: np.ndarray, boundary: Any = False) -> Estimates:
        boundary = np.broadcast_to(boundary, value.shape)
        se = np.where(boundary, np.nan, se)
        return cls(value, se, value - Z * se, value + Z * se, boundary)

    @classmethod
    def proportions(cls, value: np.ndarray, se: np.ndarray, boundary: Any = False) -> Estimates:
        """Take the intervals on the logit scale, so that they stay between 0 and 1."""
        se = np.where(boundary | (se > 0.5), np.nan, se)
        logits = cls.normal(logit(value.clip(1e-15, 1 - 1e-15)), ratio(se, value * (1 - value)))
        return cls(value, se, expit(logits.low), expit(logits.high), logits.boundary | boundary)

    @property
    def p(self) -> np.ndarray:
        """The two-sided p-value of Wald's test against 0."""
        return 2 * ndtr(-np.abs(ratio(self.value, self.se)))

    def __getitem__(self, index: Any) -> Estimates:
        return Estimates(*(array[index] for array in vars(self).values()))

    def rescaled(self, factor: float, shift: float = 0) -> Estimates:
        value, low, high = (factor * array + shift for array in (self.value, self.low, self.high))
        return Estimates(value, factor * self.se, low, high, self.boundary)

    def columns(self) -> dict[str, np.ndarray]:
        """Return the arrays flattened for a table."""
        figures = {"estimate": self.value, "se": self.se, "low": self.low, "high": self.high}
        return {name: a.ravel() for name, a in (figures | {"boundary": self.boundary}).items()}


def default_errors(model: Model) -> Errors:
    """Choose robust errors for numbers, which are seldom quite normal, and poLCA's for answers.
    Those swell without bound as the parameters near the rows, so they need enough rows."""
    if model.layout.continuous:
        return "robust"
    return "outer-product" if model.n >= ROWS_PER_PARAMETER * model.n_parameters else "observed"


class Uncertainty:
    """The estimates of a model with their errors. Classes are the first axis of each.

    `row_weights` are the weights of the original rows. Whole numbers are frequencies. Others are
    sampling weights, for which only the sandwich is right, and so it is used.
    """

    def __init__(
        self, model: Model, errors: Errors | None = None, row_weights: np.ndarray | None = None
    ) -> None:
        self.model, self._squares = model, model.patterns.weights
        self.errors = errors or default_errors(model)
        if row_weights is not None and (row_weights % 1).any():
            self.errors = "robust"
            self._squares = np.bincount(model.patterns.inverse, row_weights**2)
        self.is_available = model.identified and model.n_parameters <= MOST_PARAMETERS

    @cached_property
    def information(self) -> Information:
        return Information(self.model)

    @cached_property
    def inverse_information(self) -> np.ndarray:
        return inverse(self.information.observed)

    @cached_property
    def covariance(self) -> np.ndarray:
        """Of the free parameters."""
        if self.errors == "observed":
            return self.inverse_information
        products = self.information.outer_product(self._squares)
        if self.errors == "outer-product":
            return inverse(products)
        return self.inverse_information @ products @ self.inverse_information

    @cached_property
    def share_slopes(self) -> np.ndarray:
        """Classes x free parameters."""
        patterns, priors = self.model.patterns, self.information.priors
        slopes = self.information.slopes[:, patterns.coefficients]
        weighted = priors * patterns.weights / self.model.n
        direct = np.einsum("cq,cqf->cf", weighted @ patterns.predictors, slopes)
        crossed = np.array([(priors * row) @ patterns.predictors for row in weighted])
        return direct - np.einsum("cdq,dqf->cf", crossed, slopes)

    @cached_property
    def shares(self) -> Estimates:
        model, shares = self.model, self.model.shares
        if not self.is_available:
            return Estimates.proportions(shares, shares * np.nan)
        # With covariates, a share also varies with who happened to be sampled.
        sampling = (self.information.priors - shares[:, None]) ** 2 @ self._squares / model.n**2
        se = np.sqrt(self._se(self.share_slopes) ** 2 + sampling)
        return Estimates.proportions(shares, se, np.minimum(shares, 1 - shares) * model.n < EMPTY)

    def probabilities(self, indicator: int, scores: np.ndarray | None = None) -> Estimates:
        """Estimate the chance of each answer, or the mean of `scores` (answers x any, 0 to 1)."""
        block = self.model.layout.block_of(indicator)
        answers = block.answers(indicator) if scores is None else block.answers(indicator) @ scores
        terms = answers.T * np.exp(self.model.parameters[:, None, block.columns])
        value = terms.sum(axis=2)
        members = np.minimum(value, 1 - value) * self.model.shares[:, None] * self.model.n
        se = self._se(terms @ self._slopes(block.columns))
        return Estimates.proportions(value, se, members < EMPTY)

    @cached_property
    def means(self) -> Estimates:
        layout = self.model.layout
        se = self._se(self._slopes(layout.means))
        se = np.where(se > 10, np.nan, se) * layout.spreads
        return Estimates.normal(self.model.means, se, self.model.collapsed_variances)

    @cached_property
    def deviations(self) -> Estimates:
        """The standard deviations within classes, with intervals from the log scale."""
        value, se = (
            np.sqrt(self.model.variances),
            self._se(self._slopes(self.model.layout.log_variances)),
        )
        se = np.where(se > 10, np.nan, se / 2)
        logs = Estimates.normal(np.log(value), se, self.model.collapsed_variances)
        return Estimates(value, value * logs.se, np.exp(logs.low), np.exp(logs.high), logs.boundary)

    def logits(self, covariates: np.ndarray, reference: int = 0) -> Estimates:
        """Estimate the coefficients of membership in the units of the fitted `covariates`."""
        slopes = self._slopes(self.model.patterns.coefficients)
        covariance = plain = np.ones((1, 1))
        if self.is_available:
            covariance = self.covariance
            plain = self.inverse_information * self._squares.sum() / self.model.n
        return logit_estimates(
            self.model.coefficients, slopes, covariance, plain, covariates, reference
        )

    def _slopes(self, columns: slice) -> np.ndarray:
        if self.is_available:
            return self.information.slopes[:, columns]
        return np.full_like(self.model.parameters[:, columns, None], np.nan)

    def _se(self, slopes: np.ndarray) -> np.ndarray:
        return _delta(slopes, self.covariance) if self.is_available else slopes[..., 0]


def logit_estimates(
    coefficients: np.ndarray,
    slopes: np.ndarray,
    covariance: np.ndarray,
    inverse_information: np.ndarray,
    covariates: np.ndarray,
    reference: int,
) -> Estimates:
    """Convert coefficients of standardised covariates to their units and a reference class."""
    conversion = Standardiser.of(covariates).in_original_units(np.eye(coefficients.shape[1]))
    slopes = conversion.T @ (slopes - slopes[reference])
    steps = [np.ptp(x) if len(np.unique(x)) == 2 else x.std() for x in covariates.T]
    # Only the information shows that a logit has no limit: a sandwich gives it a small error.
    unbounded = _delta(slopes, inverse_information) * [0, *steps] > UNBOUNDED_LOGIT
    unbounded[:, 0] = unbounded.any(axis=1)
    value = (coefficients - coefficients[reference]) @ conversion
    return Estimates.normal(value, _delta(slopes, covariance), unbounded)


def _delta(slopes: np.ndarray, covariance: np.ndarray) -> np.ndarray:
    return np.sqrt(((slopes @ covariance) * slopes).sum(axis=-1).clip(0))
