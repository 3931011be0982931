from typing import Literal

from pydantic import Field

from textclust.options import Column, Columns, Files, Options, Texts


class ClusterOptions(Options):
    """Group the rows of any table, and say how far the groups can be trusted."""

    analysis = "cluster"
    title = "Groups in a table"
    question = "Which rows of my table belong together?"
    everyday = ("files", "method", "k", "id", "columns")
    general = True

    files: Files = Field(kw_only=False, description="A table with a row per thing to group.")
    method: Literal["kmeans", "kmedians", "dbkmeans", "pam", "lca"] = Field(
        default="kmeans", description="The algorithm. All take numbers; lca takes categories."
    )
    k: int | None = Field(
        default=None, ge=1, le=100, description="Number of groups. By default the data decides."
    )
    max_k: int = Field(default=10, ge=2, le=30, description="The most groups to consider.")
    id: Column = Field(default=None, description="The column that names each row.")
    columns: Columns = Field(
        default=(), description="The columns to group by. By default, all that suit the method."
    )
    missing: Texts = Field(default=(), description="Further values that mean missing, such as 99.")
    scale: Literal["range", "standard", "none"] = Field(
        default="range", description="Scale each column to its range, to z-scores, or not at all."
    )
    eps: float | None = Field(default=None, gt=0, description="dbkmeans: DBSCAN's radius.")
    min_samples: int | None = Field(
        default=None, ge=1, description="dbkmeans: rows within the radius that make a core."
    )
    ordered: Columns = Field(default=(), description="lca: columns whose answers have an order.")
    weights: Column = Field(default=None, description="lca: the column of case weights or counts.")
    covariates: Columns = Field(
        default=(), description="lca: columns that predict the class but do not define it."
    )
    direct_effects: Texts = Field(
        default=(), description="lca: pairs of columns that are related within a class, as A+B."
    )
    bootstrap: int = Field(
        default=0, ge=0, le=2000, description="lca: samples for the likelihood-ratio test."
    )
