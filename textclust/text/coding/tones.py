"""Whether what a text says on a topic is praise or a complaint."""

import numpy as np

from textclust.text.coding.features import Features
from textclust.text.coding.scorer import Weights

TONES = ("positive", "negative", "mixed", "neutral")
CONTEXT = 0.7
"""The weight of the whole text's tone, beside that of the clauses on the topic."""
FAINT, PLAIN = 0.03, 0.6
"""Under the first a tone is neutral. Clauses beyond the second on both sides make it mixed."""


def tones_of(tone: Weights, texts: Features, on_topic: np.ndarray) -> np.ndarray:
    """For each text and code, a position in `TONES`. `on_topic` weighs the clauses by code."""
    values = texts.clauses @ tone.clause + tone.bias
    topical = texts.total(on_topic * values) / np.maximum(texts.total(on_topic), 1e-9)
    overall = topical + CONTEXT * texts.total(values) / texts.total(np.ones_like(values))
    praised, blamed = (texts.best((on_topic > 0) * sign * values) > PLAIN for sign in (1, -1))
    return np.select([praised & blamed, abs(overall) < FAINT, overall < 0], [2, 3, 1], 0)
