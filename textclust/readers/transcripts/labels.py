"""Which lines start with a speaker's label, and which only look as if they did."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import groupby
from typing import NamedTuple

from textclust.codes import folded, tidied
from textclust.readers.transcripts.documents import Line
from textclust.readers.transcripts.roles import role_of

LONGEST_JOINED = 1500
CLOCK = r"\d{1,3}:\d\d(?::\d\d)?(?:[.,-]\d{1,3})?"
_DAY = r"\d{4}[-/]\d\d?[-/]\d\d? "
TIME = rf"[\[(（#]?(?:{_DAY})?({CLOCK})(?: ?(?:-->|[-–]) ?{CLOCK})?[\])）#]?"
NAME = r"([\w+][^:：\[\]【】?!？！。，\"“”]{0,59}?(?: \[[^\W\d][^\[\]]{0,29}\])?)"
_PLAIN_NAME = re.compile(r"[^\W\d_][\w .,'’&()（）#·-]{0,39}")
_SENTENCE = re.compile(
    r"(?i)^(?:for|so|and|but|then|in|it|we|they)\s|^[第我]|[是说如点讲]$|.{3}回答$"
    r"|\s(?:is|was|are|were|be|said|says|like|this|that|me|you|things?|example|question)$"
)
_LABELLED = re.compile(rf"(?:{TIME} ?)?[\[【]?{NAME}[\]】]?(?: ?{TIME})? ?[:：](?!//|\d\d) ?(.*)")
_HEADED = re.compile(rf"(?:{TIME} )?[\[【]?{NAME}[\]】]?(?: {TIME})?()")
_BRACKETED = re.compile(rf"()[\[【]{NAME}[\]】](?: ?{TIME})? ?(.*)")
HEADER_FIELDS = {
    *("date", "time", "place", "location", "duration", "length", "title", "project", "file"),
    *("transcriber", "transcribedby", "note", "notes", "age", "gender", "interview", "speakers"),
    *("interviewdate", "summarykeywords", "keywords", "关键词", "备注", "时间", "日期", "地点"),
    *("时长", "主题", "访谈时间", "访谈地点", "访谈日期", "访谈主题"),
}
_SENTENCE_END = tuple(".?!…。？！")


class Label(NamedTuple):
    name: str
    time: str
    rest: str


def labels_of(lines: Sequence[Line], named: Iterable[str] = ()) -> list[Label | None]:
    """`The trouble is: ...` is no label. A real one is a role, is `named`, or recurs."""
    found = _with_bare_names([_label(line) for line in lines], lines)
    counts = Counter(folded(label.name) for label in found if label and is_name(label.name))
    is_dialogue = len(counts) > 1 and counts.total() >= 0.6 * len(lines)
    unusual = _unusual_speakers(found) | {*map(folded, named)}

    spelt = Counter(label.name for label in found if label)
    askers = [name for name in spelt if role_of(name) == "interviewer"]
    once = {
        name for name, uses in spelt.items() if uses == 1 and name.istitle() and not role_of(name)
    }

    def is_real(label: Label, line: Line, above: str) -> bool:
        is_plain = label.name.islower() or label.name == line.text
        if line.wrapped and is_open(above) and is_plain and spelt[label.name] == 1:
            return bool(line.speaker)  # A sentence that wraps before `question:` or `I`.
        if label.name == "Question" and spelt[label.name] == 1 and len(askers) > 1:
            return False  # One that somebody asks themselves.
        if line.speaker or role_of(label.name):
            return True
        if line.text.startswith("#") and spelt[label.name] == 1:
            return False  # A heading that ends in a colon.
        is_vouched = counts[folded(label.name)] > 1 or is_dialogue or bool(label.time)
        is_vouched |= bool(askers) and len(once) > 1 and label.name in once
        is_vouched |= len(counts) > 1 and " " in label.name and label.name.istitle()
        return folded(label.name) in unusual or (is_vouched and is_name(label.name))

    return [
        label if label and is_real(label, line, lines[at - 1].text if at else ".") else None
        for at, (label, line) in enumerate(zip(found, lines, strict=True))
    ]


def _with_bare_names(labels: list[Label | None], lines: Sequence[Line]) -> list[Label | None]:
    """Where `Interviewer` has a line to itself, so may a name."""
    uses = Counter(line.text for line in lines if len(line.text) <= 30 and is_open(line.text))
    bare = {text for text, count in uses.items() if count > 1}
    if not any(role_of(text) == "interviewer" for text in bare):
        return labels
    return [
        Label(line.text, "", "")
        if not label and line.text in bare and is_name(line.text)
        else label
        for label, line in zip(labels, lines, strict=True)
    ]


def _unusual_speakers(labels: Sequence[Label | None]) -> set[str]:
    """`Head teacher` and `Priya's iPhone` look like no name, but take turns with other labels."""
    plausible = [label for label in labels if label and not _SENTENCE.search(label.name)]
    names = [folded(label.name) for label in plausible]
    uses, turns = Counter(names), Counter(name for name, _ in groupby(names))
    is_all_labelled = len(plausible) >= 0.75 * len(labels) and max(turns.values(), default=0) > 1
    return {
        name
        for name, label in zip(names, plausible, strict=True)
        if turns[name] > 1
        or (uses[name] > 1 and (label.time or is_all_labelled))
        or (is_all_labelled and len(label.name.split()) <= 2)
    }


def _label(line: Line) -> Label | None:
    if line.speaker or line.unsaid:
        return Label(tidied(line.speaker), "", line.text) if line.speaker else None
    text = line.text.lstrip("# ") if line.text.startswith(("# ", "##")) else line.text
    text = re.sub(r"^(\*\*|__)(.{1,60}?)\1", r"\2", text)  # Bold, as pasted into plain text.
    for pattern in (_HEADED, _LABELLED, _BRACKETED):
        if match := pattern.fullmatch(text):
            before, name, after, rest = match.groups("")
            is_marked = pattern is _LABELLED or (pattern is _HEADED and (before or after))
            if (is_marked or role_of(name)) and folded(name) not in HEADER_FIELDS:
                return Label(name.strip(), before or after, rest)
    return None


def is_name(label: str) -> bool:
    label = re.sub(r" ?[(（\[].*", "", label)
    if not _PLAIN_NAME.fullmatch(label):
        return False
    words = label.replace(",", " ").split()
    if len(words) == 1:
        is_chinese = unicodedata.east_asian_width(label[0]) == "W"
        return not is_chinese or (len(words[0]) <= 6 and not set(label) & set("是说的第我"))
    capitals = [not word[0].islower() for word in words]
    return 0 < len(words) <= 4 and capitals[0] and capitals[-1] and not label.endswith(".")


def is_open(text: str) -> bool:
    return len(text) < LONGEST_JOINED and not text.rstrip("\"'”’)").endswith(_SENTENCE_END)
