"""Replacing the names on a user's list."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Mapping
from functools import cache

from textclust.text.lexicon import is_ordinary
from textclust.text.tokens import HAN

ANYONE = "[name]"
_LETTER = rf"[^\W\d_{HAN}]"
_GENERIC = {
    *("the", "and", "for", "van", "von", "der", "del", "new", "north", "south", "east", "west"),
    *("of", "at", "in", "on", "de", "la", "di", "da", "al", "el", "mr", "ms", "dr", "st", "jr"),
    *("mrs", "miss", "prof", "professor", "doctor", "teacher", "student", "head", "department"),
    *("school", "high", "middle", "primary", "secondary", "elementary", "college", "university"),
    *("academy", "institute", "community", "city", "state", "centre", "center", "company"),
}
_TITLES = (
    *("老师", "老師", "教授", "校长", "校長", "园长", "院长", "局长", "主任", "书记"),
    *("博士", "先生", "女士", "同学", "同學"),
)
_DOUBLE_SURNAMES = ("欧阳", "歐陽", "司马", "司徒", "上官", "诸葛", "皇甫", "夏侯", "令狐", "慕容")
_STROKED = str.maketrans("øłđı", "oldi")
_SPELT_OUT = {"ä": "ae", "ö": "oe", "ü": "ue", "ß": "ss", "å": "aa", "ø": "oe", "æ": "ae"}
_HUMP = "(?-i:(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2}))"
"""Between the parts of `GraceHill`, `GraceH` and `GHill`."""
_OUTSIDE_A_WORD = f"(?=(?<!{_LETTER})|(?!{_LETTER})|{_HUMP})"
_GAP = r"[\s_.·-]"


class Pseudonyms:
    """Call it with a text to get the text with the names replaced, whatever their case and accents.

    A part of a listed name is replaced too. One that is an ordinary word, such as `Will` or `Park`,
    is left where a text with capitals has it in lower case.
    """

    def __init__(self, names: Mapping[str, str]) -> None:
        spellings: dict[str, str] = {}
        for name, pseudonym in names.items():
            for part in _telling_parts(name.lower()):
                shared = spellings.get(part, pseudonym) != pseudonym
                spellings[part] = ANYONE if shared else pseudonym
        self._listed = {name.lower(): pseudonym for name, pseudonym in names.items()}
        # A pseudonym stands for itself, so that text which was treated before stays as it is.
        own = {new.lower(): new for new in names.values() if new != ANYONE}
        self._new = own | spellings | self._listed
        self._names = sorted(filter(_pieces, self._new), key=lambda name: (-len(name), name))
        any_name = "|".join(map(_pattern, self._names)) or "(?!)"
        self._pattern = re.compile(f"{_OUTSIDE_A_WORD}(?:{any_name})", re.IGNORECASE)
        # Two parts of one name, as in `Anne Marie`, are one person.
        any_new = "|".join(map(re.escape, names.values())) or "(?!)"
        self._doubled = re.compile(rf"\b({any_new})(?:[ -]\1\b)+")

    def __call__(self, text: str) -> str:
        is_cased = not text.islower()

        def replacement(match: re.Match[str]) -> str:
            group = match.lastindex or 0
            name, written = self._names[group - 1], match[group]
            ending = match[0].removeprefix(written)
            is_scrap = len(name) == 2 and name not in self._listed and re.match(_LETTER, name)
            if is_cased and match[0].islower() and is_ordinary(match[0]):
                return match[0]
            if (ending or is_scrap) and not _looks_like_a_name(match):
                return match[0]
            if name.endswith(_TITLES) and name not in self._listed and _ends_a_word(match):
                return match[0]
            # Two names may differ in their accents alone.
            return self._new.get(written.lower(), self._new[name]) + ending

        replaced, count = self._pattern.subn(replacement, text)
        return self._doubled.sub(r"\1", replaced) if count > 1 else replaced


def _looks_like_a_name(match: re.Match[str]) -> bool:
    """For `He` and `Marks`, which are more often words: only a capital within a sentence tells."""
    word, text = match[0], match.string
    if word.lower() in ("this", "has", "was", "does"):
        return False
    if word == text or not is_ordinary(word):
        return word.istitle() or text.islower() or text.isupper()
    before = text[max(match.start() - 10, 0) : match.start()]
    return word.istitle() and bool(re.search(r"(?:[\w,]|\b(?:Mr|Mrs|Ms|Dr|Prof)\.) $", before))


def _ends_a_word(match: re.Match[str]) -> bool:
    """There is no 于老师 in 对于老师."""
    from textclust.text.chinese import is_common

    at = match.start()
    return at > 0 and is_common(match.string[at - 1 : at + 1])


def _pieces(name: str) -> list[str]:
    return [piece for piece in re.split(rf"{_GAP}+|,", name) if piece]


def _telling_parts(name: str) -> list[str]:
    joined = "".join(_pieces(name))
    cut = 2 if joined.startswith(_DOUBLE_SURNAMES) else 1
    if re.fullmatch(f"[{HAN}]{{{cut + 1},{cut + 2}}}", joined) and not joined.endswith(_TITLES):
        surname, given = joined[:cut], joined[cut:]
        parts = [surname, given, *(surname + title for title in _TITLES)]
    else:
        parts = [piece for piece in _pieces(name) if re.search(r"[^\W\d]|\d{3}", piece)]
    return [part for part in parts if len(part) > 1 and part not in _GENERIC]


def _bare(text: str) -> str:
    """Without the accents of Latin letters."""
    parted = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", text))
    return unicodedata.normalize("NFC", parted).translate(_STROKED)


@cache
def _alike() -> dict[str, str]:
    """From a letter to a pattern for it with any accent."""
    letters: dict[str, str] = defaultdict(str)
    for letter in map(chr, [*range(0x61, 0x530), *range(0x1E00, 0x1F00)]):
        if letter.islower():
            letters[_bare(letter)] += letter
    return {bare: f"[{its}]" for bare, its in letters.items()}


def _letter(letter: str) -> str:
    """A pattern for it with any accent, or as it is typed on a keyboard that lacks it."""
    if letter in "'’":
        return "['’_ ]?"
    bare = _bare(letter)
    alike = bare and _alike().get(bare, re.escape(bare))
    return f"(?:{_SPELT_OUT[letter]}|{alike})" if letter in _SPELT_OUT else alike


def _pattern(name: str) -> str:
    """Whole words only, or with an -s, except in Chinese, which has no spaces between them."""
    pieces = ["".join(map(_letter, piece)) for piece in _pieces(unicodedata.normalize("NFC", name))]
    name = _bare(name)
    body = f",?{_GAP}*".join(pieces)
    after = r"(?!\d)" if name[-1].isdigit() else ""
    if re.match(_LETTER, name[-1]):
        plural = "es" if name.endswith(("s", "x", "z", "ch", "sh")) else "s"
        after = f"(?:{plural})?(?:(?!{_LETTER})|{_HUMP})"
    return f"({body}){after}"
