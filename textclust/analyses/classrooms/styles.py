"""Names and descriptions of teaching styles, from their codes."""

import pandas as pd

from textclust.readers.copus.codes import CODES, GROUP_WORK
from textclust.scoring.naming import told_apart
from textclust.wording import listed

NOTABLE = 8.0
"""Percentage points from the mean of all."""
_PRESENTING = ["Instructor.Lec", "Instructor.Presenting"]
_WORKING = [*GROUP_WORK, "Student.Ind", "Student.GroupWork", "Student.Working"]
_IMPLIED = [*_PRESENTING, "Student.L", "Instructor.FUp", "Instructor.MG", "Instructor.W"]
"""Codes that come with a kind of teaching, and so add nothing to its name."""


def label(code: str) -> str:
    """`Lecturing (Lec)`."""
    return f"{CODES[code].meaning.capitalize()} ({code.split('.')[1]})"


def names(means: pd.DataFrame, overall: pd.Series) -> list[str]:
    """`means` has a row per style. A name says what kind it is, and what it has most more of."""
    found = []
    for _, style in means.iterrows():
        above = (style - overall).drop(_IMPLIED, errors="ignore").dropna().sort_values()[::-1]
        more = [CODES[code].meaning for code in above.index[above >= NOTABLE]]
        less = [CODES[code].meaning for code in above.index[above <= -NOTABLE]]
        kind = _kind(style)
        if more:
            found.append([f"{kind} with {listed(more[:count])}" for count in (1, 2)])
        else:
            found.append([kind, f"{kind} with less {less[-1]}" if less else kind])
    first = [own[0] for own in found]
    return told_apart([own[first.count(own[0]) > 1] for own in found])


def profiles(means: pd.DataFrame, overall: pd.Series) -> list[str]:
    sentences = []
    for _, style in means.iterrows():
        apart = (style - overall).abs().dropna().sort_values(ascending=False, kind="stable")
        codes = apart.index[:4] if apart.max() > 0 else style.nlargest(4).index
        parts = (f"{CODES[c].meaning} {style[c]:.0f}% (all: {overall[c]:.0f}%)" for c in codes)
        sentences.append(f"Share of class time: {listed(parts)}.")
    return sentences


def _kind(style: pd.Series) -> str:
    presenting, working = style.reindex(_PRESENTING).max(), style.reindex(_WORKING).sum()
    if pd.isna(presenting):
        return "Teaching"
    if presenting >= 50:
        return "Lecture" if working < 20 else "Interactive lecture"
    return "Active learning" if working >= 20 else "Little lecturing"
