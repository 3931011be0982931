"""Numbers as people write them."""

import re
import unicodedata
from collections.abc import Iterable

MISSING = frozenset({"", "na", "n/a", "n.a.", "nan", "null", "<na>", "-", "--", "–", "—", "."})
FORMULA_ERROR = re.compile(r"#(N/A|DIV/0!|VALUE!|REF!|NAME\?|NUM!|NULL!|SPILL!|CALC!)|Err:\d{3}")
MARKS = {"point": ".", "comma": ","}

PLAIN = r"-?(?:[0-9]{1,15}(?:\.(?:[0-9]{1,2}|[0-9]{4,}))?|0\.[0-9]+)"
"""Numbers that mean the same under either decimal mark and need no cleaning."""
_EITHER = re.compile(r"[-+]?[1-9]\d{0,2}[.,]\d{3}")
_DECIMAL = re.compile(r"[-+]?(?:\d+[.,]?\d*|[.,]\d+)(?:[eE][-+]?\d{1,2})?")
_GROUPED = re.compile(r"([-+]?[1-9]\d{0,2}([., '’])\d{3}(?:\2\d{3})*)(?:(?!\2)([.,])(\d+))?")


def _bare(text: str) -> str:
    text = unicodedata.normalize("NFKC", text).replace("−", "-").replace("–", "-")
    return text.removeprefix("'").removesuffix("%").strip().strip("$€£¥").strip()


def missing_codes(numbers: Iterable[float]) -> list[float]:
    """-99 and its like, where a column has no other negative number."""
    negative = {number for number in numbers if number < 0}
    return sorted(negative) if negative <= {-99, -999, -9999} else []


def is_number(text: str) -> bool:
    text = _bare(text)
    return bool(_DECIMAL.fullmatch(text) or _GROUPED.fullmatch(text))


def decimal_mark(texts: Iterable[str]) -> str | None:
    """The decimal mark that these values show, if they show one and agree."""
    shown = set()
    for text in map(_bare, texts):
        if _EITHER.fullmatch(text):
            continue
        if _DECIMAL.fullmatch(text):
            shown |= set(text) & {".", ","}
        elif grouped := _GROUPED.fullmatch(text):
            shown.add(grouped[3] or {".": ",", ",": "."}.get(grouped[2], ""))
    shown.discard("")
    return shown.pop() if len(shown) == 1 else None


def needs_mark(text: str) -> bool:
    """Whether this could be a decimal or a number of thousands, like 1,234."""
    return bool(_EITHER.fullmatch(_bare(text)))


def number_of(text: str, mark: str | None = ".") -> float:
    """The number in a cell, or NaN for a blank. `62.5 %` is 62.5."""
    if text.casefold() in MISSING:
        return float("nan")
    text = _bare(text)
    if _EITHER.fullmatch(text):
        if mark is None:
            raise ValueError("could be a decimal or thousands: give --decimal point or comma")
        if mark not in text:
            return float(re.sub("[.,]", "", text))
    if _DECIMAL.fullmatch(text):
        return float(text.replace(",", "."))
    if grouped := _GROUPED.fullmatch(text):
        return float(f"{grouped[1].replace(grouped[2], '')}.{grouped[4] or 0}")
    raise ValueError("is not a number: correct it or leave the cell empty")


def boxes_in(text: str) -> list[str]:
    """The boxes that a cell such as `1,3` or `Labs; Notes` lists as ticked."""
    mark = next((mark for mark in "┋|;" if mark in text), ",")
    return [part.strip() for part in text.split(mark) if part.strip()]
