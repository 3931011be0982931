"""The table to group, in an order of its own."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from textclust.analyses.cluster.options import ClusterOptions
from textclust.analyses.cluster.rows import Rows
from textclust.errors import InputError
from textclust.result import Result
from textclust.wording import counted, flag

MOST_COLUMNS = 1100


@dataclass(frozen=True)
class Table:
    """Rows sorted by content, so that their order in the file has no effect."""

    ids: list[str]
    values: pd.DataFrame
    """Floats, or for latent classes also categories."""
    others: pd.DataFrame
    """Columns with another part to play: weights, covariates or given groups."""

    @classmethod
    def of(
        cls, ids: pd.Series, values: pd.DataFrame, others: pd.DataFrame | None = None
    ) -> "Table":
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


def read_numbers(rows: Rows, options: ClusterOptions) -> Table:
    id_column = rows.id_column(options.id)
    return Table.of(rows.ids(id_column), measurements(rows, options.columns, [id_column]))


def read_answers(rows: Rows, options: ClusterOptions) -> Table:
    """Columns with set answers become categories; numbers with many values stay numbers."""
    id_column = rows.id_column(options.id)
    others = {}
    if options.weights:
        column = rows.find(options.weights, "weights")
        others[column] = rows.numbers(column)
        rows.refuse(column, ~(others[column] >= 0), "is not a weight of 0 or more", "weights")
        if not (others[column] > 0).any():
            raise InputError(f"{rows.title} has no weight above 0 in '{column}'.", option="weights")
    for column in (rows.find(name, "covariates") for name in options.covariates):
        others[column] = rows.numbers(column) if rows.is_numeric(column) else rows.answers(column)
        if not (rows.is_numeric(column) or rows.has_set_answers(column)):
            message = f"{rows.title}: '{column}' has too many categories for a covariate."
            raise InputError(message, option="covariates")
    columns = _chosen(rows, options.columns) or [
        column
        for column in rows.candidates([id_column, *others])
        if rows.is_numeric(column) or rows.is_rated(column) or rows.has_set_answers(column)
    ]
    rows.use(columns, "indicator")
    for column in (rows.find(name, "ordered") for name in options.ordered):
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
    return Table.of(
        rows.ids(id_column), pd.DataFrame(values).dropna(axis=1, how="all"), pd.DataFrame(others)
    )


def measurements(rows: Rows, chosen: Sequence[str], taken: Iterable[str | None]) -> pd.DataFrame:
    """The chosen columns as numbers or, by default, all that hold numbers or ratings."""
    columns = _chosen(rows, chosen) or [
        column
        for column in rows.candidates(list(taken))
        if rows.is_numeric(column) or rows.is_rated(column)
    ]
    if len(columns) > MOST_COLUMNS:
        raise InputError(
            f"{rows.title} has {len(columns):,} columns of numbers, and at most {MOST_COLUMNS:,} "
            "can be used. Choose some with --columns.",
            option="columns",
        )
    rows.use(columns, "feature")
    return pd.DataFrame({column: rows.numbers(column) for column in columns}).dropna(
        axis=1, how="all"
    )


def _chosen(rows: Rows, names: Sequence[str]) -> list[str]:
    return list(dict.fromkeys(rows.find(name, "columns") for name in names))


def in_order_of_id(result: Result) -> Result:
    """Shorter ids first, which puts 9 before 10."""
    ids = result.members["id"]
    order = np.lexsort([pd.factorize(ids, sort=True)[0], ids.str.len()])
    return replace(result, members=result.members.iloc[order].reset_index(drop=True))
