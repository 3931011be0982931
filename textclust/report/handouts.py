"""Handouts: small results as pages to print. Their bars are plain HTML, so thousands are quick."""

from functools import cache

from jinja2 import Environment, PackageLoader, Template

from textclust.report import contents, style
from textclust.report.excel.cells import legible
from textclust.report.json import values_of
from textclust.result import Result, Table


def handout_page(result: Result) -> bytes:
    page = _template().render(result=result, rows_of=_rows, colours_of=style.series_colours)
    return legible(page).encode()


@cache
def _template() -> Template:
    loader = PackageLoader("textclust.report")
    pages = Environment(loader=loader, autoescape=True, trim_blocks=True, lstrip_blocks=True)
    return pages.get_template("handout.html")


def _rows(table: Table) -> list[tuple[tuple[str, bool], ...]]:
    """Return the header and the rows: each cell's text, and whether its column holds numbers."""
    columns = []
    for name, values in table.value.items():
        form = contents.format_of(table, name)
        texts = (contents.shown(value, form) for value in values_of(values))
        columns.append(
            [(text, form != "text") for text in (contents.header_of(table, name), *texts)]
        )
    return list(zip(*columns, strict=True))
