from typing import Literal

from pydantic import Field

from textclust.options import Column, Columns, Files, Options, Texts


class ScoreOptions(Options):
    """Score a grouping made anywhere, against known labels and against the table's own numbers."""

    analysis = "score"
    title = "Scores of a grouping"
    question = "How good is a grouping that I already have?"
    general = True
    everyday = ("files", "groups", "labels", "id", "columns")

    files: Files = Field(kw_only=False, description="A table with a row per thing and its group.")
    groups: Column = Field(default=None, description="The column that holds each row's group.")
    id: Column = Field(default=None, description="The column that names each row.")
    columns: Columns = Field(
        default=(), description="The columns that were grouped by. By default, all with numbers."
    )
    missing: Texts = Field(default=(), description="Further values that mean missing, such as 99.")
    scale: Literal["range", "standard", "none"] = Field(
        default="none", description="Scale each column to its range, to z-scores, or not at all."
    )
    metric: Literal["euclidean", "manhattan", "cosine"] = Field(
        default="euclidean", description="How the distance between two rows is measured."
    )
