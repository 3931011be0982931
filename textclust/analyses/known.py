"""Reads the labels and the other variables that any analysis can be given."""

from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from textclust.codes import commonest_spellings, folded
from textclust.errors import InputError
from textclust.findings.grouping import Known
from textclust.options import Options, Source
from textclust.readers.log import ImportLog
from textclust.readers.numbers import MISSING, is_number, missing_codes
from textclust.readers.plain import LABELS, PROFILES
from textclust.readers.sheet import Sheet
from textclust.readers.tables import TableReader


def read_known(options: Options, reader: TableReader) -> Known:
    log, labels = reader.log, None if options.reads_labels else options.labels
    # The files that go with a table often call their id column what the table calls it.
    named = (log.settings.get(name) or getattr(options, name, None) for name in ("id", "user"))
    ids = [name for name in named if name]
    is_column = isinstance(labels, Path) and f"labels={labels.name}" in log.heeded
    labelled = reader.tables(None if is_column else labels, LABELS, options, "labels", ids)
    profiled = reader.tables(options.profiles, PROFILES, options, "profiles", ids)
    log.raise_faults()
    known = Known(_labels(labelled, log), _profiles(profiled, options))
    if options.general:
        _refuse_other_ids(log)
        if not ids and (labelled or profiled):
            _refuse_other_index(log, known)
    return known


def read_labels(source: Source | None, options: Options, reader: TableReader) -> pd.Series | None:
    """One label for each id, for an analysis that `reads_labels` itself."""
    sheets = reader.tables(source, LABELS, options, "labels", [])
    reader.log.raise_faults()
    return _labels(sheets, reader.log)


def _refuse_other_ids(log: ImportLog) -> None:
    """A column that both files have must not meet row numbers, or another column's ids."""
    tables = [account for account in log.accounts if account.option == "files"]
    columns = {folded(c) for a in tables for c in a.columns if a.roles.get(c) != "id"}
    for account in (a for a in log.accounts if a.option in ("labels", "profiles")):
        for column, role in account.roles.items():
            if role == "id" and folded(column) in columns:
                log.fault(
                    f"{account.file} goes by '{column}', but the table's rows do not. If that"
                    f' column is the id, give --id "{column}".',
                    "id",
                )


def _refuse_other_index(log: ImportLog, known: Known) -> None:
    indexes = [table.index for table in (known.labels, known.profiles) if table is not None]
    if indexes and not log.faults and (log.has_own_index or any("0" in ids for ids in indexes)):
        log.fault(
            "The table has no id, so its rows are numbered from 1, but the labels or profiles seem"
            " to go by another index. Name that index or column 'id', or give it as --id.",
            "id",
        )


def _labels(sheets: Sequence[Sheet], log: ImportLog) -> pd.Series | None:
    """From the files of labels, and from any column of the input that has that role."""
    parts = []
    for sheet in sheets:
        sheet.leave_out(sheet.joined("label").isin(["", "NA"]), "no label")
        parts.append(_by_id(sheet, sheet.joined("label").to_frame("label"))["label"])
    log.raise_faults()
    if log.labels:
        in_columns = _in_one_case(pd.concat(log.labels))
        if (kinds := in_columns.groupby(level=0).nunique()).max() > 1:
            message = f"'{log.redact(kinds.idxmax())}' has more than one label in its rows."
            raise InputError(message, option="labels")
        parts.append(in_columns.rename("label").rename_axis("id"))
    labels = pd.concat(parts) if parts else None
    return None if labels is None else _in_one_case(labels[~labels.index.duplicated()])


def _profiles(sheets: Sequence[Sheet], options: Options) -> pd.DataFrame | None:
    parts, missing = [], getattr(options, "missing", ())
    for sheet in sheets:
        variables = {c: _variable(sheet, c, missing) for c in sheet.plan.having("variable")}
        if not variables and not options.takes_class_list:
            sheet.log.fault(f"{sheet.title} has ids but no other column.", "profiles")
        parts.append(_by_id(sheet, pd.DataFrame(variables, sheet.cells.index)))
        sheet.log.raise_faults()
    return pd.concat(parts).groupby(level=0).first() if parts else None


def _variable(sheet: Sheet, column: str, missing: Sequence[str]) -> pd.Series:
    sheet.blank(column, missing)
    words = [v for v in sheet.distinct(column) if v.lower() not in MISSING and not is_number(v)]
    texts = sheet.text(column)
    # A rare word among numbers is a slip to name. A common one, like "55+", makes categories.
    if sheet.is_numeric(column) and texts.isin(words).mean() < 0.05:
        numbers = sheet.numbers(column)
        return numbers.mask(numbers.isin(missing_codes(numbers)))
    return _in_one_case(texts.mask(texts.str.lower().isin(MISSING)))


def _in_one_case(texts: pd.Series) -> pd.Series:
    """`Yes` and `yes` are one category, under its commoner spelling."""
    return texts.map(commonest_spellings(texts.dropna().tolist())).astype("str")


def _by_id(sheet: Sheet, values: pd.DataFrame) -> pd.DataFrame:
    key, ids = (
        sheet.plan.having("id")[0],
        (sheet.joined("id") + " " + sheet.joined("surname")).str.strip(),
    )
    sheet.leave_out(ids == "", "no id")
    ids, values = ids[ids != ""], values[ids != ""]
    repeats = pd.concat([ids, values], axis=1).duplicated()
    for row in ids.index[ids.duplicated() & ~repeats][:3]:
        sheet.log.fault(
            f"{sheet.place(row, key)}: the id '{ids[row]}' is already in an earlier row, with other"
            ' values. Each id needs one row. If another column has them, give --read "HEADER=id".',
            sheet.account.option,
        )
    sheet.leave_out(repeats, "repeats an earlier row")
    return values[~repeats].set_axis(pd.Index(ids[~repeats], name="id"))
