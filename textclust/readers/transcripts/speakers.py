"""Whose turns count."""

import re
from collections import Counter
from collections.abc import Sequence
from fnmatch import fnmatchcase

from textclust.codes import folded
from textclust.errors import InputError
from textclust.readers.transcripts.roles import is_numbered_afresh, role_of
from textclust.readers.transcripts.turns import Turn
from textclust.wording import quoted

Turns = Sequence[Turn]
ASKING = 0.3
"""The share of turns with a question from which a speaker may be the interviewer."""


def left_out(transcripts: Sequence[Turns], chosen: Sequence[str] = ()) -> list[set[str]]:
    """For each transcript the speakers to leave out: the interviewers, or all but the chosen."""
    present = [{turn.speaker for turn in turns} for turns in transcripts]
    if chosen:
        wanted = _matching(set().union(*present), chosen)
        return [speakers - wanted for speakers in present]
    appearances = Counter(key for speakers in present for key in set(map(folded, speakers)))
    most = max(len(transcripts) / 2, 2)
    regulars = {key for key, count in appearances.items() if count > most}
    return [_interviewers(turns, regulars, appearances) for turns in transcripts]


def _interviewers(turns: Turns, regulars: set[str], appearances: Counter[str]) -> set[str]:
    """Those whose label says so. Failing that, those who put the questions, if another is labelled
    as answering them, or if they are in most interviews while another is in this one alone."""
    roles = {speaker: role_of(speaker) for speaker in {turn.speaker for turn in turns} if speaker}
    if labelled := {speaker for speaker, role in roles.items() if role == "asks"}:
        # A heading such as `Interviewer: Jo Park` names the label that the turns then use.
        first = next(turn.text for turn in turns if turn.speaker in labelled)
        first = re.sub(r"^(?:Dr|Prof|Mr|Mrs|Ms)\.? ", "", first)
        named = first.split() if len(first.split()) <= 3 and first[-1] not in ".?。？" else []
        if len(named) > 1:
            named.append("".join(word[0] for word in named))
        return labelled | {speaker for speaker in roles if set(speaker.split()) <= set(named)}
    totals = Counter(turn.speaker for turn in turns)
    questions = Counter(turn.speaker for turn in turns if {"?", "？"} & set(turn.text))
    rates = {speaker: questions[speaker] / totals[speaker] for speaker in roles}
    answering = {speaker for speaker, role in roles.items() if role == "answers"}
    guests = answering or {speaker for speaker in roles if appearances[folded(speaker)] == 1}
    if not guests:
        return set()
    usual = min(rates[speaker] for speaker in guests)
    others = {speaker for speaker in roles.keys() - guests if not is_numbered_afresh(speaker)}
    recurring = {speaker for speaker in others if folded(speaker) in regulars}
    asking = {speaker for speaker in others if rates[speaker] >= max(ASKING, usual)}
    return recurring | asking if answering else recurring & asking


def _matching(speakers: set[str], patterns: Sequence[str]) -> set[str]:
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
