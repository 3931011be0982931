"""Academic years and terms, as offices write them.

A year is the number of the academic year's first calendar year: spring 2014 is in 2013.
"""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date
from typing import NamedTuple

import numpy as np
import pandas as pd

from textclust.errors import InputError
from textclust.readers.dates import MONTH_OF
from textclust.readers.numbers import MISSING
from textclust.readers.scales import spelling
from textclust.wording import listed

_SEASON_WORDS = {
    "autumn": "autumn fall fa au aut ws wise wintersemester herbst autunno 秋 秋季",
    "winter": "winter wi win inverno 冬 冬季",
    "spring": "spring sp spr ss sose sommersemester primavera 春 春季",
    "summer": "summer su sum estate 夏 夏季",
}
SEASONS = {word: season for season, words in _SEASON_WORDS.items() for word in words.split()}
_ORDINALS = {
    word: place
    for place, words in enumerate(
        ("1 i first primo 一 上", "2 ii second secondo 二 下", "3 iii third 三", "4 iv fourth 四"),
        1,
    )
    for word in words.split()
}
_FILLER = re.compile(
    r"\b(?:a\.? ?a\b\.?|ay|academic|year|anno|accademico|semest(?:er|re)|sem|term|quarter|session)"
    r"(?![a-z])|(?<=\d)(?:st|nd|rd|th)\b|学年|學年|学期|學期|年度?|第"
)
_SPAN = re.compile(r"(?<!\d)((?:19|20)?\d\d)\s*[-–—/ ]\s*((?:19|20)?\d\d)(?!\d)")
_JOINED_SPAN = re.compile(r"(?<!\d)((?:19|20)\d\d)((?:19|20)?\d\d)(?!\d)")
_YEAR = re.compile(r"(?<!\d)(?:19|20)\d\d(?!\d)")
_SHORT_YEAR = re.compile(r"(?<!\d)\d\d(?!\d)")
_WORD = re.compile(r"[^\W\d]+|\d+")


class Term(NamedTuple):
    """What a label says. Any part may be absent."""

    year: int | None = None
    season: str | None = None
    place: int | None = None
    """1 for the first term of the year."""
    certain: bool = False
    """The label itself shows which academic year it means, as `2013/14` and `Fall 2013` do."""


class UnknownTermError(ValueError):
    """A code such as F24, which is a fall in one country and a spring in another."""


def year_label(year: float | None) -> str:
    """`2024/25`, or nothing for files without years."""
    return "" if not year or pd.isna(year) else f"{int(year)}/{(int(year) + 1) % 100:02d}"


def _four_digits(year: str) -> int:
    return int(year) if len(year) == 4 else int(year) + (1900 if int(year) >= 70 else 2000)


def _span(text: str) -> re.Match[str] | None:
    spans = (*_SPAN.finditer(text), *_JOINED_SPAN.finditer(text))
    return next((s for s in spans if (int(s[1]) + 1) % 100 == int(s[2]) % 100), None)


@dataclass(frozen=True)
class Calendar:
    """When terms start, as (month, day) from the first of the year, and the user's term codes."""

    starts: tuple[tuple[int, int], ...]
    seasons: Mapping[str, str]

    @classmethod
    def of(cls, term_starts: str = "09-01,03-01", codes: Mapping[str, str] = {}) -> "Calendar":
        try:
            days = [date.fromisoformat(f"2000-{day.strip()}") for day in term_starts.split(",")]
        except ValueError:
            raise InputError(
                f"--term-starts '{term_starts}' is not a list of months and days like 09-01,03-01.",
                option="term_starts",
            ) from None
        own = {spelling(code): SEASONS.get(spelling(word), "") for code, word in codes.items()}
        if "" in own.values():
            seasons = listed(_SEASON_WORDS, last="or")
            raise InputError(f"--terms must give each code as {seasons}.", option="terms")
        return cls(tuple(dict.fromkeys((d.month, d.day) for d in days)), SEASONS | own)

    def year_of_season(self, calendar_year: int, season: str | None) -> int:
        """The academic year that holds this season of a calendar year."""
        starts_late = self.starts[0][0] >= 6
        return calendar_year - (starts_late and season not in (None, "autumn"))

    def place_of(self, term: Term) -> int | None:
        """Which term of the year it is, from 1."""
        if term.place or not term.season:
            return term.place
        terms = len(self.starts)
        later = {"autumn": 1, "winter": 1 + (terms > 2), "spring": 2 + (terms > 2)}
        return min(later.get(term.season, terms), terms)

    def dated(self, dates: pd.Series) -> tuple[pd.Series, pd.Series]:
        """The academic year of each date, and its term from 1."""
        day = dates.dt.month * 100 + dates.dt.day
        starts = np.array([month * 100 + first for month, first in self.starts])
        whole_year = 1300
        since_start = (day - starts[0]) % whole_year
        place = np.searchsorted(np.sort((starts - starts[0]) % whole_year), since_start, "right")
        term = pd.Series(place, index=dates.index).where(dates.notna())
        return dates.dt.year - (day < starts[0]), term

    def term(self, label: str) -> Term:
        """Read a cell that holds a year, a term or both, and nothing else."""
        text = "" if label.casefold() in MISSING else _FILLER.sub(" ", spelling(label))
        span = _span(text)
        found = span or _YEAR.search(text) or _SHORT_YEAR.search(text)
        words = _WORD.findall(text.replace(found[0], " ", 1) if found else text)
        season = next((self.seasons[word] for word in words if word in self.seasons), None)
        place = next((_ORDINALS[word] for word in words if word in _ORDINALS), None)
        if span:
            return Term(_four_digits(span[1]), season, place, certain=True)
        if found and len(found[0]) == 4 and not season and len(words) == 1 and words[0] in MONTH_OF:
            year, term = self.dated(
                pd.Series([pd.Timestamp(int(found[0]), MONTH_OF[words[0]], 15)])
            )
            return Term(int(year[0]), None, int(term[0]), certain=True)
        if unknown := [w for w in words if w not in self.seasons and w not in _ORDINALS]:
            if found and len(unknown) == 1 and unknown[0].isalpha():
                raise UnknownTermError(unknown[0].upper())
            raise ValueError(label)
        if not found:
            return Term(None, season, place)
        if len(found[0]) == 2 and not season:
            raise ValueError(label)
        year = self.year_of_season(_four_digits(found[0]), season)
        return Term(year, season, place, certain=bool(season))

    def in_name(self, name: str) -> tuple[Term, str]:
        """The year in a file's or a sheet's name, and the rest of that name."""
        text = name.replace("_", " ")
        seasons = "|".join(sorted(map(re.escape, self.seasons), key=len, reverse=True))
        months = "|".join(f"{month}|{month.title()}" for month in MONTH_OF)  # MAR 2010 is a course.
        year, either = r"(?:19|20)\d\d", r"(?:19|20)?\d\d"
        patterns = (
            rf"(?<![a-z])(?:(?:{seasons}|a\.?a\.?|ay) ?)?(?<!\d)(?<!\d[-./]){either}[-–/ ]{either}"
            rf"(?![-./]?\d\d)(?:学年|學年)?(?:[- ]?(?:{seasons}|第.学期|[12])(?![a-z\d]))?",
            rf"(?<![a-z])(?:(?:{seasons})[- ]?{either}|{year}年?[- ]?(?:{seasons}))(?![a-z\d])",
            rf"(?<![a-z])(?-i:{months})[- ]{year}(?![a-z\d]|[-./]\d)",
            rf"(?<![a-z\d]){year}(?![a-z\d]|[-./]\d)年?",
        )
        for pattern in patterns:
            for found in reversed(list(re.finditer(pattern, text, re.IGNORECASE))):
                try:
                    term = self.term(found[0])
                except ValueError:
                    continue
                if term.certain or pattern is patterns[-1]:
                    rest = re.sub(r"\( *\)", "", f"{name[: found.start()]} {name[found.end() :]}")
                    return term, " ".join(rest.strip(" _-–.,").split())
        return Term(), name
