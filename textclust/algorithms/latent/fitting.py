"""Finding the highest of a likelihood's many peaks: a race of starts, of which the best finish."""

from dataclasses import replace
from math import ceil, log

import numpy as np

from textclust.algorithms.latent.em import EM
from textclust.algorithms.latent.layout import Layout, Pair
from textclust.algorithms.latent.model import Model
from textclust.algorithms.latent.patterns import Patterns
from textclust.algorithms.latent.small_classes import with_small_class

STARTS = 32
HEATS = ((25, 0.25, 4_000, 3), (20, 0.02, 16_000, 2))
"""Steps, smoothing, most rows looked at, and one in how many starts goes on. Smoothing keeps
probabilities off zero, where a start would be trapped before it had found its way."""
CONTINUOUS_HEATS = ((6, 0.02, 4_000, 3), (6, 0.002, 16_000, 2))
"""Means start at rows that lie far apart, and so need less time and less smoothing."""
MOVES, SMALL_CLASS = 2, 0.05
"""Where the starts disagree, or a class has less than this share, a better small class is looked
for: this many times at most."""
TRIAL_STEPS, FOLLOWED = 2, 3
"""Each such move gets these steps, and then this many of the best are finished."""
FEW_PATTERNS = 128
"""Up to here, steps are so cheap that every start is finished."""
SAME_PEAK = 0.1


def fit(patterns: Patterns, k: int, seed: int | None = 0, starts: int = STARTS) -> Model:
    """Return the best model found. It has a collapsed class only if no start avoids one."""
    random = np.random.default_rng(seed)
    starts = starts if k > 1 else 1
    final = EM(patterns, k, 1e-5)
    # Smoothing can merge neighbouring peaks, so where it is cheap some starts skip the heats.
    is_cheap = len(patterns.weights) <= HEATS[0][2] and not patterns.layout.continuous
    direct = min(starts // 2, 150 // k**2) if is_cheap else 0
    finalists = [
        _heats(patterns, final.starts(starts, random), random),
        final.starts(direct, random),
    ]
    model = _final(final, np.hstack(finalists), starts + direct, random)
    if model.collapsed:
        # The heats favour starts that are on their way to a collapse, so these run without them.
        second = _final(final, final.starts(starts, random), 2 * starts, random)
        return model if second.collapsed else second
    return model


def _final(em: EM, finalists: np.ndarray, starts: int, random: np.random.Generator) -> Model:
    blur = _blur(em.patterns)
    same = max(SAME_PEAK, 5 * blur)
    parameters, heights, _ = em.climb(finalists, 300, blur)
    for _ in range(MOVES if em.layout.continuous and em.k > 1 else 0):
        best = em.ranking(parameters, heights)[0]
        if np.ptp(heights) < same and em.shares(parameters[:, best]).min() >= SMALL_CLASS:
            break
        moved = with_small_class(em, parameters[:, best], random)
        moved, rising, _ = em.climb(moved, TRIAL_STEPS, blur)
        moved, risen, _ = em.climb(moved[:, em.ranking(moved, rising)[:FOLLOWED]], 300, blur)
        parameters, heights = np.hstack([parameters, moved]), np.r_[heights, risen]
        if not risen.max() > heights[best] + same:
            break
    for at in em.ranking(parameters, heights)[:3]:  # A collapse may show only in the last steps.
        repeats = int((np.abs(heights - heights[at]) < same).sum())
        search = {"starts": starts, "finished": len(heights), "repeats": repeats}
        if not (model := _polished(em.patterns, parameters[:, [at]], **search)).collapsed:
            break
    return model


def _heats(patterns: Patterns, parameters: np.ndarray, random: np.random.Generator) -> np.ndarray:
    for steps, smoothing, rows, one_in in HEATS if patterns.layout.sizes else CONTINUOUS_HEATS:
        some = patterns.sample(rows, random) if len(patterns.weights) > rows else patterns
        em = EM(some, len(parameters), smoothing)
        parameters, heights, _ = em.climb(parameters, steps, _blur(some))
        if len(patterns.weights) > FEW_PATTERNS:
            parameters = parameters[
                :, em.ranking(parameters, heights)[: ceil(len(heights) / one_in)]
            ]
    return parameters


def _polished(patterns: Patterns, start: np.ndarray, **search: int) -> Model:
    # Large models end on long, flat ridges, where the last decimals cost most of the time.
    fine = 1e-11 if patterns.layout.sizes else 1e-9  # Only chances creep towards a boundary.
    tolerance = (fine if len(start) <= 4 else 1e-7) * patterns.weights.sum()
    best, _, converged = EM(patterns, len(start), 1e-10, rough=False).climb(start, 3000, tolerance)
    return Model.by_size(patterns, best[:, 0], converged=bool(converged[0]), **search)


def _blur(patterns: Patterns) -> float:
    """The change in log-likelihood that single precision cannot tell from rounding."""
    layout = patterns.layout
    least = 1.5e-5 if layout.continuous else 3e-6  # A density is a difference of large terms.
    indicators = len(layout.sizes) + 3 * len(layout.continuous)
    return float(patterns.weights.sum()) * max(least, 1e-7 * indicators)


def with_direct_effects(model: Model) -> Model:
    """Link the pair with the largest residual, and so on for as long as that improves BIC."""
    while pair := _worst_pair(model):
        old = model.patterns
        layout = replace(model.layout, direct_effects=(*model.layout.direct_effects, pair))
        patterns = Patterns.of(layout, old.codes, old.weights, old.predictors[:, 1:], old.values)
        patterns = replace(patterns, inverse=patterns.inverse[old.inverse])
        start, _, _ = EM(patterns, model.k, 0.02).climb(_carried(model, layout), 30, _blur(old))
        start, heights, _ = EM(patterns, model.k, 1e-5).climb(start, 30, 10 * _blur(old))
        added = layout.n_parameters(model.k) - model.layout.n_parameters(model.k)
        if 2 * (heights[0] - model.log_likelihood) <= added * log(model.n):
            break
        search = {"starts": model.starts, "finished": model.finished, "repeats": model.repeats}
        model = _polished(patterns, start, **search)
    return model


def _worst_pair(model: Model) -> Pair | None:
    """Only indicators that are still alone are linked, so that a pair is one joint indicator."""
    alone = {block[0] for block in model.layout.linked if len(block) == 1}
    pairs = [p for p, residual in model.residuals.items() if residual > 1 and alone.issuperset(p)]
    return max(pairs, key=model.residuals.__getitem__) if pairs and len(alone) > 2 else None


def _carried(model: Model, layout: Layout) -> np.ndarray:
    """The same model as a start for a layout that links more indicators."""
    parts = []
    for block in layout.blocks:
        logs = np.zeros((model.k, len(block.cells)))
        for old in (old for old in model.layout.blocks if old.indicators[0] in block.indicators):
            answers = block.cells[:, np.searchsorted(block.indicators, old.indicators)]
            logs += model.parameters[:, old.columns][:, old.cell_of(answers)]
        parts.append(logs)
    return np.hstack([*parts, model.parameters[:, model.layout.n_cells :]])[:, None]


def bootstrap_p(smaller: Model, larger: Model, samples: int, seed: int | None = 0) -> float:
    """How often data drawn from the smaller model favour the larger as much as the real data do."""
    random = np.random.default_rng(seed)
    observed = larger.log_likelihood - smaller.log_likelihood
    as_large = 0
    for _ in range(samples):
        drawn = smaller.simulate(random)
        low, high = (fit(drawn, m.k, seed).log_likelihood for m in (smaller, larger))
        as_large += high - low >= observed - 1e-6
    return (as_large + 1) / (samples + 1)
