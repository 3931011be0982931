"""Asking for a chart's picture, so that matplotlib is loaded only in the process that draws it."""

from collections.abc import Callable, Sequence

from textclust.aside import aside, load_aside
from textclust.result import Chart, Result


def get_ready() -> None:
    load_aside("textclust.report.figures")


def picture(chart: Chart, kind: str, titled: bool = True) -> Callable[[], bytes]:
    """Start on an `svg`, `png` or `pdf` file. Call what this returns to get it."""
    return aside(_drawn, chart, kind, titled)


def with_font_advice(result: Result, kind: str | None) -> Result:
    """Says what to install, if figures of this kind would have boxes in place of letters."""
    return result.extended(summary=aside(_advice, result.charts)(), last=True) if kind else result


def _advice(charts: Sequence[Chart]) -> list[str]:
    from textclust.report.fonts import fonts_for, text_in

    lacking = "".join(sorted(fonts_for("".join(map(text_in, charts)))[1]))
    sentence = (
        f"No font on this computer has letters such as {lacking[-3:]}, so figures/ shows boxes: for"
        " Chinese, install Noto Sans CJK (the package fonts-noto-cjk) and run again."
    )
    return [sentence] if lacking else []


def _drawn(chart: Chart, kind: str, titled: bool) -> bytes:
    from textclust.report.figures import picture_of

    return picture_of(chart, kind, titled)
