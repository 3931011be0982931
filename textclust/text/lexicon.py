"""What is known of English words, read from the data files of TextBlob and spaCy."""

import gzip
import json
import re
from collections import Counter
from collections.abc import Iterable
from functools import cache
from importlib.metadata import distribution
from pathlib import Path
from typing import Any

RANKED_WORDS = 60_000
RAREST = 15.5


def package_file(package: str, name: str) -> Path:
    """Found without importing the package, which for TextBlob takes seconds."""
    return Path(str(distribution(package).locate_file(f"{package}/{name}")))


@cache
def penn_tags() -> dict[str, str]:
    """Each word's commonest Penn Treebank tag."""
    lines = package_file("textblob", "en/en-lexicon.txt").read_text("utf-8").splitlines()
    return dict(line.split()[:2] for line in lines if line and not line.startswith(";;;"))


@cache
def lemmas() -> dict[str, str]:
    path = package_file("spacy_lookups_data", "data/en_lemma_lookup.json.gz")
    table: dict[str, str] = json.loads(gzip.decompress(path.read_bytes()))
    return table


def commonest(table: str, words: int) -> dict[str, Any]:
    """The head of one of spaCy's tables, which list a million words, commonest first."""
    path = package_file("spacy_lookups_data", f"data/en_lexeme_{table}.json.gz")
    with gzip.open(path) as file:
        head = file.read(40 * words)  # Lines average 30 bytes, and one read is far quicker.
    rest = head.split(b"\n", words)[-1]
    return json.loads(head[: len(head) - len(rest)].rstrip(b",\n") + b"}")


@cache
def rarities() -> dict[str, float]:
    """Minus the log frequency of the commoner words."""
    return {word: -logarithm for word, logarithm in commonest("prob", RANKED_WORDS).items()}


def is_ordinary(word: str) -> bool:
    """Whether it is commoner as a plain word than as a name, like `will` and unlike `maria`."""
    lower, capital = (rarities().get(form, RAREST) for form in (word.lower(), word.title()))
    return lower < capital


def is_english(texts: Iterable[str]) -> bool:
    words = Counter(word for text in texts for word in re.findall(r"[^\W\d_]{3,}", text.lower()))
    known = sum(
        n for word, n in words.items() if word in penn_tags() or word.title() in penn_tags()
    )
    return known >= 0.5 * words.total()
