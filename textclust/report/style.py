"""Colours and measures that the workbook and the page share."""

import unicodedata
from functools import cache

import numpy as np

from textclust.result import Chart

INK, MUTED, RULE, ACCENT, WASH, GREY = "1F2933", "5B6773", "D9DEE3", "1B4F72", "EAF2F8", "C4C9CE"
# Okabe and Ito's colours, then Paul Tol's: both sets are made for colour-blind readers.
PALETTE = (
    *("0072B2", "E69F00", "009E73", "CC79A7", "56B4E9", "D55E00"),
    *("332288", "999933", "882255", "44AA99", "AA4499", "555555"),
)
MOST_POINTS = 3000
SHADES = 100


def colour(position: int) -> str:
    return PALETTE[position % len(PALETTE)]


def blend(colours: tuple[str, ...], fraction: float) -> str:
    channels = np.array([list(bytes.fromhex(code)) for code in colours]).T
    stops = np.linspace(0, 1, len(colours))
    return bytes(round(np.interp(fraction, stops, channel)) for channel in channels).hex().upper()


def shades(low: float) -> tuple[str, str, str]:
    """Return colours for low, middle and high. An amount from zero has no bad end."""
    return ("FAFAF7", "B5D4E7", "6FAED6") if low == 0 else ("F0A35E", "FAFAF7", "6FAED6")


def shade(value: float, low: float, high: float) -> str:
    """Return a value's colour on the scale from `low` to `high`."""
    fraction = (value - low) / (high - low) if high != low else 0.5
    return _scale(shades(low))[round(SHADES * min(max(fraction, 0), 1))]


@cache
def _scale(colours: tuple[str, ...]) -> list[str]:
    return [blend(colours, step / SHADES) for step in range(SHADES + 1)]


def series_colours(chart: Chart) -> dict[str, str]:
    """Return a colour for each of a chart's `y`."""
    if chart.negative is None:
        strong = [name for name in chart.y if name not in chart.faint]
        return dict.fromkeys(chart.faint, GREY) | {n: colour(i) for i, n in enumerate(strong)}
    left = [name for name in chart.y[: chart.negative] if name != chart.neutral]
    right = [name for name in chart.y[chart.negative :] if name != chart.neutral]
    colours = dict.fromkeys(chart.y, GREY)
    for names, ends in ((left, ("C4500A", "F6C391")), (right[::-1], ("14609B", "9CC9E6"))):
        colours |= {n: blend(ends, i / max(len(names) - 1, 1)) for i, n in enumerate(names)}
    return colours


def value_limits(chart: Chart) -> tuple[float, float]:
    """Return the ends of a heat map's colour scale."""
    values = chart.data[list(chart.y)].to_numpy(float, na_value=np.nan)
    known = values[np.isfinite(values)]
    return chart.limits or (known.min(initial=0), known.max(initial=0) or 1)


def width(text: str) -> int:
    """Return a text's width in Latin letters, of which a Chinese character takes two."""
    if text.isascii():
        return len(text)
    return sum(2 if unicodedata.east_asian_width(letter) in "WF" else 1 for letter in text)


def shortened(text: str, most: int) -> str:
    if width(text) <= most:
        return text
    text = text[:most]
    while width(text) >= most:
        text = text[:-1]
    return text.rstrip() + "…"
