"""The shape of a latent class model: its indicators, and how they may depend on class."""

from dataclasses import dataclass
from functools import cached_property
from math import prod

import numpy as np

from textclust.algorithms.latent.gaussian import Continuous

MISSING = -1
MOST_CELLS = 1000
"""In the joint table of the indicators that direct effects link."""

Pair = tuple[int, int]


@dataclass(frozen=True)
class Block:
    """One indicator, or several linked by direct effects. Blocks are independent within a class."""

    indicators: tuple[int, ...]
    cells: np.ndarray
    """A row per combination of answers, a column per indicator."""
    columns: slice
    """Where the cells are among those of all blocks."""
    by_class: np.ndarray
    """The log-linear terms (cells x terms) that have a coefficient for each class."""
    common: np.ndarray
    """The terms with one coefficient for all classes."""

    @property
    def saturated(self) -> bool:
        return self.by_class.shape[1] == len(self.cells) - 1

    def answers(self, indicator: int) -> np.ndarray:
        """Cells x answers: which answer to the indicator each cell holds."""
        codes = self.cells[:, self.indicators.index(indicator)]
        return np.eye(codes.max() + 1)[codes]

    def cell_of(self, answers: np.ndarray) -> np.ndarray:
        return np.ravel_multi_index(tuple(answers.T), tuple(self.cells[-1] + 1))

    def terms(self, k: int) -> np.ndarray:
        """Classes x cells x coefficients."""
        both = np.hstack([np.kron(np.eye(k), self.by_class), np.tile(self.common, (k, 1))])
        return both.reshape(k, len(self.cells), both.shape[1])


@dataclass(frozen=True)
class Layout:
    """Indicators are numbered from 0, categorical ones first, and so are the answers to each.

    A class's parameters are the log-probability of each cell, the mean and then the log-variance of
    each continuous indicator, and the coefficients of membership: a constant and one per covariate.
    """

    sizes: tuple[int, ...]
    """The number of answers to each categorical indicator."""
    ordered: frozenset[int] = frozenset()
    """These follow an adjacent-category logit: a class moves the answers up or down the scale."""
    direct_effects: tuple[Pair, ...] = ()
    common_effects: bool = False
    """Whether a direct effect is the same in all classes."""
    continuous: tuple[Continuous, ...] = ()
    free_variances: bool = False
    """Whether each class has variances of its own."""

    @cached_property
    def n_cells(self) -> int:
        return sum(self.block_sizes)

    @cached_property
    def means(self) -> slice:
        return slice(self.n_cells, self.n_cells + len(self.continuous))

    @cached_property
    def log_variances(self) -> slice:
        return slice(self.means.stop, self.means.stop + len(self.continuous))

    @cached_property
    def centres(self) -> np.ndarray:
        return np.array([indicator.centre for indicator in self.continuous])

    @cached_property
    def spreads(self) -> np.ndarray:
        return np.array([indicator.spread for indicator in self.continuous])

    @cached_property
    def least_variances(self) -> np.ndarray:
        return np.array([indicator.least_variance for indicator in self.continuous])

    @cached_property
    def linked(self) -> list[tuple[int, ...]]:
        """The indicators of each block."""
        sets = [{indicator} for indicator in range(len(self.sizes))]
        for pair in self.direct_effects:
            joined = set[int]().union(*(found for found in sets if found & set(pair)))
            sets = [found for found in sets if not found & joined] + [joined]
        return sorted(tuple(sorted(found)) for found in sets)

    @property
    def block_sizes(self) -> list[int]:
        return [prod(self.sizes[i] for i in indicators) for indicators in self.linked]

    @cached_property
    def blocks(self) -> list[Block]:
        if self.direct_effects and max(self.block_sizes) > MOST_CELLS:
            raise ValueError(f"Direct effects link more than {MOST_CELLS} combinations of answers.")
        ends = np.cumsum(self.block_sizes).tolist()
        return [
            self._block(indicators, slice(end - size, end))
            for indicators, size, end in zip(self.linked, self.block_sizes, ends, strict=True)
        ]

    @cached_property
    def membership(self) -> np.ndarray:
        """Cells x blocks."""
        sizes = np.array(self.block_sizes, dtype=int)
        return np.repeat(np.eye(len(sizes), dtype=np.float32), sizes, axis=0)

    def block_of(self, indicator: int) -> Block:
        return next(block for block in self.blocks if indicator in block.indicators)

    def n_parameters(self, k: int) -> int:
        """Count the indicators' parameters, without those of class membership."""
        answers = sum(k * block.by_class.shape[1] + block.common.shape[1] for block in self.blocks)
        return answers + len(self.continuous) * (k + (k if self.free_variances else 1))

    def _block(self, indicators: tuple[int, ...], columns: slice) -> Block:
        cells = np.indices([self.sizes[i] for i in indicators]).reshape(len(indicators), -1).T
        nothing = np.empty((len(cells), 0))
        by_class, common, main = [nothing], [nothing], {}
        for indicator, codes in zip(indicators, cells.T, strict=True):
            dummies = np.eye(self.sizes[indicator])[codes][:, 1:]
            main[indicator] = dummies
            if indicator in self.ordered and self.sizes[indicator] > 2:
                main[indicator] = codes[:, None] / (self.sizes[indicator] - 1)
                common.append(dummies[:, 1:])
            by_class.append(main[indicator])
        for first, second in {tuple(sorted(pair)): None for pair in self.direct_effects}:
            if first in main:
                products = main[first][:, :, None] * main[second][:, None, :]
                (common if self.common_effects else by_class).extend(products.transpose(1, 0, 2))
        return Block(indicators, cells, columns, np.hstack(by_class), np.hstack(common))
