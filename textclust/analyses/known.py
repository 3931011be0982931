"""Reads the labels and the other variables that any analysis can be given."""

import re
from collections.abc import Sequence

import pandas as pd

from textclust.codes import commonest_spellings, folded
from textclust.options import Options, Source
from textclust.readers.asking import asked_for
from textclust.readers.exports import NAMES
from textclust.readers.identifiers import is_bookkeeping
from textclust.readers.log import ImportLog
from textclust.readers.logs.columns import GIVEN_NAME, SURNAME
from textclust.readers.numbers import MISSING, is_number, missing_codes
from textclust.readers.sheet import Sheet
from textclust.readers.tables import TableReader
from textclust.scoring.grouping import Known

IDS = ("id", "member", "keyword", "word")
LABELS = ("label", "category", "class", "group", "theme", "level")


def read_known(options: Options, reader: TableReader) -> Known:
    # The files that go with a table often call their id column what the table calls it.
    named = (
        reader.log.settings.get(name) or getattr(options, name, None) for name in ("id", "user")
    )
    ids = (*(name for name in named if name), *IDS)
    missing = getattr(options, "missing", ())
    known = Known(
        None if options.labels is None else _labels(options.labels, ids, reader),
        None if options.profiles is None else _profiles(options.profiles, ids, missing, reader),
    )
    if options.general:
        _refuse_other_ids(reader.log)
        if ids == IDS:
            _refuse_other_index(reader.log, known)
    return known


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
    given = [table.index for table in (known.labels, known.profiles) if table is not None]
    if given and not log.faults and (log.has_own_index or any("0" in ids for ids in given)):
        log.fault(
            "The table has no id, so its rows are numbered from 1, but the labels or profiles seem"
            " to go by another index. Name that index or column 'id', or give it as --id.",
            "id",
        )


def _labels(source: Source, ids: tuple[str, ...], reader: TableReader) -> pd.Series:
    parts = []
    for sheet in reader.sheets(source, "labels", expect=(*ids, *LABELS)):
        key = _id_column(sheet, ids)
        others = [column for column in sheet.columns if column != key]
        label = sheet.match(name for name in LABELS if sheet.match([name]) != key)
        label = label or (others[0] if len(others) == 1 else None)
        if label is None:
            advice = "Give it a column called 'id' and one called 'label'."
            reader.log.fault(
                f"{sheet.title} does not show which column is the label. {advice}", "labels"
            )
        elif label in sheet.distinct(label) and not sheet.match(LABELS):
            reader.log.fault(f"{sheet.title} has no header. Add a first row: id, label.", "labels")
        else:
            sheet.use(label, "label")
            sheet.leave_out(sheet.text(label).isin(["", "NA"]), "no label")
            parts.append(_by_id(sheet, key, sheet.text(label).to_frame("label"))["label"])
    reader.log.raise_faults()
    labels = pd.concat(parts)
    return _in_one_case(labels[~labels.index.duplicated()])


def _profiles(
    source: Source, ids: tuple[str, ...], missing: Sequence[str], reader: TableReader
) -> pd.DataFrame:
    parts = []
    for sheet in reader.sheets(source, "profiles", expect=ids):
        key = _id_column(sheet, ids)
        others = (
            name
            for name in sheet.columns
            if name != key and not (_is_personal(sheet, name) or _is_spare_id(sheet, name))
        )
        variables = {name: _variable(sheet, name, missing) for name in others}
        if not variables:
            reader.log.fault(f"{sheet.title} has ids but no other column.", "profiles")
        parts.append(_by_id(sheet, key, pd.DataFrame(variables, sheet.cells.index)))
    reader.log.raise_faults()
    return pd.concat(parts).groupby(level=0).first()


def _is_personal(sheet: Sheet, column: str) -> bool:
    """Names and addresses would be printed as the categories of a variable."""
    has_address = any(re.fullmatch(r"\S+@\S+\.\w+", text) for text in sheet.distinct(column)[:50])
    return has_address or bool(re.fullmatch(NAMES, asked_for(column))) or column == _surname(sheet)


def _is_spare_id(sheet: Sheet, column: str) -> bool:
    """Row numbers would show a difference wherever the file was sorted."""
    ids = sheet.text(column)
    is_named = is_bookkeeping(column, column == sheet.cells.columns[0])
    return is_named and ids[ids != ""].is_unique and not ids.str.contains(r"\d[.,]\d").any()


def _surname(sheet: Sheet) -> str | None:
    return sheet.match(SURNAME.split("|"))


def _variable(sheet: Sheet, column: str, missing: Sequence[str]) -> pd.Series:
    sheet.use(column, "variable")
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


def _id_column(sheet: Sheet, ids: tuple[str, ...]) -> str:
    column = sheet.match(ids) or sheet.cells.columns[0]
    if column == sheet.match(GIVEN_NAME.split("|")) and (surname := _surname(sheet)):
        full = (sheet.text(column) + " " + sheet.text(surname)).str.strip()
        sheet.cells[column] = full.astype("category")
        sheet.use(surname, "id")
    sheet.use(column, "id")
    sheet.leave_out(sheet.text(column) == "", "no id")
    return column


def _by_id(sheet: Sheet, key: str, values: pd.DataFrame) -> pd.DataFrame:
    ids = sheet.text(key)
    repeats = pd.concat([ids, values], axis=1).duplicated()
    for row in ids.index[ids.duplicated() & ~repeats][:3]:
        sheet.log.fault(
            f"{sheet.place(row, key)}: the id '{ids[row]}' is already in an earlier row, with other"
            " values. Each id needs one row, and the id column must come first or be called 'id'.",
            sheet.account.option,
        )
    sheet.leave_out(repeats, "repeats an earlier row")
    return values[~repeats].set_axis(pd.Index(ids[~repeats], name="id"))
