"""What the names of a sheet, its file and its folders say of the course and the year."""

import re
from dataclasses import dataclass
from pathlib import PurePath

import pandas as pd

from textclust.readers.sheet import Sheet
from textclust.readers.terms import Calendar, Term

_EXPORTED = re.compile(
    r"(?i)^feedback_(?=.)|(?<=.)\s*\((?:responses|risposte|antworten|回复|回應|1-\d+)\).*"
)
"""What Moodle, Google Forms and Microsoft Forms add to a form's title to name its file."""
_UNNAMED = re.compile(r"(?i)(sheet|foglio|tabelle|工作表)\s?\d*")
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

    def course(self, years: pd.Series) -> str:
        """A number that is not the year of the rows is part of the code."""
        if not self.is_open or years.between((self.term.year or 0) - 1, self.term.year).any():
            return self.rest
        return self.text


def names_of(sheet: Sheet, calendar: Calendar) -> list[Name]:
    """The sheet's, the file's, and the folders' from the inside out."""
    file = PurePath(sheet.grid.file if sheet.grid.path else "")
    texts = [sheet.grid.name or "", _EXPORTED.sub("", file.stem), *file.parent.parts[::-1]]
    return [Name(text, *calendar.in_name(text)) for text in texts]


def course_names(sheet: Sheet, calendar: Calendar) -> list[Name]:
    """The names that stand for the course. A lone sheet's name seldom does."""
    own, *others = names_of(sheet, calendar)
    siblings = sum(a.file.startswith(f"{sheet.grid.file}, ") for a in sheet.log.accounts)
    if siblings > 1 and own.rest and not _UNNAMED.fullmatch(own.rest):
        return [own]
    named = [name for name in others if name.rest and name.rest.casefold() not in calendar.seasons]
    coded = [name for name in named if name.is_open or _LIKE_A_CODE.search(name.rest)]
    return coded[:1] or named[::-1]
