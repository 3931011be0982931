"""What a finder returns, and the form in which names are compared."""

import re
import unicodedata
from functools import lru_cache
from typing import Literal, NamedTuple

from textclust.text.tokens import HAN

LETTER = rf"[^\W\d_{HAN}]"
LETTERS = rf"{LETTER}+(?:[\u0300-\u036f]+{LETTER}*)*"
"""A run of letters in any script but Chinese, whether their accents are composed or not."""
HUMP = re.compile(r"(?<=[a-zß-ÿı])(?=[A-ZÀ-Þİ])|(?<=[A-Z])(?=[A-Z][a-z]{2})")
"""Between the parts of `GraceHill`, `GraceH` and `GHill`."""
_PLAIN = str.maketrans(
    {"ø": "o", "ł": "l", "đ": "d", "ð": "d", "ı": "i", "æ": "ae", "'": "", "’": ""}
    | dict.fromkeys(map(chr, range(0x300, 0x370)), "")
)
_PIECE = re.compile(rf"{LETTERS}(?:['’]{LETTERS})*|[{HAN}]+|\d+")


class Span(NamedTuple):
    start: int
    end: int
    kind: Literal["name", "id", "e-mail", "phone"] = "name"
    parts: tuple[str, ...] = ()
    """Of a name: the keys of its words."""


@lru_cache(1 << 16)
def key_of(word: str) -> str:
    """The same for `Núñez`, `NUNEZ` and `nunez`, and for `O'Dwyer` and `ODwyer`."""
    return unicodedata.normalize("NFKD", word.casefold()).translate(_PLAIN)


def parts_of(name: str) -> tuple[str, ...]:
    return tuple(map(key_of, _PIECE.findall(name)))
