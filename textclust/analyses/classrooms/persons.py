"""Who taught the sessions, so that many sessions of one instructor count as one person."""

import pandas as pd

from textclust.analyses.classrooms.members import Members


def persons_of(members: Members) -> list[str | None] | None:
    """Each member's instructor or else its course: whichever column allows the fewest people."""
    columns = members.taught.dropna(axis=1, how="all")
    if columns.columns.empty:
        return None
    fewest = columns[columns.nunique().idxmin()]
    return [None if pd.isna(person) else str(person) for person in fewest]
