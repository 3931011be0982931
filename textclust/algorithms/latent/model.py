"""A fitted latent class model and its diagnostics."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property
from math import log, prod
from typing import Any

import numpy as np

from textclust.algorithms.latent.em import softmax, with_partial_answers
from textclust.algorithms.latent.identification import identified
from textclust.algorithms.latent.layout import MISSING, Layout, Pair
from textclust.algorithms.latent.patterns import Patterns


@dataclass(frozen=True)
class Model:
    patterns: Patterns
    parameters: np.ndarray
    """Classes x columns, as in `em`."""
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
        return (self.parameters - self.parameters[0])[:, self.patterns.n_cells :]

    def priors(self, patterns: Patterns) -> np.ndarray:
        return softmax(self.coefficients @ patterns.predictors.T)[0]

    def evaluate(self, patterns: Patterns) -> tuple[np.ndarray, np.ndarray]:
        """Each pattern's probabilities of the classes (classes x patterns) and log-likelihood."""
        posteriors, logs = softmax(
            with_partial_answers(self.parameters, patterns) @ patterns.design.T
        )
        _, scale = softmax(self.parameters[:, patterns.n_cells :] @ patterns.predictors.T)
        return posteriors, logs - scale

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
        if not whole.any():
            return np.nan, np.nan
        table = self.patterns
        if not whole.all() or table.predictors.shape[1] > 1:
            table = Patterns.of(self.layout, table.codes[whole], table.weights[whole])
        cells = slice(table.n_cells)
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
        ordered, and otherwise Goodman and Kruskal's tau."""
        explained = []
        for indicator, given in enumerate(self.probabilities):
            steps = np.arange(given.shape[1])
            apart = np.subtract.outer(steps, steps) ** 2
            apart = apart if indicator in self.layout.ordered else apart > 0
            overall = self.shares @ given
            total = overall @ apart @ overall
            within = self.shares @ (given @ apart * given).sum(axis=1)
            explained.append(max(1 - within / total, 0) if total > 1e-9 else 0)
        return np.array(explained, dtype=float)

    @cached_property
    def residuals(self) -> dict[Pair, float]:
        """For each pair, Pearson's chi-square of its table over its degrees of freedom."""
        residuals = {}
        for pair, observed in self.patterns.pair_tables.items():
            expected = np.maximum(self._expected(*pair) * observed.sum(), 1e-12)
            freedom = max(prod(size - 1 for size in observed.shape), 1)
            residuals[pair] = float(((observed - expected) ** 2 / expected).sum() / freedom)
        return residuals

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
        return Patterns.of(self.layout, codes, covariates=real.predictors[rows, 1:])


def _entropy(probabilities: np.ndarray) -> np.ndarray:
    return -(probabilities * np.log(np.maximum(probabilities, 1e-300))).sum(axis=0)


def _draw(probabilities: np.ndarray, random: np.random.Generator) -> np.ndarray:
    limits = probabilities.cumsum(axis=1)[:, :-1]
    return (random.random((len(limits), 1)) > limits).sum(axis=1)
