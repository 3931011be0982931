"""What a corpus itself says of its keywords: skip-gram vectors of their words and surroundings."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import sparse

from textclust.algorithms.distances import sample, unit_rows
from textclust.text.spaces import centred
from textclust.text.tokens import Tokens, has_chinese

SIZE = 64
WINDOW = 2
TRAINING_WORDS = 2_000_000
"""Words seen over all epochs: a small corpus is read many times, a large one a few."""
EPOCHS = (2, 15)
WINDOWS_EACH = 30


@dataclass(frozen=True)
class Corpus:
    passages: Sequence[Tokens]
    mentions: pd.DataFrame
    """From `find_mentions`."""
    answers: np.ndarray
    """For each passage the number, from 0, of the longer stretch of talk that it is part of."""

    def surroundings(self, count: int) -> list[str]:
        """For each keyword, the text around a sample of its uses."""
        found = [""] * count
        for keyword, uses in self.mentions.groupby("keyword")[["passage", "start", "end"]]:
            places = uses.to_numpy()[sample(len(uses), WINDOWS_EACH, 0)]
            found[keyword] = " ".join(_around(self.passages[p].text, *span) for p, *span in places)
        return found

    def vectors(self, keywords: Sequence[Tokens], seed: int) -> tuple[np.ndarray, np.ndarray]:
        """For each keyword, the mean vector of its own words, and of the answers that use it."""
        sentences = [tokens.content() for tokens in self.passages]
        index, table = _skip_grams(sentences, seed)
        if not index:
            return np.zeros((len(keywords), SIZE)), np.zeros((len(keywords), SIZE))
        counts = _counts(sentences, index)
        # Smooth inverse frequency (Arora, Liang and Ma, 2017) keeps common words from dominating.
        weights = 1e-3 / (1e-3 + counts.sum(axis=0) / counts.sum())
        passages = centred(counts @ (table * weights[:, None]))
        answers = np.zeros((self.answers.max() + 1, SIZE))
        np.add.at(answers, self.answers, passages)
        spelt = _counts(map(Tokens.content, keywords), index) @ table
        return spelt, self.incidence(len(keywords)) @ unit_rows(answers)[self.answers]

    def company(self, vectors: np.ndarray) -> np.ndarray:
        """For each keyword, the mean vector of the keywords in the passages that use it."""
        incidence = self.incidence(len(vectors))
        return incidence @ unit_rows(incidence.T @ vectors)

    def incidence(self, keywords: int, within_others: bool = True) -> sparse.csr_array:
        mentions = self.mentions[~self.mentions["within"] | within_others]
        uses = mentions[["keyword", "passage"]].drop_duplicates().to_numpy().T
        return sparse.csr_array((np.ones(uses.shape[1]), uses), (keywords, len(self.passages)))


def _skip_grams(sentences: list[list[str]], seed: int) -> tuple[dict[str, int], np.ndarray]:
    """Each word's row, and the table of vectors. Empty if too few words are repeated."""
    from gensim.models import Word2Vec

    # Only one worker gives the same vectors every time.
    model = Word2Vec(
        vector_size=SIZE, sg=1, window=WINDOW, negative=4, alpha=0.04, min_count=2, workers=1,
        seed=seed,
    )  # fmt: skip
    model.build_vocab(sentences)
    if len(model.wv) < 2:
        return {}, np.empty((0, SIZE))
    epochs = int(np.clip(TRAINING_WORDS // model.corpus_total_words, *EPOCHS))
    model.train(sentences, total_examples=len(sentences), epochs=epochs)
    return model.wv.key_to_index, centred(model.wv.vectors)


def _around(text: str, start: int, end: int) -> str:
    reach = 20 if has_chinese(text[start:end]) else 60
    return text[max(start - reach, 0) : end + reach]


def _counts(sentences: Iterable[list[str]], index: dict[str, int]) -> sparse.csr_array:
    rows = [[index[word] for word in words if word in index] for words in sentences]
    columns = np.fromiter((column for row in rows for column in row), int)
    starts = np.cumsum([0, *map(len, rows)])
    return sparse.csr_array((np.ones(len(columns)), columns, starts), (len(rows), len(index)))
