"""Finding fonts for letters that matplotlib's own lacks, such as Chinese."""

from contextlib import suppress
from functools import cache
from pathlib import Path

from matplotlib import font_manager
from matplotlib.ft2font import FT2Font

from textclust.result import Chart, Result

USUAL = "DejaVu Sans"
_PREFERRED = ("msyh", "pingfang", "hiragino sans gb", "notosanscjk-regular", "sourcehansans")
"""The starts of the files' names."""


def with_font_advice(result: Result, kind: str | None) -> Result:
    """Add what to install, if figures of this kind would have boxes in place of letters."""
    lacking = "".join(sorted(fonts_for("".join(map(text_in, result.charts)))[1])) if kind else ""
    sentence = (
        f"No font on this computer has letters such as {lacking[-3:]}, so figures/ shows boxes: for"
        " Chinese, install Noto Sans CJK (the package fonts-noto-cjk) and run again."
    )
    return result.extended(summary=[sentence], last=True) if lacking else result


def text_in(chart: Chart) -> str:
    words = chart.data.select_dtypes(exclude="number").drop_duplicates().to_numpy().ravel()
    return "".join(map(str, [chart.title, chart.x_title, chart.y_title, *chart.y, *words]))


def fonts_for(text: str) -> tuple[list[str], set[str]]:
    """Return the families to draw the text with, and the letters that no installed font has."""
    families = [USUAL]
    lacking = {c for c in set(text) if c.isalpha()} - _letters(font_manager.findfont(USUAL))
    for path in _installed() if lacking else []:
        if lacking and (found := lacking & _letters(path)):
            with suppress(OSError, RuntimeError, NotImplementedError):  # Not every font scales.
                families.append(_family(path))
                lacking -= found
    return families, lacking


@cache
def _installed() -> list[str]:
    """List the system's fonts. matplotlib's list never learns of one installed later."""

    def rank(path: str) -> tuple[bool, bool, str]:
        name = Path(path).name.lower()
        return not name.startswith(_PREFERRED), "regular" not in name, name

    paths = font_manager.findSystemFonts()
    # This one draws a box for any letter at all.
    return sorted((path for path in paths if "lastresort" not in path.lower()), key=rank)


@cache
def _letters(path: str) -> frozenset[str]:
    try:
        return frozenset(map(chr, FT2Font(path).get_charmap()))
    except (OSError, RuntimeError, ValueError):
        return frozenset()


@cache
def _family(path: str) -> str:
    font_manager.fontManager.addfont(path)
    return FT2Font(path).family_name
