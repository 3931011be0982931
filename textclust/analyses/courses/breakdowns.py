"""The figures of all courses by other columns of the evaluations, such as the campus.

A reader who adds and subtracts a year's figures for a question gives each response a weight: one
number for its class, plus one for each of its values that is shown. No such sum may rest on a few
people, so all columns are guarded together, and together with the classes.
"""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from textclust.analyses.courses.classes import Classes, fewest_people
from textclust.analyses.courses.figures import Figures, asked_in, benchmark, paragraph_means
from textclust.analyses.courses.layout import in_order, interval_columns, table, with_interval
from textclust.readers.evaluations.model import BY
from textclust.readers.evaluations.tallying import Answers
from textclust.readers.offerings import KEY
from textclust.result import Groups, Table
from textclust.wording import listed

Value = tuple[str, str]
"""A column and one of its values."""


def breakdown_table(
    names: Sequence[str], answers: Answers, classes: Classes, figures: Figures, min_people: int
) -> Table:
    """Return the figures of each value of the named columns that is safe to show."""
    columns = [BY + name for name in dict.fromkeys(names)]
    cells = _cells(columns, answers, classes, figures)
    shown = [
        rows[rows[column] == value].assign(by=column.removeprefix(BY), value=value)
        for _, rows in cells.groupby(["year", "question"])
        for column, value in safe_values(rows, columns, classes.roster, min_people)
    ]
    rows = pd.concat([cells[:0].assign(by="", value=""), *shown])
    keys = ["by", "value", "year"]
    totals = benchmark(rows.assign(weight=rows["people"]), [*keys, "question"])
    frame = paragraph_means(totals.reset_index(), figures.paragraph_of, keys).reset_index()
    frame = in_order(frame, "paragraph", figures.paragraph_names, "year", "value")
    frame = pd.concat(frame[frame["by"] == column.removeprefix(BY)] for column in columns)
    return table(
        "breakdowns",
        "Breakdowns",
        with_interval(frame, figures.measure),
        f"All courses by {listed(names)}. A value is left out if no class has {min_people} people"
        " with it, or if subtracting other figures could tell of fewer. The groups take different"
        " courses, which may explain a difference.",
        columns=["by", "value", *interval_columns(figures.measure)],
        about=Groups("responses"),
    )


def _cells(
    columns: list[str], answers: Answers, classes: Classes, figures: Figures
) -> pd.DataFrame:
    """Tally each question by class and combination of values.

    `block` numbers the sets of classes whose figure the reader knows: each class that is shown,
    with those counted in it, and the rest of each course-year.
    """
    keys = ["class", *columns]
    values = [classes.of_rows, *(answers.rows[column] for column in columns)]
    cell, index = pd.MultiIndex.from_arrays(values).factorize()
    cells = asked_in(answers.tallied(cell, index.set_names(keys)), keys)
    cells = cells.join(classes.roster[[*KEY, "counted_in"]], on="class")
    cells = cells.merge(figures.questions[[*KEY, "question"]])
    is_shown = pd.MultiIndex.from_frame(cells[["counted_in", "question"]]).isin(
        pd.MultiIndex.from_frame(classes.questions[["class", "question"]])
    )
    host = cells["counted_in"].where(is_shown, -1)
    return cells.assign(block=cells.groupby(["course", host]).ngroup())


def safe_values(
    cells: pd.DataFrame, columns: list[str], roster: pd.DataFrame, min_people: int
) -> list[Value]:
    """Return the values that may be shown together, for one year and question.

    If not all may, the earlier columns and the commoner values come first.
    """
    values: list[Value] = []
    for column in columns:
        sizes = cells.groupby(column)["people"].sum().sort_values(ascending=False, kind="stable")
        values += [(column, value) for value in sizes.index if value]
    if min_people <= 1:
        return values
    # One student may have answered in many courses, so only the people of one class are sure.
    values = [
        (column, value)
        for column, value in values
        if (cells["people"][cells[column] == value].groupby(cells["class"]).sum()).max()
        >= min_people
    ]
    has_value = np.array([cells[column] == value for column, value in values], dtype=bool).T
    if not values or _is_safe(cells, has_value, roster, min_people):
        return values
    chosen: list[int] = []
    for position in range(len(values)):
        if _is_safe(cells, has_value[:, [*chosen, position]], roster, min_people):
            chosen.append(position)
    return [values[position] for position in chosen]


def _is_safe(
    cells: pd.DataFrame, has_value: np.ndarray, roster: pd.DataFrame, min_people: int
) -> bool:
    """Test that no sum of the blocks' and the values' figures rests on under `min_people`.

    A sum that weighs each block evenly rests on whole blocks. Any other weighs some block
    unevenly. If the large cells show every contrast that all cells show, it gives two large cells
    of one block different weights, so one of them is in the sum.
    """
    patterns, pattern = np.unique(has_value, axis=0, return_inverse=True)
    merged = cells.assign(pattern=pattern).groupby(["block", "class", "pattern"], as_index=False)
    merged = merged["people"].sum()
    large = merged[fewest_people(merged, roster) >= min_people]
    return _contrasts(large, patterns) == _contrasts(merged, patterns)


def _contrasts(cells: pd.DataFrame, patterns: np.ndarray) -> int:
    """Count the independent differences between the values of cells in the same block."""
    first = cells.groupby("block")["pattern"].transform("first")
    pairs = np.unique(np.column_stack([cells["pattern"], first]), axis=0)
    differences = patterns[pairs[:, 0]].astype(float) - patterns[pairs[:, 1]]
    return int(np.linalg.matrix_rank(differences)) if len(pairs) else 0
