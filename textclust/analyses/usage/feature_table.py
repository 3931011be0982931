"""Step 1 for those who bring their own features: a row per user."""

import pandas as pd

from textclust.analyses.usage.features import Features
from textclust.analyses.usage.identities import id_kinds
from textclust.analyses.usage.options import UsageOptions
from textclust.codes import folded
from textclust.errors import InputError
from textclust.events.faults import WORDING, Reason
from textclust.events.people import skipped_users
from textclust.readers import numbers
from textclust.readers.logs.layouts import FEATURES, LEVELS
from textclust.readers.sheet import Sheet
from textclust.readers.tables import TableReader
from textclust.wording import quoted

ROLE = "usage"


def from_table(options: UsageOptions, reader: TableReader) -> Features:
    sheets = reader.tables(options.features, FEATURES, options, "features")
    reader.log.raise_faults()
    parts = [_rows(sheet, options) for sheet in sheets]
    reader.log.raise_faults()
    table = pd.concat(parts)
    if not any(sheet.column("user") for sheet in sheets) and len(sheets) > 1:
        table.index = pd.RangeIndex(1, len(table) + 1).astype(str)
    if len(twice := table.index[table.index.duplicated()].unique()):
        raise InputError(
            f"{sheets[0].title} has more than one row for {quoted(sorted(twice))}. --features takes"
            " a row per user; give a log without that option.",
            option="features",
        )
    plans = [sheet.plan for sheet in sheets]
    spans = tuple(name for name in table if any(plan.detail(name) == "span" for plan in plans))
    return Features(table, dict.fromkeys(table, ROLE), id_kinds(plans), spans)


def _rows(sheet: Sheet, options: UsageOptions) -> pd.DataFrame:
    ids = sheet.cells.index.to_series().rank().astype(int).astype(str)
    ids = sheet.joined("user") if sheet.column("user") else ids
    sheet.leave_out(ids == "", "no user")
    sheet.leave_out(ids.isin(skipped_users(options.skip_users, ids)), WORDING[Reason.SKIPPED])
    values = {column: _values(sheet, column) for column in sheet.plan.having("feature")}
    table = pd.DataFrame(values, index=sheet.cells.index)
    if values:
        sheet.leave_out(table.isna().all(axis=1), "no value for any feature")
    ids = ids[sheet.cells.index]
    sheet.keep_labels(ids)
    return table.loc[ids.index].set_axis(pd.Index(ids, name=None))


def _values(sheet: Sheet, column: str) -> pd.Series:
    words = {folded(text) for text in sheet.distinct(column) if text.lower() not in numbers.MISSING}
    for scale in LEVELS:
        if words and words <= scale.keys():
            key = ", ".join(
                f"{word} = {scale[word]}" for word in sorted(words, key=scale.__getitem__)
            )
            sheet.log.note(sheet.title, f"In '{column}', {key}.")
            return sheet.text(column).map(folded).map(scale).astype(float)
    return sheet.numbers(column)
