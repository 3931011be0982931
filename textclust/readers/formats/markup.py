"""Tables in a web page or in Excel 2003's XML."""

from pathlib import Path

import pandas as pd
from lxml import etree, html

from textclust.readers.files import damaged, read_text
from textclust.readers.grid import MOST_COLUMNS, Grid, cells_of, check_width, text_column


def read(path: Path, rows: int | None) -> list[Grid]:
    """A grid for each table. A cell merged down its rows holds for each, as in a workbook."""
    with damaged(path, etree.ParserError):
        page = html.fromstring(read_text(path).encode(), parser=html.HTMLParser(encoding="utf-8"))
    for line_break in page.iter("br"):
        line_break.tail = f" {line_break.tail or ''}"
    grids = []
    tables = page.xpath("//table[not(.//table)]")
    for number, table in enumerate(tables, 1):
        records = table.xpath(".//tr | .//row")[:rows]
        cells: list[dict[int, str]] = [{} for _ in records]
        for at, record in enumerate(records):
            place = 0
            for cell in record.xpath("td | th | cell"):
                place = _span(cell, "ss:index", place + 1) - 1
                while place in cells[at]:
                    place += 1
                for below in cells[
                    at : at + _span(cell, "rowspan", 1) + _span(cell, "ss:mergedown")
                ]:
                    below[place] = " ".join(cell.text_content().split())
                place += _span(cell, "colspan", 1) + _span(cell, "ss:mergeacross")
            check_width(place, path.name)
        frame = pd.DataFrame(cells).sort_index(axis=1)
        name = table.getparent().get("ss:name") or (f"Table {number}" if tables[1:] else None)
        if not frame.empty:
            grids.append(
                Grid(path.name, cells_of([text_column(frame[c]) for c in frame]), name, path)
            )
    return grids


def _span(cell: html.HtmlElement, attribute: str, default: int = 0) -> int:
    text = cell.get(attribute, "")
    return min(int(text), MOST_COLUMNS + 1) if text.isdecimal() else default
