"""Asking for a chart's picture, so that matplotlib is loaded only in the process that draws it."""

from collections.abc import Callable

from textclust.aside import aside, load_aside
from textclust.result import Chart


def get_ready() -> None:
    load_aside("textclust.report.figures")


def picture(chart: Chart, kind: str, titled: bool = True) -> Callable[[], bytes]:
    """Start on an `svg`, `png` or `pdf` file. Call what this returns to get it."""
    return aside(_drawn, chart, kind, titled)


def _drawn(chart: Chart, kind: str, titled: bool) -> bytes:
    from textclust.report.figures import picture_of

    return picture_of(chart, kind, titled)
