"""Charts that Excel draws itself, from a sheet of their data."""

from collections.abc import Sequence
from typing import Any

import pandas as pd
from xlsxwriter.chart import Chart as NativeChart
from xlsxwriter.utility import xl_range_abs

from textclust.report import plotting, style
from textclust.report.contents import heading
from textclust.report.excel.book import Book
from textclust.report.excel.cells import Page, RichText, legible
from textclust.report.json import values_of
from textclust.result import Chart

DATA_SHEET = "Chart data"
NAME_ROW = 2
MOST_SERIES = 255
MARKERS = ("circle", "square", "diamond", "triangle")
_FONT = {"size": 9, "bold": False, "color": f"#{style.INK}"}
_NONE = {"none": True}

Reference = list[Any]
"""A sheet's name, and the row and column of a cell or of two corners."""


class ChartData:
    """Collects the cells that the charts refer to.

    Names go in cells too: given as text, one such as `Yes!A1` would be taken for a formula.
    """

    def __init__(self) -> None:
        self.columns: list[tuple[str, str, Sequence[Any]]] = []

    def add(self, chart: Chart, name: str, values: Sequence[Any]) -> tuple[Reference, Reference]:
        """Add a column, and return the references to its name and to its values."""
        column = len(self.columns)
        self.columns.append((chart.title, name, values))
        cells = [DATA_SHEET, NAME_ROW + 1, column, NAME_ROW + len(values), column]
        return [DATA_SHEET, NAME_ROW, column], cells

    def add_sheet(self, book: Book) -> None:
        """Write the columns, hidden: they repeat the tables, in the shape that charts need."""
        if not self.columns:
            return
        page = Page(book, DATA_SHEET, [16] * len(self.columns))
        page.sheet.hide()
        page.add([("The figures that the charts are drawn from", "heading")])
        page.add((title, "remark") for title, _, _ in self.columns)
        page.add((name, "header") for _, name, _ in self.columns)
        for column, (_, _, values) in enumerate(self.columns):
            for row, value in enumerate(values, NAME_ROW + 1):
                if value is not None:
                    page.write(row, column, value, "sentence")


def native_chart(book: Book, chart: Chart, data: ChartData) -> NativeChart:
    """Return a line, bar or scatter chart without a title: that stands in the cell above."""
    drawn = book.workbook.add_chart(_type_of(chart))
    add_series = _add_points if chart.kind == "scatter" else _add_lines_or_bars
    in_legend = add_series(drawn, chart, data)
    unlisted = [position for position, listed in enumerate(in_legend) if not listed]
    legend = {"position": "bottom", "font": _FONT, "delete_series": unlisted}
    drawn.set_legend(legend if sum(in_legend) > 1 else _NONE)
    drawn.set_title(_NONE)
    drawn.set_chartarea({"border": _NONE})
    x_axis, y_axis = (_axis(chart, title, data) for title in (chart.x_title, chart.y_title))
    y_axis["major_gridlines"] = {"visible": True, "line": _line("EBEEF0")}
    if chart.limits:
        y_axis["min"], y_axis["max"] = chart.limits
    if chart.negative is not None:
        y_axis["num_format"] = "0;0"
    if chart.kind == "scatter":
        x_axis["crossing"] = y_axis["crossing"] = "min"
        if 90 < chart.data[chart.x].max() <= 100:
            x_axis["max"] = 100  # Excel would go on to 120, which no percentage can reach.
    if _type_of(chart)["type"] == "bar":
        x_axis |= {"reverse": True, "interval_unit": 1}
        y_axis["label_position"] = "high"  # The categories run downwards, so this is the bottom.
        x_axis, y_axis = y_axis, x_axis
    drawn.set_x_axis(x_axis)
    drawn.set_y_axis(y_axis)
    return drawn


def diverging_key(book: Book, chart: Chart) -> RichText:
    """Return a legend from left to right. Excel's would list the bars from zero outwards."""
    runs = []
    for name, colour in style.series_colours(chart).items():
        runs.append((book.workbook.add_format({"font_color": f"#{colour}"}), "■"))
        runs.append((book.looks["key"], f"\xa0{legible(heading(name))}   "))
    return RichText(runs)


def _type_of(chart: Chart) -> dict[str, str]:
    if chart.kind != "bar":
        return {"type": chart.kind}
    stacking = {"subtype": "stacked"} if chart.stacked or chart.negative is not None else {}
    return {"type": "bar" if chart.horizontal else "column", **stacking}


def _axis(chart: Chart, title: str, data: ChartData) -> dict[str, Any]:
    return {
        "name": data.add(chart, title, [])[0] if title else None,
        "name_font": _FONT,
        "num_font": _FONT,
        "label_position": "low",
        "line": _line(style.GREY),
        "major_gridlines": {"visible": False},
        "major_tick_mark": "none",
    }


def _line(colour: str, points: float = 0.75) -> dict[str, Any]:
    return {"color": f"#{colour}", "width": points}


def _marker(position: int, colour: str, size: int) -> dict[str, Any]:
    shape = MARKERS[position % len(MARKERS)]
    return {"type": shape, "size": size, "fill": {"color": f"#{colour}"}, "border": _NONE}


def _add_lines_or_bars(drawn: NativeChart, chart: Chart, data: ChartData) -> list[bool]:
    """Add the series, and return for each whether the legend lists it."""
    labels = [style.shortened(str(label), 50) for label in chart.data[chart.x]]
    _, categories = data.add(chart, heading(chart.x), labels)
    colours, bars = style.series_colours(chart), plotting.error_bars(chart)
    lines = list(plotting.signed_series(chart).items())[-MOST_SERIES:]
    for position, (column, values) in enumerate(lines):
        name, cells = data.add(chart, style.shortened(heading(column), 45), values_of(values))
        colour, is_faint = colours[column], column in chart.faint
        look: dict[str, Any] = {"fill": {"color": f"#{colour}"}, "gap": 50}
        if chart.kind == "line":
            look = {"line": _line(colour, 0.5 if is_faint else 2)}
            if not is_faint and len(labels) < 30:
                look["marker"] = _marker(position, colour, 6)
        if column in bars:
            look["y_error_bars"] = {"type": "custom", "line": _line(colour)}
            for side, lengths in zip(("minus", "plus"), bars[column], strict=True):
                _, ends = data.add(chart, f"{side} {position + 1}", values_of(lengths))
                # Here XlsxWriter takes a list for the lengths themselves, and caches nothing.
                formula = f"='{DATA_SHEET}'!{xl_range_abs(*ends[1:])}"
                look["y_error_bars"] |= {
                    f"{side}_values": formula,
                    f"{side}_data": values_of(lengths),
                }
        drawn.add_series({"name": name, "categories": categories, "values": cells, **look})
    return [column not in chart.faint and chart.negative is None for column, _ in lines]


def _add_points(drawn: NativeChart, chart: Chart, data: ChartData) -> list[bool]:
    """Add the series of a scatter plot, and return for each whether the legend lists it."""

    def add(title: str, xs: pd.Series, ys: pd.Series, **look: Any) -> None:
        _, x_cells = data.add(chart, f"{title} x".strip(), values_of(xs))
        name, y_cells = data.add(chart, style.shortened(title, 45) or "y", values_of(ys))
        drawn.add_series({"name": name, "categories": x_cells, "values": y_cells, **look})

    groups = list(plotting.point_groups(chart).items())[: MOST_SERIES - plotting.MOST_LABELS]
    for position, (title, points) in enumerate(groups):
        marker = _marker(position, style.colour(position), 6 if len(chart.data) < 500 else 3)
        add(title, points[chart.x], points[chart.y[0]], marker=marker)
    # A point can show its series' name in every version of Excel, so each label is a series.
    labels = list(plotting.point_labels(chart))
    named = {"series_name": True, "position": "above", "font": _FONT | {"size": 8}}
    for x, y, text in labels:
        add(text, pd.Series([x]), pd.Series([y]), marker={"type": "none"}, data_labels=named)
    return [True] * len(groups) + [False] * len(labels)
