"""A scorer that learns from texts which people have coded, starting from what was known before."""

from dataclasses import replace

import numpy as np
from scipy.special import expit

from textclust.algorithms.distances import sample
from textclust.text.coding.discovered import discovered
from textclust.text.coding.features import Features
from textclust.text.coding.scorer import Scorer, Weights, rivals

RIDGE, LETTERS = 2.0, 1.2
THEMES = 0.7
"""The weight of sharing a discovered theme, where sharing the meaning has 1."""
MAPPED = 1500
"""The axes of the themes are fitted on a sample of so many texts."""
PRIOR = 0.4
"""The correlation with people's codes that the earlier scores are taken to have."""
FIRMNESS = 1.2
"""How firmly a code's own offset is held to the common one."""
FOLDS = 10


def theme_axes(texts: Features, seed: int = 0) -> np.ndarray:
    """Return weights of whole texts that predict each theme which can be discovered among them.

    Uncoded texts then help: what is learnt from an example carries over to the rest of its theme.
    """
    drawn = sample(len(texts), MAPPED, seed)
    rows, chances = texts.texts[drawn], discovered(texts, seed=seed).probabilities(texts)[drawn]
    amounts = np.linalg.solve(_centred(rows.kernel(LETTERS)) + np.eye(len(drawn)), chances)
    axes = rows.weights(amounts - amounts.mean(axis=0), LETTERS)
    return np.asarray(axes * (THEMES / max((rows @ axes).var(axis=0).sum(), 0.01)) ** 0.5)


def learned(
    prior: Weights, axes: np.ndarray, texts: Features, coded: np.ndarray, truth: np.ndarray
) -> Scorer:
    """Return a scorer for the codes in `truth`, which has a row for each text at `coded`.

    Kernel ridge regression learns what the prior scores miss, from the texts and their places on
    the `theme_axes`. Logistic regressions over all codes then turn its leave-one-out scores into
    probabilities.
    """
    prior, truth = prior.standardised(texts), truth.astype(float)
    before = prior.scores(texts)[coded]
    shares = truth.mean(axis=0)
    expected = PRIOR * np.sqrt(shares * (1 - shares)) * (before - before.mean(axis=0))
    missed = truth - shares - expected

    rows = texts.texts[coded]
    places = rows @ axes
    kernel = _centred(rows.kernel(LETTERS) + places @ places.T)
    inverse = np.linalg.inv(kernel + RIDGE * np.eye(len(coded)) + 1)
    amounts = inverse @ missed
    left_out = missed - amounts / np.diag(inverse)[:, None]
    amounts -= amounts.mean(axis=0)
    ridge = rows.weights(amounts, LETTERS) + axes @ (places.T @ amounts).astype(np.float32)

    (new, old), offsets = _logistic([left_out, before], truth, usual=[4, 1], firmness=[0.2, 0.5])
    weights = prior.times(old)
    bias = weights.bias + offsets - new * (rows @ ridge).mean(axis=0)
    weights = Weights(weights.clause, weights.whole + np.float32(new) * ridge, bias)
    scores, floor = new * left_out + old * before + offsets, -2.0
    (gain, rivalry), offsets = _logistic(
        [scores, -rivals(scores, floor)], truth, usual=[1, 0], firmness=[5, 2]
    )
    scorer = Scorer(weights, gain, rivalry, floor, offsets, np.empty(0))
    cuts = np.array([_best_cut(chances) for chances in scorer.probabilities(texts).T])
    return replace(scorer, cuts=cuts)


def cross_validated(
    prior: Weights,
    axes: np.ndarray,
    texts: Features,
    coded: np.ndarray,
    truth: np.ndarray,
    seed: int = 0,
) -> np.ndarray:
    """The codes that each coded text gets from a scorer that has not seen it."""
    folds = np.random.default_rng(seed).permutation(len(coded)) % FOLDS
    assigned = np.zeros(truth.shape, bool)
    for held in (folds == fold for fold in np.unique(folds)):
        scorer = learned(prior, axes, texts, coded[~held], truth[~held])
        assigned[held] = scorer.assigned(texts)[coded[held]]
    return assigned


def _centred(kernel: np.ndarray) -> np.ndarray:
    """Return the kernel without what all texts share, which is no evidence for a code."""
    return np.asarray(kernel + kernel.mean() - kernel.mean(axis=0) - kernel.mean(axis=1)[:, None])


def _logistic(
    inputs: list[np.ndarray], truth: np.ndarray, usual: list[float], firmness: list[float]
) -> tuple[list[float], np.ndarray]:
    """A slope for each input, drawn towards the usual one, and an offset for each code."""
    from scipy.optimize import minimize

    count, codes, stacked = len(inputs), truth.shape[1], np.stack(inputs, axis=-1)
    start = np.r_[usual, np.zeros(codes + 1)]
    pull = np.r_[firmness, np.full(codes, FIRMNESS), 0.05]

    def loss(values: np.ndarray) -> tuple[float, np.ndarray]:
        odds = stacked @ values[:count] + values[count:-1] + values[-1]
        errors, away = expit(odds) - truth, values - start
        slope = np.r_[np.tensordot(errors, stacked, 2), errors.sum(axis=0), errors.sum()]
        return (
            np.logaddexp(0, odds) - truth * odds
        ).sum() + pull @ away**2 / 2, slope + pull * away

    found = minimize(loss, start, jac=True, method="L-BFGS-B").x
    return found[:count].tolist(), found[count:-1] + found[-1]


def _best_cut(chances: np.ndarray) -> float:
    """Where the expected kappa peaks, if the probabilities are right."""
    ranked, share = np.sort(chances)[::-1], chances.mean()
    assigned = np.arange(1, len(ranked) + 1) / len(ranked)
    beyond_chance = np.cumsum(ranked) / len(ranked) - assigned * share
    last = (beyond_chance / (assigned + share - 2 * assigned * share + 1e-9)).argmax()
    # A code that no text is likely to have is not forced on the likeliest.
    return float(np.clip(ranked[last : last + 2].mean(), 0.1, 0.8))
