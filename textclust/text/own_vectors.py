"""Vectors that the user brings: a function, gensim's KeyedVectors, a dict or a word2vec file."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from textclust.algorithms.distances import unit_rows
from textclust.errors import InputError
from textclust.text.spaces import centred
from textclust.text.tagging import Tagger


def own_vectors(keywords: Sequence[str], source: Any, tagger: Tagger) -> np.ndarray:
    """Centred unit rows, with zeros for a keyword that the source does not know."""
    source = getattr(source, "wv", source)
    if callable(source):
        rows = np.asarray(source(list(keywords)), dtype=float)
        if rows.ndim != 2 or len(rows) != len(keywords):
            raise InputError(
                f"The vectors function returned the shape {rows.shape} for {len(keywords)} "
                "keywords. It should return a row for each.",
                option="vectors",
            )
        return centred(np.where(np.isfinite(rows).all(axis=1, keepdims=True), rows, 0))
    if isinstance(source, str | Path) or not hasattr(source, "__contains__"):
        raise InputError(
            "`vectors` takes a function, KeyedVectors or a dict. Give a file as `word2vec`.",
            option="vectors",
        )
    found = [_looked_up(keyword, source, tagger) for keyword in keywords]
    size = max((len(row) for row in found if row is not None), default=1)
    return centred(np.array([np.zeros(size) if row is None else row for row in found]))


def _looked_up(keyword: str, table: Any, tagger: Tagger) -> np.ndarray | None:
    """The vector of the whole phrase, or else the mean of its words'."""
    for spelling in (keyword, keyword.lower(), "_".join(keyword.lower().split())):
        if spelling in table:
            return np.asarray(table[spelling], dtype=float)
    tokens = tagger(keyword)
    rows = []
    for at, word in enumerate(tokens.words):
        text = keyword[slice(*tokens.span(at, at + 1))]
        rows += [table[form] for form in (text, text.lower(), word.key) if form in table][:1]
    return unit_rows(np.array(rows, dtype=float)).mean(axis=0) if rows else None


def load_word2vec(path: Path) -> Any:
    """Text or, for .bin, binary. GloVe's text files lack the first line of counts."""
    from gensim.models import KeyedVectors
    from gensim.utils import open as open_unpacked

    try:
        with open_unpacked(path, "rb") as file:
            is_counted = [field.isdigit() for field in file.readline().split()] == [True, True]
        binary = ".bin" in path.suffixes
        return KeyedVectors.load_word2vec_format(path, binary=binary, no_header=not is_counted)
    except (ValueError, EOFError, OSError) as error:
        message = f"{path.name} is cut short, or not a word2vec file ({str(error)[:80]})."
        raise InputError(message, option="word2vec") from error
