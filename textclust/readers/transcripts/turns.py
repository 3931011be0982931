"""From lines to turns: who speaks, where, and what, without labels and time stamps."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import NamedTuple

from textclust.codes import folded
from textclust.readers.transcripts.documents import Line
from textclust.readers.transcripts.roles import role_of

LONGEST_TITLE = 300
LONGEST_JOINED = 1500
_CLOCK = r"\d{1,3}:\d\d(?::\d\d)?(?:[.,-]\d{1,3})?"
_DAY = r"\d{4}[-/]\d\d?[-/]\d\d? "
_TIME = rf"[\[(（#]?(?:{_DAY})?({_CLOCK})(?: ?(?:-->|[-–]) ?{_CLOCK})?[\])）#]?"
_NAME = r"([\w+][^:：\[\]【】?!？！。，\"“”]{0,59}?)"
_PLAIN_NAME = re.compile(r"[^\W\d_][\w .,'’&()（）#·-]{0,39}")
_SENTENCE = re.compile(
    r"(?i)^(?:for|so|and|but|then|in|it|we|they)\s|^[第我]|[是说如点讲]$|.{3}回答$"
    r"|\s(?:is|was|are|were|be|said|says|like|this|that|me|you|things?|example)$"
)
_CUE = re.compile(r"([\d:]{3,12})[.,]\d+ --> [\d:.,]+")
_TABBED = re.compile(r"(?!o\t)([^\W\d_][^\t:：]{0,29})\t+(?=[^\W\d])")
_LABELLED = re.compile(
    rf"(?:{_TIME} ?)?[\[【]?{_NAME}[\]】]?(?: ?{_TIME})? ?[:：](?!//|\d\d) ?(.*)"
)
_HEADED = re.compile(rf"(?:{_TIME} )?[\[【]?{_NAME}[\]】]?(?: {_TIME})?()")
_BRACKETED = re.compile(rf"()[\[【]{_NAME}[\]】](?: ?{_TIME})? ?(.*)")
_STAMPS = re.compile(rf"^{_TIME}(?: |$)| ?[\[(（#]{_CLOCK}[\])）#]")
_SAID_TIME = re.compile(r"^\d\d?:\d\d(?: ?[-–] ?\d\d?:\d\d)? | ?[(（]\d\d?:\d\d[)）]")
"""A time stamp, or a time of day that somebody said."""
_HEADER_FIELDS = {
    *("date", "time", "place", "location", "duration", "length", "title", "project", "file"),
    *("transcriber", "transcribedby", "note", "notes", "age", "gender", "interview", "speakers"),
    *("interviewdate", "summarykeywords", "keywords", "关键词", "备注", "时间", "日期", "地点"),
    *("时长", "主题", "访谈时间", "访谈地点", "访谈日期", "访谈主题"),
}
_CREDIT = re.compile(r"(?i)transcribed by \S+|.{1,60} (?:started|stopped) transcription")
_SENTENCE_END = tuple(".?!…。？！")
_UNSEEN = re.compile(r"[\x00-\x08\x0e-\x1b\xad\u200b\ufeff\ufffe\uffff\ud800-\udfff]")


@dataclass(frozen=True, slots=True)
class Turn:
    speaker: str
    """Empty where the transcript does not say."""
    place: str
    text: str


class _Label(NamedTuple):
    name: str
    time: str
    rest: str


def turns_of(lines: Iterable[Line]) -> tuple[list[Turn], list[str]]:
    """The turns, and the places of headings and other lines that nobody said."""
    filled = _without_cues(_tidied_lines(list(lines)))
    labels = _labels(filled)
    texts = [label.rest if label else line.text for label, line in zip(labels, filled, strict=True)]
    is_stamped, is_monologue = _is_stamped(texts), _only_asker_is_labelled(labels)
    first = next((at for at, label in enumerate(labels) if label), 0)
    titled = first if sum(len(line.text) for line in filled[:first]) <= LONGEST_TITLE else 0
    turns: list[Turn] = []
    unsaid: list[str] = []
    speaker = time = ""

    def unstamped(stamp: re.Match[str]) -> str:
        return stamp[0] if not is_stamped and _SAID_TIME.fullmatch(stamp[0]) else ""

    for at, (line, label, text) in enumerate(zip(filled, labels, texts, strict=True)):
        if label:
            speaker, time = label.name, label.time
        elif _is_heading(line.text) or (at < titled and _is_open(line.text)):
            unsaid.append(line.place)
            continue
        if is_monologue and not label and not _goes_on_asking(line, turns):
            speaker = ""
        if (stamp := _STAMPS.match(text)) and not unstamped(stamp):
            time = stamp[1] or time
        if not (text := _STAMPS.sub(unstamped, text).strip()):
            continue
        if turns and line.wrapped and turns[-1].speaker == speaker and _is_open(turns[-1].text):
            turns[-1] = Turn(speaker, turns[-1].place, _joined(turns[-1].text, text))
        else:
            turns.append(Turn(speaker, f"{line.place}, {time}" if time else line.place, text))
    return turns, unsaid


def tidied(text: str) -> str:
    """With single spaces and no invisible characters."""
    return " ".join(_UNSEEN.sub("", unicodedata.normalize("NFC", text)).split())


def _tidied_lines(lines: Sequence[Line]) -> list[Line]:
    """Without the empty ones. A label that a tab sets off gets its colon."""
    tabbed = [_TABBED.match(line.text) for line in lines]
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
    speakers = {at: lines[at].text for at in named if re.fullmatch(_NAME, lines[at].text)}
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


def _only_asker_is_labelled(labels: Sequence[_Label | None]) -> bool:
    """As in written answers under their questions, or notes under the researcher's name."""
    asks = [role_of(label.name) == "asks" for label in labels if label]
    return any(asks) and all(asks[asks.index(True) :])


def _goes_on_asking(line: Line, turns: Sequence[Turn]) -> bool:
    said = turns[-1].text if turns else ""
    is_wrapped = line.wrapped and len(said) > 30 and _is_open(said)
    return is_wrapped or line.text.endswith(("?", "？"))


def _is_stamped(texts: Sequence[str]) -> bool:
    """Time stamps are many and only rise, unlike the times of day that people mention."""
    found = (re.findall(r"\d+", time)[:2] for text in texts for time in _SAID_TIME.findall(text))
    times = [(int(hour), int(minute)) for hour, minute in found]
    return len(times) >= max(2, min(len(texts) / 5, 5)) and times == sorted(times)


def _labels(lines: Sequence[Line]) -> list[_Label | None]:
    """`The trouble is: ...` is no label. A real one is a known role, or a name that recurs."""
    found = [_label(line) for line in lines]
    counts = Counter(folded(label.name) for label in found if label and _is_name(label.name))
    is_dialogue = len(counts) > 1 and counts.total() >= 0.6 * len(lines)
    unusual = _unusual_speakers(found)

    spelt = Counter(label.name for label in found if label)

    def is_real(label: _Label, line: Line, above: str) -> bool:
        is_plain = label.name.islower() or label.name == line.text
        if line.wrapped and _is_open(above) and is_plain and spelt[label.name] == 1:
            return bool(line.speaker)  # A sentence that wraps before `question:` or `I`.
        if line.speaker or role_of(label.name) or folded(label.name) in unusual:
            return True
        is_vouched = counts[folded(label.name)] > 1 or is_dialogue or bool(label.time)
        is_vouched |= len(counts) > 1 and " " in label.name and label.name.istitle()
        return is_vouched and _is_name(label.name)

    return [
        label if label and is_real(label, line, lines[at - 1].text if at else ".") else None
        for at, (label, line) in enumerate(zip(found, lines, strict=True))
    ]


def _unusual_speakers(labels: Sequence[_Label | None]) -> set[str]:
    """`Head teacher` and `Priya's iPhone` look like no name, but take turns with other labels."""
    said = [label for label in labels if label and not _SENTENCE.search(label.name)]
    names = [folded(label.name) for label in said]
    uses, turns = Counter(names), Counter(name for name, _ in groupby(names))
    is_all_labelled = len(said) >= 0.75 * len(labels) and max(turns.values(), default=0) > 1
    return {
        name
        for name, label in zip(names, said, strict=True)
        if turns[name] > 1
        or (uses[name] > 1 and (label.time or is_all_labelled))
        or (is_all_labelled and len(label.name.split()) <= 3)
    }


def _label(line: Line) -> _Label | None:
    if line.speaker:
        return _Label(tidied(line.speaker), "", line.text)
    text = line.text.lstrip("# ") if line.text.startswith(("# ", "##")) else line.text
    for pattern in (_HEADED, _LABELLED, _BRACKETED):
        if match := pattern.fullmatch(text):
            before, name, after, rest = match.groups("")
            is_marked = pattern is _LABELLED or (pattern is _HEADED and (before or after))
            if (is_marked or role_of(name)) and folded(name) not in _HEADER_FIELDS:
                return _Label(name.strip(), before or after, rest)
    return None


def _is_name(label: str) -> bool:
    label = re.sub(r" ?[(（].*", "", label)
    if not _PLAIN_NAME.fullmatch(label):
        return False
    words = label.replace(",", " ").split()
    if len(words) == 1:
        is_chinese = unicodedata.east_asian_width(label[0]) == "W"
        return not is_chinese or (len(words[0]) <= 6 and not set(label) & set("是说的第我"))
    capitals = [not word[0].islower() for word in words]
    return 0 < len(words) <= 4 and capitals[0] and capitals[-1] and not label.endswith(".")


def _is_heading(text: str) -> bool:
    field, *rest = re.split("[:：]", text[:40], maxsplit=1)
    is_short = len(text) < 100 and (_is_open(text) or len(text.split()) < 7)
    is_field = bool(rest) and is_short and folded(field) in _HEADER_FIELDS
    return is_field or text.startswith(("# ", "##")) or bool(_CREDIT.fullmatch(text))


def _is_open(text: str) -> bool:
    return len(text) < LONGEST_JOINED and not text.rstrip("\"'”’)").endswith(_SENTENCE_END)


def _joined(head: str, tail: str) -> str:
    is_chinese = {unicodedata.east_asian_width(c) for c in (head[-1], tail[0])} <= {"W", "F"}
    return head + tail if is_chinese or re.search(r"\w-$", head[-2:]) else f"{head} {tail}"
