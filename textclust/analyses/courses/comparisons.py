"""What a course is fairly held against: its programme, and courses of like size and level."""

import re

import numpy as np
import pandas as pd

from textclust.analyses.courses.figures import Figures, benchmark, pooling_terms
from textclust.readers.offerings import KEY

SIZES = (20, 50, 150)
"""Where the bands of size part."""
FEWEST_ALIKE = 3
LIKE = (
    "Like courses are the others of the same level and band of size in that year; where there are"
    f" under {FEWEST_ALIKE}, those of the same size."
)
BESIDE = {
    "like_courses": "Like courses",
    "own_programme": "Its programme",
    "all_courses": "All courses",
}


def of_the_others(figures: pd.DataFrame, by: list[str]) -> pd.DataFrame:
    """Pool, for each row, the other rows of its group: `share`, `weight`, and their `number`."""
    terms = pooling_terms(figures).assign(number=1)
    rest = terms.groupby([figures[key] for key in by]).transform("sum") - terms
    rest = rest.where(rest["number"] > 0)
    share = (rest["sum"] / rest["n"]).clip(0, 1).round(12)
    return pd.DataFrame(
        {"share": share, "weight": rest["n"] ** 2 / rest["spread"], "number": rest["number"]}
    )


def programme_of(figures: Figures) -> pd.Series:
    """Return each course's first programme, or nothing."""
    return figures.courses["programmes"].map(lambda names: names[0] if names else "")


def comparisons_of(figures: Figures, levels: pd.Series) -> pd.DataFrame:
    """Return each course-year's paragraphs, with the shares of `like_courses` and `all_courses`.

    `levels` are the years of study that the catalogue gives.
    """
    rated, offerings = figures.paragraphs, figures.offerings
    counted = "enrolled" if offerings["enrolled"].notna().all() else "people"
    size = rated[KEY].join(offerings[counted], on=KEY)[counted]
    level = {c: f"year {levels[c]}" if c in levels else _level_in(c) for c in figures.courses.index}
    banded = rated.assign(size=np.digitize(size, SIZES), level=rated["course"].map(level))
    like = pd.Series(np.nan, rated.index)
    for by in (["size", "level"], ["size"]):
        others = of_the_others(banded, ["year", "paragraph", *by])
        like = like.fillna(others["share"].where(others["number"] >= FEWEST_ALIKE))
    usual = figures.paragraph_totals["share"].rename("all_courses")
    return rated.assign(like_courses=like).join(usual, on=["year", "paragraph"])


def with_programme(compared: pd.DataFrame, figures: Figures) -> pd.DataFrame:
    """Return these courses' rows, with the share of all that are in the same programme."""
    rated = compared[compared["course"].isin(figures.courses.index)]
    programme = rated["course"].map(programme_of(figures))
    offered = rated.join(figures.courses["programmes"].explode().rename("programme"), on="course")
    by = ["programme", "year", "paragraph"]
    shares = benchmark(offered.reset_index(drop=True), by)["share"]
    keys = pd.MultiIndex.from_arrays([programme, rated["year"], rated["paragraph"]])
    return rated.assign(own_programme=shares.reindex(keys).to_numpy(float))


def _level_in(code: str) -> str:
    """Return the level in a code: 2 for BIO205 and BIOL2050, and none for digits alone."""
    number = re.match(r"[^\W\d]+[ -]?(\d{1,4})(?!\d)", code)
    return "" if not number else number[1][0] if len(number[1]) > 2 else "0"
