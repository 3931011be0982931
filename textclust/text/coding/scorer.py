"""A linear score for each code, and the probability that follows from it."""

from dataclasses import dataclass, replace

import numpy as np
from scipy.special import expit

from textclust.text.coding.features import Features


@dataclass(frozen=True)
class Weights:
    """A text's score is that of its best clause, plus that of the whole. A column for each code."""

    clause: np.ndarray
    whole: np.ndarray
    bias: np.ndarray

    def scores(self, texts: Features) -> np.ndarray:
        return texts.best(texts.clauses @ self.clause) + texts.texts @ self.whole + self.bias

    def times(self, factor: np.ndarray | float) -> "Weights":
        factors = np.asarray(factor, np.float32)
        return Weights(self.clause * factors, self.whole * factors, self.bias * factors)

    def standardised(self, texts: Features) -> "Weights":
        """With a mean of 0 for each code, and on average a standard deviation of 1."""
        scores = self.scores(texts)
        centred = replace(self, bias=self.bias - scores.mean(axis=0))
        return centred.times(1 / max(scores.std(axis=0).mean(), 1e-3))

    def taken(self, codes: list[int]) -> "Weights":
        return Weights(self.clause[:, codes], self.whole[:, codes], self.bias[codes])

    def beside(self, other: "Weights") -> "Weights":
        pairs = zip(vars(self).values(), vars(other).values(), strict=True)
        return Weights(*map(np.hstack, pairs))


@dataclass(frozen=True)
class Scorer:
    """The log odds of a code are `gain * score - rivalry * rival + offset`.

    The rival is the text's best score for another code, or the `floor` if that is higher: a text
    that is plainly about one thing needs more evidence for a second.
    """

    weights: Weights
    gain: float
    rivalry: float
    floor: float
    offsets: np.ndarray
    cuts: np.ndarray
    """The probability from which each code is given."""

    @classmethod
    def above(cls, weights: Weights, cut: float, share: float, gain: float) -> "Scorer":
        """Gives a code whose score reaches the cut, and this share of its rival's."""
        count = len(weights.bias)
        if not share:
            return cls(weights, gain, 0, 0, np.full(count, -gain * cut), np.full(count, 0.5))
        return cls(weights, gain, gain * share, cut / share, np.zeros(count), np.full(count, 0.5))

    def probabilities(self, texts: Features) -> np.ndarray:
        scores = self.weights.scores(texts)
        odds = self.gain * scores - self.rivalry * rivals(scores, self.floor) + self.offsets
        return np.asarray(expit(odds))

    def assigned(self, texts: Features) -> np.ndarray:
        return self.probabilities(texts) >= self.cuts

    def taken(self, codes: list[int]) -> "Scorer":
        weights = self.weights.taken(codes)
        return replace(self, weights=weights, offsets=self.offsets[codes], cuts=self.cuts[codes])


def rivals(scores: np.ndarray, floor: float) -> np.ndarray:
    """For each score the highest other one in its row, and at least the floor."""
    ranked = np.sort(np.column_stack([scores, np.full(len(scores), floor)]), axis=1)
    return np.where(scores == ranked[:, -1:], ranked[:, -2:-1], ranked[:, -1:])
