"""Texts as numbers: each clause's meaning, and its letters for words that a model blurs."""

import re
import zlib
from array import array
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache

import numpy as np
from scipy import sparse

from textclust.algorithms.distances import unit_rows
from textclust.text.coding.clauses import clauses_of, without_masks, words_in
from textclust.text.encoder import encoder
from textclust.text.models import NO_MODEL
from textclust.text.tokens import HAN, has_chinese
from textclust.text.vectors import languages_of

BUCKETS = 2**15
"""Letter n-grams are hashed, so a saved coder spells out no word of the texts."""
FOLDED = 256
"""Without a model, the letters are folded into so many columns to stand for the meaning."""
SHRINKAGE = 15
"""How little `whitened` changes, against the mean variance of a direction."""
_WORD = re.compile(rf"[{HAN}]+|[^\W{HAN}]+|[?？]")


@dataclass(frozen=True)
class FeatureMatrix:
    """A matrix with a dense and a sparse part. Weights have a row for each column of both."""

    meaning: np.ndarray
    letters: sparse.csr_array

    def __getitem__(self, rows: np.ndarray) -> "FeatureMatrix":
        return FeatureMatrix(self.meaning[rows], self.letters[rows])

    def __matmul__(self, weights: np.ndarray) -> np.ndarray:
        return np.asarray(self.meaning @ weights[:-BUCKETS] + self.letters @ weights[-BUCKETS:])

    def kernel(self, letters: float) -> np.ndarray:
        """How alike each two rows are, where their letters have this weight."""
        spelt = (self.letters @ self.letters.T).toarray()
        return np.asarray(self.meaning @ self.meaning.T + letters * spelt, float)

    def weights(self, amounts: np.ndarray, letters: float) -> np.ndarray:
        """The weights that sum a row's `kernel` with these rows, in so many amounts of each."""
        parts = [self.meaning.T @ amounts, letters * (self.letters.T @ amounts)]
        return np.vstack(parts, dtype=np.float32)


@dataclass(frozen=True)
class Features:
    """Texts, each of one or more clauses."""

    wording: np.ndarray
    """The clauses of all texts, in order."""
    owners: np.ndarray
    """The number of each clause's text."""
    clauses: FeatureMatrix

    def __len__(self) -> int:
        return len(self.starts)

    @cached_property
    def starts(self) -> np.ndarray:
        return np.flatnonzero(np.diff(self.owners, prepend=-1))

    @cached_property
    def texts(self) -> FeatureMatrix:
        """A text is the mean of its clauses, which codes as well as encoding it again whole."""
        lengths = np.sqrt([max(words_in(clause), 1) for clause in self.wording], dtype=np.float32)
        pooling = sparse.csr_array((lengths, (self.owners, np.arange(len(lengths)))))
        return FeatureMatrix(
            unit_rows(pooling @ self.clauses.meaning), _unit(pooling @ self.clauses.letters)
        )

    def best(self, values: np.ndarray) -> np.ndarray:
        """From a row per clause to each text's highest."""
        return np.maximum.reduceat(values, self.starts)

    def total(self, values: np.ndarray) -> np.ndarray:
        return np.add.reduceat(values, self.starts)

    def whitened(self, meanings: np.ndarray) -> np.ndarray:
        """Return unit rows that count less on the directions in which all clauses vary most."""
        rows = self.clauses.meaning
        spread = rows.T @ rows * (rows.shape[1] / len(rows)) + SHRINKAGE * np.eye(rows.shape[1])
        return unit_rows(np.linalg.solve(spread, meanings.T).T).astype(np.float32)

    def among(self, kept: np.ndarray) -> "Features":
        """The texts where the mask is true."""
        rows = np.flatnonzero(kept[self.owners])
        owners = (np.cumsum(kept) - 1)[self.owners[rows]]
        return Features(self.wording[rows], owners, self.clauses[rows])


@dataclass(frozen=True)
class Space:
    """What is usual in the texts that a coder was made on. Later texts are measured against it."""

    model: str
    centres: np.ndarray
    """The mean vector of the clauses that are not Chinese, and of those that are."""
    rarity: np.ndarray
    """The inverse document frequency of each bucket of letters."""
    _seen: dict[str, np.ndarray] = field(default_factory=dict, repr=False, compare=False)
    """The vectors of the clauses that it was made on, which are about to be coded too."""

    @classmethod
    def of(cls, texts: Sequence[str], model: str, others: Sequence[str] = ()) -> "Space":
        """`others` are sentences that count beside the texts, which may be few."""
        texts = [*texts, *others]
        uses = np.bincount(_counts(texts).indices, minlength=BUCKETS)
        rarity = (1 + np.log((1 + len(texts)) / (1 + uses))).astype(np.float32)
        space = cls(model, np.empty(0), rarity)
        clauses = [clause for text in texts for clause in clauses_of(text)]
        vectors = space.vectors(clauses)
        chinese = languages_of(clauses)
        kinds = [vectors] * 2 if chinese is None else [vectors[~chinese], vectors[chinese]]
        # Shrunk, or else a few texts that are all alike would be left with no meaning.
        centres = np.array([kind.sum(axis=0) / (len(kind) + 5) for kind in kinds])
        return replace(space, centres=centres, _seen=dict(zip(clauses, vectors, strict=True)))

    @property
    def method(self) -> str:
        """For a methods paragraph."""
        meaning = "" if self.model == NO_MODEL else f"the sentence model {self.model} and by "
        return f"Texts were cut into clauses, and described by {meaning}TF-IDF of letter n-grams."

    def features(self, texts: Sequence[str]) -> Features:
        parts = [clauses_of(text) for text in texts]
        clauses = [clause for part in parts for clause in part]
        owners = np.repeat(np.arange(len(parts)), [len(part) for part in parts])
        return Features(np.array(clauses, object), owners, self.rows(clauses))

    def rows(self, sentences: Sequence[str]) -> FeatureMatrix:
        meaning = unit_rows(self.vectors(sentences) - self.centre_for(sentences))
        return FeatureMatrix(meaning, self.letters(sentences))

    def centre_for(self, sentences: Sequence[str]) -> np.ndarray:
        return self.centres[[int(has_chinese(sentence)) for sentence in sentences]]

    def vectors(self, sentences: Sequence[str]) -> np.ndarray:
        """Unit rows, not yet centred."""
        if self.model == NO_MODEL:
            buckets = np.arange(BUCKETS)
            signs = np.where(buckets // FOLDED % 2, np.float32(1), np.float32(-1))
            folding = sparse.csr_array((signs, (buckets, buckets % FOLDED)))
            return unit_rows((self.letters(sentences) @ folding).toarray())
        new = [sentence for sentence in dict.fromkeys(sentences) if sentence not in self._seen]
        encoded = unit_rows(encoder(self.model)([*map(without_masks, new)])) if new else ()
        found = dict(zip(new, encoded, strict=True))
        return np.array([found[s] if s in found else self._seen[s] for s in sentences], np.float32)

    def letters(self, sentences: Sequence[str]) -> sparse.csr_array:
        """Sublinear TF-IDF, in unit rows."""
        counts = _counts(sentences)
        counts.data = (1 + np.log(counts.data)) * self.rarity[counts.indices]
        return _unit(counts)


def _counts(texts: Sequence[str]) -> sparse.csr_array:
    words = (_WORD.findall(without_masks(text).lower()) for text in texts)
    rows = [b"".join(map(_buckets, row)) for row in words]
    buckets = np.frombuffer(b"".join(rows), np.uint16).astype(np.int32)
    ends = np.cumsum([0, *map(len, rows)]) // 2
    ones = np.ones(len(buckets), np.float32)
    counts = sparse.csr_array((ones, buckets, ends), shape=(len(texts), BUCKETS))
    counts.sum_duplicates()
    return counts


@lru_cache(2**15)
def _buckets(word: str) -> bytes:
    """Return the bucket of each n-gram, as 16-bit numbers."""
    word, sizes = (word, (1, 2)) if has_chinese(word) else (f" {word} ", (3, 4, 5))
    grams = (word[at : at + size] for size in sizes for at in range(len(word) - size + 1))
    return array("H", [zlib.crc32(gram.encode()) % BUCKETS for gram in grams]).tobytes()


def _unit(rows: sparse.csr_array) -> sparse.csr_array:
    lengths = np.sqrt(rows.power(2).sum(axis=1))
    rows.data /= np.repeat(lengths, np.diff(rows.indptr))
    return rows
