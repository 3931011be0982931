"""The rows of a table as a sheet's XML.

openpyxl spends 20 microseconds on each cell, which would be most of a large run. Here each distinct
value of a column is spelled once, in the same markup that openpyxl writes.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from typing import Any
from xml.sax.saxutils import escape

from openpyxl.utils import get_column_letter

from textclust.report.excel.cells import cell_value

Look = Callable[[Any], int]
"""From a value to the id of its cell's style."""


def rows_xml(
    first: int, columns: Sequence[tuple[list[Any], Look]], heights: Sequence[float | None]
) -> str:
    numbers = range(first, first + len(heights))
    starts = (
        f'<row r="{number}" ht="{height}" customHeight="1">' if height else f'<row r="{number}">'
        for number, height in zip(numbers, heights, strict=True)
    )
    cells = [
        _cells(get_column_letter(position), numbers, values, look)
        for position, (values, look) in enumerate(columns, 1)
    ]
    return "".join("".join(row) + "</row>" for row in zip(starts, *cells, strict=True))


def _cells(letter: str, numbers: range, values: list[Any], look: Look) -> Iterator[str]:
    @lru_cache(maxsize=4096, typed=True)
    def rest(value: Any) -> str:
        match cell_value(value):
            case None:
                return f's="{look(value)}"/>'
            case str(text):
                inline = f'<is><t xml:space="preserve">{escape(text)}</t></is>'
                return f's="{look(value)}" t="inlineStr">{inline}</c>'
            case number:
                return f's="{look(value)}"><v>{number}</v></c>'

    return (f'<c r="{letter}{n}" {rest(value)}' for n, value in zip(numbers, values, strict=True))
