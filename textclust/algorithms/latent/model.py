"""A fitted latent class model and its diagnostics."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations
from math import log, prod
from typing import Any

import numpy as np

from textclust.algorithms.distances import ratio
from textclust.algorithms.latent.em import design_weights, softmax
from textclust.algorithms.latent.gaussian import has_collapsed
from textclust.algorithms.latent.identification import identified
from textclust.algorithms.latent.layout import MISSING, Layout, Pair
from textclust.algorithms.latent.patterns import Patterns


@dataclass(frozen=True)
class Model:
    patterns: Patterns
    parameters: np.ndarray
    """Classes x columns, as `Layout` describes them."""
    starts: int
    finished: int
    """How many of the starts were followed to the end."""
    repeats: int
    """How many of those reached the best solution."""
    converged: bool

    @classmethod
    def by_size(cls, patterns: Patterns, parameters: np.ndarray, **search: Any) -> Model:
        model = cls(patterns, parameters, **search)
        return replace(model, parameters=parameters[np.argsort(-model.shares, kind="stable")])

    @property
    def k(self) -> int:
        return len(self.parameters)

    @property
    def layout(self) -> Layout:
        return self.patterns.layout

    @property
    def n(self) -> float:
        return float(self.patterns.weights.sum())

    @property
    def coefficients(self) -> np.ndarray:
        """Classes x predictors: the log-odds of each class against the first."""
        return (self.parameters - self.parameters[0])[:, self.patterns.coefficients]

    def priors(self, patterns: Patterns) -> np.ndarray:
        return softmax(self.coefficients @ patterns.predictors.T)[0]

    def evaluate(self, patterns: Patterns) -> tuple[np.ndarray, np.ndarray]:
        """Each pattern's probabilities of the classes (classes x patterns) and log-likelihood."""
        posteriors, logs = softmax(design_weights(self.parameters, patterns) @ patterns.design.T)
        _, scale = softmax(self.parameters[:, patterns.coefficients] @ patterns.predictors.T)
        units = patterns.design[:, patterns.presence] @ np.log(self.layout.spreads)
        return posteriors, logs - scale - units

    @cached_property
    def _fitted(self) -> tuple[np.ndarray, np.ndarray]:
        return self.evaluate(self.patterns)

    @property
    def posteriors(self) -> np.ndarray:
        """Rows x classes."""
        return self._fitted[0].T[self.patterns.inverse]

    @cached_property
    def shares(self) -> np.ndarray:
        return self.priors(self.patterns) @ self.patterns.weights / self.n

    @cached_property
    def probabilities(self) -> list[np.ndarray]:
        """For each indicator, classes x answers."""
        blocks = map(self.layout.block_of, range(len(self.layout.sizes)))
        return [np.exp(self.parameters[:, b.columns]) @ b.answers(i) for i, b in enumerate(blocks)]

    @property
    def means(self) -> np.ndarray:
        """Classes x continuous indicators, in their own units."""
        return self.parameters[:, self.layout.means] * self.layout.spreads + self.layout.centres

    @property
    def variances(self) -> np.ndarray:
        return np.exp(self.parameters[:, self.layout.log_variances]) * self.layout.spreads**2

    @cached_property
    def collapsed_variances(self) -> np.ndarray:
        """Classes x continuous indicators: where a class has shrunk onto a point."""
        logs = self.parameters[:, self.layout.log_variances]
        return has_collapsed(logs, self.layout.least_variances, self.shares * self.n)

    @property
    def collapsed(self) -> bool:
        return self.k > 1 and bool(self.collapsed_variances.any())

    @property
    def log_likelihood(self) -> float:
        return float(self._fitted[1] @ self.patterns.weights)

    @property
    def n_parameters(self) -> int:
        return self.layout.n_parameters(self.k) + (self.k - 1) * self.coefficients.shape[1]

    @property
    def degrees_of_freedom(self) -> int:
        return min(round(self.n), prod(self.layout.sizes) - 1) - self.n_parameters

    @property
    def bic(self) -> float:
        return self.n_parameters * log(self.n) - 2 * self.log_likelihood

    @property
    def aic(self) -> float:
        return 2 * self.n_parameters - 2 * self.log_likelihood

    @property
    def sabic(self) -> float:
        """BIC with Sclove's adjustment of the sample size."""
        return self.n_parameters * log((self.n + 2) / 24) - 2 * self.log_likelihood

    @property
    def average_posteriors(self) -> np.ndarray:
        """For each class, the mean probability of it among those for whom it is the likeliest."""
        posteriors = self._fitted[0]
        members = (posteriors.argmax(axis=0) == np.arange(self.k)[:, None]) * self.patterns.weights
        return ratio((posteriors * members).sum(axis=1), members.sum(axis=1))

    @cached_property
    def identified(self) -> bool:
        return identified(self.layout, self.k)

    @property
    def overfitted(self) -> bool:
        """Whether there are more parameters than rows."""
        return self.k > 1 and self.n_parameters > max(self.n, len(self.patterns.weights))

    @cached_property
    def goodness_of_fit(self) -> tuple[float, float]:
        """G² and Pearson's chi-square, over the rows that have every answer."""
        whole = (self.patterns.codes != MISSING).all(axis=1) & (self.patterns.weights > 0)
        if not whole.any() or self.layout.continuous:
            return np.nan, np.nan
        table = self.patterns
        if not whole.all() or table.predictors.shape[1] > 1:
            table = Patterns.of(self.layout, table.codes[whole], table.weights[whole])
        cells = slice(self.layout.n_cells)
        logs = self.parameters[:, cells] @ table.design[:, cells].T + np.log(self.shares)[:, None]
        observed, n = table.weights, table.weights.sum()
        excess = np.log(observed / n) - softmax(logs)[1]
        with np.errstate(over="ignore"):
            return float(2 * observed @ excess), float(observed @ np.exp(excess) - n)

    @property
    def entropy_r2(self) -> float:
        """Latent GOLD's: the share of the uncertainty about class that the answers remove."""
        return self._certainty(float(_entropy(self.shares)))

    @property
    def relative_entropy(self) -> float:
        """Mplus's: the same, against classes of equal size."""
        return self._certainty(log(self.k))

    def _certainty(self, before: float) -> float:
        after = float(_entropy(self._fitted[0]) @ self.patterns.weights) / self.n
        return 1 - after / before if before > 0 else np.nan

    @cached_property
    def indicator_r2(self) -> np.ndarray:
        """The share of each indicator's variation that class explains: of its variance if it is
        ordered or continuous, and otherwise Goodman and Kruskal's tau."""
        explained = []
        for indicator, chances in enumerate(self.probabilities):
            steps = np.arange(chances.shape[1])
            apart = np.subtract.outer(steps, steps) ** 2
            apart = apart if indicator in self.layout.ordered else apart > 0
            overall = self.shares @ chances
            total = overall @ apart @ overall
            within = self.shares @ (chances @ apart * chances).sum(axis=1)
            explained.append(max(1 - within / total, 0) if total > 1e-9 else 0)
        between = self.shares @ (self.means - self.shares @ self.means) ** 2
        return np.r_[explained, between / (between + self.shares @ self.variances)]

    @cached_property
    def residuals(self) -> dict[Pair, float]:
        """For each pair of answers, Pearson's chi-square of its table over its degrees of freedom;
        for each pair of continuous indicators, n times their squared correlation within classes."""
        residuals = self._continuous_residuals()
        for pair, observed in self.patterns.pair_tables.items():
            expected = np.maximum(self._expected(*pair) * observed.sum(), 1e-12)
            freedom = max(prod(size - 1 for size in observed.shape), 1)
            residuals[pair] = float(((observed - expected) ** 2 / expected).sum() / freedom)
        return residuals

    def _continuous_residuals(self) -> dict[Pair, float]:
        values, weights, first = self.patterns.values, self.patterns.weights, len(self.layout.sizes)
        products = np.zeros((values.shape[1], values.shape[1]))
        for posterior, mean, variance in zip(
            self._fitted[0], self.means, self.variances, strict=True
        ):
            scores = np.nan_to_num((values - mean) / np.sqrt(variance))
            products += (scores.T * posterior * weights) @ scores
        statistics = products**2 / np.maximum(
            (~np.isnan(values).T * weights) @ ~np.isnan(values), 1
        )
        pairs = combinations(range(values.shape[1]), 2)
        return {(first + a, first + b): float(statistics[a, b]) for a, b in pairs}

    def _expected(self, first: int, second: int) -> np.ndarray:
        block = self.layout.block_of(first)
        if second not in block.indicators:
            return (self.probabilities[first].T * self.shares) @ self.probabilities[second]
        cells = self.shares @ np.exp(self.parameters[:, block.columns])
        return (block.answers(first).T * cells) @ block.answers(second)

    def simulate(self, random: np.random.Generator) -> Patterns:
        """As many new rows, with the covariates and the gaps of the real ones."""
        real = self.patterns
        if (real.weights == real.weights.round()).all():
            rows = np.repeat(np.arange(len(real.weights)), real.weights.astype(int))
        else:
            rows = random.choice(len(real.weights), max(round(self.n), 1), p=real.weights / self.n)
        classes = _draw(self.priors(real).T[rows], random)
        codes = real.codes[rows]
        for block in self.layout.blocks:
            cells = _draw(np.exp(self.parameters[:, block.columns])[classes], random)
            codes[:, block.indicators] = block.cells[cells]
        codes[real.codes[rows] == MISSING] = MISSING
        values = random.normal(self.means[classes], np.sqrt(self.variances[classes]))
        values[np.isnan(real.values[rows])] = np.nan
        return Patterns.of(self.layout, codes, None, real.predictors[rows, 1:], values)


def _entropy(probabilities: np.ndarray) -> np.ndarray:
    return -(probabilities * np.log(np.maximum(probabilities, 1e-300))).sum(axis=0)


def _draw(probabilities: np.ndarray, random: np.random.Generator) -> np.ndarray:
    limits = probabilities.cumsum(axis=1)[:, :-1]
    return (random.random((len(limits), 1)) > limits).sum(axis=1)
