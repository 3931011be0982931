"""Expectation-maximisation for many starting values at once.

Parameters are an array of classes x starts x columns. The columns are the log-probability of each
cell, then the coefficients of class membership: a constant and one per covariate.
"""

import numpy as np

from textclust.algorithms.latent.patterns import Patterns

CACHE = 100_000
"""Posteriors to hold at a time, so that they stay in the processor's cache."""
NEGLIGIBLE = -40.0
"""Smaller log-odds are raised to this, since arithmetic near underflow is very slow."""
SPREAD = 0.3
"""Of the starting log-odds. Classes that start alike part along the data's main directions."""


def softmax(logits: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Probabilities over the first axis, and the logarithm of what they were divided by."""
    top = logits.max(axis=0)
    odds = np.exp(logits - top)
    total = odds.sum(axis=0)
    return odds / total, np.log(total) + top


def with_partial_answers(parameters: np.ndarray, patterns: Patterns) -> np.ndarray:
    """The parameters with a column for each one of the design."""
    if not len(patterns.partial):
        return parameters
    possible = np.exp(parameters[..., : patterns.n_cells]) @ patterns.partial.T
    return np.concatenate([parameters, np.log(possible + 1e-30)], axis=-1)


class EM:
    """The steps for one data set and number of classes. `rough` ones use single precision.

    `smoothing` imaginary members are added to each cell of each class.
    """

    def __init__(self, patterns: Patterns, k: int, smoothing: float, rough: bool = True) -> None:
        self.patterns, self.k, self.cells = patterns, k, patterns.n_cells
        self.restricted = [
            (block.columns, block.terms(k))
            for block in patterns.layout.blocks
            if not block.saturated
        ]
        # Rounding would carry the parameters of a restricted block outside its model.
        self.dtype = np.float32 if rough and not self.restricted else np.float64
        self.floor = smoothing * min(1.0, float(patterns.weights.sum()) / (40 * k))
        self.design = patterns.design.astype(self.dtype, copy=False)
        self.weights = patterns.weights.astype(self.dtype)
        self.membership = patterns.layout.membership.astype(self.dtype)
        self.predictors = patterns.predictors.astype(self.dtype)
        self.has_covariates = self.predictors.shape[1] > 1
        if self.has_covariates:
            # Böhning's bound on the Hessian of a multinomial logit: every step is uphill.
            moments = (patterns.predictors.T * patterns.weights) @ patterns.predictors
            self.bound = 2 * np.linalg.pinv(moments).astype(self.dtype)

    def starts(self, number: int, random: np.random.Generator) -> np.ndarray:
        parameters = np.zeros((self.k, number, self.cells + self.predictors.shape[1]))
        parameters[..., : self.cells] = random.normal(0, SPREAD, (self.k, number, self.cells))
        for columns, terms in self.restricted:
            coefficients = random.normal(0, SPREAD, (terms.shape[2], number))
            parameters[..., columns] = (terms @ coefficients).transpose(0, 2, 1)
        return parameters

    def climb(
        self, parameters: np.ndarray, steps: int, tolerance: float
    ) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The parameters, log-likelihood and convergence of each start after at most `steps`.

        Each step carries on in the direction of the last (Nesterov's momentum). A start that
        overshoots falls back on the plain EM step, which cannot go down.
        """
        reached = self._normalised(parameters.astype(self.dtype))
        n = reached.shape[1]
        heights, done = np.full(n, -np.inf), np.zeros(n, dtype=bool)
        active, run, flat = np.arange(n), np.zeros(n, dtype=self.dtype), np.zeros(n)
        ahead = last = reached.copy()
        for _ in range(steps):
            height, stepped = self.step(ahead)
            gain = height - heights[active]
            up = gain > -tolerance  # False for NaN, so that one bad start harms no other.
            heights[active[up]] = height[up]
            stepped[:, ~up] = last[:, ~up]
            run, flat = (run + 1) * up, (flat + 1) * ~(gain > tolerance)
            momentum = (run / (run + 2))[:, None]
            ahead, last = self._normalised(stepped + momentum * (stepped - last)), stepped
            if (over := flat >= 4).any():
                reached[:, active], done[active] = last, over
                active, run, flat = active[~over], run[~over], flat[~over]
                ahead, last = ahead[:, ~over], last[:, ~over]
                if not len(active):
                    break
        reached[:, active] = last
        return reached, heights, done

    def step(self, parameters: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The smoothed log-likelihood of each start, and its parameters after one step."""
        height, counts = self._expect(parameters)
        smoothed = parameters[..., : self.cells] if self.has_covariates else parameters
        height += self.floor * smoothed.sum(axis=(0, 2))
        stepped = np.empty_like(parameters)
        cells = counts[..., : self.cells] + self.floor
        stepped[..., : self.cells] = np.log(cells / self._block_sums(cells))
        for columns, terms in self.restricted:
            stepped[..., columns] = _newton(parameters[..., columns], cells[..., columns], terms)
        observed = counts[..., self.cells : parameters.shape[2]]
        coefficients = parameters[..., self.cells :]
        if self.has_covariates:
            priors, scale = softmax(coefficients @ self.predictors.T)
            expected = (priors * self.weights) @ self.predictors
            stepped[..., self.cells :] = coefficients + (observed - expected) @ self.bound
            return height - scale @ self.patterns.weights, stepped
        sizes = observed + self.floor
        stepped[..., self.cells :] = np.log(sizes / sizes.sum(axis=0))
        return height, stepped

    def _expect(self, parameters: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Each start's log-likelihood, and each class's expected total of each column."""
        k, starts, width = parameters.shape
        extended = with_partial_answers(parameters, self.patterns)
        rows = extended.reshape(k * starts, -1)
        height, counts = np.zeros(starts), np.zeros_like(rows)
        size = max(CACHE // len(rows), 64)
        for first in range(0, len(self.design), size):
            some = slice(first, first + size)
            odds = (rows @ self.design[some].T).reshape(k, starts, -1)
            top = odds.max(axis=0)
            odds -= top
            np.exp(np.clip(odds, NEGLIGIBLE, 0, out=odds), out=odds)
            total = odds.sum(axis=0)
            height += (np.log(total) + top) @ self.patterns.weights[some]
            odds *= self.weights[some] / total
            counts += odds.reshape(len(rows), -1) @ self.design[some]
        counts = counts.reshape(extended.shape)
        if len(self.patterns.partial):
            spread = (counts[..., width:] / np.exp(extended[..., width:])) @ self.patterns.partial
            counts[..., : self.cells] += spread * np.exp(parameters[..., : self.cells])
        return height, counts

    def _block_sums(self, cells: np.ndarray) -> np.ndarray:
        sums = cells.reshape(-1, self.cells) @ self.membership @ self.membership.T
        return sums.reshape(cells.shape)

    def _normalised(self, parameters: np.ndarray) -> np.ndarray:
        cells, shares = parameters[..., : self.cells], parameters[..., self.cells :]
        cells -= np.log(self._block_sums(np.exp(cells)))
        if not self.has_covariates:
            shares -= np.log(np.exp(shares).sum(axis=0))
        return parameters


def _newton(logs: np.ndarray, counts: np.ndarray, terms: np.ndarray) -> np.ndarray:
    """One Newton step for a log-linear block, shortened so that it is sure to go uphill."""
    logs, counts = logs.transpose(1, 0, 2), counts.transpose(1, 0, 2)
    flat = (len(logs), logs[0].size, -1)
    probabilities = np.exp(logs)
    centred = (terms - probabilities[:, :, None, :] @ terms).reshape(flat)
    expected = (probabilities * counts.sum(axis=2, keepdims=True)).reshape(flat)
    turned = centred.transpose(0, 2, 1)
    ridge = 1e-9 * counts[0].sum() * np.eye(terms.shape[2])
    step = np.linalg.solve(turned @ (expected * centred) + ridge, turned @ counts.reshape(flat))
    change = centred @ step
    logs = logs + (change / np.maximum(change.max(axis=1, keepdims=True), 1)).reshape(logs.shape)
    return (logs - np.log(np.exp(logs).sum(axis=2, keepdims=True))).transpose(1, 0, 2)
