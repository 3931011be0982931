"""From lines to turns: who speaks, where, and what, without labels and time stamps."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from textclust.codes import folded, tidied
from textclust.readers.log import Account
from textclust.readers.transcripts.documents import Line
from textclust.readers.transcripts.labels import (
    CLOCK,
    HEADER_FIELDS,
    NAME,
    TIME,
    Label,
    is_open,
    labels_of,
)
from textclust.readers.transcripts.roles import role_of

_ASKS = ("?", "？")
_CUE = re.compile(r"([\d:]{3,12})[.,]\d+ --> [\d:.,]+")
_TABBED = re.compile(r"(?!o\t)([^\W\d_][^\t:：]{0,29}?)(\t|\. | [-–—] )\t*(?=[^\W\d])")
_STAMPS = re.compile(rf"^{TIME}(?: |$)| ?[\[(（#]{CLOCK}[\])）#]")
_SAID_TIME = re.compile(r"^\d\d?:\d\d(?: ?[-–] ?\d\d?:\d\d)? | ?[(（]\d\d?:\d\d[)）]")
"""A time stamp, or a time of day that somebody said."""
_CREDIT = re.compile(r"(?i)transcribed by \S+|.{1,60} (?:started|stopped) transcription")


@dataclass(frozen=True, slots=True)
class Turn:
    speaker: str
    """Empty where the transcript does not say."""
    place: str
    text: str


@dataclass(frozen=True)
class Transcript:
    name: str
    file: str
    turns: tuple[Turn, ...]
    account: Account
    running: bool = True
    """Its turns are one conversation, unlike the rows of a table, which stand alone."""
    introduced: dict[str, str] = field(default_factory=dict)
    """The roles that its cover gives to names."""
    start: dict[str, str] = field(default_factory=dict)
    """How many lines it has, and how many stand above the speech."""

    @property
    def title(self) -> str:
        return self.file if self.running else self.name


Labelled = list[tuple[Line, Label | None]]


def labelled(lines: Iterable[Line], named: Iterable[str] = ()) -> Labelled:
    """The lines that hold something, each with its label. The `named` are known to speak."""
    filled = _without_cues(_tidied_lines(list(lines)))
    return list(zip(filled, labels_of(filled, named), strict=True))


def turns_of(speech: Labelled) -> tuple[list[Turn], list[str]]:
    """The turns, and the places of the headings between them."""
    is_stamped = _is_stamped([label.rest if label else line.text for line, label in speech])
    names = [label.name for _, label in speech if label]
    # As in written answers under their questions.
    is_monologue = {role_of(name) for name in names} == {"interviewer"}
    coming = [*reversed(names)]
    turns: list[Turn] = []
    unsaid: list[str] = []
    speaker = time = above = ""

    def unstamped(stamp: re.Match[str]) -> str:
        return stamp[0] if not is_stamped and _SAID_TIME.fullmatch(stamp[0]) else ""

    for line, label in speech:
        text = label.rest if label else line.text
        if label:
            speaker, time = coming.pop(), label.time
        elif is_heading(line):
            unsaid.append(line.place)
            continue
        elif is_monologue and not _goes_on_asking(line, above):
            speaker = ""
        elif role_of(speaker) == "interviewer" and coming[-1:] in ([], [speaker]):
            # Between two questions stands an answer, though its label is missing.
            speaker = "" if above.endswith(_ASKS) and not text.endswith(_ASKS) else speaker
        above = line.text
        if (stamp := _STAMPS.match(text)) and not unstamped(stamp):
            time = stamp[1] or time
        if not (text := _STAMPS.sub(unstamped, text).strip()):
            continue
        if turns and line.wrapped and turns[-1].speaker == speaker and is_open(turns[-1].text):
            turns[-1] = Turn(speaker, turns[-1].place, _joined(turns[-1].text, text))
        else:
            turns.append(Turn(speaker, f"{line.place}, {time}" if time else line.place, text))
    return turns, unsaid


def _tidied_lines(lines: Sequence[Line]) -> list[Line]:
    """Without the empty ones. A label that a tab, a dot or a dash sets off gets its colon."""
    tabbed = [_TABBED.match(line.text) for line in lines]
    # `A. Smith` and `Time - that` are prose, unless the interviewer is labelled in that way too.
    marks = {
        "\t",
        *(found[2][:2] for found in tabbed if found and role_of(found[1]) == "interviewer"),
    }
    tabbed = [found if found and found[2][:2] in marks else None for found in tabbed]
    uses = Counter(found[1] for found in tabbed if found)
    texts = (
        f"{found[1]}: {line.text[found.end() :]}"
        if found and (uses[found[1]] > 1 or role_of(found[1]))
        else line.text
        for found, line in zip(tabbed, lines, strict=True)
    )
    tidy = (line._replace(text=tidied(text)) for line, text in zip(lines, texts, strict=True))
    return [line for line in tidy if line.text]


def _without_cues(lines: list[Line]) -> list[Line]:
    """Teams writes `0:0:0.0 --> 0:0:5.320`, then a name, then what was said."""
    cues = {at: found[1] for at, line in enumerate(lines) if (found := _CUE.fullmatch(line.text))}
    named = [at + 1 for at in cues if at + 2 < len(lines) and not {at + 1, at + 2} & cues.keys()]
    speakers = {at: lines[at].text for at in named if re.fullmatch(NAME, lines[at].text)}
    # The first lines of plain captions do not recur as names do.
    if len(speakers) < 0.9 * len(cues) or len({*speakers.values()}) > max(len(speakers) / 2, 2):
        return lines
    return [
        line._replace(text="", place=f"{line.place}, {cues[at - 1]}", speaker=speakers[at])
        if at in speakers
        else line
        for at, line in enumerate(lines)
        if at + 1 not in speakers
    ]


def _goes_on_asking(line: Line, above: str) -> bool:
    """In doubt it is an answer: to keep a question does less harm than to lose one of those."""
    if role_of(above.rstrip(":：")):  # The label has a line to itself.
        return above.endswith((":", "：")) or line.text.endswith(_ASKS)
    return line.wrapped and is_open(above) and line.text[0].islower()


def _is_stamped(texts: Sequence[str]) -> bool:
    """Time stamps are many and only rise, unlike the times of day that people mention."""
    found = (re.findall(r"\d+", time)[:2] for text in texts for time in _SAID_TIME.findall(text))
    times = [(int(hour), int(minute)) for hour, minute in found]
    return len(times) >= max(2, min(len(texts) / 5, 5)) and times == sorted(times)


def is_heading(line: Line) -> bool:
    name, *rest = re.split("[:：]", (text := line.text)[:40], maxsplit=1)
    is_field = bool(rest) and len(text) < 100 and is_open(text) and folded(name) in HEADER_FIELDS
    return line.unsaid or is_field or text.startswith(("# ", "##")) or bool(_CREDIT.fullmatch(text))


def _joined(head: str, tail: str) -> str:
    is_chinese = {unicodedata.east_asian_width(c) for c in (head[-1], tail[0])} <= {"W", "F"}
    return head + tail if is_chinese or re.search(r"\w-$", head[-2:]) else f"{head} {tail}"
