"""Finding names in labels, which have no sentence around them: of speakers and of files."""

import re
from collections.abc import Iterator
from itertools import pairwise

from textclust.text.masking import han
from textclust.text.masking.context import TITLES
from textclust.text.masking.spans import HUMP, LETTERS, key_of
from textclust.text.masking.words import (
    Kind,
    frequency,
    given_names,
    is_distinctive,
    is_often_a_name,
    kind_of,
)
from textclust.text.tokens import HAN, has_chinese

_RUN = re.compile(rf"{LETTERS}(?:(?:, |[ _.'’-]|\. ){LETTERS})*")
_WORD = re.compile(rf"{LETTERS}(?:['’](?!s\b){LETTERS})?")
_OF_FILES = re.compile(r"inter[vw]|entre[tv]|tra[ns]+[ck]ri|record|audio|anon|docx|xlsx|fo[ck]us")
_DATED = re.compile(r"(?i)(?<![a-z])(?:april|may|june|august|jan|mar)(?=[ _-]?\d)|(?<=\d)[ _-]?may")


def names_in_label(label: str) -> Iterator[str]:
    """`Grace Hill` for `GraceHill_interview 2`, and nothing for `Head teacher`."""
    for run in _RUN.findall(_DATED.sub("0", label)):
        name: list[str] = []
        words = [piece for word in _WORD.findall(run) for piece in _pieces(word)]
        for previous, word in pairwise(["", *words, ""]):
            if word and _is_part(word, bool(name) or previous.lower() in TITLES):
                name.append(word)
            elif name:
                yield " ".join(name)
                name = []
    if has_chinese(label):
        for run in re.findall(f"[{HAN}]{{2,}}", label):
            found = [run[span.start : span.end] for span in han.han_names(run)]
            yield from [run] if han.could_be_a_name(run) else found


def _pieces(word: str) -> list[str]:
    is_whole = re.match("Ma?c[A-Z]|.['’]", word) or kind_of(word) is Kind.THING
    return [word] if is_whole else HUMP.split(word)


def _is_part(word: str, follows_one: bool) -> bool:
    key, kind = key_of(word), kind_of(word)
    if len(key) < 2 or key in TITLES or _OF_FILES.match(key) or (word.isupper() and len(key) < 4):
        return False
    if follows_one:
        is_capital = word[0].isupper()
        if kind is Kind.EITHER:
            return is_capital or is_often_a_name(key)
        return kind in (Kind.NAME, Kind.RARE) or (is_capital and frequency(key) < -12)
    if kind is Kind.EITHER:
        return is_often_a_name(key) or (word.istitle() and key in given_names())
    if kind is Kind.RARE:
        return word.istitle() or (word.islower() and is_distinctive(key))
    return kind is Kind.NAME
