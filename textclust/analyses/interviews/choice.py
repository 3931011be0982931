"""The speakers that --speakers stands for."""

from collections.abc import Sequence
from fnmatch import fnmatchcase

from textclust.errors import InputError
from textclust.wording import quoted


def chosen_speakers(speakers: set[str], patterns: Sequence[str]) -> set[str]:
    if [pattern.lower() for pattern in patterns] == ["all"]:
        return speakers
    wanted: set[str] = set()
    for text in patterns:
        for pattern in [text] if _like(speakers, text) else text.split(","):
            if not (found := _like(speakers, pattern)):
                names = quoted(sorted(speakers - {""}), most=20)
                known = f"The speakers are {names}." if names else "No turn has a speaker's label."
                raise InputError(f"No speaker is called '{pattern}'. {known}", option="speakers")
            wanted |= found
    return wanted


def _like(speakers: set[str], pattern: str) -> set[str]:
    def plain(text: str) -> str:
        return text.casefold().replace(" ", "")

    return {speaker for speaker in speakers if fnmatchcase(plain(speaker), plain(pattern))}
