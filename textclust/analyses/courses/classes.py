"""The figures of each class: a course's term, section and teacher.

A course's figure holds all its classes, so one that is merely left out could be got back by
subtracting the others. A small class is therefore counted in with the smallest of the large ones.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from textclust.analyses.courses.figures import Figures, asked_in, paragraph_means
from textclust.readers.evaluations.forms import CLASS
from textclust.readers.evaluations.model import Tally
from textclust.readers.evaluations.tallying import Answers
from textclust.readers.offerings import KEY
from textclust.readers.scales import spelling

PARTS = ["term", "section", "teacher"]


@dataclass(frozen=True)
class Classes:
    """Classes are numbered, in the column or index `class`."""

    roster: pd.DataFrame
    """`course`, `year`, `term`, `term_order`, `section`, the `teacher` as a number within the
    course and the real `teacher_name`, a `label`, `responses`, the class that it is `counted_in`,
    and how many small classes are its `guests`."""
    of_rows: np.ndarray
    """The class of each of the answers' rows."""
    questions: pd.DataFrame
    """As in `Figures`, with `class`. Only what may be shown."""
    paragraphs: pd.DataFrame
    tallies: Sequence[Tally]
    """By class, with what may not be shown."""


def classes_of(answers: Answers, figures: Figures, min_people: int) -> Classes:
    roster, of_rows = _roster(answers)
    tallies = answers.tallied(of_rows, roster.index)
    asked = asked_in(tallies, ["class"])
    asked["fewest"] = fewest_people(asked, roster)
    sizes = asked.groupby("class")[["people", "fewest"]].max().reindex(roster.index, fill_value=0)
    host = _hosts(roster, sizes["fewest"], min_people)
    if (host != roster.index).any():
        # The same students may be in several of the classes, so only the largest is sure.
        fewest = asked.groupby([asked["class"].map(host), "question"])["fewest"].max()
        tallies = answers.tallied(host.to_numpy()[of_rows], roster.index)
        asked = asked_in(tallies, ["class"]).join(fewest, on=["class", "question"])
    asked = asked.join(roster[KEY], on="class").merge(figures.questions[[*KEY, "question"]])
    questions = asked[_may_be_shown(asked, min_people)]
    is_guest = (host != roster.index) & (sizes["people"] > 0)
    roster = roster.assign(
        responses=asked.groupby("class")["people"].max(),
        counted_in=host,
        guests=is_guest.groupby(host).sum().reindex(roster.index, fill_value=0),
    )
    return Classes(roster, of_rows, questions, paragraphs_in(questions, figures), tallies)


def paragraphs_in(questions: pd.DataFrame, figures: Figures) -> pd.DataFrame:
    """Return each class's paragraphs, taking answers to be as alike as in the whole course."""
    means = paragraph_means(questions, figures.paragraph_of, ["class", *KEY]).reset_index()
    least = paragraph_means(figures.questions, figures.paragraph_of, KEY)["weight"]
    gain = figures.paragraphs.set_index([*KEY, "paragraph"])["weight"] / least
    gains = means.join(gain.rename("gain"), on=[*KEY, "paragraph"])["gain"]
    return means.assign(weight=(means["weight"] * gains).round(8))


def fewest_people(asked: pd.DataFrame, roster: pd.DataFrame) -> pd.Series:
    """Return how many people surely gave the answers in each row of `asked`, by its `class`."""
    sizes = asked[["class"]].join(roster[["again", "forms_each", "enrolled"]], on="class")
    people = np.fmax(asked["people"] - sizes["again"], asked["people"] / sizes["forms_each"])
    return people.clip(upper=sizes["enrolled"].where(sizes["enrolled"] > 0))


def _roster(answers: Answers) -> tuple[pd.DataFrame, np.ndarray]:
    rows = answers.rows
    same = {name: spelling(name) for name in rows["teacher"].unique()}
    grouped = rows.assign(who=rows["teacher"].map(same)).groupby([*CLASS, "who", "turn"])
    roster = grouped.agg(
        teacher_name=("teacher", "min"),
        term_order=("term_order", "min"),
        enrolled=("enrolled", "max"),
        rows=("teacher", "size"),
    ).reset_index()
    roster = roster.join(answers.doubles, on=CLASS).rename_axis("class")
    roster["again"] = (roster.groupby(CLASS)["rows"].transform("sum") - roster["fewest"]).fillna(0)
    # By first appearance and size: the order of the alphabet would hint at the names.
    ordered = roster.sort_values(["year", "term_order", "rows"], ascending=[True, True, False])
    firsts = ordered[ordered["who"] != ""].drop_duplicates(["course", "who"])
    numbers = (firsts.groupby("course").cumcount() + 1).set_axis(
        pd.MultiIndex.from_frame(firsts[["course", "who"]])
    )
    teachers = ("Teacher " + numbers.astype("str")).rename("teacher")
    roster = roster.join(teachers, on=["course", "who"]).fillna({"teacher": "", "forms_each": 1})
    roster["section"] = [*map(_without_name, roster["section"], roster["teacher_name"])]
    turns = roster.groupby([*CLASS, "who"])["turn"].transform("size")
    told_apart = roster["section"] + " class " + (roster["turn"] + 1).astype("str") + " of "
    roster["section"] = roster["section"].mask(
        turns > 1, (told_apart + turns.astype("str")).str.strip()
    )
    roster["label"] = [*map(_label, *(roster[part] for part in PARTS))]
    return roster.drop(columns=["who", "turn", "rows", "fewest"]), grouped.ngroup().to_numpy()


def _without_name(section: str, teacher: str) -> str:
    """Mask the teacher's name in a section's: some offices call a section after its teacher."""
    for word in re.findall(r"[^\W\d_]{2,}", teacher) if section else ():
        name = rf"(?<![a-z]){word}(?![a-z])" if word.isascii() else word
        section = re.sub(name, "[name]", section, flags=re.IGNORECASE)
    return section


def _label(term: str, section: str, teacher: str) -> str:
    term = f"term {term}" if term.isdecimal() else term
    section = section if not section or " " in section else f"section {section}"
    return ", ".join(filter(None, [term, section, teacher]))


def _hosts(roster: pd.DataFrame, fewest: pd.Series, min_people: int) -> pd.Series:
    """Return the class in which each is counted: itself, unless it is small."""
    small = fewest < min_people
    classes = roster[KEY].assign(number=roster.index, small=small, fewest=fewest)
    host = classes.sort_values(["small", "fewest"]).groupby(KEY)["number"].transform("first")
    return classes["number"].mask(small, host).rename("class")


def _may_be_shown(asked: pd.DataFrame, min_people: int) -> pd.Series:
    """Mark the figures to show. Where a class's is hidden, so is the next smallest class's."""
    asked = asked.sort_values(["fewest", "class"])
    small, line = asked["fewest"] < min_people, [asked[key] for key in (*KEY, "question")]
    is_next = (~small).groupby(line).cumsum() == 1
    return ~(small | (is_next & small.groupby(line).transform("any"))).sort_index()
