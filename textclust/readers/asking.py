"""Headers that a survey numbers, or puts as a question."""

import re

from textclust.codes import folded

NUMBERING = re.compile(r"([A-Za-z]{0,2}\s?\d{1,3}(?:[._]\d+)?[a-z]?)\s*[-–、.:)]\s*(\D.*)")
_ASKING = re.compile(
    r"(?i)^(?:(?:please )?(?:what is|enter|select|choose) (?:your|the) |your "
    r"|which (?=\w+ (?:are|did) you)|(?:请(?:输入|填写|选择))?(?:您的|你的)?)"
    r"|\((?:optional|required)\)| (?:are you (?:rat|evaluat)ing|did you have)\??$"
)


def unnumbered(header: str) -> str:
    return numbered[2] if (numbered := NUMBERING.fullmatch(header)) else header


def asked_for(header: str) -> str:
    """A survey asks `1. What is your student ID?` for a `studentid`."""
    return folded(_ASKING.sub("", unnumbered(header)))
