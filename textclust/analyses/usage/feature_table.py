"""Step 1 for those who bring their own features: a row per user."""

import re

import numpy as np
import pandas as pd

from textclust.analyses.usage.features import Features
from textclust.analyses.usage.options import UsageOptions
from textclust.codes import folded
from textclust.errors import InputError
from textclust.readers import numbers
from textclust.readers.logs.columns import SKIPPED, USER, skipped_users
from textclust.readers.sheet import Sheet
from textclust.readers.tables import TableReader
from textclust.wording import quoted

ID = ["id", *USER.split("|")]
ROLE = "usage"
SCALES = (
    {"none": 0, "zero": 0, "low": 1, "medium": 2, "mid": 2, "middle": 2, "high": 3},
    {"no": 0, "false": 0, "yes": 1, "true": 1},
)


def from_table(options: UsageOptions, reader: TableReader) -> Features:
    sheets = reader.sheets(options.features, "features", ID)
    ids = [_id_column(sheet, options.user) for sheet in sheets]
    parts = [_rows(sheet, its, options) for sheet, its in zip(sheets, ids, strict=True)]
    reader.log.raise_faults()
    table = pd.concat(parts)
    if not any(ids) and len(sheets) > 1:
        table.index = pd.RangeIndex(1, len(table) + 1).astype(str)
    if len(twice := table.index[table.index.duplicated()].unique()):
        raise InputError(
            f"{sheets[0].title} has more than one row for {quoted(sorted(twice))}. --features takes"
            " a row per user; give a log without that option.",
            option="features",
        )
    spans = tuple(name for name in table if re.search(r"(?i)span(?![a-z])", name))
    return Features(table, dict.fromkeys(table, ROLE), tuple(filter(None, ids)), spans)


def _id_column(sheet: Sheet, chosen: str | None) -> str | None:
    """A first column of any name is the id if it tells all rows apart and is no measure."""
    column, first = sheet.find(ID, chosen=chosen, option="user"), sheet.cells.columns[0]
    if column or chosen or len(sheet.distinct(first)) < len(sheet.cells):
        return column
    is_measure = sheet.is_numeric(first) and not sheet.text(first).str.fullmatch(r"\d+").all()
    return None if is_measure else sheet.find([first], option="user")


def _rows(sheet: Sheet, id_column: str | None, options: UsageOptions) -> pd.DataFrame:
    ids = sheet.cells.index.to_series().rank().astype(int).astype(str)
    ids = sheet.text(id_column) if id_column else ids
    sheet.leave_out(ids == "", "no user")
    sheet.leave_out(ids.isin(skipped_users(options.skip_users, ids)), SKIPPED)
    chosen = [sheet.find(chosen=name, option="columns") for name in options.columns]
    values = {}
    for column in filter(None, chosen) if options.columns else sheet.columns:
        if column != id_column and (found := _values(sheet, column, bool(chosen))) is not None:
            sheet.use(column, "feature")
            values[column] = found
    table = pd.DataFrame(values, index=sheet.cells.index)
    if values:
        sheet.leave_out(table.isna().all(axis=1), "no value for any feature")
    return table.loc[sheet.cells.index].set_axis(pd.Index(ids[sheet.cells.index], name=None))


def _values(sheet: Sheet, column: str, chosen: bool) -> pd.Series | None:
    words = {folded(text) for text in sheet.distinct(column) if text.lower() not in numbers.MISSING}
    for scale in SCALES:
        if words and words <= scale.keys():
            key = ", ".join(
                f"{word} = {scale[word]}" for word in sorted(words, key=scale.__getitem__)
            )
            sheet.log.note(sheet.title, f"In '{column}', {key}.")
            return sheet.text(column).map(lambda text, its=scale: its.get(folded(text), np.nan))
    return sheet.numbers(column) if chosen or sheet.is_numeric(column) else None
