"""Proposes where speech starts, below a cover note, front matter, a summary or an introduction."""

from collections import Counter
from collections.abc import Sequence
from itertools import groupby

from textclust.readers.transcripts.labels import is_name, is_open
from textclust.readers.transcripts.roles import role_of
from textclust.readers.transcripts.turns import Labelled, is_heading

LONGEST_TITLE = 300


def speech_starts(texts: Sequence[Labelled]) -> list[int]:
    """For each document, how many lines stand above its speech."""
    tops = [{label.name if label else line.text for line, label in text[:30]} for text in texts]
    uses = Counter(key for top in set(map(frozenset, tops)) for key in top)
    shared = {key for key, count in uses.items() if count > max(len(texts) / 2, 2)}
    return [_start(text, shared) for text in texts]


def _start(text: Labelled, shared: set[str]) -> int:
    labels = {at: label for at, (_, label) in enumerate(text) if label}
    uses = Counter(label.name for label in labels.values())
    timed = [at for at, label in labels.items() if label.time] or [0]
    above = [name for name, _ in groupby(labels[at].name for at in labels if at < timed[0])]
    if len(timed) > max(1, 0.75 * (len(labels) - len(above))) and len(above) == len(set(above)):
        return timed[0]

    def is_field(at: int) -> bool:
        """`School: Oak Hill`, or `Interviewer: Jo Park`, as against a turn."""
        name, _, value = labels[at]
        goes_on = any(
            line.wrapped
            and (label.rest if label else line.text)[:1].islower()
            and (not label or label.name == name)
            for line, label in text[at + 1 : at + 2]
        )
        is_value = 0 < len(value) <= 60 and is_open(value) and not (goes_on or text[at][0].speaker)
        if uses[name] > 1 or role_of(name) or max(uses.values()) == 1:
            return is_value and (is_name(value) or value.isdigit())
        return is_value or (name in shared and not value.endswith(("?", "？")))

    spoken = [at for at in labels if not is_field(at)]
    is_answered = any(role_of(labels[at].name) != "interviewer" for at in spoken)
    if spoken and (is_answered or sum(len(x.text) for x, _ in text[: spoken[0]]) <= LONGEST_TITLE):
        return spoken[0]
    # Where the answers have no label, any prose may be one, unless most files open with it.
    for at, (line, label) in enumerate(text):
        if at in spoken if label else not (is_heading(line) or line.text in shared):
            return at
    return 0
