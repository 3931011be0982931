"""The sheet of classes, and its copy with the teachers' names."""

from dataclasses import replace

import pandas as pd

from textclust.analyses.courses.classes import PARTS, SEVERAL, Classes
from textclust.analyses.courses.figures import Figures
from textclust.analyses.courses.layout import PLACE, measured, table, with_courses
from textclust.readers.offerings import KEY
from textclust.result import PRIVATE, Column, Groups, Table, verbatim
from textclust.wording import counted

NO_RANKING = (
    "Do not rank teachers by these figures: they also depend on the subject, the hour, the size of"
    " the class and who answered."
)


def class_table(classes: Classes, figures: Figures, flags: pd.DataFrame, all_years: bool) -> Table:
    """Return the sheet of classes: without `all_years`, those of each course's latest."""
    measure, names = figures.measure, figures.paragraph_names
    roster = _in_order(classes, figures)
    if not all_years:
        roster = roster[roster["year"] == roster.groupby("course")["year"].transform("max")]
    shares, people = (
        classes.paragraphs.pivot(index="class", columns="paragraph", values=values)
        .reindex(roster.index, columns=names)
        .astype(float)
        for values in ("share", "people")
    )
    parts = [part for part in PARTS if (classes.roster[part] != "").any()]
    frame = roster[[*KEY, *parts, "responses"]].join(measure.value(shares))
    frame["flag"] = pd.Series("class", roster.index).where(roster.index.isin(flags["class"]))
    in_pool = roster["counted_in"].map(roster["is_pool"]) & ~roster["is_pool"]
    notes = map(_note, roster["guests"], roster["is_pool"], in_pool, shares.isna().all(axis=1))
    frame["note"] = pd.array([*notes], "str")
    return table(
        "classes",
        "Classes",
        with_courses(frame, figures),
        f"{measure.name} in each class. Teachers are numbered within their course. A small class is"
        f" counted in with others, so that subtraction does not give it back. {NO_RANKING}",
        columns=[*parts, *measured(measure, verbatim(names)), "flag", "note"],
        about=Groups(dict(people.items()), keys=(*PLACE, *parts, "responses", "flag", "note")),
    )


def with_names(sheet: Table, classes: Classes, figures: Figures) -> dict[str, Table]:
    """Return the same sheet for the office alone, where the files name teachers."""
    if "teacher" not in sheet.value:
        return {}
    frame = sheet.value.copy()
    names = _in_order(classes, figures)["teacher_name"].to_numpy()
    frame.insert(frame.columns.get_loc("teacher") + 1, "teacher_name", names)
    named = replace(
        sheet,
        value=frame,
        columns=[*sheet.columns, Column("teacher_name", "Teacher's name")],
        about=figures.about,
    )
    return {f"{PRIVATE}teachers.xlsx": named}


def _in_order(classes: Classes, figures: Figures) -> pd.DataFrame:
    roster = classes.roster[classes.roster["course"].isin(figures.courses.index)]
    ordered = roster.assign(digits=roster["teacher"].str.len())
    within = ["is_pool", "term_order", "term", "section", "digits", "teacher"]
    return ordered.sort_values([*KEY, *within])


def _note(guests: int, is_pool: bool, in_pool: bool, is_hidden: bool) -> str | None:
    if in_pool:
        return f"Counted under “{SEVERAL}”"
    if is_hidden:
        return "Too few to show"
    if is_pool:
        return f"{guests} classes together; no one teacher's figure"
    return f"Includes {counted(guests, 'small class', 'small classes')}" if guests else None
