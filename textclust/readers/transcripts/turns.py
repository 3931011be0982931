"""From lines to turns: who speaks, where, and what, without labels and time stamps."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from textclust.codes import folded
from textclust.readers.transcripts.documents import Line
from textclust.readers.transcripts.roles import role_of

LONGEST_TITLE = 300
LONGEST_JOINED = 1500
_CLOCK = r"\d{1,3}:\d\d(?::\d\d)?(?:[.,-]\d{1,3})?"
_TIME = rf"[\[(（#]?({_CLOCK})(?: ?(?:-->|[-–]) ?{_CLOCK})?[\])）#]?"
_NAME = r"([^\W\d_][\w .,'’&()（）#·-]{0,39}?)"
_LABELLED = re.compile(
    rf"(?:{_TIME} ?)?[\[【]?{_NAME}[\]】]?(?: ?{_TIME})? ?[:：](?!//|\d\d) ?(.*)"
)
_HEADED = re.compile(rf"(?:{_TIME} )?[\[【]?{_NAME}[\]】]?(?: {_TIME})?()")
_BRACKETED = re.compile(rf"()[\[【]{_NAME}[\]】](?: ?{_TIME})? ?(.*)")
_STAMPS = re.compile(rf"^{_TIME}(?: |$)| ?[\[(（#]{_CLOCK}[\])）#]")
_HEADER_FIELDS = {
    *("date", "time", "place", "location", "duration", "length", "title", "project", "file"),
    *("transcriber", "transcribedby", "note", "notes", "age", "gender", "interview", "speakers"),
    *("interviewdate", "summarykeywords", "keywords", "关键词", "备注", "时间", "日期", "地点"),
    *("时长", "主题", "访谈时间", "访谈地点", "访谈日期", "访谈主题"),
}
_CREDIT = re.compile(r"(?i)transcribed by \S+")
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
    filled = [line._replace(text=tidied(line.text)) for line in lines]
    filled = [line for line in filled if line.text]
    labels = _labels(filled)
    first = next((at for at, label in enumerate(labels) if label), 0)
    titled = first if sum(len(line.text) for line in filled[:first]) <= LONGEST_TITLE else 0
    turns: list[Turn] = []
    unsaid: list[str] = []
    speaker = time = ""
    for at, (line, label) in enumerate(zip(filled, labels, strict=True)):
        if label:
            speaker, time = label.name, label.time
        elif _is_heading(line.text) or (at < titled and _is_open(line.text)):
            unsaid.append(line.place)
            continue
        text = label.rest if label else line.text
        if stamp := _STAMPS.match(text):
            time = stamp[1] or time
        if not (text := _STAMPS.sub("", text).strip()):
            continue
        if turns and line.wrapped and turns[-1].speaker == speaker and _is_open(turns[-1].text):
            turns[-1] = Turn(speaker, turns[-1].place, _joined(turns[-1].text, text))
        else:
            turns.append(Turn(speaker, f"{line.place}, {time}" if time else line.place, text))
    return turns, unsaid


def tidied(text: str) -> str:
    """With single spaces and no invisible characters."""
    return " ".join(_UNSEEN.sub("", unicodedata.normalize("NFC", text)).split())


def _labels(lines: Sequence[Line]) -> list[_Label | None]:
    """`The trouble is: ...` is no label. A real one is a known role, or a name that recurs."""
    found = [_label(line) for line in lines]
    counts = Counter(folded(label.name) for label in found if label and _is_name(label.name))
    is_dialogue = len(counts) > 1 and counts.total() >= 0.6 * len(lines)

    def is_real(label: _Label, line: Line) -> bool:
        if line.speaker or role_of(label.name):
            return True
        is_vouched = counts[folded(label.name)] > 1 or is_dialogue or bool(label.time)
        is_vouched |= len(counts) > 1 and " " in label.name and label.name.istitle()
        return is_vouched and _is_name(label.name)

    return [
        label if label and is_real(label, line) else None
        for label, line in zip(found, lines, strict=True)
    ]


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
    words = re.sub(r"[(（].*", "", label).replace(",", " ").split()
    if len(words) == 1:
        is_chinese = unicodedata.east_asian_width(label[0]) == "W"
        return not is_chinese or (len(words[0]) <= 6 and not set(label) & set("是说的第我"))
    capitals = [not word[0].islower() for word in words]
    return 0 < len(words) <= 4 and capitals[0] and capitals[-1] and not label.endswith(".")


def _is_heading(text: str) -> bool:
    field, *rest = re.split("[:：]", text[:40], maxsplit=1)
    is_field = bool(rest) and len(text) < 100 and folded(field) in _HEADER_FIELDS
    return is_field or text.startswith(("# ", "##")) or bool(_CREDIT.fullmatch(text))


def _is_open(text: str) -> bool:
    return len(text) < LONGEST_JOINED and not text.rstrip("\"'”’)").endswith(_SENTENCE_END)


def _joined(head: str, tail: str) -> str:
    is_chinese = {unicodedata.east_asian_width(c) for c in (head[-1], tail[0])} <= {"W", "F"}
    return head + tail if is_chinese or re.search(r"\w-$", head[-2:]) else f"{head} {tail}"
