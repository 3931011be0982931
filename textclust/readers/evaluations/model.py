"""What the reader is told about the evaluations, and what it makes of them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from textclust.readers.evaluations.questionnaire import Questionnaire
from textclust.readers.scales import Scale
from textclust.readers.terms import Calendar

if TYPE_CHECKING:
    from textclust.readers.evaluations.tallying import Answers

BY = "by:"
"""Before the name of a column that the results are broken down by."""
NO_TICK = -1
NO_POINTS = np.iinfo(np.int8).min
Ticks = Mapping[tuple[str, Scale], np.ndarray]
"""Each form's code on the scale, or `NO_TICK`, by question and scale."""


@dataclass(frozen=True)
class Survey:
    """What the user says of the evaluations as a whole."""

    calendar: Calendar
    questionnaire: Questionnaire = field(default_factory=Questionnaire)
    scale: Scale | None = None
    yearly_scales: Mapping[int, Scale] = field(default_factory=dict)
    """Where a year had another scale."""
    missing: Sequence[str] = ()
    min_people: int = 5
    """Above 1, figures without a number of responses are refused: they could not be hidden."""
    by: Sequence[str] = ()


@dataclass(frozen=True)
class Tally:
    """One question's answers. Both frames are indexed alike: in a `Batch` as its rows are, and
    in `Evaluations` by course and year."""

    question: str
    totals: pd.DataFrame
    """`answers`, how many of them are `positive`, and the `people` who gave them (NaN if unknown).
    For means, an answer counts as positive by how far along the scale it is."""
    scale: Scale | None = None
    counts: pd.DataFrame | None = None
    """A column for each answer that was given, named by its code on the scale."""
    judged: bool = True

    def of_rows(self, rows: pd.Index) -> "Tally":
        kept = self.totals.index.isin(rows)
        counts = None if self.counts is None else self.counts[kept]
        return replace(self, totals=self.totals[kept], counts=counts)


@dataclass
class Batch:
    """What one sheet holds. `rows` has the course and the year of each form or summary."""

    rows: pd.DataFrame
    ticks: Ticks = field(default_factory=dict)
    tallies: list[Tally] = field(default_factory=list)
    classes: list[pd.DataFrame] = field(default_factory=list)
    """Beside tallies: each question's `answers` and `enrolled`, by class and teacher."""
    comments: list[pd.DataFrame] = field(default_factory=list)
    mean_scale: Scale | None = None
    doubles: list[pd.DataFrame] = field(default_factory=list)
    """For each column that may name teachers or students: `fewest` and `forms_each` by class."""
    names: frozenset[str] = frozenset()
    """What its personal columns hold."""

    @property
    def questions(self) -> list[str]:
        return [*(question for question, _ in self.ticks), *(t.question for t in self.tallies)]


@dataclass(frozen=True)
class Evaluations:
    paragraphs: Mapping[str, str]
    """The paragraph of each question, in the questionnaire's order."""
    tallies: Sequence[Tally]
    """A question has several where files or scales differ."""
    unjudged: Sequence[Tally]
    """The questions whose good end is in doubt. They are in no other field."""
    offerings: pd.DataFrame
    """By course and year: `responses`, `enrolled`, and two figures for forms without ids, of which
    a student may have filled in one per teacher: the most `forms_each`, and the `fewest` people."""
    facts: pd.DataFrame
    """The distinct `teacher`, `questionnaire`, `programme` and `name` of each course and year."""
    forms: pd.DataFrame
    """A row per filled-in form: the position of its `offering`, and a number for the `person`."""
    ticks: Ticks
    answers: "Answers"
    comments: pd.DataFrame
    """`course`, `year`, `question`, `text`, and the `sender`'s names and ids, for masking alone."""
    commented: pd.DataFrame
    """For each comment: its `course`, `year`, `term`, `section` and `teacher`."""
    students: frozenset[str]
    """Ids that must not reach an output."""
    names: frozenset[str]
    """Names and addresses of senders and teachers."""
    mean_scale: Scale | None
    """The scale, where the files hold means."""

    @cached_property
    def points(self) -> dict[str, np.ndarray]:
        """Each form's points on each question, or `NO_POINTS`."""
        points: dict[str, np.ndarray] = {}
        for (question, scale), codes in self.ticks.items():
            worth = np.array([*(answer.points for answer in scale.answers), NO_POINTS], np.int8)
            points[question] = np.maximum(worth[codes], points.get(question, NO_POINTS))
        return points
