"""A scorer for themes that DB-Kmeans finds among the clauses."""

import numpy as np

from textclust.algorithms.density import db_kmeans
from textclust.algorithms.distances import sample, unit_rows
from textclust.algorithms.groups import group_means
from textclust.progress import announce
from textclust.text.coding.features import BUCKETS, Features
from textclust.text.coding.scorer import Scorer, Weights

MOST_THEMES = 30
CLAUSES_EACH = 5
"""There are so many different clauses for each theme, at least."""
GROUPED = 1000
CONTEXT = 0.5
"""The weight of its whole text in what a clause means."""
CUT, SHARE, GAIN = 0.53, 0.4, 10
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
    centres = unit_rows(group_means(drawn, labels))
    for _ in range(ROUNDS):  # All the clauses now have their say.
        labels = np.unique((rows @ centres.T).argmax(axis=1), return_inverse=True)[1]
        centres = unit_rows(group_means(unit_rows(rows), labels))
    likeness = (rows @ centres.T)[np.arange(len(rows)), labels]
    medians = np.array([np.median(likeness[labels == at]) for at in range(len(centres))])
    # By its own low standard, a loose theme would take in more texts than any other.
    meanings = centres.T / np.maximum(medians, max(np.quantile(medians, LOOSE), 0.1))
    clause = np.vstack([meanings, np.zeros((BUCKETS, len(centres)))], dtype=np.float32)
    weights = Weights(clause, CONTEXT * clause, np.zeros(len(centres)))
    return Scorer.above(weights, CUT, SHARE, GAIN)
