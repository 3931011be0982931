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
    ids: pd.Index
    """What the report calls each user."""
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

    def values(self, feature: int, low: int, high: int) -> str:
        """What the levels from `low` to `high` hold, such as `3 to 7` or `8 or more`."""
        names = self.answers.iloc[:, feature].cat.categories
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

    def graded(self, theme: Theme) -> str:
        """Such as `high sessions` or `no posts`."""
        top = self.levels[:, theme.feature].max()
        ends = ["low" if at == 0 else "high" if at == top else "medium" for at in theme[1:]]
        grade = "no" if self.values(*theme) == "0" else " to ".join(dict.fromkeys(ends))
        name = self.table.columns[theme.feature]
        return f"{grade} {name.lower() if name[1:].islower() else name}"

    def in_words(self, themes: Iterable[Theme]) -> str:
        return "; ".join(f"{self.table.columns[t.feature]}: {self.values(*t)}" for t in themes)
