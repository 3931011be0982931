"""The information matrix of a fitted model, by Louis's (1982) formula.

A class's log-likelihood is linear in the design, so all derivatives follow from one small array:
how the weight of each column of the design moves with each free parameter.
"""

from collections.abc import Iterator
from functools import cached_property

import numpy as np

from textclust.algorithms.latent.layout import Block
from textclust.algorithms.latent.model import Model

EMPTY = 0.02
"""Expected members of a cell, under which its probability is on the boundary and held there."""
CHUNK = 5000


class Information:
    """Derivatives of a model's log-likelihood with respect to its free parameters.

    Attributes
    ----------
    slopes : classes x parameters as in `Layout` x free parameters.
    design_slopes : the same for the weights of the design's columns.
    """

    def __init__(self, model: Model) -> None:
        self.model, self.patterns, self.layout = model, model.patterns, model.layout
        self.posteriors = model.evaluate(self.patterns)[0]
        self.priors = model.priors(self.patterns)
        self.counts = (self.posteriors * self.patterns.weights) @ self.patterns.design
        self.probabilities = np.exp(model.parameters[:, : self.layout.n_cells])
        within = self.probabilities[:, None] * self.patterns.partial
        self._within_partial = within / (within.sum(axis=2, keepdims=True) + 1e-300)
        self.slopes = self._slopes()
        self.design_slopes = self._design_slopes()

    def scores(self, directions: np.ndarray | None = None) -> Iterator[tuple[slice, np.ndarray]]:
        """Yield the patterns in chunks, each with the gradient of its log-likelihood, or with its
        slopes along `directions` (free parameters x any)."""
        slopes = self.design_slopes if directions is None else self.design_slopes @ directions
        membership, predictors = slopes[:, self.patterns.coefficients], self.patterns.predictors
        for rows, mean in self._mean_slopes(slopes):
            yield rows, mean - _mixed(self.priors[:, rows], predictors[rows], membership)

    @cached_property
    def observed(self) -> np.ndarray:
        """The information if classes were known, less what is lost by not knowing them."""
        design, weights = self.patterns.design, self.patterns.weights
        total = self._complete()
        for posterior, slopes in zip(self.posteriors, self.design_slopes, strict=True):
            total -= slopes.T @ ((design.T * (posterior * weights)) @ design) @ slopes
        for rows, mean in self._mean_slopes(self.design_slopes):
            total += (mean.T * weights[rows]) @ mean
        return total

    def outer_product(self, weights: np.ndarray) -> np.ndarray:
        """Sum the outer products of the patterns' gradients."""
        return np.sum([(s.T * weights[rows]) @ s for rows, s in self.scores()], axis=0)

    def _mean_slopes(self, slopes: np.ndarray) -> Iterator[tuple[slice, np.ndarray]]:
        for first in range(0, len(self.patterns.weights), CHUNK):
            rows = slice(first, first + CHUNK)
            design = self.patterns.design[rows]
            yield rows, _mixed(self.posteriors[:, rows], design, slopes)

    def _slopes(self) -> np.ndarray:
        layout, k, p = self.layout, self.model.k, len(self.layout.continuous)
        each = np.eye(k * p).reshape(k, p, k * p)
        collapsed = self.model.collapsed_variances
        variances = each[..., ~collapsed.ravel()]
        if not layout.free_variances:
            variances = np.tile(np.eye(p)[:, ~collapsed.any(axis=0)], (k, 1, 1))
        parts = [
            *((block.columns, self._block_slopes(block)) for block in layout.blocks),
            (layout.means, each),
            (layout.log_variances, variances),
            (self.patterns.coefficients, logit_slopes(k, self.patterns.predictors.shape[1])),
        ]
        ends = np.cumsum([part.shape[2] for _, part in parts])
        slopes = np.zeros((*self.model.parameters.shape, ends[-1]))
        for (columns, part), end in zip(parts, ends, strict=True):
            slopes[:, columns, end - part.shape[2] : end] = part
        return slopes

    def _block_slopes(self, block: Block) -> np.ndarray:
        """Return the slopes in those directions that move a cell which is off the boundary."""
        terms, probabilities = block.terms(self.model.k), self.probabilities[:, block.columns]
        inside = probabilities * (self.model.shares * self.model.n)[:, None] >= EMPTY
        likeliest = terms[np.arange(len(terms)), probabilities.argmax(axis=1)]
        _, sizes, directions = np.linalg.svd((terms - likeliest[:, None])[inside], False)
        return (terms - probabilities[:, None] @ terms) @ directions[sizes > 1e-8].T

    def _design_slopes(self) -> np.ndarray:
        layout, parameters, slopes = self.layout, self.model.parameters, self.slopes
        means = parameters[:, layout.means, None]
        precisions = np.exp(-parameters[:, layout.log_variances, None])
        of_mean, of_variance = slopes[:, layout.means], slopes[:, layout.log_variances]
        cells = slopes[:, : layout.n_cells]
        columns = [
            cells,
            precisions * (of_mean - means * of_variance),
            precisions / 2 * of_variance,
            slopes[:, self.patterns.coefficients],
            (means**2 * precisions - 1) / 2 * of_variance - means * precisions * of_mean,
            self._within_partial @ cells,
        ]
        return np.concatenate(columns, axis=1)

    def _complete(self) -> np.ndarray:
        """Return the information if each row's class were known."""
        layout, patterns = self.layout, self.patterns
        partial = self.counts[:, patterns.presence.stop :]
        spread = (partial[:, None] @ self._within_partial)[:, 0]
        answered = (self.counts[:, : layout.n_cells] + spread) @ layout.membership
        present = self.counts[:, patterns.presence]
        curvatures = [
            answered @ layout.membership.T * self.probabilities - spread,
            present * np.exp(-self.model.parameters[:, layout.log_variances]),
            present * self._fitted_variance_ratios() / 2,
            partial,
        ]
        slopes = np.concatenate(
            [
                self.slopes[:, : patterns.coefficients.start],
                self.design_slopes[:, patterns.presence.stop :],
            ],
            axis=1,
        )
        slopes = slopes.reshape(np.hstack(curvatures).size, slopes.shape[2])
        total = (slopes.T * np.hstack(curvatures).ravel()) @ slopes
        membership = logit_information(self.priors, patterns.predictors, patterns.weights)
        first = len(total) - len(membership)
        total[first:, first:] += membership
        return total

    def _fitted_variance_ratios(self) -> np.ndarray:
        """Return each class's variance in the data over that of the model."""
        layout, parameters = self.layout, self.model.parameters
        present = self.counts[:, self.patterns.presence] + 1e-300
        squares = self.counts[:, layout.log_variances] / present
        variances = squares - parameters[:, layout.means] ** 2
        return variances * np.exp(-parameters[:, layout.log_variances])


def logit_slopes(k: int, n_predictors: int) -> np.ndarray:
    """Return classes x predictors x free coefficients, where the first class has none."""
    size = k * n_predictors
    return np.eye(size)[:, n_predictors:].reshape(k, n_predictors, size - n_predictors)


def logit_information(
    probabilities: np.ndarray, predictors: np.ndarray, weights: np.ndarray
) -> np.ndarray:
    """Return the information of a multinomial logit. Probabilities are classes x rows."""
    rest, width = probabilities[1:], predictors.shape[1]
    products = (rest.T[:, :, None] * predictors[:, None]).reshape(len(weights), len(rest) * width)
    total = -(products.T * weights) @ products
    for at, probability in enumerate(rest):
        span = slice(at * width, (at + 1) * width)
        total[span, span] += (predictors.T * (probability * weights)) @ predictors
    return total


def inverse(information: np.ndarray) -> np.ndarray:
    """Invert an information matrix. What it leaves undetermined gets a huge variance."""
    scale = 1 / np.sqrt(np.maximum(np.diag(information), 1e-6))
    values, vectors = np.linalg.eigh(information * scale * scale[:, None])
    vectors = vectors * scale[:, None]
    return (vectors / np.maximum(values, 1e-10)) @ vectors.T


def _mixed(shares: np.ndarray, columns: np.ndarray, slopes: np.ndarray) -> np.ndarray:
    """Average each row's gradient over the classes."""
    products = (shares.T[:, :, None] * columns[:, None]).reshape(len(columns), -1)
    return products @ slopes.reshape(products.shape[1], slopes.shape[2])
