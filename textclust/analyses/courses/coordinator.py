"""A programme's workbook: a few sheets, each the answer to a question of its coordinator's."""

from collections.abc import Sequence
from dataclasses import replace

import pandas as pd

from textclust.analyses.courses.figures import Figures
from textclust.analyses.courses.layout import (
    in_order,
    interval_columns,
    measured,
    table,
    with_courses,
    with_interval,
)
from textclust.readers.offerings import KEY
from textclust.result import Groups, Named, Result, Table

TITLES = {
    "flags": "Which courses need a look",
    "course_by_year": "How each course compares",
    "classes": "How each class did",
    "latest_questions": "How each question was answered",
    "comments": "What students wrote",
    "course_themes": "What they praise or complain of",
    "exams": "How the exams went",
    "unjudged": "What else students answered",
}
"""By table, in the order in which they get a place."""
PRINTED = ("flags", "course_by_year", "classes", "comments")
"""The sheets that a coordinator reads through, and so are printed whole."""
ROOM = 6
"""Eight sheets, less the summary and the hidden one that its charts are drawn from."""


def for_coordinator(result: Result) -> Result:
    """Choose a coordinator's sheets. The other tables stay in the result, for programs."""
    tables = result.tables.entries
    filled = [name for name in TITLES if name in tables and _is_to_read(tables[name])]
    chosen = [_plain(tables[name]) for name in filled[:ROOM]]
    others = [
        sheet if sheet.front else replace(sheet, reader="program")
        for name, sheet in tables.items()
        if name not in filled[:ROOM]
    ]
    return replace(result, tables=Named([*chosen, *others]), brief=True)


def _is_to_read(sheet: Table) -> bool:
    return sheet.reader == "acts" and len(sheet.value) > 0


def _plain(sheet: Table) -> Table:
    """Put a table under its question, without the columns that are empty for this programme."""
    frame = sheet.value
    empty = [c for c in frame if c != "action" and (frame[c].isna() | frame[c].isin([""])).all()]
    about = sheet.about
    if isinstance(about, Groups) and isinstance(about.people, str) and about.people in empty:
        about = replace(about, people=float("nan"))
    frame = frame.drop(columns=empty)
    return replace(
        sheet, title=TITLES[sheet.name], value=frame, about=about, print_all=sheet.name in PRINTED
    )


def latest_questions(scope: Figures, everyone: Figures) -> Sequence[Table]:
    """Return each course's latest year, beside the one before it."""
    measure, rows = scope.measure, scope.questions
    if rows.empty or measure.of_exams:
        return []
    rows = rows.assign(before=rows.groupby(["course", "question"])["share"].shift())
    rows = rows[rows["year"] == rows.groupby("course")["year"].transform("max")]
    rows = in_order(rows, "question", [*scope.paragraph_of], *KEY)
    frame = with_interval(rows.drop(columns="before"), measure)
    usual = everyone.question_totals["share"].reindex(
        pd.MultiIndex.from_frame(rows[["year", "question"]])
    )
    frame["before"] = measure.value(rows["before"])
    if len(everyone.courses) > 1:
        frame["all_courses"] = measure.value(usual).to_numpy()
    sheet = table(
        "latest_questions",
        TITLES["latest_questions"],
        with_courses(frame, scope),
        "Each course's latest year. The 95% interval shows how far chance could move a figure.",
        columns=[*interval_columns(measure), *measured(measure, {"before": "Time before"}, False)],
        about=Groups(rows["people"]),
    )
    return [sheet]
