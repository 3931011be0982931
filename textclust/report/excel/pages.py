"""The sheets that are read like a page: the summary, the charts and the notes."""

import io
import math
from collections.abc import Sequence

import numpy as np
from xlsxwriter.image import Image

from textclust.report import contents, style
from textclust.report.excel.book import Book
from textclust.report.excel.cells import LETTER_PIXELS, Page, legible
from textclust.report.excel.charts import ChartData, diverging_key, native_chart
from textclust.report.excel.tables import header_look, look_of, shade, wanted_width
from textclust.report.figures import picture_of
from textclust.report.json import values_of
from textclust.result import Chart, Result, Table

# Tables of different shapes share a page by merging cells of one fine grid.
COLUMNS = 40
COLUMN_WIDTH = 3.0
PAGE_PIXELS = COLUMNS * COLUMN_WIDTH * LETTER_PIXELS
PAGE_POINTS = 900
LONG_TEXT = 130
"""Columns of text share the page by their length, up to so many letters."""
CHART_ROW_POINTS, CHART_ROW_PIXELS = 18, 24


def add_summary(book: Book, result: Result, data: ChartData) -> None:
    page = Page(book, "Summary", [COLUMN_WIDTH] * COLUMNS)
    page.paragraph(result.title, "title")
    for position, sentence in enumerate(result.summary):
        page.paragraph(sentence, "sentence" if position else "verdict")
        if not position:
            page.add(points=6)
    for table in contents.front_tables(result):
        _add_headings(page, [(table.title, table.note or "None." * table.value.empty)])
        if not table.value.empty:
            _add_small_table(page, table)
    charts = [chart for chart in contents.shown_charts(result) if chart.front]
    is_pair = len(charts) == 2 and all(chart.kind in ("line", "bar") for chart in charts)
    rows = [charts] if is_pair else [[chart] for chart in charts]
    # On one page, unless shrinking it that far would make it unreadable.
    fits = page.points + sum(_room(row) for row in rows) < 1.35 * PAGE_POINTS
    page.sheet.fit_to_pages(1, int(fits))
    for row in rows:
        if not fits:
            _keep_together(page, row)
        _add_charts(page, row, data)
    _end(page)


def add_charts(book: Book, title: str, charts: Sequence[Chart], data: ChartData) -> None:
    page = Page(book, title, [COLUMN_WIDTH] * COLUMNS)
    for chart in charts:
        _keep_together(page, [chart])
        _add_charts(page, [chart], data)
    _end(page)


def add_about(book: Book, sections: dict[str, list[str]]) -> None:
    page = Page(book, "Notes and methods", [COLUMN_WIDTH] * COLUMNS)
    for title, paragraphs in sections.items():
        page.paragraph(title, "heading")
        for paragraph in paragraphs:
            page.paragraph(paragraph, "sentence")


def _room(charts: Sequence[Chart]) -> float:
    """Return the height of charts side by side, with their headings."""
    return max(map(_points, charts)) + 60


def _keep_together(page: Page, charts: Sequence[Chart]) -> None:
    if page.points and page.points + _room(charts) > PAGE_POINTS:
        page.break_page()


def _end(page: Page) -> None:
    page.sheet.print_area(0, 0, page.rows - 1, COLUMNS - 1)


def _add_headings(page: Page, headings: Sequence[tuple[str, str]]) -> None:
    """Add titles side by side, each with its note below."""
    span = COLUMNS // len(headings)
    page.spread([(title, "heading", span) for title, _ in headings], 27)
    if any(note for _, note in headings):
        page.spread([(note, "remark", span) for _, note in headings])


def _add_small_table(page: Page, table: Table) -> None:
    columns = list(table.value)
    spans = _spans([wanted_width(table, column, False, LONG_TEXT) for column in columns])
    placed = list(zip(columns, spans, strict=True))
    page.spread([(contents.header_of(table, c), header_look(table, c), n) for c, n in placed])
    first = page.rows
    for row in zip(*(values_of(values) for _, values in table.value.items()), strict=True):
        page.spread([(v, look_of(table, c, v), n) for v, (c, n) in zip(row, placed, strict=True)])
    for column, start in zip(columns, np.cumsum([0, *spans]).tolist(), strict=False):
        if ends := table.column(column).shading:
            shade(page, (first, start, page.rows - 1, start), *ends)


def _spans(widths: list[float]) -> list[int]:
    """Share the grid among a table's columns. Only the widest, which wrap, give way or grow."""
    wanted = [math.ceil(width / COLUMN_WIDTH / 1.08) for width in widths]
    spans = wanted.copy()
    while sum(spans) > COLUMNS and max(spans) > 1:
        # The longest texts keep the most room, and no number loses any while a text can.
        share = [
            (span > 5) * 100 + span / want**0.7 * (span > 1)
            for span, want in zip(spans, wanted, strict=True)
        ]
        spans[share.index(max(share))] -= 1
    spans[wanted.index(max(wanted))] += max(COLUMNS - sum(spans), 0)
    return spans


def _points(chart: Chart) -> float:
    if chart.kind == "heatmap":
        blocks = math.ceil(len(chart.y) / _heatmap_columns(chart))
        return blocks * (17 * len(chart.data) + 45)
    if chart.kind == "bar" and chart.horizontal:
        stacked = chart.stacked or chart.negative is not None
        return 80 + 18 * len(chart.data) * (1 if stacked else max(1, len(chart.y) / 2))
    return {"scatter": 380, "graph": 380}.get(chart.kind, 230)


def _add_charts(page: Page, charts: Sequence[Chart], data: ChartData) -> None:
    """Add one chart, or native ones side by side."""
    _add_headings(page, [(chart.title, chart.note) for chart in charts])
    rows, span = math.ceil(max(map(_points, charts)) / CHART_ROW_POINTS), COLUMNS // len(charts)
    for left, chart in zip(range(0, COLUMNS, span), charts, strict=True):
        if chart.kind == "heatmap":
            _add_heatmap(page, chart)
            rows = 0
        elif chart.kind == "graph":  # Excel has no such chart.
            rows = _add_picture(page, chart)
        else:
            drawn = native_chart(page.book, chart, data)
            width = PAGE_PIXELS * span / COLUMNS
            drawn.set_size({"width": width, "height": rows * CHART_ROW_PIXELS})
            page.sheet.insert_chart(page.rows, left, drawn, {"description": legible(chart.title)})
    for _ in range(rows):
        page.add(points=CHART_ROW_POINTS)
    keys = [None if chart.negative is None else diverging_key(page.book, chart) for chart in charts]
    if any(keys):
        page.spread([(key, "key", span) for key in keys], 30)


def _add_picture(page: Page, chart: Chart) -> int:
    """Place a chart as a picture, and return the number of rows that it covers."""
    image = Image(io.BytesIO(picture_of(chart, "png", titled=False)))
    scale = min(PAGE_PIXELS / image.width, 0.5)
    sizes = {"x_scale": scale * image.x_dpi / 96, "y_scale": scale * image.y_dpi / 96}
    page.sheet.insert_image(page.rows, 0, image, sizes | {"description": legible(chart.title)})
    return math.ceil(scale * image.height / CHART_ROW_PIXELS)


def _is_whole(chart: Chart) -> bool:
    low, high = style.value_limits(chart)
    return high - low > 10 or not (chart.data[list(chart.y)].astype(float) % 1).any(axis=None)


def _heatmap_columns(chart: Chart) -> int:
    """Return how many columns go side by side: most of single digits, as in a timeline."""
    low, high = style.value_limits(chart)
    header, most = max(map(style.width, chart.y)), 10
    if _is_whole(chart) and header <= 3 and max(-low, high) < 1000:
        most = 30 if header <= 2 and 0 <= low < high < 10 else 15
    return math.ceil(len(chart.y) / math.ceil(len(chart.y) / most))


def _add_heatmap(page: Page, chart: Chart) -> None:
    """Add a heatmap as coloured cells, in several blocks if it is wider than the page."""
    low, high = style.value_limits(chart)
    per_block = _heatmap_columns(chart)
    span = min(5, (COLUMNS - 10) // per_block)
    side = min(16, COLUMNS - span * per_block)
    top, look = "number header", "cell integer" if _is_whole(chart) else "cell number"
    if span == 1:
        top, look = "narrow header", "narrow cell"
    for start in range(0, len(chart.y), per_block):
        names = chart.y[start : start + per_block]
        headers = [(contents.heading(name), top, span) for name in names]
        page.spread([(contents.heading(chart.x), "header", side), *headers])
        first = page.rows
        columns = (values_of(chart.data[name]) for name in (chart.x, *names))
        for label, *values in zip(*columns, strict=True):
            page.spread([(label, "cell text", side), *((value, look, span) for value in values)])
        shade(page, (first, side, page.rows - 1, COLUMNS - 1), low, high)
