"""Text as a run of words, each with the little that keyword extraction needs to know of it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from importlib.resources import files
from typing import NamedTuple

HAN = "\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff"
_HAN = re.compile(f"[{HAN}]")


class Word(NamedTuple):
    key: str
    """The same for its variants: lower case, singular, without hyphens."""
    tag: str
    """In English: N noun, A adjective, G -ing form, V verb, D past participle, d determiner,
    p subject pronoun, t `to` or a modal. In Chinese: n noun, a adjective, v verb, S suffix,
    c another single character of a compound. In both: x stop word, `.` punctuation."""
    rarity: float
    """Minus the logarithm of its frequency in everyday language."""


BREAK = Word("|", ".", 0.0)
Placed = tuple[Word, int, int]


@dataclass(frozen=True, slots=True)
class Tokens:
    text: str
    words: tuple[Word, ...]
    starts: Sequence[int]
    ends: Sequence[int]
    tags: str
    """A letter per word, corrected by its context, so that phrases are regular expressions."""

    def span(self, first: int, last: int) -> tuple[int, int]:
        """The characters of `words[first:last]`."""
        return self.starts[first], self.ends[last - 1]

    def content(self) -> list[str]:
        """The keys of all but stop words and punctuation."""
        return [word.key for word in self.words if word.tag not in ".xdpt"]


def has_chinese(text: str) -> bool:
    return _HAN.search(text) is not None


def word_list(name: str) -> frozenset[str]:
    text = (files("textclust.text") / "words" / f"{name}.txt").read_text("utf-8")
    return frozenset(re.sub("#.*", "", text).split())
