"""Counting the people behind figures, so that none is about a few of them, even by subtraction."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

OTHER = "(other)"


@dataclass(frozen=True)
class People:
    """Who is behind each member, and how many of them a figure needs.

    Every array and series that its methods take has a row per member, in the members' order.
    """

    codes: np.ndarray
    """Members of one person, such as an instructor's sessions, share a code."""
    least: int

    @classmethod
    def of(cls, persons: ArrayLike, least: int) -> "People":
        """Members whose person is missing may all be one."""
        return cls(pd.factorize(pd.Series(persons))[0], least)

    def among(self, rows: ArrayLike) -> "People":
        return People(self.codes[np.asarray(rows)], self.least)

    def count(self, rows: ArrayLike) -> int:
        """An unknown person may be any of the known ones, and so adds to none."""
        codes = pd.unique(self.codes[np.asarray(rows, dtype=bool)])
        return int((codes >= 0).sum()) or len(codes)

    def behind(self, kinds: ArrayLike) -> np.ndarray:
        """For each member, the people who are of its kind; 0 where the kind is missing."""
        kind, names = pd.factorize(pd.Series(kinds))
        known = pd.Series(self.codes).where(self.codes >= 0).groupby(kind).nunique()
        return np.append(known.reindex(range(len(names))).clip(lower=1), 0)[kind]

    def enough(self, kinds: ArrayLike) -> np.ndarray:
        """Which members are of a kind with enough people."""
        return self.behind(kinds) >= self.least

    def fewest(self, kinds: pd.Series) -> int:
        """The people of the smallest kind."""
        return int(min(self.behind(kinds)[kinds.notna()], default=0))

    def pooled(self, values: pd.Series) -> pd.Series:
        """The rare categories as one without a name.

        Where they are too few even together, the smallest of the rest joins them: left out, they
        would be the difference between the whole and the categories that are shown.
        """
        sizes = self.behind(values)
        rare = values.notna().to_numpy() & (sizes < self.least)
        if not rare.any():
            return values
        values, common, name = values.astype("str"), sizes >= self.least, OTHER
        if self.count(rare) < self.least and common.any():
            smallest = values[sizes == sizes[common].min()].min()
            rare, name = rare | (values == smallest).to_numpy(), f"{smallest} or other"
        return values.mask(rare, name)

    def behind_shares(self, values: pd.Series, group: np.ndarray) -> pd.Series:
        """The people behind each category's share of a group, or 0 where it would give them away.

        A group's members are listed, so a share of nearly none or nearly all of them tells of each
        one. The hidden shares are the rest of 100%, so together they need enough people too.
        """
        categories = sorted(values.dropna().unique())
        members, values = self.among(group), values[group]
        people = pd.Series(
            [members.count(values == category) for category in categories], categories
        )
        hidden = people < self.least
        for category in people[~hidden].sort_values(kind="stable").index:
            if hidden.any() and members.count(values.isin(people.index[hidden])) < self.least:
                hidden[category] = True
        return people.mask(hidden, 0)

    def behind_average(self, values: pd.Series, group: np.ndarray) -> int:
        """The people behind a group's mean. Where most share a value, such as 0, the rest are."""
        known = group & values.notna().to_numpy()
        usual = known & (values == values[known].median()).to_numpy()
        return self.count(known & ~usual if 2 * usual.sum() > known.sum() else known)
