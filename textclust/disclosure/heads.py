"""Counting the people behind figures on a table whose rows may each stand for several."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from textclust.disclosure.people import People


class Heads:
    """Applies the rules of `People` to rows, given how many people each stands for."""

    def __init__(self, people: np.ndarray, min_people: int) -> None:
        # More copies of a row than a figure needs would change no decision.
        self.rows = np.repeat(np.arange(len(people)), np.minimum(people, min_people).astype(int))
        self.people = People.of(np.arange(len(self.rows)), min_people)

    def pooled(self, column: pd.Series) -> pd.Series:
        """Return a column of categories with the rare ones pooled, and the pool last."""
        before = column.iloc[self.rows].reset_index(drop=True).astype("str")
        names = dict(zip(before, self.people.pooled(before), strict=True))
        kept = [name for name in column.cat.categories if names.get(name) == name]
        order = [*kept, *sorted({name for name in names.values() if pd.notna(name)} - {*kept})]
        return pd.Series(pd.Categorical(column.astype("str").map(names), order), column.index)

    def in_large_groups(self, column: pd.Series, labels: np.ndarray) -> pd.Series:
        """Return the column without the groups in which too few have a value."""
        known = pd.Series(labels).where(column.notna() & (labels >= 0)).iloc[self.rows]
        return column.where(np.isin(labels, known[self.people.enough(known)]))

    def figures(
        self, column: pd.Series, labels: np.ndarray
    ) -> Iterator[tuple[str | None, np.ndarray, np.ndarray]]:
        """Yield what to average, and the people behind it in each group: the column itself (under
        the name None), or each of its categories as 0 and 1."""
        members = [labels[self.rows] == group for group in range(labels.max() + 1)]
        values = column.iloc[self.rows].reset_index(drop=True)
        if column.dtype.kind == "f" and column.nunique() > 2:
            behind = [
                self.people.behind_average(values, rows) if values[rows].count() else 0
                for rows in members
            ]
            yield None, column.to_numpy(), np.array(behind)
            return
        plain = values if column.dtype.kind == "f" else values.astype("str")
        counts = pd.DataFrame([self.people.behind_shares(plain, rows) for rows in members])
        if column.dtype.kind == "f":
            yield None, column.to_numpy(), counts.min(axis=1).fillna(0).to_numpy()
            return
        for category in (name for name in column.cat.categories if name in counts):
            chosen = (column == category).astype(float).where(column.notna())
            yield category, chosen.to_numpy(), counts[category].to_numpy()
