"""When two spellings are the same header or the same code."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterable


def folded(text: str) -> str:
    """Text without letter case, accents, spaces or punctuation: `Course_Code` is `coursecode`."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", text).casefold()))


def matching(codes: Iterable[str], known: Iterable[str]) -> dict[str, str]:
    """The known code for each code that has one.

    Spreadsheets strip leading zeros and people change letter case, so `1001` finds `01001`,
    unless either side has two codes that would then be one.
    """
    ours, theirs = set(codes), set(known)
    found = {code: code for code in ours & theirs}
    if len(found) < min(len(ours), len(theirs)):
        for loosen in (str.casefold, _without_padding):
            candidates = _alone(theirs, loosen)
            for key, code in _alone(ours, loosen).items():
                if key in candidates:
                    found.setdefault(code, candidates[key])
    return found


def _without_padding(code: str) -> str:
    number = re.fullmatch(r"0*(\d+)(?:\.0)?", code)
    return number[1] if number else code.casefold()


def _alone(codes: set[str], loosen: Callable[[str], str]) -> dict[str, str]:
    spellings = defaultdict(list)
    for code in codes:
        spellings[loosen(code)].append(code)
    return {key: same[0] for key, same in spellings.items() if len(same) == 1}
