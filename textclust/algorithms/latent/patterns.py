"""Rows of answers as distinct response patterns, in the form that matrix products need."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations

import numpy as np

from textclust.algorithms.distances import distinct_rows
from textclust.algorithms.latent.layout import MISSING, Layout, Pair


@dataclass(frozen=True)
class Standardiser:
    """Covariates are fitted in standard units, so that a year or an income loses no precision."""

    means: np.ndarray
    spreads: np.ndarray

    @classmethod
    def of(cls, covariates: np.ndarray) -> Standardiser:
        ordered = np.sort(covariates, axis=0)  # Rounding then does not depend on the rows' order.
        return cls(ordered.mean(axis=0), np.where(ordered[0] < ordered[-1], ordered.std(axis=0), 1))

    def __call__(self, covariates: np.ndarray) -> np.ndarray:
        return (covariates - self.means) / self.spreads

    def in_original_units(self, coefficients: np.ndarray) -> np.ndarray:
        slopes = coefficients[:, 1:] / self.spreads
        return np.c_[coefficients[:, 0] - slopes @ self.means, slopes]


@dataclass(frozen=True)
class Patterns:
    layout: Layout
    codes: np.ndarray
    values: np.ndarray
    """Of the continuous indicators, in their own units. NaN is missing."""
    weights: np.ndarray
    design: np.ndarray
    """Columns for the cells, the values, their squares and the predictors, which match a class's
    parameters; then for the presence of each value, and for each partial answer."""
    partial: np.ndarray
    """Partial answers x cells: what a linked block may hold when some of it is missing."""
    inverse: np.ndarray
    """The pattern of each original row."""

    @classmethod
    def of(
        cls,
        layout: Layout,
        codes: np.ndarray,
        weights: np.ndarray | None = None,
        covariates: np.ndarray | None = None,
        values: np.ndarray | None = None,
    ) -> Patterns:
        codes = codes.astype(np.min_scalar_type(-max(layout.sizes, default=0) - 1))
        values = np.empty((len(codes), 0)) if values is None else values
        constant = np.ones((len(codes), 1), dtype=np.float32)
        extra = [] if covariates is None else list(covariates.T)
        first, inverse = distinct_rows(np.column_stack([codes, *values.T, constant, *extra]))
        codes, predictors = codes[first], np.column_stack([constant, *extra])[first]
        cells, holders, partial = _cells(layout, codes)
        values, columns = values[first], [cells, predictors, holders]
        if layout.continuous:
            scores = np.nan_to_num((values - layout.centres) / layout.spreads)
            columns = [cells, scores, scores**2, predictors, ~np.isnan(values), holders]
        counts = np.bincount(inverse, weights) * 1.0
        return cls(layout, codes, values, counts, np.hstack(columns), partial, inverse)

    @cached_property
    def coefficients(self) -> slice:
        """The columns of the predictors in the design, which are the last of the parameters."""
        end = self.design.shape[1] - len(self.partial) - len(self.layout.continuous)
        return slice(self.layout.log_variances.stop, end)

    @cached_property
    def presence(self) -> slice:
        """The columns of the design that say which values are there."""
        return slice(self.coefficients.stop, self.design.shape[1] - len(self.partial))

    @property
    def predictors(self) -> np.ndarray:
        """A constant, then the covariates."""
        return self.design[:, self.coefficients]

    @cached_property
    def pair_tables(self) -> dict[Pair, np.ndarray]:
        """The cross-table of each pair of indicators, over the rows that answer both."""
        sizes, shifted = self.layout.sizes, np.ascontiguousarray(self.codes.T, dtype=np.intp) + 1
        tables = {}
        for first, second in combinations(range(len(sizes)), 2):
            shape = (sizes[first] + 1, sizes[second] + 1)
            cells = shifted[first] * shape[1] + shifted[second]
            counts = np.bincount(cells, self.weights, shape[0] * shape[1])
            tables[first, second] = counts.reshape(shape)[1:, 1:]
        return tables

    def sample(self, size: int, random: np.random.Generator) -> Patterns:
        """As if only `size` rows had been drawn."""
        drawn = random.multinomial(size, self.weights / self.weights.sum())
        kept = drawn > 0
        return replace(
            self,
            codes=self.codes[kept],
            values=self.values[kept],
            design=self.design[kept],
            weights=drawn[kept] * 1.0,
        )


def _cells(layout: Layout, codes: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    cells = np.zeros((len(codes), layout.n_cells), dtype=bool)
    holders, partial = [], []
    for block in layout.blocks:
        answers = codes[:, block.indicators]
        answered = answers != MISSING
        whole = answered.all(axis=1)
        cells[whole, block.columns.start + block.cell_of(answers[whole])] = True
        for some in np.unique(answers[answered.any(axis=1) & ~whole], axis=0):
            holders.append((answers == some).all(axis=1))
            partial.append(np.zeros(cells.shape[1], dtype=bool))
            partial[-1][block.columns] = ((block.cells == some) | (some == MISSING)).all(axis=1)
    return (
        cells,
        np.array(holders, dtype=bool).reshape(-1, len(codes)).T,
        np.array(partial, dtype=np.float32).reshape(len(partial), cells.shape[1]),
    )
