"""Looking headers and values up in `words.toml`."""

import re
import tomllib
from functools import cache, lru_cache
from importlib.resources import files
from typing import Any

from textclust.codes import folded
from textclust.readers.scales import spelling, unnumbered

WORDS: dict[str, Any] = tomllib.loads(files(__package__).joinpath("words.toml").read_text("utf-8"))


@cache
def _headers(entry: str) -> re.Pattern[str]:
    words = enumerate(WORDS["headers"][entry].split())
    return re.compile("|".join(f"(?P<_{rank}>{word})" for rank, word in words))


@cache
def pattern(table: str, entry: str) -> re.Pattern[str]:
    return re.compile("|".join(word.replace("_", " ") for word in WORDS[table][entry].split()))


@lru_cache(2**12)
def asked_for(header: str) -> str:
    """`1. What is your student ID?` asks for `student id?`."""
    return pattern("mentions", "asking").sub("", spelling(unnumbered(header)))


@lru_cache(2**16)
def rank(entry: str, header: str) -> int | None:
    """Where a header stands among the entry's usual ones, from 0; None if it is not there."""
    keys = {folded(header), folded(asked_for(header))} - {""}
    found = [_headers(entry).fullmatch(key) for key in keys]
    return min((int((match.lastgroup or "_0")[1:]) for match in found if match), default=None)


@lru_cache(2**16)
def mentions(entry: str, text: str) -> bool:
    """Whether any of the entry's words occurs in the text."""
    words = re.sub(r"(?<=[a-z])(?=[A-Z\d])|(?<=[a-z])\.(?=[a-z])", " ", unnumbered(text))
    return bool(pattern("mentions", entry).search(spelling(words)))


def is_value(entry: str, text: str) -> bool:
    return bool(pattern("values", entry).fullmatch(spelling(text)))
