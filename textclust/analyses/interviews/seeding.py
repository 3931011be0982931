"""From groups of keywords to a coder of meanings: their clearest passages show what each means."""

import numpy as np
from scipy import sparse

from textclust.algorithms.distances import unit_rows
from textclust.algorithms.groups import UNASSIGNED, indicators
from textclust.analyses.interviews.small_talk import are_places
from textclust.analyses.interviews.vocabulary import Vocabulary
from textclust.text.coding.features import Features, Rows, Space
from textclust.text.coding.scorer import Scorer, Weights

WORDS, LETTERS, CLAUSE = 1.0, 0.7, 0.3
"""The weights of the keywords' meaning and letters and of the best clause. Passages have 1."""
CUT, SHARE, GAIN = 0.8, 0.85, 8
"""On a scale where the median passage that rests on a theme's keywords scores 1."""
CHAT = 0.45
"""The score from which a passage is mostly small talk."""
KIN, TOGETHER = 0.03, 1.3
"""A group is a heap if its keywords' mean likeness is under the first, and they share passages
under so many times as often as any keywords do."""
JUDGED = 40
"""With fewer passages than this, nothing is set aside."""


def strays(
    vocabulary: Vocabulary,
    labels: np.ndarray,
    uses: sparse.csr_array,
    chat: np.ndarray,
    space: Space,
) -> np.ndarray:
    """Which keywords are places, belong to small talk, or lie in a heap of such or unlike words.

    `uses` are by keyword and passage, and `chat` is each passage's score as small talk.
    """
    keywords = vocabulary.keywords
    if len(chat) < JUDGED:
        return np.zeros(len(keywords), bool)
    rows = space.rows(keywords)
    is_stray = are_places(keywords, rows, space, vocabulary.tagger)
    is_stray |= 2 * (uses @ (chat > CHAT)) > uses.sum(axis=1).clip(3)
    meanings = unit_rows(rows.meaning - rows.meaning.mean(axis=0))
    for theme in range(labels.max() + 1):
        size = (its := labels == theme).sum()
        kinship = (np.square(meanings[its].sum(axis=0)).sum() - size) / max(size * (size - 1), 1)
        is_apart = _together(uses[np.flatnonzero(its)]) < TOGETHER * _together(uses)
        if is_stray[its].mean() > 0.4 or (kinship < KIN and is_apart and 5 <= size < len(its) / 8):
            is_stray |= its
    return np.asarray(is_stray & (labels != UNASSIGNED) & (not is_stray.all()))


def _together(uses: sparse.csr_array) -> float:
    """How often two of the keywords share a passage, where chance would give 1."""
    each, held = uses.sum(axis=1), uses.sum(axis=0)
    expected = (each.sum() ** 2 - each @ each) / len(held)
    return float(held @ (held - 1) / max(expected, 1e-9))


def leanings(uses: sparse.csr_array, labels: np.ndarray, typicality: np.ndarray) -> np.ndarray:
    """By passage and group, the weight of the group's keywords in it. Rare ones weigh more."""
    weights = np.log1p(uses.shape[1] / uses.sum(axis=1).clip(1)) * typicality.clip(0.05)
    return np.asarray(uses.T @ (indicators(labels) * weights[:, None]))


def seeded(
    texts: Features, leaning: np.ndarray, keywords: Rows, telling: np.ndarray, chat: Weights
) -> Scorer:
    """A scorer of each theme, and last of small talk. `telling` weighs the keywords by theme."""
    is_main = (leaning > 0) & (leaning == leaning.max(axis=1, keepdims=True))
    seeds = is_main * leaning**2 / leaning.sum(axis=1, keepdims=True).clip(1e-9)
    meanings = unit_rows(seeds.T @ texts.texts.meaning)
    # Less what all keywords share, which is that they are no sentences.
    words = keywords.meaning - keywords.meaning.sum(axis=0) / (len(telling) + 20)
    meanings = unit_rows(meanings + WORDS * unit_rows(telling.T @ words)).T
    letters = unit_rows((keywords.letters.T @ telling).T).T
    weights = Weights(
        np.vstack([CLAUSE * meanings, 0 * letters], dtype=np.float32),
        np.vstack([meanings, LETTERS * letters], dtype=np.float32),
        np.zeros(seeds.shape[1]),
    )
    scores = weights.scores(texts)
    usual = np.array(
        [
            np.median(its[own]) if own.any() else 1
            for its, own in zip(scores.T, is_main.T, strict=True)
        ]
    )
    # Halfway to the common level, or else a vague theme would take what a clear one turns down.
    usual = (usual + np.median(usual[is_main.any(axis=0)] if is_main.any() else 1)) / 2
    weights = weights.times(1 / usual.clip(0.05)).beside(chat.times(CUT / CHAT))
    return Scorer.above(weights, CUT, SHARE, GAIN)
