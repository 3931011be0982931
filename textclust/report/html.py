"""`report.html`: one file that needs nothing else."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from jinja2 import Environment, PackageLoader
from markupsafe import Markup

from textclust.report import contents, style
from textclust.report.json import values_of
from textclust.report.pictures import picture
from textclust.result import Result, Table

ROWS_SHOWN = 200
_CONTROL = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f]")


@dataclass(frozen=True)
class _Column:
    header: str
    numeric: bool
    cells: list[tuple[str, str | None]]
    """The text and the colour of each."""


def start_page(result: Result) -> Callable[[], str]:
    """Start on the page's figures. Call what this returns to get the page."""
    charts = (chart for chart in result.charts if not chart.data.empty)
    drawings = {id(chart): picture(chart, "svg", titled=False) for chart in charts}
    return lambda: _page(result, {key: _inline(drawn()) for key, drawn in drawings.items()})


def _page(result: Result, drawings: dict[int, Markup]) -> str:
    loader = PackageLoader("textclust.report")
    pages = Environment(loader=loader, autoescape=True, trim_blocks=True, lstrip_blocks=True)
    page = pages.get_template("report.html").render(
        result=result,
        front=contents.front_tables(result),
        tables=list(contents.other_tables(result)),
        charts=[chart for chart in result.charts if id(chart) in drawings],
        about=contents.about(result),
        columns_of=_columns,
        drawing_of=lambda chart: drawings[id(chart)],
        rows_shown=ROWS_SHOWN,
    )
    return _CONTROL.sub(" ", page)


def _columns(table: Table) -> list[_Column]:
    def cell(value: Any, column: str) -> tuple[str, str | None]:
        ends = table.column(column).shading
        colour = style.shade(value, *ends) if ends and isinstance(value, int | float) else None
        return contents.shown(value, forms[column]), colour

    forms = {column: contents.format_of(table, column) for column in table.value}
    return [
        _Column(
            contents.header_of(table, column),
            forms[column] != "text",
            [cell(value, column) for value in values_of(values)],
        )
        for column, values in table.value.head(ROWS_SHOWN).items()
    ]


def _inline(svg: bytes) -> Markup:
    """matplotlib escapes the text in its SVG, so that can go into the page as it is."""
    return Markup(svg[svg.index(b"<svg") :].decode())
