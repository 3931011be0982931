"""Looking for a small class, which random starts seldom find.

Many candidates are grown at once while the other classes stay fixed, at the cost of one class each.
"""

import numpy as np

from textclust.algorithms.latent import gaussian
from textclust.algorithms.latent.em import EM, design_weights, softmax

CANDIDATES = 96
STEPS = 8
KEPT = 4
FIRST_SHARE = 0.02
SMOOTHING = 0.05
MOST_ROWS = 4000


def with_small_class(em: EM, solution: np.ndarray, random: np.random.Generator) -> np.ndarray:
    """Return starts in which one of a solution's two smallest classes gives way to a new one."""
    layout, patterns, constant = em.layout, em.patterns, em.patterns.coefficients.start
    if len(patterns.weights) > MOST_ROWS:
        patterns = patterns.sample(MOST_ROWS, random)
    design, weights = patterns.design.astype(em.dtype), patterns.weights.astype(em.dtype)
    weighted = (patterns.design * patterns.weights[:, None]).astype(em.dtype)
    by_size = np.argsort(em.shares(solution))
    others = softmax(design_weights(solution, patterns) @ design.T)[1]
    total = softmax(solution[:, constant])[1]
    new = solution[[by_size[-1]] * CANDIDATES]
    rows = random.choice(len(weights), CANDIDATES, p=patterns.weights / patterns.weights.sum())
    new[:, layout.means] = design[rows, layout.means]
    new[:, layout.log_variances] -= layout.free_variances  # Narrower than the largest.
    new[:, constant] = total + np.log(FIRST_SHARE)
    odds, totals = np.empty((2, CANDIDATES, len(design)), em.dtype)
    for _ in range(STEPS):
        # In place, since new arrays of this size cost more than the arithmetic.
        np.matmul(design_weights(new, patterns), design.T, out=odds)
        odds -= others
        np.exp(odds.clip(-40, 40, out=odds), out=odds)
        odds /= np.add(odds, 1, out=totals)
        counts = odds @ weighted + SMOOTHING * em.imaginary
        log_shares = new[:, constant] - total
        new[:, layout.means], variances = gaussian.maximise(
            counts[:, layout.means],
            counts[:, layout.log_variances],
            counts[:, patterns.presence],
            free=True,
        )
        if layout.free_variances:
            new[:, layout.log_variances] = np.log(np.maximum(variances, em.least_variances))
        new[:, constant] = total + np.log((counts[:, constant] + 1e-6) / weights.sum())
    gains = np.log(totals, out=totals) @ weights - weights.sum() * np.log1p(np.exp(log_shares))
    best = np.argsort(-gains)[:KEPT]
    starts = solution[:, None].repeat(2 * KEPT, axis=1)
    starts[by_size[:2].repeat(KEPT), np.arange(2 * KEPT)] = new[np.tile(best, 2)]
    return starts
