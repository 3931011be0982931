"""The sheets that are read like a page: the summary, the charts and the notes."""

import io
import math
from collections.abc import Sequence

import numpy as np
from openpyxl import Workbook
from openpyxl.drawing.image import Image
from openpyxl.drawing.spreadsheet_drawing import AnchorMarker, TwoCellAnchor
from openpyxl.utils import get_column_letter
from openpyxl.worksheet.pagebreak import Break

from textclust.report import contents, style
from textclust.report.excel.cells import Page
from textclust.report.excel.charts import ChartData, diverging_key, native_chart
from textclust.report.excel.tables import header_look, look_of, shade, wanted_width
from textclust.report.figures import picture_of
from textclust.report.json import values_of
from textclust.result import Chart, Result, Table

# Tables of different shapes share a page by merging cells of one fine grid.
COLUMNS = 40
COLUMN_WIDTH = 3.0
PAGE_PIXELS = COLUMNS * COLUMN_WIDTH * 7
PAGE_POINTS = 900
CHART_ROW_POINTS = 20


def add_summary(book: Workbook, result: Result, data: ChartData) -> None:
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
    charts = [chart for chart in result.charts if chart.front and not chart.data.empty]
    is_pair = len(charts) == 2 and all(chart.kind in ("line", "bar") for chart in charts)
    rows = [charts] if is_pair else [[chart] for chart in charts]
    # On one page, unless shrinking it that far would make it unreadable.
    fits = page.points + sum(_room(row) for row in rows) < 1.35 * PAGE_POINTS
    page.sheet.page_setup.fitToHeight = int(fits)
    for row in rows:
        if not fits:
            _keep_together(page, row)
        _add_charts(page, row, data)
    _end(page)


def add_charts(book: Workbook, charts: Sequence[Chart], data: ChartData) -> None:
    page = Page(book, "Charts", [COLUMN_WIDTH] * COLUMNS)
    for chart in charts:
        _keep_together(page, [chart])
        _add_charts(page, [chart], data)
    _end(page)


def add_about(book: Workbook, sections: dict[str, list[str]]) -> None:
    page = Page(book, "Notes and methods", [COLUMN_WIDTH] * COLUMNS)
    for title, paragraphs in sections.items():
        page.paragraph(title, "heading")
        for paragraph in paragraphs:
            page.paragraph(paragraph, "sentence")


def _room(charts: Sequence[Chart]) -> float:
    """With their headings."""
    return max(map(_points, charts)) + 60


def _keep_together(page: Page, charts: Sequence[Chart]) -> None:
    if page.points and page.points + _room(charts) > PAGE_POINTS:
        page.sheet.row_breaks.append(Break(page.rows))
        page.points = 0


def _end(page: Page) -> None:
    page.sheet.print_area = f"A1:{get_column_letter(COLUMNS)}{page.rows}"


def _add_headings(page: Page, headings: Sequence[tuple[str, str]]) -> None:
    """Titles side by side, each with its note below."""
    span = COLUMNS // len(headings)
    page.spread([(title, "heading", span) for title, _ in headings], 27)
    if any(note for _, note in headings):
        page.spread([(note, "remark", span) for _, note in headings])


def _add_small_table(page: Page, table: Table) -> None:
    columns = list(table.value)
    spans = _spans([wanted_width(table, column, filters=False) for column in columns])
    placed = list(zip(columns, spans, strict=True))
    page.spread([(contents.header_of(table, c), header_look(table, c), n) for c, n in placed])
    first = page.rows + 1
    for row in zip(*(values_of(values) for _, values in table.value.items()), strict=True):
        page.spread([(v, look_of(table, c, v), n) for v, (c, n) in zip(row, placed, strict=True)])
    for column, start in zip(columns, np.cumsum([1, *spans]).tolist(), strict=False):
        if ends := table.column(column).shading:
            letter = get_column_letter(start)
            shade(page, f"{letter}{first}:{letter}{page.rows}", *ends)


def _spans(widths: list[float]) -> list[int]:
    """Grid columns for each table column. Only the widest, which wrap, give way or grow."""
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
    """One chart, or native ones side by side."""
    _add_headings(page, [(chart.title, chart.note) for chart in charts])
    rows, span = math.ceil(max(map(_points, charts)) / CHART_ROW_POINTS), COLUMNS // len(charts)
    for left, chart in zip(range(0, COLUMNS, span), charts, strict=True):
        if chart.kind == "heatmap":
            _add_heatmap(page, chart)
            rows = 0
        elif chart.kind == "graph":  # Excel has no such chart.
            image = Image(io.BytesIO(picture_of(chart, "png", titled=False)))
            scale = min(PAGE_PIXELS / image.width, 0.5)
            image.width, image.height = scale * image.width, scale * image.height
            rows = math.ceil(0.75 * image.height / CHART_ROW_POINTS)
            page.sheet.add_image(image, f"A{page.rows + 1}")
        else:
            drawn = native_chart(chart, data)
            corner = AnchorMarker(left + span, 0, page.rows + rows)
            drawn.anchor = TwoCellAnchor("twoCell", AnchorMarker(left, 0, page.rows), corner)
            page.sheet.add_chart(drawn)
    for _ in range(rows):
        page.add(points=CHART_ROW_POINTS)
    keys = [None if chart.negative is None else diverging_key(chart) for chart in charts]
    if any(keys):
        page.spread([(key, "key", span) for key in keys], 30)


def _is_whole(chart: Chart) -> bool:
    low, high = style.value_limits(chart)
    return high - low > 10 or not (chart.data[list(chart.y)].astype(float) % 1).any(axis=None)


def _heatmap_columns(chart: Chart) -> int:
    """How many go side by side: the most of single digits, as in a timeline."""
    low, high = style.value_limits(chart)
    header, most = max(map(style.width, chart.y)), 10
    if _is_whole(chart) and header <= 3 and max(-low, high) < 1000:
        most = 30 if header <= 2 and 0 <= low < high < 10 else 15
    return math.ceil(len(chart.y) / math.ceil(len(chart.y) / most))


def _add_heatmap(page: Page, chart: Chart) -> None:
    """As coloured cells, in several blocks if it is wider than the page."""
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
        first = page.rows + 1
        columns = (values_of(chart.data[name]) for name in (chart.x, *names))
        for label, *values in zip(*columns, strict=True):
            page.spread([(label, "cell text", side), *((value, look, span) for value in values)])
        left, right = get_column_letter(side + 1), get_column_letter(COLUMNS)
        shade(page, f"{left}{first}:{right}{page.rows}", low, high)
