"""What the steps of the analysis found."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from textclust.analyses.usage.features import Features
from textclust.analyses.usage.selection import Selection
from textclust.analyses.usage.themes import Theme
from textclust.scoring.latent import Classes


@dataclass(frozen=True)
class Study:
    """Frames and arrays have a row per user, as in `table`."""

    features: Features
    inactive: pd.Index
    """The people on the class list who are not in the log."""
    all_ids: pd.Index
    """What the report calls each user, and then each of the inactive."""
    answers: pd.DataFrame
    """The level of each feature, by name."""
    levels: np.ndarray
    """The same by number from 0, or -1 for a missing value."""
    classes: Classes
    selection: Selection
    labels: np.ndarray
    nearest: np.ndarray
    probability: np.ndarray

    @property
    def table(self) -> pd.DataFrame:
        return self.features.table

    @property
    def ids(self) -> pd.Index:
        return self.all_ids[: len(self.table)]

    @cached_property
    def _level_names(self) -> list[list[str]]:
        return [column.cat.categories.tolist() for _, column in self.answers.items()]

    def values(self, feature: int, low: int, high: int) -> str:
        """What the levels from `low` to `high` hold, such as `3 to 7` or `8 or more`."""
        names = self._level_names[feature]
        least, most = names[low].split(" to ")[0], names[high].split(" to ")[-1]
        if least == most:
            return least
        return f"{least} or more" if high == len(names) - 1 else f"{least} to {most}"

    @cached_property
    def telling_first(self) -> list[list[Theme]]:
        """Each pattern's themes, from the one that fewest users have."""
        return [
            sorted(themes, key=lambda theme: theme.holds(self.levels).sum())
            for themes in self.selection.patterns
        ]

    @cached_property
    def ranks(self) -> pd.DataFrame:
        """Each user's place among all users in each feature, from 0 (the least) to 100."""
        return 100 * (self.table.rank() - 0.5) / self.table.count()

    @cached_property
    def activity_ranks(self) -> pd.Series | None:
        """The mean rank by active days of those closest to each pattern, the highest first."""
        if self.features.activity is None:
            return None
        days = self.features.activity.users["days"][self.table.index]
        ranks = (100 * (days.rank() - 0.5) / len(days)).groupby(self.nearest).mean()
        return ranks.sort_values(ascending=False, kind="stable")

    @cached_property
    def shown_order(self) -> list[int]:
        """The patterns' labels from the most active down, so that a trend can be seen."""
        labels = list(range(len(self.selection.chosen)))
        return labels if self.activity_ranks is None or not labels else [*self.activity_ranks.index]

    def in_words(self, themes: Iterable[Theme]) -> str:
        return "; ".join(f"{self.table.columns[t.feature]}: {self.values(*t)}" for t in themes)
