"""A report's tables, to search and to read a page at a time."""

from dataclasses import dataclass
from functools import lru_cache
from math import ceil
from pathlib import Path
from typing import Any

import pandas as pd

from textclust.report import contents, style
from textclust.report.json import read_result, values_of
from textclust.result import Result, Table

ROWS = 50
MOST_SECTIONS = 5000


@lru_cache(maxsize=1)
def result_in(folder: Path) -> Result:
    """Open a report's result. A report never changes, so the last one is kept."""
    return read_result(folder / "result.json")


def tables_of(result: Result) -> dict[str, Table]:
    front = (table for table in result.tables.entries.values() if table.front)
    return {table.name: table for table in (*front, *contents.other_tables(result))}


@dataclass(frozen=True)
class Paging:
    number: int
    pages: int
    count: int
    rows: slice

    @classmethod
    def of(cls, count: int, wanted: str, size: int = ROWS) -> "Paging":
        pages = max(ceil(count / size), 1)
        number = min(max(int(wanted[:9]), 1), pages) if wanted.isdecimal() else 1
        return cls(number, pages, count, slice((number - 1) * size, number * size))


def matching(frame: pd.DataFrame, query: str) -> pd.DataFrame:
    """Return the rows that have every word of the query, in any column and any letter case."""
    for word in query.split():
        is_hit = pd.Series(False, frame.index)
        for _, column in frame.items():
            is_hit |= column.astype("str").str.contains(word, case=False, regex=False, na=False)
        frame = frame[is_hit]
    return frame


def sections_of(table: Table) -> tuple[str, list[str]]:
    """Return the column that a table is divided by, such as the session, and its values."""
    if table.value.empty:
        return "", []
    column = table.sections or table.value.columns[0]
    values = table.value[column].dropna().astype("str").unique().tolist()
    is_divided = 1 < len(values) <= min(len(table.value) / 2, MOST_SECTIONS)
    return column, values if is_divided else []


def view(table: Table, query: str, section: str, page: str) -> dict[str, Any]:
    """Return what the template needs for one page of a table."""
    frame, (column, sections) = table.value, sections_of(table)
    shared: dict[str, str] = {}
    if section in sections:
        frame = frame[frame[column].astype("str") == section]
        # A short session has fewer intervals than the longest.
        frame = frame.loc[:, frame.notna().any()[::-1].cummax()[::-1]]
        texts = frame.select_dtypes("str").items() if len(frame) > 1 else ()
        shared = {name: v.iloc[0] for name, v in texts if (v == v.iloc[0]).all()}
    frame = matching(frame, query).drop(columns=list(shared))
    paging = Paging.of(len(frame), page)
    cells = (_cells(table, name, values) for name, values in frame.iloc[paging.rows].items())
    return {
        "headers": [
            (contents.header_of(table, name), contents.format_of(table, name) != "text")
            for name in frame
        ],
        "rows": list(zip(*cells, strict=True)),
        "section_title": contents.header_of(table, column) if sections else "",
        "sections": sections,
        "shared": {contents.header_of(table, name): text for name, text in shared.items()},
        "paging": paging,
    }


def _cells(table: Table, name: str, values: pd.Series) -> list[tuple[str, bool, str]]:
    """Return each cell's text, whether it is a number, and its colour."""
    form, shading = contents.format_of(table, name), table.column(name).shading
    return [
        (
            contents.shown(value, form),
            form != "text",
            style.shade(value, *shading) if shading and isinstance(value, int | float) else "",
        )
        for value in values_of(values)
    ]
