"""The table to group, in an order of its own."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from textclust.analyses.cluster.options import ClusterOptions
from textclust.analyses.cluster.rows import StackedSheets
from textclust.errors import InputError
from textclust.result import Result
from textclust.wording import counted, flag

MOST_COLUMNS = 1100


@dataclass(frozen=True)
class Dataset:
    """Rows sorted by content, so that their order in the file has no effect."""

    ids: list[str]
    values: pd.DataFrame
    """Floats, or for latent classes also categories."""
    others: pd.DataFrame
    """Columns with another part to play: weights, covariates or given groups."""

    @classmethod
    def of(
        cls, ids: pd.Series, values: pd.DataFrame, others: pd.DataFrame | None = None
    ) -> "Dataset":
        frames = [frame.reindex(ids.index) for frame in (values, pd.DataFrame(others))]
        keys = [
            pd.factorize(column, sort=True)[0] for frame in frames for _, column in frame.items()
        ]
        order = np.lexsort([pd.factorize(ids, sort=True)[0], *keys[::-1]])
        return cls(
            ids.take(order).tolist(),
            *(frame.take(order).reset_index(drop=True) for frame in frames),
        )

    def check(self, k: int | None, title: str) -> None:
        if self.values.columns.empty:
            raise InputError(
                f"{title} has no column with values to group by. Name the columns with --columns; "
                "for categories rather than numbers, use --method lca.",
                option="columns",
            )
        if k and k > (different := len(self.values.dropna(how="all").drop_duplicates())):
            raise InputError(
                f"{title} has {counted(different, 'different row')}, too few for --k {k}.",
                option="k",
            )


def read_numbers(rows: StackedSheets, options: ClusterOptions) -> Dataset:
    return Dataset.of(rows.ids(), measurements(rows, options.columns))


def read_answers(rows: StackedSheets, options: ClusterOptions) -> Dataset:
    """Columns with set answers become categories; numbers with many values stay numbers."""
    others = {}
    if column := rows.column("weight"):
        others[column] = rows.numbers(column)
        rows.refuse(column, ~(others[column] >= 0), "is not a weight of 0 or more", "weights")
        if not (others[column] > 0).any():
            raise InputError(f"{rows.title} has no weight above 0 in '{column}'.", option="weights")
    for column in _in_order(rows, options.covariates, "covariate"):
        others[column] = rows.numbers(column) if rows.is_numeric(column) else rows.answers(column)
        if not (rows.is_numeric(column) or rows.has_set_answers(column)):
            message = f"{rows.title}: '{column}' has too many categories for a covariate."
            raise InputError(message, option="covariates")
    columns = _in_order(rows, options.columns, "feature", "category")
    for column in (rows.named(name, "ordered") for name in options.ordered):
        if not (rows.is_numeric(column) or rows.places(column)):
            raise InputError(
                f"{rows.title}: the answers in '{column}' have no known order. Code them as "
                f"numbers, or leave the column out of {flag('ordered')}.",
                option="ordered",
            )
    values = {
        column: rows.numbers(column) if rows.is_measured(column) else rows.answers(column)
        for column in columns
    }
    for column in rows.having("boxes"):
        values |= {
            box: ticks.map({0: "no", 1: "yes"}).astype("category")
            for box, ticks in rows.boxes(column).items()
        }
    return Dataset.of(
        rows.ids(), pd.DataFrame(values).dropna(axis=1, how="all"), pd.DataFrame(others)
    )


def measurements(rows: StackedSheets, chosen: Sequence[str]) -> pd.DataFrame:
    """The features as numbers, in the order in which they were `chosen`."""
    columns = _in_order(rows, chosen, "feature")
    if len(columns) > MOST_COLUMNS:
        raise InputError(
            f"{rows.title} has {len(columns):,} columns of numbers, and at most {MOST_COLUMNS:,} "
            "can be used. Choose some with --columns.",
            option="columns",
        )
    values = {column: rows.numbers(column) for column in columns}
    for column in rows.having("boxes"):
        values |= rows.boxes(column)
    return pd.DataFrame(values).dropna(axis=1, how="all")


def _in_order(rows: StackedSheets, chosen: Sequence[str], *roles: str) -> list[str]:
    columns, first = rows.having(*roles), map(rows.sheets[0].named, chosen)
    return list(dict.fromkeys([*(c for c in first if c and c in columns), *columns]))


def in_order_of_id(result: Result) -> Result:
    """Shorter ids first, which puts 9 before 10."""
    ids = result.members["id"]
    order = np.lexsort([pd.factorize(ids, sort=True)[0], ids.str.len()])
    return replace(result, members=result.members.iloc[order].reset_index(drop=True))
