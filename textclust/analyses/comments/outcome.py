"""The coded answers, as every section of the report reads them."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from textclust.analyses.comments.survey import Survey
from textclust.errors import InputError
from textclust.text.coding.coder import Codings
from textclust.text.coding.fitting import Fitted


@dataclass(frozen=True)
class Outcome:
    survey: Survey
    answers: pd.DataFrame
    """`respondent`, `id`, `question`, the masked `text`, `is_empty` and `is_example`."""
    codings: Codings
    """With a row for each answer."""
    fitted: Fitted
    names: list[str]
    """Of the coder's codes, as the report calls them."""

    @cached_property
    def order(self) -> np.ndarray:
        """The codes from the commonest to the rarest, which is how the report numbers them."""
        return np.argsort(-self.codings.assigned.sum(axis=0), kind="stable")

    @cached_property
    def main(self) -> np.ndarray:
        """Each answer's likeliest code, or -1."""
        assigned = self.codings.assigned
        return np.where(
            assigned.any(axis=1), (assigned * self.codings.probabilities).argmax(axis=1), -1
        )

    @cached_property
    def rows(self) -> pd.DataFrame:
        """A row per answer and theme given, with the answer's number, id and question."""
        frame = self.codings.frame(self.names).rename(columns={"text": "answer"})
        return frame.join(self.answers[["respondent", "id", "question"]], on="answer")

    @cached_property
    def labels(self) -> pd.Series:
        """Each answer's themes, joined by semicolons."""
        joined = [""] * len(self.answers)
        for answer, theme in zip(self.rows["answer"], self.rows["theme"], strict=True):
            joined[answer] += f"; {theme}" if joined[answer] else theme
        return pd.Series(joined, dtype="str")

    def renamed(self, names: list[str]) -> "Outcome":
        """`names` are in the report's order."""
        if len({name.casefold() for name in names}) < len(names) or ";" in "".join(names):
            message = "Each theme needs a name of its own, without a semicolon."
            raise InputError(message, option="names")
        return replace(self, names=[names[rank] for rank in np.argsort(self.order)])
