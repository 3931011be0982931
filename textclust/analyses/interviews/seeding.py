"""From groups of keywords to a coder of meanings: their clearest passages show what each means."""

import numpy as np
from scipy import sparse

from textclust.algorithms.distances import unit_rows
from textclust.algorithms.groups import UNASSIGNED, indicators
from textclust.analyses.interviews.small_talk import are_places
from textclust.analyses.interviews.vocabulary import Vocabulary
from textclust.text.coding.features import FeatureMatrix, Features, Space
from textclust.text.coding.scorer import Scorer, Weights

WORDS, LETTERS, CLAUSE = 1.0, 0.7, 0.3
"""The weights of the keywords' meaning and letters and of the best clause. Passages have 1."""
CUT, SHARE, GAIN = 0.8, 0.85, 8
"""On a scale where the median passage that rests on a theme's keywords scores 1."""
NAME, NAME_LETTERS = 1.6, 1.3
"""The weight of a theme's name, where all else has 1, and that of letters once it has a name."""
PASSING, STRICTEST = 0.1, 1.7
"""The cut rises, by up to the second, until so few other passages reach it for each one that rests
on the theme's keywords."""
CHAT = 0.45
"""The score from which a passage is mostly small talk."""
KIN, TOGETHER = 0.03, 1.3
"""A group is a heap if its keywords' mean likeness is under the first, and they share passages
under so many times as often as any keywords do."""
JUDGED = 40
"""With fewer passages than this, nothing is set aside, and no theme is held to its name."""


def strays(
    vocabulary: Vocabulary,
    labels: np.ndarray,
    uses: sparse.csr_array,
    chat: np.ndarray,
    rows: FeatureMatrix,
    space: Space,
) -> np.ndarray:
    """Which keywords are places, belong to small talk, or lie in a heap of such or unlike words.

    `uses` are by keyword and passage, `chat` is each passage's score as small talk, and `rows` are
    the keywords in the `space`.
    """
    keywords = vocabulary.keywords
    is_stray = are_places(keywords, rows, space, vocabulary.tagger)
    is_stray |= 2 * (uses @ (chat > CHAT)) > uses.sum(axis=1).clip(3)
    meanings = unit_rows(rows.meaning - rows.meaning.mean(axis=0))
    for theme in range(labels.max() + 1):
        size = (in_theme := labels == theme).sum()
        kinship = (np.square(meanings[in_theme].sum(axis=0)).sum() - size) / max(
            size * (size - 1), 1
        )
        is_apart = _together(uses[np.flatnonzero(in_theme)]) < TOGETHER * _together(uses)
        if is_stray[in_theme].mean() > 0.4 or (
            kinship < KIN and is_apart and 5 <= size < len(in_theme) / 8
        ):
            is_stray |= in_theme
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
    texts: Features,
    leaning: np.ndarray,
    keywords: FeatureMatrix,
    telling: np.ndarray,
    names: FeatureMatrix,
    chat: Weights,
    is_talk: bool,
) -> Scorer:
    """Return a scorer of each theme, and last of small talk.

    Args:
        telling: The weight of each keyword in each theme.
        names: The name of each theme, to which its passages must keep, or a row of zeros.
        is_talk: Whether the texts are conversations, rather than short answers.
    """
    is_main = (leaning > 0) & (leaning == leaning.max(axis=1, keepdims=True))
    seeds = is_main * leaning**2 / leaning.sum(axis=1, keepdims=True).clip(1e-9)
    # Less what all keywords share, which is that they are no sentences.
    shared = keywords.meaning.sum(axis=0) / (len(telling) + 20)
    words = unit_rows(telling.T @ (keywords.meaning - shared))
    meanings = unit_rows(unit_rows(seeds.T @ texts.texts.meaning) + WORDS * words)
    letters = unit_rows((keywords.letters.T @ telling).T)
    is_named = np.asarray(names.meaning.any(axis=1, keepdims=True))
    meanings = unit_rows(meanings + NAME * is_named * unit_rows(names.meaning - shared))
    letters = unit_rows(letters + NAME * unit_rows(names.letters.toarray()))
    letters *= np.where(is_named, NAME_LETTERS, LETTERS)
    weights = Weights(
        np.vstack([CLAUSE * meanings.T, 0 * letters.T], dtype=np.float32),
        np.vstack([meanings.T, letters.T], dtype=np.float32),
        np.zeros(seeds.shape[1]),
    )
    columns = zip(weights.scores(texts).T, is_main.T, strict=True)
    usual = np.array([np.median(scores[main]) if main.any() else 1 for scores, main in columns])
    # Halfway to the common level, or else a vague theme would take what a clear one turns down.
    usual = (usual + np.median(usual[is_main.any(axis=0)] if is_main.any() else 1)) / 2
    weights = weights.times(1 / usual.clip(0.05))
    # Talk mentions many things in passing. The more it blurs a theme, the higher the cut.
    others = -np.sort(-weights.scores(texts) * ~is_main, axis=0)
    noise = others[(PASSING * is_main.sum(axis=0)).astype(int), np.arange(len(usual))] / CUT
    weights = weights.times(np.where(is_named[:, 0] & is_talk, 1 / noise.clip(1, STRICTEST), 1))
    return Scorer.above(weights.beside(chat.times(CUT / CHAT)), CUT, SHARE, GAIN)
