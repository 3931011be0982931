"""Themes among short texts, such as students' comments, each of which goes to one theme."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from textclust.algorithms.density import db_kmeans
from textclust.codes import folded
from textclust.text.encoder import encoder
from textclust.text.keyphrases import candidates, usual_spellings
from textclust.text.models import NO_MODEL
from textclust.text.spaces import centred
from textclust.text.tagging import Tagger
from textclust.text.themes import name_from, typicality
from textclust.text.tokens import Tokens
from textclust.text.vectors import languages_of, model_for

SHOWN = 8
VOCABULARY = 1000
EMPTY = frozenset(
    folded(text)
    for text in (
        *("", "n/a", "no", "none", "nil", "nothing", "nope", "no comment", "no comments", "ok"),
        *("nothing to add", "not applicable", "nessuno", "nessuna", "niente", "nessun commento"),
        *("无", "没有", "暂无", "无意见", "没有意见", "没意见", "无建议", "空", "跳过"),
    )
)


@dataclass(frozen=True)
class CommentThemes:
    labels: np.ndarray
    """For each text its theme, from 0 by size, or -1 if it says nothing."""
    names: list[str]
    keywords: list[list[str]]
    quotations: list[list[int]]
    """For each theme the positions of its most typical texts, best first."""
    method: str


def comment_themes(
    texts: Sequence[str], *, model: str | None = None, k: int | None = None, seed: int = 0
) -> CommentThemes:
    distinct = sorted({text for text in texts if folded(text) not in EMPTY})
    if not distinct:
        return CommentThemes(np.full(len(texts), -1), [], [], [], "No comment had any content.")
    model = model or model_for(distinct)
    tagged = list(map(Tagger(sample=distinct), distinct))
    vectors = centred(_vectors(tagged, model), languages_of(distinct))
    found = db_kmeans(vectors, k and min(k, len(distinct)), seed=seed)

    row_of = {text: row for row, text in enumerate(distinct)}
    rows = np.array([row_of.get(text, -1) for text in texts])
    found = np.argsort(np.argsort(-np.bincount(found[rows[rows >= 0]]), kind="stable"))[found]
    # A text of a few words is typical of its theme but tells the reader nothing new.
    lengths = np.array([len(tokens.words) for tokens in tagged])
    merit = typicality(vectors, found) * np.minimum(lengths / 10, 1) * np.minimum(60 / lengths, 1)
    ranking = np.argsort(-merit, kind="stable")
    position = dict(zip(rows.tolist(), range(len(rows)), strict=True))
    best = [ranking[found[ranking] == theme][:SHOWN] for theme in range(found.max() + 1)]
    keywords = _telling_phrases(tagged, found)
    source = "the TF-IDF of their words" if model == NO_MODEL else f"the sentence model {model}"
    return CommentThemes(
        np.where(rows >= 0, found[rows], -1),
        [
            name_from(words or [distinct[top[0]][:40]])
            for words, top in zip(keywords, best, strict=True)
        ],
        keywords,
        [[position[row] for row in top] for top in best],
        f"Comments were turned into vectors by {source} and grouped into themes by DB-Kmeans.",
    )


def _vectors(tagged: Sequence[Tokens], model: str) -> np.ndarray:
    if model != NO_MODEL:
        return encoder(model)([tokens.text for tokens in tagged])
    bags = [sorted(set(tokens.content())) for tokens in tagged]
    common = Counter(word for bag in bags for word in bag).most_common(VOCABULARY)
    column = {word: at for at, (word, _) in enumerate(common)}
    vectors = np.zeros((len(bags), VOCABULARY), dtype=np.float32)
    for row, bag in zip(vectors, bags, strict=True):
        row[[column[word] for word in bag if word in column]] = 1
    return vectors * np.log1p(len(bags) / np.maximum(vectors.sum(axis=0), 1))


def _telling_phrases(tagged: Sequence[Tokens], labels: np.ndarray) -> list[list[str]]:
    """For each theme, the phrases that are both common in it and rare outside it."""
    within: list[Counter[str]] = [Counter() for _ in range(labels.max() + 1)]
    spellings: Counter[tuple[str, str]] = Counter()
    for tokens, theme in zip(tagged, labels, strict=True):
        for key, phrase in candidates([tokens]).items():
            within[theme][key] += 1 if phrase.alone else 0
            spellings[key, phrase.spellings[0]] += 1
    spelling = usual_spellings(spellings)
    overall: Counter[str] = sum(within, Counter())
    ranked = (
        sorted(+counts, key=lambda key: (-(counts[key] ** 2) / overall[key], key))
        for counts in within
    )
    return [[spelling[key] for key in keys[:SHOWN]] for keys in ranked]
