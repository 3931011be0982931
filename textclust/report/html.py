"""`report.html`: one file that needs nothing else."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache, partial
from typing import Any

from jinja2 import Environment, PackageLoader
from markupsafe import Markup, escape

from textclust.report import contents, style
from textclust.report.figures import picture_of
from textclust.report.json import values_of
from textclust.result import Result, Table

FEWEST_ROWS, MOST_CELLS = 200, 50_000
"""A table without sections that is larger than both goes on in the workbook, behind a link."""
_CONTROL = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f]")

Anchors = Mapping[tuple[str, Any], str]
"""From a table's name and one of its sections or ids to the place on the page."""


@dataclass(frozen=True)
class _Section:
    title: str
    anchor: str
    rows: list[str]
    """As HTML."""


@dataclass(frozen=True)
class _Grid:
    headers: list[tuple[str, bool]]
    """Each with whether its column holds numbers."""
    sections: list[_Section]
    shown: int


def page_of(result: Result) -> str:
    """Return the page, with its figures inline."""
    charts = contents.shown_charts(result)
    drawings = {id(chart): _inline(picture_of(chart, "svg", titled=False)) for chart in charts}
    loader = PackageLoader("textclust.report")
    pages = Environment(loader=loader, autoescape=True, trim_blocks=True, lstrip_blocks=True)
    page = pages.get_template("report.html").render(
        result=result,
        front=contents.front_tables(result),
        tables=contents.other_tables(result),
        charts=charts,
        about=contents.about(result),
        grid_of=partial(_grid, anchors=_anchors(result)),
        drawing_of=lambda chart: drawings[id(chart)],
    )
    return _CONTROL.sub(" ", page)


def _anchors(result: Result) -> Anchors:
    """Return numbered anchors, so that no text of the user's gets into an address."""
    places = (
        (table.name, value)
        for table in result.tables.entries.values()
        if table.sections
        for column in (table.sections, "id")
        for value in table.value.get(column, [])
    )
    return {place: f"p{number}" for number, place in enumerate(dict.fromkeys(places))}


def _grid(table: Table, anchors: Anchors) -> _Grid:
    frame, most = table.value, max(MOST_CELLS // table.value.shape[1], FEWEST_ROWS)
    frame = frame.drop(columns=table.sections) if table.sections else frame.head(most)
    count, cells = len(frame), [_cells(table, c, values_of(v), anchors) for c, v in frame.items()]
    titles = values_of(table.value[table.sections]) if table.sections else [None] * count
    ids = values_of(frame["id"]) if table.sections and "id" in frame else [None] * count
    sections: dict[Any, _Section] = {}
    placed = set(titles)
    for title, code, *row in zip(titles, ids, *cells, strict=True):
        if title not in sections:
            sections[title] = _Section(str(title or ""), anchors.get((table.name, title), ""), [])
        anchor = "" if code in placed or code is None else f' id="{anchors[table.name, code]}"'
        placed.add(code)
        sections[title].rows.append(f"<tr{anchor}>{''.join(row)}</tr>")
    headers = [
        (contents.header_of(table, column), contents.format_of(table, column) != "text")
        for column in frame
    ]
    return _Grid(headers, [*sections.values()], count)


def _cells(table: Table, name: str, values: list[Any], anchors: Anchors) -> list[str]:
    """Return a column's cells as HTML. A template would take several times as long."""
    column, form = table.column(name), contents.format_of(table, name)

    @lru_cache(maxsize=None, typed=True)
    def cell(value: Any) -> str:
        text = contents.shown(value, form)
        looks = ' class="number"' if form != "text" else ' class="long"' * (len(text) > 60)
        if column.shading and isinstance(value, int | float):
            looks += f' style="background:#{style.shade(value, *column.shading)}"'
        if column.link and (anchor := anchors.get((column.link, value))):
            return f'<td{looks}><a href="#{anchor}">{escape(text)}</a></td>'
        return f"<td{looks}>{escape(text)}</td>"

    return [cell(value) for value in values]


def _inline(svg: bytes) -> Markup:
    """Return an SVG file as markup for the page. matplotlib has escaped its text."""
    return Markup(svg[svg.index(b"<svg") :].decode())
