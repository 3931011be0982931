"""Replacing the names on a user's list."""

import re
from collections.abc import Mapping

from textclust.text.lexicon import is_ordinary
from textclust.text.tokens import HAN

ANYONE = "[name]"
_LETTER = rf"[^\W\d_{HAN}]"
_GENERIC = {
    *("the", "and", "for", "van", "von", "der", "del", "new", "north", "south", "east", "west"),
    *("mrs", "miss", "prof", "professor", "doctor", "teacher", "student", "head", "department"),
    *("school", "high", "middle", "primary", "secondary", "elementary", "college", "university"),
    *("academy", "institute", "community", "city", "state", "centre", "center", "company"),
}
_HUMP = "(?-i:(?<=[a-z])(?=[A-Z][a-z]))"
_GAP = r"[\s_.·-]"


class Pseudonyms:
    """Call it with a text to get the text with the names replaced, in any letter case.

    A part of a listed name is replaced too. One that is an ordinary word, such as `Will` or `Park`,
    is left where a text with capitals has it in lower case.
    """

    def __init__(self, names: Mapping[str, str]) -> None:
        spellings: dict[str, str] = {}
        for name, pseudonym in names.items():
            for part in _telling_parts(name.lower()):
                shared = spellings.get(part, pseudonym) != pseudonym
                spellings[part] = ANYONE if shared else pseudonym
        spellings |= {name.lower(): pseudonym for name, pseudonym in names.items()}
        # A pseudonym stands for itself, so that text which was treated before stays as it is.
        spellings = {new.lower(): new for new in names.values() if new != ANYONE} | spellings
        ordered = sorted(filter(_pieces, spellings), key=lambda name: (-len(name), name))
        self._new = [spellings[name] for name in ordered]
        self._pattern = re.compile("|".join(map(_pattern, ordered)) or "(?!)", re.IGNORECASE)

    def __call__(self, text: str) -> str:
        is_cased = not text.islower()

        def replacement(match: re.Match[str]) -> str:
            if is_cased and match[0].islower() and is_ordinary(match[0]):
                return match[0]
            return self._new[(match.lastindex or 0) - 1]

        return self._pattern.sub(replacement, text)


def _pieces(name: str) -> list[str]:
    return [piece for piece in re.split(rf"{_GAP}+|,", name) if piece]


def _telling_parts(name: str) -> list[str]:
    if re.fullmatch(f"[{HAN}]{{3}}", name):
        return [name[1:]]  # The given name.
    return [piece for piece in _pieces(name) if len(piece) > 2 and piece not in _GENERIC]


def _pattern(name: str) -> str:
    """Whole words only, except in Chinese, which has no spaces between them."""
    body = f",?{_GAP}*".join(re.sub("['’]", "['’]", re.escape(piece)) for piece in _pieces(name))
    before = f"(?:(?<!{_LETTER})|{_HUMP})" if re.match(_LETTER, name) else ""
    after = (
        r"(?!\d)"
        if name[-1].isdigit()
        else f"(?:(?!{_LETTER})|{_HUMP})" * bool(re.match(_LETTER, name[-1]))
    )
    return f"{before}({body}){after}"
