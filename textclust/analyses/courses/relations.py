"""How the evaluations go together with the exam results."""

import numpy as np
import pandas as pd

from textclust.analyses.courses import evidence
from textclust.analyses.courses.figures import Figures
from textclust.analyses.courses.layout import INTERVAL, table
from textclust.analyses.courses.outcomes import OUTCOMES
from textclust.result import Table, alike
from textclust.scoring.variables import LEVEL, holm

FEWEST_COURSES = 5
NO_LINK = "No clear link"
CAUTION = "That does not show that either one brings about the other."


def relations_of(figures: Figures) -> pd.DataFrame:
    """Compute Pearson's r over course-years. The interval counts courses, as years are alike.

    Among many correlations one is large by chance, so a link must pass Holm's correction.
    """
    rows, p_values = [], []
    for outcome in () if figures.measure.of_exams else OUTCOMES:
        for paragraph in figures.paragraph_names:
            values = figures.measure.value(figures.by_paragraph[paragraph])
            pairs = pd.concat([values, figures.exams[outcome]], axis=1).dropna()
            courses = len(pairs.index.unique("course"))
            if len(pairs) > 2 and (pairs.nunique() > 1).all():
                r = round(float(np.corrcoef(pairs.to_numpy().T)[0, 1]), 10)
                enough = courses >= FEWEST_COURSES
                low, high = (
                    evidence.correlation_interval(r, courses) if enough else (np.nan, np.nan)
                )
                rows.append((paragraph, outcome, r, low, high, len(pairs)))
                p_values.append(evidence.p_of_correlation(r, courses) if enough else np.nan)
    columns = ["paragraph", "outcome", "correlation", "low", "high", "course_years"]
    readings = [_reading(row[2], p, row[1]) for row, p in zip(rows, holm(p_values), strict=True)]
    return pd.DataFrame(rows, columns=columns).assign(reading=readings)


def _reading(r: float, p: float, outcome: str) -> str:
    if not p < LEVEL:
        return "Too few courses to tell" if np.isnan(p) else NO_LINK
    strength = "Strong" if abs(r) >= 0.5 else "Moderate" if abs(r) >= 0.3 else "Weak"
    return f"{strength} link: higher figures go with a {_way(r, outcome)}"


def _way(r: float, outcome: str) -> str:
    words = ("shorter", "longer") if outcome == "avg_delay" else ("lower", "higher")
    return f"{words[bool(r > 0)]} {OUTCOMES[outcome]}"


def strongest(relations: pd.DataFrame) -> pd.DataFrame:
    """Return for each outcome the paragraph that goes with it most closely, the closest first."""
    ordered = relations.sort_values("correlation", key=abs, ascending=False, kind="stable")
    return ordered.drop_duplicates("outcome")


def relation_sentences(relations: pd.DataFrame) -> list[str]:
    if relations.empty or relations["low"].isna().all():
        return []
    clear = relations[relations["low"].notna() & (relations["reading"] != NO_LINK)]
    if clear.empty:
        return ["Over all courses, the evaluations show no clear link with the exam results."]
    best = strongest(clear).iloc[0]
    slightly = "" if abs(best["correlation"]) >= 0.3 else "slightly "
    return [
        f"Over all courses, those with a higher figure for “{best['paragraph']}” tend to have a"
        f" {slightly}{_way(best['correlation'], best['outcome'])} (correlation"
        f" {best['correlation']:.2f}). {CAUTION}"
    ]


def relation_table(relations: pd.DataFrame, figures: Figures) -> Table:
    return table(
        "relations",
        "Evaluations and exams",
        relations.replace({"outcome": OUTCOMES}),
        "How each paragraph goes together with the exam results, over all courses, from -1 to 1."
        " The reading allows for the number of correlations (Holm); the intervals do not."
        f" {CAUTION} Those who evaluate and those who sit the exam may not be the same students.",
        columns=[
            "outcome",
            "correlation",
            *alike(INTERVAL | {"course_years": "Course-years"}),
            "reading",
        ],
        about=figures.about,
    )
