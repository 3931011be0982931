"""Which clauses to quote for a theme."""

import pandas as pd

from textclust.text.coding.clauses import words_in

FULL = 8
"""A clause of fewer words is typical of its theme, but tells the reader little."""


def quotable(codings: pd.DataFrame) -> pd.DataFrame:
    """Rows with a `clause` and its `probability`, the best to quote first."""
    words = codings["clause"].map(
        {clause: words_in(clause) for clause in codings["clause"].unique()}
    )
    merit = codings["probability"] * (words.astype(float) / FULL).clip(upper=1) ** 0.2
    ranked = codings.assign(merit=-merit).sort_values(["merit", "clause"], kind="stable")
    return ranked.drop(columns="merit")
