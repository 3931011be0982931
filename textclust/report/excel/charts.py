"""Charts that Excel draws itself, from a sheet of their data."""

from collections.abc import Sequence
from typing import Any

import pandas as pd
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.cell.text import InlineFont
from openpyxl.chart import BarChart, LineChart, ScatterChart
from openpyxl.chart.data_source import (
    AxDataSource,
    NumData,
    NumDataSource,
    NumRef,
    NumVal,
    StrData,
    StrRef,
    StrVal,
)
from openpyxl.chart.label import DataLabelList
from openpyxl.chart.legend import LegendEntry
from openpyxl.chart.marker import Marker
from openpyxl.chart.series import Series, SeriesLabel
from openpyxl.chart.shapes import GraphicalProperties
from openpyxl.chart.text import RichText
from openpyxl.drawing.line import LineProperties
from openpyxl.drawing.text import CharacterProperties, Paragraph, ParagraphProperties
from openpyxl.utils import get_column_letter

from textclust.report import plotting, style
from textclust.report.contents import heading
from textclust.report.excel.cells import legible, reference_to
from textclust.report.json import values_of
from textclust.result import Chart

DATA_SHEET = "Chart data"
MOST_SERIES = 255
MARKERS = ("circle", "square", "diamond", "triangle")


class ChartData:
    """Collects the columns that the charts refer to. Each reference also caches its values,
    because previewers draw from that and not from the cells."""

    def __init__(self) -> None:
        self.columns: list[tuple[str, str, list[Any]]] = []

    def _add(self, chart: Chart, name: str, values: list[Any]) -> str:
        self.columns.append((chart.title, name, values))
        letter = get_column_letter(len(self.columns))
        return f"{reference_to(DATA_SHEET)}!${letter}$4:${letter}${len(values) + 3}"

    def numbers(self, chart: Chart, name: str, column: pd.Series) -> NumRef:
        values = values_of(column)
        points = [NumVal(at, v=value) for at, value in enumerate(values) if value is not None]
        return NumRef(self._add(chart, name, values), NumData("General", len(values), points))

    def texts(self, chart: Chart, name: str, values: Sequence[str]) -> StrRef:
        points = [StrVal(at, legible(value)) for at, value in enumerate(values)]
        return StrRef(self._add(chart, name, list(values)), StrData(len(values), points))


def native_chart(chart: Chart, data: ChartData) -> Any:
    drawn = _scatter(chart, data) if chart.kind == "scatter" else _over_categories(chart, data)
    drawn.roundedCorners = False
    drawn.graphical_properties = GraphicalProperties(ln=LineProperties(noFill=True))
    for axis, title in ((drawn.x_axis, chart.x_title), (drawn.y_axis, chart.y_title)):
        axis.delete = False
        axis.tickLblPos = "low"
        axis.txPr = _lettering()
        axis.spPr = _outline(style.GREY)
        if title:
            axis.title = legible(title)
            axis.title.overlay = False
            axis.title.tx.rich.p[0].pPr = _lettering().p[0].pPr
    drawn.x_axis.majorGridlines = None
    drawn.y_axis.majorGridlines.spPr = _outline("EBEEF0")
    if chart.limits:
        drawn.y_axis.scaling.min, drawn.y_axis.scaling.max = chart.limits
    if chart.horizontal:
        drawn.y_axis.tickLblPos = "high"  # The categories run downwards, so this is the bottom.
    if drawn.legend:
        drawn.legend.txPr = _lettering()
        drawn.legend.overlay = False
    return drawn


def diverging_key(chart: Chart) -> CellRichText:
    """Excel's own legend would list the bars from zero outwards, not from left to right."""
    key = CellRichText()
    for name, colour in style.series_colours(chart).items():
        key.append(TextBlock(InlineFont("Calibri", sz=11, color=colour), "■"))
        key.append(TextBlock(InlineFont("Calibri", sz=9), f"\xa0{legible(heading(name))}   "))
    return key


def _lettering(size: int = 900) -> RichText:
    letters = CharacterProperties(sz=size, b=False, solidFill=style.INK)
    return RichText(p=[Paragraph(pPr=ParagraphProperties(defRPr=letters), endParaRPr=letters)])


def _outline(colour: str, points: float = 0.75) -> GraphicalProperties:
    return GraphicalProperties(ln=LineProperties(w=round(points * 12700), solidFill=colour))


def _marker(position: int, colour: str, size: int) -> Marker:
    look = GraphicalProperties(solidFill=colour, ln=LineProperties(noFill=True))
    return Marker(MARKERS[position % len(MARKERS)], size, look)


def _named(name: str) -> SeriesLabel:
    return SeriesLabel(v=legible(style.shortened(name, 45)))


def _over_categories(chart: Chart, data: ChartData) -> Any:
    drawn = LineChart() if chart.kind == "line" else _bars(chart)
    names = [style.shortened(str(name), 50) for name in chart.data[chart.x]]
    categories = AxDataSource(strRef=data.texts(chart, heading(chart.x), names))
    colours = style.series_colours(chart)
    lines = list(plotting.signed_series(chart).items())[-MOST_SERIES:]
    for position, (name, values) in enumerate(lines):
        numbers = NumDataSource(data.numbers(chart, heading(name), values))
        series = Series(position, position, _named(heading(name)), cat=categories, val=numbers)
        if chart.kind == "bar":
            series.spPr = GraphicalProperties(solidFill=colours[name])
            series.invertIfNegative = False
        else:
            plain = name in chart.faint or len(names) >= 30
            series.spPr = _outline(colours[name], 0.5 if name in chart.faint else 2)
            series.marker = Marker("none") if plain else _marker(position, colours[name], 6)
            series.smooth = False
        drawn.series.append(series)
    _keep_legend(drawn, [name not in chart.faint and chart.negative is None for name, _ in lines])
    return drawn


def _bars(chart: Chart) -> BarChart:
    drawn = BarChart(gapWidth=50)
    if chart.stacked or chart.negative is not None:
        drawn.grouping, drawn.overlap = "stacked", 100
    if chart.negative is not None:
        drawn.y_axis.number_format = "0;0"
        drawn.y_axis.numFmt.sourceLinked = False
    if chart.horizontal:
        drawn.type = "bar"
        drawn.x_axis.scaling.orientation = "maxMin"
        drawn.x_axis.tickLblSkip = 1
    return drawn


def _scatter(chart: Chart, data: ChartData) -> ScatterChart:
    drawn = ScatterChart(scatterStyle="lineMarker", varyColors=False)

    def add(name: str, xs: pd.Series, ys: pd.Series, marker: Marker) -> Series:
        position = len(drawn.series)
        series = Series(position, position, _named(name), marker=marker)
        series.xVal = AxDataSource(data.numbers(chart, f"{name} x".strip(), xs))
        series.yVal = NumDataSource(data.numbers(chart, f"{name} y".strip(), ys))
        series.spPr = GraphicalProperties(ln=LineProperties(noFill=True))
        drawn.series.append(series)
        return series

    groups = list(plotting.point_groups(chart).items())[: MOST_SERIES - plotting.MOST_LABELS]
    for position, (name, points) in enumerate(groups):
        marker = _marker(position, style.colour(position), 6 if len(chart.data) < 500 else 3)
        add(name, points[chart.x], points[chart.y[0]], marker)
    # A point can show its series' name in every version of Excel, so each label is a series.
    for x, y, text in plotting.point_labels(chart):
        hidden = ("showVal", "showCatName", "showLegendKey", "showPercent", "showBubbleSize")
        add(text, pd.Series([x]), pd.Series([y]), Marker("none")).dLbls = DataLabelList(
            dLblPos="t", showSerName=True, txPr=_lettering(800), **dict.fromkeys(hidden, False)
        )
    drawn.x_axis.crosses = drawn.y_axis.crosses = "min"
    _keep_legend(drawn, [at < len(groups) for at in range(len(drawn.series))])
    return drawn


def _keep_legend(drawn: Any, listed: list[bool]) -> None:
    drawn.legend.position = "b"
    drawn.legend.legendEntry = [LegendEntry(at, True) for at, kept in enumerate(listed) if not kept]
    if sum(listed) < 2:
        drawn.legend = None
