"""Relating classes to other variables after they are fixed, allowing for misclassification.

Both corrections (Vermunt, 2010) rest on the table of true against assigned class. Their errors are
sandwiches that include each row's influence on that table, and so the first step's uncertainty.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from textclust.algorithms.distances import ratio
from textclust.algorithms.latent.em import design_weights, softmax
from textclust.algorithms.latent.information import inverse, logit_information, logit_slopes
from textclust.algorithms.latent.patterns import Standardiser
from textclust.algorithms.latent.uncertainty import Estimates, Uncertainty, logit_estimates

SHARE_STEPS = 200


@dataclass(frozen=True)
class ThreeStep:
    """Rows with their probabilities of each class, ready to be related to other variables."""

    posteriors: np.ndarray
    """Rows x classes, from the indicators alone."""
    weights: np.ndarray
    """Frequencies if they are whole numbers, or else sampling weights."""
    first_step: Uncertainty | None = None
    """Of the model that was fitted to these rows. Without it, the model is taken as known."""
    order: Sequence[int] = ()
    """The model's class for each column of `posteriors`."""

    @classmethod
    def of(
        cls, first_step: Uncertainty, weights: np.ndarray, order: list[int] | None = None
    ) -> ThreeStep:
        model, patterns = first_step.model, first_step.model.patterns
        # Were covariates to help in assigning, whatever goes with them would leak into the classes.
        columns = design_weights(model.parameters, patterns).copy()
        columns[:, patterns.coefficients] = 0
        posteriors = softmax(columns @ patterns.design.T + np.log(model.shares)[:, None])[0]
        known = first_step if first_step.is_available else None
        order = order or list(range(model.k))
        return cls(posteriors[order].T[patterns.inverse], weights, known, order)

    @classmethod
    def of_new_rows(
        cls, posteriors: np.ndarray, shares: np.ndarray, weights: np.ndarray
    ) -> ThreeStep:
        """Take rows that the model was not fitted to. Their classes' shares are found afresh."""
        likelihoods = posteriors / shares
        for _ in range(SHARE_STEPS):
            joint = likelihoods * shares
            posteriors = joint / joint.sum(axis=1, keepdims=True)
            shares = weights @ posteriors / weights.sum()
        return cls(posteriors, weights)

    @cached_property
    def bch_weights(self) -> np.ndarray:
        """Rows x classes. A mean with a class's weights is unbiased for that class (Bolck, Croon
        and Hagenaars, 2004). Rows are assigned in proportion to their probabilities."""
        return self.posteriors @ self._inverse_table * (self.weights @ self.posteriors)

    def means(self, values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Return each class's mean of a variable by BCH, and their covariance. NaN is missing."""
        known = ~np.isnan(values)
        loadings = self.posteriors @ self._inverse_table
        totals = (self.weights * known) @ loadings
        totals = np.where(totals > 1e-9, totals, np.nan)
        means = ratio((self.weights * np.nan_to_num(values)) @ loadings, totals)
        residuals = np.nan_to_num(values[:, None] - means)
        others = (loadings.T * self.weights) @ residuals
        through_table = np.einsum("sc,tc->stc", others, self._inverse_table)
        influence = loadings * residuals - self._soft_influence @ through_table.reshape(
            -1, len(means)
        )
        return means, self._sum_of_squares(influence / totals)

    def logits(self, covariates: np.ndarray, reference: int = 0) -> Estimates:
        """Regress class on covariates by maximum likelihood, with the likeliest class as its only
        indicator. Rows with a NaN are left out. The result is classes x (1 + covariates)."""
        from scipy.optimize import minimize

        k, known = self.posteriors.shape[1], ~np.isnan(covariates).any(axis=1)
        assigned = np.eye(k)[self.posteriors.argmax(axis=1)]
        table = (self.posteriors.T * self.weights) @ assigned + 1e-100
        emissions = np.log(table / table.sum(axis=1, keepdims=True)) @ assigned.T
        scores = np.nan_to_num(Standardiser.of(covariates[known])(covariates))
        predictors, weights = np.c_[np.ones(len(scores)), scores], self.weights * known
        slopes = logit_slopes(k, predictors.shape[1])

        def state(free: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
            logits = (slopes @ free) @ predictors.T
            (priors, scale), (posteriors, logs) = softmax(logits), softmax(logits + emissions)
            return priors, posteriors, logs - scale

        def loss(free: np.ndarray) -> tuple[float, np.ndarray]:
            priors, posteriors, logs = state(free)
            return -logs @ weights, (((priors - posteriors) * weights) @ predictors)[1:].ravel()

        def information(free: np.ndarray) -> np.ndarray:
            complete, lost = (logit_information(p, predictors, weights) for p in state(free)[:2])
            return complete - lost

        start = np.zeros(slopes.shape[2])
        free = minimize(loss, start, jac=True, hess=information, method="trust-exact").x
        priors, posteriors, _ = state(free)
        influence = _outer((posteriors - priors)[1:].T, predictors * known[:, None])
        by_log = np.array(
            [
                (assigned.T * weights * posteriors[s])
                @ _outer((np.eye(k)[s] - posteriors.T)[:, 1:], predictors)
                for s in range(k)
            ]
        )
        by_count = (
            by_log / table[..., None] - (by_log.sum(axis=1) / table.sum(axis=1)[:, None])[:, None]
        )
        influence += self._table_influence(assigned) @ by_count.reshape(k * k, -1)
        bread = inverse(information(free))
        covariance = bread @ self._sum_of_squares(influence) @ bread
        plain = bread * self._squares.sum() / self.weights.sum()
        return logit_estimates(
            slopes @ free, slopes, covariance, plain, covariates[known], reference
        )

    @cached_property
    def _inverse_table(self) -> np.ndarray:
        return np.linalg.pinv((self.posteriors.T * self.weights) @ self.posteriors)

    @cached_property
    def _soft_influence(self) -> np.ndarray:
        return self._table_influence(self.posteriors)

    @cached_property
    def _squares(self) -> np.ndarray:
        return self.weights**2 if (self.weights % 1).any() else self.weights

    def _sum_of_squares(self, influence: np.ndarray) -> np.ndarray:
        return (influence.T * self._squares) @ influence

    def _table_influence(self, assigned: np.ndarray) -> np.ndarray:
        """Return rows x (true x assigned class): what each adds to the table, in itself and by
        moving the model's parameters."""
        influence = _outer(self.posteriors, assigned)
        if self.first_step is None:
            return influence
        model, information = self.first_step.model, self.first_step.information
        patterns, k = model.patterns, model.k
        slopes = information.design_slopes.copy()
        slopes[:, patterns.coefficients] = 0
        slopes[:, patterns.coefficients.start] = (
            self.first_step.share_slopes / model.shares[:, None]
        )
        design, moved = patterns.design[patterns.inverse], np.zeros((k * k, slopes.shape[2]))
        for c, posterior in enumerate(self.posteriors.T):
            change = (np.eye(k)[c] - self.posteriors) * (posterior * self.weights)[:, None]
            moved += _outer(change, assigned).T @ design @ slopes[self.order[c]]
        moved = self.first_step.inverse_information @ moved.T
        by_pattern = np.vstack([scores for _, scores in information.scores(moved)])
        return influence + by_pattern[patterns.inverse]


def _outer(left: np.ndarray, right: np.ndarray) -> np.ndarray:
    """Multiply each column of `left` by each of `right`, row by row."""
    return (left[:, :, None] * right[:, None]).reshape(len(left), -1)
