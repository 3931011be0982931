"""Registries that list an attempt once for each of a course's teachers."""

import pandas as pd

from textclust.readers.offerings import KEY
from textclust.readers.offerings.columns import TEACHER
from textclust.readers.sheet import Sheet


def once_for_all_teachers(sheet: Sheet, rows: pd.DataFrame) -> pd.DataFrame:
    """Nobody passes twice, so a pass under two teachers shows that the course lists all of them."""
    teacher = sheet.match(TEACHER)
    if teacher is None:
        return rows
    read = [sheet.cells[column] for column in sheet.account.roles if column in sheet.cells]
    attempt = rows.groupby([*KEY, "student", *read], observed=True).ngroup()
    turn = attempt.groupby([attempt, sheet.cells[teacher]], observed=True).cumcount()
    again = pd.concat([attempt, turn], axis=1).duplicated() & (rows["student"] != "")
    again &= (again & (rows["passed"] == 1)).groupby([rows[key] for key in KEY]).transform("any")
    sheet.leave_out(again, "the same attempt under another teacher")
    return rows[~again]
