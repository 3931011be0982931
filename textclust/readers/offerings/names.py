"""What the names of a sheet, its file and its folders say of the course and the year."""

import re
from dataclasses import dataclass
from pathlib import PurePath

import pandas as pd

from textclust.readers.sheet import Sheet
from textclust.readers.terms import Calendar, Term

_EXPORTED = re.compile(
    r"(?i)^feedback_(?=.)|(?<=.)\s*\((?:responses|risposte|antworten|回复|回應|1-\d+)\).*"
    r"|(?<=.)_[a-z]+[ +]\d\d?,[ +]\d{4}_\d\d\.\d\d$"
)
"""What Moodle, Google Forms, Microsoft Forms and Qualtrics add to a title to name its file."""
_UNNAMED = re.compile(
    r"(?i)(?:(?:sheet|foglio|tabelle|工作表|results?|responses?|survey|export|evaluations?|evals?"
    r"|feedback|data|questionario?|risposte|问卷|结果|grades?|marks|exams?|voti|esami|成绩)"
    r"[\W\d_]*)+"
)
_BESIDE_A_CODE = re.compile(
    r"(?i)\(?(?:final|copy|new|updated|revised|corrected|course|students?|report|v\d+)\)?|\(\d\)|-"
)
"""Words that tell files apart, but not courses."""
_LIKE_A_CODE = re.compile(r"\d{3}")
_SUBJECT_AND_NUMBER = re.compile(r"[A-Z]{2,5}[ _-]\d{4}")


@dataclass(frozen=True)
class Name:
    text: str
    term: Term
    rest: str
    """What is left without the term."""

    @property
    def is_open(self) -> bool:
        """`ENGL 2010` may be a course, or a course and its year."""
        return bool(self.term.year and _SUBJECT_AND_NUMBER.fullmatch(self.text))


def names_of(sheet: Sheet, calendar: Calendar) -> list[Name]:
    """The sheet's, the file's, and the folders' from the inside out."""
    file = PurePath(sheet.grid.file if sheet.grid.path else "")
    texts = [sheet.grid.name or "", _EXPORTED.sub("", file.stem), *file.parent.parts[::-1]]
    return [Name(text, *calendar.in_name(text)) for text in texts]


def course_named(sheet: Sheet, calendar: Calendar, years: pd.Series) -> str:
    """By the sheet among several, or by the file, with its folders unless it has a code."""
    names = names_of(sheet, calendar)
    is_dated = any(name.term.certain for name in names)

    def without_year(name: Name) -> str:
        """A number that is not the year of the rows is part of the name."""
        year = name.term.year
        if year and not name.term.certain and name.rest:
            return name.text if is_dated or not years.between(year - 1, year).any() else name.rest
        return name.rest

    own, *others = map(without_year, names)
    siblings = sum(a.file.startswith(f"{sheet.grid.file}, ") for a in sheet.log.accounts)
    if siblings > 1 and own and not _UNNAMED.fullmatch(own):
        return own
    file, *folders = others
    folders = [text for text in folders if not _is_term(text, calendar)]
    folders = [text for text in folders if text and not _UNNAMED.fullmatch(text)]
    named = [file, *folders] if file and not (folders and _UNNAMED.fullmatch(file)) else folders
    if named and _LIKE_A_CODE.search(named[0]):
        words = re.findall(r"[^ _]+", named[0])
        kept = (w for w in words if not (_UNNAMED.fullmatch(w) or _BESIDE_A_CODE.fullmatch(w)))
        return " ".join(kept).strip("-") or file
    return " / ".join(named[::-1])


def _is_term(text: str, calendar: Calendar) -> bool:
    try:
        return any(calendar.term(text))
    except ValueError:
        return False
