"""A scorer from the user's names, definitions, keywords and example sentences."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from scipy.special import softmax

from textclust.algorithms.distances import unit_rows
from textclust.text.coding.clauses import clauses_of
from textclust.text.coding.codebook import Code
from textclust.text.coding.features import FeatureMatrix, Features, Space
from textclust.text.coding.scorer import Scorer, Weights, rivals

SHARED = 0.7
"""How much of what all descriptions have in common is taken from each."""
NEAREST, PULLS = 0.03, (0.6, 0.4)
"""People write less formally than a codebook. So a description is moved towards this share of the
clauses, those that are most clearly its own, and then towards all that lean to it."""
WHOLE, LETTERS = 0.5, 0.7
"""The weights of the whole text's meaning and letters, where its best clause has 1."""
CUT, SHARE, GAIN = 0.8, 0.5, 1.5
"""In standard deviations."""
CROWDING = 0.85
"""How much commoner each code is taken to be where texts are long and codes are few."""
PRESENT, ABSENCE = 0.3, 15
"""Where even the nearest clauses are less alike than this, the code is probably not in the texts,
and its scores fall by so many standard deviations for each unit of the shortfall."""


def described(codes: Sequence[Code], texts: Features, space: Space) -> Scorer:
    meanings = unit_rows(np.array([_meaning(code, space) for code in codes]))
    centres = space.centre_for([code.name for code in codes])
    clauses = texts.clauses.meaning
    likeness = np.sort(clauses @ unit_rows(meanings - centres).T, axis=0)[-2:].mean(axis=0)

    distinct = np.unique(texts.wording, return_index=True)[1]
    meanings = _adapted(_contrasted(unit_rows(meanings - centres / 2)), clauses[distinct])
    meanings = texts.whitened(meanings).T
    wording = [" ".join([c.name, c.definition, *c.keywords, *c.examples]) for c in codes]
    letters = _respelt(_contrasted(space.letters(wording).toarray()), meanings, texts.clauses).T

    def scaled(weights: np.ndarray, scores: np.ndarray) -> np.ndarray:
        return np.asarray(weights / max(scores.std(axis=0).mean(), 0.02), np.float32)

    weights = Weights(
        np.vstack([scaled(meanings, texts.best(clauses @ meanings)), 0 * letters]),
        np.vstack(
            [
                WHOLE * scaled(meanings, texts.texts.meaning @ meanings),
                LETTERS * scaled(letters, texts.texts.letters @ letters),
            ]
        ),
        np.zeros(len(codes)),
    ).standardised(texts)
    weights = replace(weights, bias=weights.bias - ABSENCE * np.maximum(PRESENT - likeness, 0))
    weights = weights.times(np.array([code.has_meaning for code in codes]))
    scorer = Scorer.above(weights, CUT, SHARE, GAIN)
    room = (len(clauses) / len(texts)) ** 0.5 / max(len(codes), 6)
    return replace(scorer, offsets=scorer.offsets + GAIN * CROWDING * np.log(max(4 * room, 1)))


def _meaning(code: Code, space: Space) -> np.ndarray:
    """The name, the definition and its clauses, the keywords and the examples each have a voice."""
    defined = [f"{code.name}: {code.definition}"] if code.definition else []
    parts = clauses_of(code.definition) if code.definition else []
    voices = filter(None, ([code.name], defined, parts, code.keywords, code.examples))
    return np.asarray(
        unit_rows(np.array([space.vectors(voice).mean(0) for voice in voices])).sum(0)
    )


def _adapted(meanings: np.ndarray, clauses: np.ndarray) -> np.ndarray:
    likeness = clauses @ meanings.T
    count = max(int(NEAREST * len(clauses)), min(3, len(clauses) // 10))
    nearest = np.argsort(SHARED * rivals(likeness, 0) - likeness, axis=0, kind="stable")[:count]
    meanings = unit_rows(meanings + PULLS[0] * unit_rows(clauses[nearest].sum(axis=0)))
    # The last column takes the clauses that are like no description.
    likeness = np.column_stack([clauses @ meanings.T, np.full(len(clauses), PRESENT / 2)])
    leaning = softmax(15 * likeness, axis=1)[:, :-1]
    return unit_rows(meanings + PULLS[1] * unit_rows(leaning.T @ clauses))


def _respelt(letters: np.ndarray, meanings: np.ndarray, clauses: FeatureMatrix) -> np.ndarray:
    """Move each description's letters towards those of the clauses that are clearly its own."""

    def standardised(scores: np.ndarray) -> np.ndarray:
        return np.asarray((scores - scores.mean(axis=0)) / max(scores.std(axis=0).mean(), 1e-6))

    odds = 2 * standardised(clauses.meaning @ meanings) + standardised(clauses.letters @ letters.T)
    leaning = softmax(np.column_stack([odds, np.full(len(odds), 2.5)]), axis=1)[:, :-1]
    used = (clauses.letters.T @ (leaning - leaning.mean(axis=0))).T
    return unit_rows(letters + PULLS[0] * unit_rows(used))


def _contrasted(rows: np.ndarray) -> np.ndarray:
    return unit_rows(rows - SHARED * rows.mean(axis=0)) if len(rows) > 1 else rows
