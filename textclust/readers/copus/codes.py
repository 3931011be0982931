"""The 25 COPUS codes (Smith et al. 2013), and the ways in which sheets spell them."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby

from textclust.codes import folded

STUDENT, INSTRUCTOR = "Student", "Instructor"


@dataclass(frozen=True)
class Code:
    name: str
    meaning: str
    collapsed: str
    spellings: str = ""
    """Besides its short name. Common words end in `*`, and count only with the side."""
    parts: tuple[str, ...] = ()
    """For a sheet's own sum of codes, which is used only where those are missing."""

    @property
    def side(self) -> str:
        return self.name.split(".")[0]


def _side(side: str, collapsed: str, *codes: tuple[str, str, str]) -> list[Code]:
    return [Code(f"{side}.{short}", meaning, collapsed, words) for short, meaning, words in codes]


PROTOCOL = (
    *_side(STUDENT, "Students receiving", ("L", "listening", "listening listen receiving")),
    *_side(
        STUDENT,
        "Students working",
        ("Ind", "individual work", "individual individualthinking individualwork thinking"),
        ("CG", "clicker groups", "clickergroup clickergroups clickerdiscussion clicker*"),
        ("WG", "worksheet groups", "worksheet worksheetgroup worksheetgroups"),
        ("OG", "other group work", "othergroup othergroups othergroupwork othergroupactivity"),
        ("Prd", "predictions", "pred prediction predicting"),
        ("TQ", "tests or quizzes", "testquiz testorquiz test* quiz*"),
    ),
    *_side(
        STUDENT,
        "Students talking",
        ("AnQ", "students' answers", "ansq answering answerquestion answeringquestion"),
        ("SQ", "students' questions", "studentquestion asking* askingquestion* asksquestion*"),
        ("WC", "whole-class discussion", "wholeclass wholeclassdiscussion"),
        ("SP", "students' presentations", "studentpresentation presentation* presenting*"),
    ),
    *_side(
        STUDENT,
        "Students, other",
        ("W", "students waiting", "waiting wait"),
        ("O", "other student activity", "other"),
    ),
    *_side(
        INSTRUCTOR,
        "Instructor presenting",
        ("Lec", "lecturing", "lecturing lect lecture*"),
        ("RtW", "writing on the board", "realtimewriting writingonboard writing"),
        ("DV", "demonstrations or videos", "demovideo demo video*"),
    ),
    *_side(
        INSTRUCTOR,
        "Instructor guiding",
        ("FUp", "follow-up", "followup givingfeedback feedback*"),
        ("PQ", "posed questions", "posequestion posingquestion askingquestion*"),
        ("CQ", "clicker questions", "clickerquestion askingclickerquestion clicker*"),
        ("AnQ", "instructor's answers", "ansq answering answerquestion answeringquestion"),
        ("MG", "moving and guiding", "movingguiding movingthroughgroup moving guidinggroup"),
        ("1o1", "one-on-one help", "ooo oneoone oneonone 1on1 101 x1o1 1to1 onetoone"),
    ),
    *_side(
        INSTRUCTOR, "Instructor administering", ("Adm", "administration", "admin administration")
    ),
    *_side(
        INSTRUCTOR,
        "Instructor, other",
        ("W", "instructor waiting", "waiting wait"),
        ("O", "other instructor activity", "other"),
    ),
)


def _sum(name: str, collapsed: str, spellings: str) -> Code:
    parts = tuple(code.name for code in PROTOCOL if code.collapsed == collapsed)
    return Code(name, collapsed.lower(), collapsed, spellings, parts)


GROUP_WORK = ("Student.CG", "Student.WG", "Student.OG")
_SUMS = (
    Code("Student.GroupWork", "group work", "Students working", "gw", GROUP_WORK),
    _sum("Student.Working", "Students working", "work*"),
    _sum("Student.Talking", "Students talking", "talk* talkingtoclass"),
    _sum("Instructor.Presenting", "Instructor presenting", "present*"),
    _sum("Instructor.Guiding", "Instructor guiding", "guide*"),
)
CODES = {code.name: code for code in (*PROTOCOL, *_SUMS)}
_SIDES = {
    STUDENT: ("students", "student", "studentsdoing", "stu", "st", "s"),
    INSTRUCTOR: ("instructors", "instructor", "instructordoing", "teacher", "inst", "t", "i"),
}


def _spellings() -> dict[str, tuple[str, ...]]:
    """The codes that each folded word can mean. A bare word wins over a side and a word."""
    bare: dict[str, tuple[str, ...]] = {}
    sided: dict[str, tuple[str, ...]] = {}
    for code in CODES.values():
        for spelling in [code.name.split(".")[1], *code.spellings.split()]:
            word = folded(spelling)
            for form in {word, f"{word}s" if len(word) > 5 else word}:
                if not spelling.endswith("*"):
                    bare[form] = (*bare.get(form, ()), code.name)
                sided |= {side + form: (code.name,) for side in _SIDES[code.side]}
                sided |= {form + side: (code.name,) for side in _SIDES[code.side][:3]}
    return sided | bare | {"anqs": ("Student.AnQ",), "anqi": ("Instructor.AnQ",)}


_SPELLINGS = _spellings()
_DECORATION = re.compile(r"^(?:pct|percent(?:age)?)[ _.]|[ _.(]+(?:pct|percent(?:age)?)\)?$", re.I)


def meanings(text: str) -> tuple[str, ...]:
    """The codes that a header can mean: two for `AnQ`, `W` and `O`."""
    text = _DECORATION.sub("", text)
    # As in `Lec (lecturing)`; and R and pandas number a repeated header, as in `W.1`.
    for form in (text, re.split(r" \(| - |: ", text)[0], re.sub(r"[._]+\d+$", "", text)):
        if found := _SPELLINGS.get(folded(form)):
            return found
    return ()


def side_in(band: str) -> str | None:
    """The side that a band such as `1. Students doing` names; `""` for engagement."""
    words = {"engagement": "", "student": STUDENT, "instructor": INSTRUCTOR, "teacher": INSTRUCTOR}
    return next((side for word, side in words.items() if word in band.casefold()), None)


def resolved(
    headers: Sequence[str], bands: Sequence[str], own: Mapping[str, str]
) -> list[tuple[str, ...]]:
    """Each header's code, none, or two where neither its band nor its neighbours tell which."""
    found = [meanings(own.get(folded(header), header)) for header in headers]
    for at, band in enumerate(bands):
        words = [folded(header) for header in headers[at : at + 2]]
        if words == ["l", "m"] or (words[0] == "l" and side_in(band) == ""):
            found[at] = ()  # Low engagement.
        elif len(found[at]) > 1:
            found[at] = _on_side(found[at], side_in(band))
    certain = {codes[0] for codes in found if len(codes) == 1}
    sides = [CODES[codes[0]].side for codes in found if len(codes) == 1]
    in_two_blocks = len(list(groupby(sides))) <= 2
    side = sides[0] if sides and in_two_blocks else None
    for at, codes in enumerate(found):
        if len(codes) == 1:
            side = side and CODES[codes[0]].side
        elif codes:
            free = tuple(code for code in codes if code not in certain)
            found[at] = free if len(free) == 1 else _on_side(codes, side)
            certain.update(found[at] if len(found[at]) == 1 else ())
    return [() if its and certain & {*CODES[its[0]].parts} else its for its in found]


def _on_side(codes: tuple[str, ...], side: str | None) -> tuple[str, ...]:
    return tuple(code for code in codes if CODES[code].side == side) or codes
