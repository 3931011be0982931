"""A scorer for themes that DB-Kmeans finds among the clauses."""

import numpy as np

from textclust.algorithms.density import db_kmeans
from textclust.algorithms.distances import sample, unit_rows
from textclust.algorithms.groups import group_means, indicators
from textclust.progress import announce
from textclust.text.coding.features import Features
from textclust.text.coding.scorer import Scorer, Weights

MOST_THEMES = 30
CLAUSES_EACH = 5
"""There are so many different clauses for each theme, at least."""
GROUPED = 1000
CONTEXT = 0.5
"""The weight of its whole text in what a clause means."""
CUT, SHARE, GAIN = 0.45, 0.4, 10
"""On a scale where a close-knit theme's median member scores 1."""
LOOSE = 0.75
"""This share of the themes, the loosest, are held to the standard of the next."""
ROUNDS = 5


def discovered(texts: Features, k: int | None = None, seed: int = 0) -> Scorer:
    """Without `k`, twice the square root of the number of texts, up to `MOST_THEMES`."""
    announce("Finding the themes")
    rows = texts.clauses.meaning + CONTEXT * texts.texts.meaning[texts.owners]
    drawn = unit_rows(rows[sample(len(rows), GROUPED, seed)])
    distinct = len(np.unique(drawn.round(4), axis=0))
    usual = min(round(2 * len(texts) ** 0.5), MOST_THEMES, round(distinct / CLAUSES_EACH))
    labels = db_kmeans(drawn, max(min(k or usual, distinct), 1), seed=seed)
    likeness, spelt = rows @ unit_rows(group_means(drawn, labels)).T, texts.clauses.letters
    for _ in range(ROUNDS):  # All the clauses now have their say, and so have their letters.
        labels = np.unique(likeness.argmax(axis=1), return_inverse=True)[1]
        members = indicators(labels).astype(np.float32)
        meanings, letters = unit_rows(members.T @ unit_rows(rows)), unit_rows((spelt.T @ members).T)
        likeness = rows @ meanings.T + spelt @ letters.T
    meanings = texts.whitened(meanings)
    likeness = (rows @ meanings.T + spelt @ letters.T)[np.arange(len(rows)), labels]
    medians = np.array([np.median(likeness[labels == at]) for at in range(len(meanings))])
    weights = Weights(
        np.vstack([meanings.T, letters.T], dtype=np.float32),
        np.vstack([CONTEXT * meanings.T, 0 * letters.T], dtype=np.float32),
        np.zeros(len(meanings)),
    )
    # By its own low standard, a loose theme would take in more texts than any other.
    standards = np.maximum(medians, max(np.quantile(medians, LOOSE), 0.1))
    return Scorer.above(weights.times(1 / standards), CUT, SHARE, GAIN)
