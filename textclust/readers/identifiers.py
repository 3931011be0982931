"""Columns that name or number the rows of a table, and measure nothing."""

import re
from collections.abc import Sequence

from textclust.readers.asking import asked_for

_IDENTIFIER = re.compile(r"(^|[^A-Za-z])(?i:id)$|[a-z](Id|ID)$")
_PERSON = "student|user|respondent|participant|pupil|learner|candidate"
_MEMBER = f"{_PERSON}|course"
_CODE = (
    rf"({_MEMBER}|teacher|response)(id|no|nr|number|code)|{_MEMBER}"
    "|[psu]?id|idnumber|identifier|code|matricola|matrikel(nummer|nr)|序号|编号|学号|工号|准?考证?号|座位?号"
    "|(roll|seat|reg|registration|enroll?ment|matric|matriculation|admission|serial)(no|nr|number)"
)
_NOT_MEASURED = (
    r"(row|case|record)?(id|no|nr|number)|row(names?)?|index|unnamed\d+"
    r"|(true|known)?(label|cluster|group)|(first|last|full|user|sur)?name|姓名"
    r"|(tele|mobile)?phone(number)?|mobile|手机号?码?|电话|zip(code)?|post(al)?code"
)


def names_members(header: str, is_first: bool) -> bool:
    """`Student ID` does anywhere, but `Teacher` only as the first column: it may be a rating."""
    pattern = f"{_CODE}|teacher" if is_first else _CODE
    return bool(_IDENTIFIER.search(header) or re.fullmatch(pattern, asked_for(header)))


def may_number_members(header: str) -> bool:
    """`Badge no.` and its like, which count as ids only if every row has its own."""
    endings = r"(\b(no|nr|number|code|key)\.?|nummer|号|#|^(subject|subj|case|person))$"
    return bool(re.search(endings, header, re.IGNORECASE))


def is_unnamed(header: str) -> bool:
    """As is the first column where R and pandas write the rows' names."""
    return bool(re.fullmatch("Column [A-Z]|Unnamed: 0", header))


def is_bookkeeping(header: str, is_first: bool) -> bool:
    listed = re.fullmatch(_NOT_MEASURED, asked_for(header))
    return bool((is_first and is_unnamed(header)) or listed or names_members(header, is_first))


def lists_people(header: str, values: Sequence[str]) -> bool:
    """A column `Student` may hold codes, or names and addresses."""
    if not re.fullmatch(_PERSON, asked_for(header)):
        return False
    named = sum(bool(re.search(r"@|^\D+[ ,]\D+$|^[\u4e00-\u9fff]+$", value)) for value in values)
    return 2 * named > len(values)
