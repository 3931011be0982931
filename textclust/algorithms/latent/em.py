"""Expectation-maximisation for many starting values at once.

Parameters are an array of classes x starts x columns, with the columns that `Layout` describes.
"""

import numpy as np

from textclust.algorithms.latent import gaussian
from textclust.algorithms.latent.patterns import Patterns

CACHE = 100_000
"""Posteriors to hold at a time, so that they stay in the processor's cache."""
NEGLIGIBLE = -40.0
"""Smaller log-odds are raised to this, since arithmetic near underflow is very slow."""
SPREAD = 0.3
"""Of the starting log-odds. Classes that start alike part along the data's main directions."""
POOL = 250
"""Rows from which the starting means are drawn."""
START_LOG_VARIANCE = -0.5


def softmax(logits: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Probabilities over the first axis, and the logarithm of what they were divided by."""
    top = logits.max(axis=0)
    odds = np.exp(logits - top)
    total = odds.sum(axis=0)
    return odds / total, np.log(total) + top


def design_weights(parameters: np.ndarray, patterns: Patterns) -> np.ndarray:
    """Return what each column of the design adds to a class's log-likelihood."""
    layout, columns = patterns.layout, [parameters]
    if layout.continuous:
        slopes, curvatures, constants = gaussian.natural_parameters(
            parameters[..., layout.means], parameters[..., layout.log_variances]
        )
        cells, coefficients = parameters[..., : layout.n_cells], patterns.coefficients
        columns = [cells, slopes, curvatures, parameters[..., coefficients], constants]
    if len(patterns.partial):
        possible = np.exp(parameters[..., : layout.n_cells]) @ patterns.partial.T
        columns.append(np.log(possible + 1e-30))
    return np.concatenate(columns, axis=-1) if len(columns) > 1 else parameters


class EM:
    """The steps for one data set and number of classes. `rough` ones use single precision.

    `smoothing` imaginary members are added to each cell of each class, and as many with the
    overall mean and variance to each continuous indicator.
    """

    def __init__(self, patterns: Patterns, k: int, smoothing: float, rough: bool = True) -> None:
        self.patterns, self.layout, self.k = patterns, patterns.layout, k
        self.cells = self.layout.n_cells
        self.restricted = [
            (block.columns, block.terms(k))
            for block in patterns.layout.blocks
            if not block.saturated
        ]
        # Rounding would carry the parameters of a restricted block outside its model.
        self.dtype = np.float32 if rough and not self.restricted else np.float64
        self.floor = smoothing * min(1.0, float(patterns.weights.sum()) / (40 * k))
        self.design = patterns.design.astype(self.dtype, copy=False)
        # A product with few starts is faster on a copy in this order, if that stays in the cache.
        self.columns = self.design.T.copy() if self.design.size < CACHE else self.design.T
        self.weights = patterns.weights.astype(self.dtype)
        self.membership = patterns.layout.membership.astype(self.dtype)
        self.predictors = patterns.predictors.astype(self.dtype)
        self.has_covariates = self.predictors.shape[1] > 1
        least = gaussian.ROUGH_VARIANCE if rough else 0
        self.least_variances = np.maximum(self.layout.least_variances, least).astype(self.dtype)
        self.least_logs = np.log(self.least_variances)
        self.imaginary: np.ndarray = np.zeros(self.design.shape[1], self.dtype)
        self.imaginary[: patterns.presence.stop] = 1
        self.imaginary[self.layout.means] = 0
        self.imaginary[patterns.coefficients] = not self.has_covariates
        if self.has_covariates:
            # Böhning's bound on the Hessian of a multinomial logit: every step is uphill.
            moments = (patterns.predictors.T * patterns.weights) @ patterns.predictors
            self.bound = 2 * np.linalg.pinv(moments).astype(self.dtype)

    def starts(self, number: int, random: np.random.Generator) -> np.ndarray:
        parameters = np.zeros((self.k, number, self.patterns.coefficients.stop))
        parameters[..., : self.cells] = random.normal(0, SPREAD, (self.k, number, self.cells))
        for columns, terms in self.restricted:
            coefficients = random.normal(0, SPREAD, (terms.shape[2], number))
            parameters[..., columns] = (terms @ coefficients).transpose(0, 2, 1)
        if self.layout.continuous and number:
            parameters[..., self.layout.means] = self._scattered_means(number, random)
            parameters[..., self.layout.log_variances] = START_LOG_VARIANCE
        return parameters

    def _scattered_means(self, number: int, random: np.random.Generator) -> np.ndarray:
        """Draw rows as means, each likelier the farther it is from those before (k-means++)."""
        weights = self.patterns.weights
        pool = random.choice(len(weights), POOL, p=weights / weights.sum())
        rows = self.patterns.design[pool, self.layout.means]
        lengths, nearest, means = (rows**2).sum(axis=1), np.ones((number, POOL)), []
        for drawn in range(self.k):
            limits = nearest.cumsum(axis=1)
            chosen = (limits < random.random((number, 1)) * limits[:, -1:]).sum(axis=1)
            apart = (lengths + lengths[chosen, None] - 2 * rows[chosen] @ rows.T).clip(0)
            nearest = np.minimum(nearest, apart) if drawn else apart
            means.append(rows[chosen])
        return np.array(means)

    def shares(self, parameters: np.ndarray) -> np.ndarray:
        """Return the classes' shares among those with average covariates."""
        return softmax(parameters[..., self.patterns.coefficients.start])[0]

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
            if not up.all():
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
        """Return the smoothed log-likelihood of each start, and its parameters after one step."""
        layout, last = self.layout, self.patterns.coefficients
        extended = design_weights(parameters, self.patterns)
        height, counts = self._expect(extended)
        height += self.floor * (extended.sum(axis=0) @ self.imaginary)
        counts += self.floor * self.imaginary
        stepped = np.empty_like(parameters)
        if self.cells:
            cells = counts[..., : self.cells]
            stepped[..., : self.cells] = np.log(cells / self._block_sums(cells))
        for columns, terms in self.restricted:
            stepped[..., columns] = _newton(parameters[..., columns], counts[..., columns], terms)
        if layout.continuous:
            stepped[..., layout.means], variances = gaussian.maximise(
                counts[..., layout.means],
                counts[..., layout.log_variances],
                counts[..., self.patterns.presence],
                layout.free_variances,
            )
            stepped[..., layout.log_variances] = np.log(np.maximum(variances, self.least_variances))
        observed, coefficients = counts[..., last], parameters[..., last]
        if self.has_covariates:
            priors, scale = softmax(coefficients @ self.predictors.T)
            expected = (priors * self.weights) @ self.predictors
            stepped[..., last] = coefficients + (observed - expected) @ self.bound
            return height - scale @ self.patterns.weights, stepped
        stepped[..., last] = np.log(observed / observed.sum(axis=0))
        return height, stepped

    def ranking(self, parameters: np.ndarray, heights: np.ndarray) -> np.ndarray:
        """Return the starts from best to worst, with those that have collapsed last."""
        collapsed: np.ndarray | np.bool = np.zeros(len(heights), dtype=bool)
        if self.layout.continuous:
            collapsed = gaussian.has_collapsed(
                parameters[..., self.layout.log_variances],
                self.least_variances,
                self.shares(parameters) * self.weights.sum(),
            ).any(axis=(0, 2))
        return np.lexsort((-heights, collapsed))

    def _expect(self, extended: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Return each start's log-likelihood, and each class's expected total of each column."""
        k, starts, _ = extended.shape
        rows = extended.reshape(k * starts, -1)
        height, counts = np.zeros(starts), np.zeros_like(rows)
        size = max(CACHE // len(rows), 64)
        for first in range(0, len(self.design), size):
            some = slice(first, first + size)
            odds = (rows @ self.columns[:, some]).reshape(k, starts, -1)
            top = odds.max(axis=0)
            odds -= top
            np.exp(odds.clip(NEGLIGIBLE, 0, out=odds), out=odds)
            total = odds.sum(axis=0)
            height += (np.log(total) + top) @ self.patterns.weights[some]
            odds *= self.weights[some] / total
            counts += odds.reshape(len(rows), -1) @ self.design[some]
        counts = counts.reshape(extended.shape)
        if len(self.patterns.partial):
            first = self.patterns.presence.stop
            spread = (counts[..., first:] / np.exp(extended[..., first:])) @ self.patterns.partial
            counts[..., : self.cells] += spread * np.exp(extended[..., : self.cells])
        return height, counts

    def _block_sums(self, cells: np.ndarray) -> np.ndarray:
        sums = cells.reshape(-1, self.cells) @ self.membership @ self.membership.T
        return sums.reshape(cells.shape)

    def _normalised(self, parameters: np.ndarray) -> np.ndarray:
        cells, shares = parameters[..., : self.cells], parameters[..., self.patterns.coefficients]
        if self.cells:
            cells -= np.log(self._block_sums(np.exp(cells)))
        if self.layout.continuous:
            logs = parameters[..., self.layout.log_variances]
            np.maximum(logs, self.least_logs, out=logs)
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
