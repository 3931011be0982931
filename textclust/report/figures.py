"""Charts as matplotlib figures."""

import io
import warnings
from typing import Any

import matplotlib as mpl
import numpy as np
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter

from textclust.report import fonts, plotting, style
from textclust.report.contents import heading
from textclust.result import Chart

INCHES = 8.0
MARKERS = "osD^vP"


def _settings(families: list[str]) -> dict[Any, Any]:
    return {
        "font.family": families,
        "font.size": 9,
        "text.parse_math": False,  # Users' dollar signs are not formulas.
        "svg.fonttype": "none",  # Text stays text, so the viewer supplies any glyph.
        "svg.hashsalt": "textclust",
        "axes.spines.top": False,
        "axes.spines.right": False,
        "axes.edgecolor": f"#{style.GREY}",
        "axes.axisbelow": True,
        "grid.color": "#EBEEF0",
        "legend.frameon": False,
        "xtick.bottom": False,
        "ytick.left": False,
        "axes.titley": 1,  # Fixed, which saves measuring every label again.
    }


def picture_of(chart: Chart, kind: str, titled: bool = True) -> bytes:
    """Return the chart as an `svg`, `png` or `pdf` file."""
    families = [fonts.USUAL] if kind == "svg" else fonts.fonts_for(fonts.text_in(chart))[0]
    with mpl.rc_context(_settings(families)), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")  # See `with_font_advice`.
        figure = Figure((INCHES, 3.8))
        axes = figure.add_subplot()
        _DRAW[chart.kind](axes, chart)
        if titled:
            axes.set_title(chart.title, loc="left", fontweight="bold", pad=12)
        file = io.BytesIO()
        undated = {"svg": {"Date": None, "Creator": None}, "pdf": {"CreationDate": None}}.get(kind)
        # Asking savefig for a tight box would draw everything twice.
        box = figure.get_tightbbox(FigureCanvasAgg(figure).get_renderer()).padded(0.12)
        figure.savefig(file, format=kind, dpi=200, bbox_inches=box, metadata=undated)
    return file.getvalue()


def _legend(axes: Axes, drawn: dict[str, Any]) -> None:
    if len(drawn) > 1:
        names = [style.shortened(name, 40) for name in drawn]
        axes.legend(drawn.values(), names, loc="upper left", bbox_to_anchor=(1.01, 1))


def _categories(axes: Axes, names: list[str], horizontal: bool = False) -> None:
    if horizontal:
        axes.set_yticks(range(len(names)), [style.shortened(name, 50) for name in names])
        return
    every = len(names) // (20 if axes.lines else 40) + 1  # A line can be read between its labels.
    kept = [style.shortened(name, 45) for name in names[::every]]
    crowded = len(kept) * max(map(style.width, kept), default=0) > 80
    slant: dict[str, Any] = (
        {"rotation": 40, "ha": "right", "rotation_mode": "anchor"} if crowded else {}
    )
    axes.set_xticks(range(0, len(names), every), kept, **slant)


def _resize(axes: Axes, height: float, width: float = INCHES) -> None:
    assert isinstance(axes.figure, Figure)
    axes.figure.set_size_inches(width, height)


def _line(axes: Axes, chart: Chart) -> None:
    colours, bars = style.series_colours(chart), plotting.error_bars(chart)
    drawn: dict[str, Any] = {}
    lines = plotting.signed_series(chart)
    if faint := [lines.pop(name).to_numpy(float) for name in chart.faint if name in lines]:
        # As one line with gaps, which is far quicker to draw than dozens.
        steps = np.tile(np.append(np.arange(len(chart.data)), np.nan), len(faint))
        heights = np.concatenate([np.append(values, np.nan) for values in faint])
        axes.plot(steps, heights, color=f"#{style.GREY}", lw=0.7)
    for name, values in lines.items():
        marker = MARKERS[len(drawn) % len(MARKERS)] if len(values) < 30 else ""
        look: dict[str, Any] = {"lw": 2, "marker": marker, "ms": 4.5}
        places = np.arange(len(values), dtype=float)
        if name in bars:  # Side by side, so that no interval covers another.
            places += 0.04 * (list(bars).index(name) - (len(bars) - 1) / 2)
            axes.errorbar(
                places,
                values,
                bars[name],
                fmt="none",
                ecolor=f"#{colours[name]}",
                lw=1,
                capsize=2.5,
            )
        (line,) = axes.plot(places, values.to_numpy(), color=f"#{colours[name]}", **look)
        drawn[heading(name)] = line
    _categories(axes, list(map(str, chart.data[chart.x])))
    axes.set(xlabel=chart.x_title, ylabel=chart.y_title, ylim=chart.limits)
    axes.grid(axis="y")
    _legend(axes, drawn)


def _bar(axes: Axes, chart: Chart) -> None:
    colours, drawn, count = style.series_colours(chart), {}, len(chart.data)
    stacked = chart.stacked or chart.negative is not None
    thickness = 0.72 if stacked else 0.8 / len(chart.y)
    reached = np.zeros((2, count))
    draw = axes.barh if chart.horizontal else axes.bar
    for position, (name, series) in enumerate(plotting.signed_series(chart).items()):
        values = series.fillna(0).to_numpy()
        offset = 0 if stacked else (position - (len(chart.y) - 1) / 2) * thickness
        side = (values < 0).astype(int), np.arange(count)
        start = reached[side]
        drawn[name] = draw(side[1] + offset, values, thickness, start, color=f"#{colours[name]}")
        reached[side] += values * stacked
    _categories(axes, list(map(str, chart.data[chart.x])), chart.horizontal)
    if chart.horizontal:
        _resize(axes, 1 + 0.28 * count * (1 if stacked else max(1, 0.5 * len(chart.y))))
        axes.set(ylabel=chart.x_title, xlabel=chart.y_title, xlim=chart.limits)
        axes.set_ylim(count - 0.4, -0.6)
    else:
        axes.set(xlabel=chart.x_title, ylabel=chart.y_title, ylim=chart.limits)
    if chart.negative is not None:
        scale = axes.xaxis if chart.horizontal else axes.yaxis
        scale.set_major_formatter(FuncFormatter(lambda value, _: f"{abs(value):g}"))
    axes.grid(axis="x" if chart.horizontal else "y")
    _legend(axes, {heading(name): drawn[name] for name in chart.y})


def _scatter(axes: Axes, chart: Chart) -> None:
    _resize(axes, 5.6)
    drawn = {}
    for position, (name, points) in enumerate(plotting.point_groups(chart).items()):
        (drawn[name],) = axes.plot(
            points[chart.x].to_numpy(float),
            points[chart.y[0]].to_numpy(float),
            MARKERS[position % 5],
            color=f"#{style.colour(position)}",
            ms=5.5 if len(chart.data) < 500 else 3,
            alpha=0.7,
            mew=0,
        )
    for x, y, text in plotting.point_labels(chart):
        axes.annotate(text, (x, y), (0, 4), textcoords="offset points", ha="center", fontsize=8)
    axes.set(xlabel=chart.x_title, ylabel=chart.y_title, ylim=chart.limits)
    _legend(axes, drawn)


def _heatmap(axes: Axes, chart: Chart) -> None:
    values = chart.data[list(chart.y)].to_numpy(float, na_value=np.nan)
    low, high = style.value_limits(chart)
    _resize(axes, 0.8 + 0.3 * len(values))
    shades = LinearSegmentedColormap.from_list("shades", [f"#{code}" for code in style.shades(low)])
    edges = np.arange(values.shape[1] + 1) - 0.5, np.arange(len(values) + 1) - 0.5
    mesh = axes.pcolormesh(*edges, values, cmap=shades, vmin=low, vmax=high, ec="white", lw=0.5)
    if values.size <= 300 and values.shape[1] <= 20:
        digits = 0 if high - low > 10 or np.nansum(values % 1) == 0 else 2
        for row, column in np.argwhere(np.isfinite(values)):
            text = f"{values[row, column]:.{digits}f}"
            axes.text(column, row, text, ha="center", va="center", fontsize=8, in_layout=False)
    else:
        axes.figure.colorbar(mesh, ax=axes, shrink=0.6)
    _categories(axes, [heading(name) for name in chart.y])
    _categories(axes, list(map(str, chart.data[chart.x])), horizontal=True)
    axes.invert_yaxis()
    axes.spines[:].set_visible(False)


def _graph(axes: Axes, chart: Chart) -> None:
    rows = plotting.layers(chart)
    labels = dict(zip(chart.data[chart.x], chart.data[chart.label or chart.x], strict=True))
    lines = [label.split("\n") for label in labels.values()]
    box_width = 0.4 + 0.085 * max(style.width(line) for label in lines for line in label)
    box_height = 0.9 + 0.2 * max(map(len, lines))
    _resize(axes, box_height * len(rows), max(INCHES, box_width * max(map(len, rows))))
    frame = {"boxstyle": "round,pad=0.5", "fc": f"#{style.WASH}", "ec": f"#{style.ACCENT}"}
    boxes = {
        node: axes.text(
            (place + 0.5) / len(row), depth, labels[node], ha="center", va="center", bbox=frame
        )
        for depth, row in enumerate(rows)
        for place, node in enumerate(row)
    }
    arrow = {"arrowstyle": "-|>", "color": f"#{style.MUTED}", "shrinkA": 6, "shrinkB": 6}
    for start, end in chart.edges:
        ends: dict[str, Any] = {"xycoords": boxes[end], "textcoords": boxes[start]}
        axes.annotate("", (0.5, 1), (0.5, 0), arrowprops=arrow, zorder=1, **ends)
    axes.set(xlim=(0, 1), ylim=(len(rows) - 0.6, -0.4))
    axes.set_axis_off()


_DRAW = {"line": _line, "bar": _bar, "scatter": _scatter, "heatmap": _heatmap, "graph": _graph}
