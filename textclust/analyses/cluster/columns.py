"""What a column is, judging by its header and its answers."""

import re
from collections.abc import Mapping

from textclust.codes import folded
from textclust.readers.scales import KNOWN_SCALES

RECOGNISABLE = 3
"""Answers of one scale that mark a column as a rating, whatever else it holds."""

_IDENTIFIER = re.compile(r"(^|[^A-Za-z])(?i:id)$|[a-z](Id|ID)$")
_MEMBER = "student|user|respondent|participant|course|pupil|learner|candidate"
_CODE = (
    rf"({_MEMBER}|teacher|response)(id|no|nr|number|code)|{_MEMBER}"
    "|[psu]?id|identifier|code|matricola|matrikel(nummer|nr)|序号|编号|学号|工号|准?考证?号|座位?号"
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
    return bool(_IDENTIFIER.search(header) or re.fullmatch(pattern, folded(header)))


def may_number_members(header: str) -> bool:
    """`Badge no.` and its like, which count as ids only if every row has its own."""
    endings = r"(\b(no|nr|number|code|key)\.?|nummer|号|#|^(subject|subj|case|person))$"
    return bool(re.search(endings, header, re.IGNORECASE))


def is_unnamed(header: str) -> bool:
    """As is the first column where R and pandas write the rows' names."""
    return bool(re.fullmatch("Column [A-Z]|Unnamed: 0", header))


def is_bookkeeping(header: str, is_first: bool) -> bool:
    listed = re.fullmatch(_NOT_MEASURED, folded(header))
    return bool((is_first and is_unnamed(header)) or listed or names_members(header, is_first))


def numbered_ratings(answers: Mapping[str, set[str]]) -> dict[str, dict[str, int]]:
    """For each column on a known scale, the number that each answer on that scale counts as.

    Columns on one scale are numbered together, over the steps that any of them uses.
    """
    by_scale: dict[int, dict[str, dict[str, int]]] = {}
    for column, values in answers.items():
        fits = [_steps(at, values) for at in range(len(KNOWN_SCALES))]
        steps = max(fits, key=len)
        if steps and (
            len(steps) == len(values) or len(steps) >= max(RECOGNISABLE, len(values) / 2)
        ):
            by_scale.setdefault(fits.index(steps), {})[column] = steps
    numbered = {}
    for columns in by_scale.values():
        used = sorted({step for steps in columns.values() for step in steps.values()})
        for column, steps in columns.items():
            ranked = sorted((used.index(step) + 1, value) for value, step in steps.items())
            numbered[column] = {value: number for number, value in ranked}
    return numbered


def _steps(position: int, values: set[str]) -> dict[str, int]:
    scale = KNOWN_SCALES[position]
    step_of = [at for at, spellings in enumerate(scale.steps) for _ in spellings]
    return {value: step_of[code] for value in values if (code := scale.code(value)) is not None}
