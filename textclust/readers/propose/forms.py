"""Rules that observers' forms share: where the table is, its times, and what divides its rows."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import accumulate
from typing import Any

import numpy as np
import pandas as pd

from textclust.codes import folded
from textclust.readers import observations
from textclust.readers.grid import Grid, cells_of
from textclust.readers.propose.draft import Draft
from textclust.readers.propose.evidence import Column, first
from textclust.readers.propose.header import ROWS_SEARCHED, Expected, header_row
from textclust.readers.sheet import Sheet

SHEET = ""
"""In `texts_of`, the column that numbers the sheets. No header is blank."""


@dataclass(frozen=True)
class Form(Grid):
    """A grid from its header on, whose cells keep their addresses even if it was turned."""

    turned: bool = False
    header: Sequence[int] = ()
    heading: Mapping[str, str] = field(default_factory=dict)
    """What is written above the table, such as `Instructor: ...`."""

    def place(self, row: int, column: int) -> str:
        return super().place(column + 1, row - 1) if self.turned else super().place(row, column)

    def completed(self, sheet: Sheet) -> Sheet:
        """The form's sheet, with the heading as further columns."""
        more = {label: text for label, text in self.heading.items() if not sheet.named(label)}
        sheet.cells = sheet.cells.assign(**more).astype(dict.fromkeys(more, "category"))
        sheet.positions = {**sheet.positions, **dict.fromkeys(more, 0)}
        sheet.plan.header = list(self.header)
        return sheet


def top_rows(grid: Grid) -> list[list[str]]:
    return list(grid.cells.head(ROWS_SEARCHED).to_numpy().tolist())


def headers_with_role(role: str, options: Any) -> set[str]:
    """The folded headers that the user or an earlier plan gives this role."""
    mappings = [options.read, *(plan.columns for plan in options.plan)]
    keys = (
        key
        for roles in mappings
        for key, named_role in roles.items()
        if named_role.startswith(role)
    )
    return {folded(name) for key in keys for name in (key, key.partition(":")[2]) if name}


def form_of(
    grid: Grid,
    expect: Expected,
    is_coded: Callable[[str], object],
    under_band: Callable[[list[str], list[str]], list[str] | None],
) -> Form | None:
    """The table under the row with most codes. `under_band` names cells that have a band above."""
    known = filter(is_coded, {cell for cells in top_rows(grid) for cell in cells})
    row = header_row(grid, Expected([*expect.names, *known], expect.entries))
    if row is None:
        return None
    for upper in (upper for upper in (row - 1, row) if 0 < upper < len(grid.cells)):
        band, cells = grid.cells.loc[upper : upper + 1].to_numpy().tolist()
        if names := under_band([*accumulate(band, lambda left, label: label or left)], cells):
            names = [name or above for name, above in zip(names, band, strict=True)]
            return _with_header(grid, [upper, upper + 1], names)
    return _with_header(grid, [row], grid.cells.loc[row].tolist())


def _with_header(grid: Grid, rows: Sequence[int], names: Sequence[str]) -> Form:
    """The grid under `names`, which stand for the header `rows` there and wherever they repeat."""
    columns = [cells.array for _, cells in grid.cells.items()]
    codes = np.column_stack([column.codes for column in columns]).astype(np.int32)
    body = codes[rows[-1] - 1 :]
    is_header = np.arange(len(body)) == 0
    for row in rows:
        filled = (grid.cells.loc[row] != "").to_numpy()
        is_header |= (body == codes[row - 1])[:, filled].sum(axis=1) > max(1, 0.7 * filled.sum())
    for at, (column, name) in enumerate(zip(columns, names, strict=True)):
        kind = column.dtype if name in column.categories else column.add_categories(name).dtype
        named = np.where(is_header, kind.categories.get_loc(name), body[:, at])
        columns[at] = pd.Categorical.from_codes(named, dtype=kind, validate=False)
    dialect = grid.dialect and replace(grid.dialect, fields=grid.dialect.fields[rows[-1] - 1 :][:1])
    cells = cells_of(columns).set_axis(np.r_[1, grid.cells.index[rows[-1] :]])
    headed = replace(grid, cells=cells, dialect=dialect, headed=True)
    return Form(**vars(headed), header=rows)


def bare(column: Column) -> str:
    """The header without what tells it from another of the same name."""
    return re.sub(r" \(column [A-Z]+\)$", "", column.header)


def is_ticks(column: Column) -> bool:
    """Whether the cells are ticks, noughts and blanks, but for a rare slip."""
    return not column.answers or column.share(observations.is_tick_or_none, by_rows=True) > 0.9


def time_column(draft: Draft, role: str) -> Column | None:
    """By its header, or else by values that rise from row to row. A row's number comes last."""

    def rises(column: Column) -> bool:
        steps = np.diff(column.mapped(observations.moment_of))
        is_many = 2 * column.filled > len(column.cells) and column.distinct > 2
        is_text = column.is_prose or column.share(r"[^\W\d]+\d+")  # As in TA001.
        return is_many and not is_text and (steps > 0).sum() > 0.7 * (column.filled - 1)

    found = first([*draft.having(role), *draft.called("interval")])
    return found or first(sorted(draft.open(rises), key=lambda column: column.is_row_number))


def require_time(draft: Draft, role: str) -> None:
    """Rows that were sorted by something else still have times in even steps from the start."""

    def is_stepped(column: Column) -> bool:
        times = np.unique(column.numbers[column.codes >= 0]) if column.is_whole else np.array([])
        return len(times) > 5 and times[0] <= 2 and np.ptp(np.diff(times)) == 0

    changing = draft.open(lambda c: is_stepped(c) and (np.diff(c.codes) != 0).mean() > 0.7)
    draft.require(role, changing, "the times")


def texts_of(draft: Draft, *roles: str) -> pd.DataFrame:
    """The cells of the columns that may say whose a row is: open ones, and those in these roles."""
    columns = [
        c
        for h, c in draft.columns.items()
        if h not in draft.plan.columns or c in draft.having(*roles)
    ]
    texts = {column.header: observations.tidied(pd.Series(column.cells)) for column in columns}
    return pd.DataFrame(texts | {SHEET: draft.origin})


def key_of(texts: pd.DataFrame, columns: Sequence[str]) -> pd.Series:
    """A number for each combination of values, which may be written on their first row alone."""
    names = list(dict.fromkeys(columns))
    filled = observations.filled_down(texts[[name for name in names if name != SHEET]])
    by = [filled.get(name, texts[name]) for name in names] or [np.zeros(len(texts))]
    return texts.groupby(by, dropna=False).ngroup()


def divider(
    draft: Draft, texts: pd.DataFrame, key: Sequence[str], time: Column | None, run: int = 0
) -> Column | None:
    """The column of `texts` that best tells apart the rows that repeat a key's times.

    With `run`, one that cuts a key's rows into runs at least that long also does.
    """
    timed = pd.Series(time.codes if time else 0, texts.index).loc[lambda codes: codes >= 0]

    def repeats(groups: pd.Series) -> int:
        return int(pd.concat([timed, groups[timed.index]], axis=1).duplicated().sum())

    groups, left = key_of(texts, key), {}
    for column in [*draft.open(), *draft.having("course", "name", "attribute")]:
        if column.is_prose or column.is_address or pd.isna(texts[column.header].iloc[0]):
            continue
        finer = key_of(texts, [*key, column.header])
        if finer.max() == groups.max():
            continue
        length = len(texts) / (finer.diff() != 0).sum()
        is_cut = 0 < run <= length and not is_ticks(column)
        if time:  # A note on each interval would tell many rows apart, but not in runs.
            allowed = repeats(groups) / 2 if length >= 3 else 0
            is_split = repeats(finer) <= allowed < repeats(groups) and 2 * finer.max() < len(texts)
        else:
            is_split = not repeats(finer) and 2 * column.distinct <= len(texts)
        if is_cut or is_split:
            left[column] = (repeats(finer), finer.max())
    return first(sorted(left, key=left.__getitem__))
