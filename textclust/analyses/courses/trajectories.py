"""Step 4: for each paragraph, groups of courses with a similar line over the years."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from textclust.algorithms.centres import k_medians, nearest
from textclust.algorithms.distances import distances, sample
from textclust.algorithms.groups import UNASSIGNED, numbered_by_size
from textclust.analyses.courses.figures import Figures, Measure
from textclust.analyses.courses.options import CoursesOptions
from textclust.analyses.courses.trends import Lines, are_alike
from textclust.findings.naming import told_apart
from textclust.findings.vote import vote
from textclust.progress import track
from textclust.scoring.pairs import pair_scores
from textclust.scoring.stability import stabilities
from textclust.scoring.structure import structure

FEWEST_YEARS = 3
MOST_GROUPS = 5
FIRM = 30
"""A group stands only if its courses together have this many responses in a usual year."""
TRIAL_COURSES = 400
"""The number of groups and their scores come from a seeded sample of this many courses."""
RESAMPLES = 10
ALIKE = "The lines do not differ beyond chance"
TREND, NO_TREND = "A trend beyond chance", "No trend beyond chance"


@dataclass(frozen=True)
class Trajectories:
    paragraph: str
    lines: pd.DataFrame
    """Shares, with a row per course and a column per year."""
    labels: pd.Series
    medians: pd.DataFrame
    """A row per group."""
    names: list[str]
    findings: list[str]
    """For each group, what the evidence allows to be said of its line."""
    proximity_incidence: float = np.nan
    stability: np.ndarray | float = np.nan
    structure: str | None = None


def trajectories_of(figures: Figures, options: CoursesOptions) -> list[Trajectories]:
    by_name = dict(iter(figures.paragraphs.groupby("paragraph")))
    names = [name for name in figures.paragraph_names if name in by_name]
    return [
        _grouped(name, by_name[name], figures, options)
        for name in track(names, "Grouping the trajectories")
        if by_name[name]["year"].nunique() > 1
    ]


def _grouped(
    name: str, rated: pd.DataFrame, figures: Figures, options: CoursesOptions
) -> Trajectories:
    lines = rated.pivot(index="course", columns="year", values="share").reindex(
        figures.courses.index
    )
    long_enough = lines.notna().sum(axis=1) >= min(FEWEST_YEARS, lines.shape[1])
    labels = pd.Series(UNASSIGNED, lines.index)
    if not long_enough.any():
        return Trajectories(name, lines, labels, lines[:0], [], [])
    rows, seed = lines[long_enough].to_numpy(), options.seed
    people = (
        rated.groupby("course")["people"].median()[lines.index[long_enough]].fillna(FIRM).to_numpy()
    )
    drawn = sample(len(rows), TRIAL_COURSES, seed)

    def quick(some: np.ndarray, k: int, seed: int) -> np.ndarray:
        return k_medians(some, k, seed, starts=1 if len(some) < 100 else 3).labels

    k = options.trajectory_k or options.k or vote(rows[drawn], quick, MOST_GROUPS).k
    found = numbered_by_size(_firm_groups(rows, people, k, seed))
    labels[long_enough], k = found, found.max() + 1
    medians = lines[labels != UNASSIGNED].groupby(labels).median()
    weights = rated.pivot(index="course", columns="year", values="weight").reindex_like(lines)
    weights = weights[long_enough].to_numpy(float)
    notable = max(options.min_change, 1) / 100
    change = (medians.ffill(axis=1).iloc[:, -1] - medians.bfill(axis=1).iloc[:, 0]).to_numpy()
    trends = Lines.of(rows, lines.columns.to_numpy(float), weights).trends(
        found,
        np.sign(change) * (abs(change).round(9) >= notable),
        lambda flat, seed: quick(flat, k, seed),
        seed,
    )
    otherwise = ALIKE if k > 1 and are_alike(rows, weights, figures.measure) else NO_TREND
    findings = [TREND if is_trend else otherwise for is_trend in trends]
    names = told_apart(
        [
            _name(line.dropna(), finding, figures.measure, notable)
            for (_, line), finding in zip(medians.iterrows(), findings, strict=True)
        ]
    )
    if k == 1:
        return Trajectories(name, lines, labels, medians, names, findings)
    stability: np.ndarray | float = np.nan
    if options.stability:
        stability = stabilities(found, lambda at, seed: quick(rows[at], k, seed), RESAMPLES, seed)
    correlation = pair_scores(rows[drawn], found[drawn], "manhattan", seed).proximity_incidence
    gaps = structure(rows[drawn], found[drawn], "manhattan", seed, k)
    verdict = "distinct" if gaps.distinct else "bands of a continuum"
    verdict = "too few courses to tell" if k - len(gaps.too_small) < 2 else verdict
    return Trajectories(
        name, lines, labels, medians, names, findings, correlation, stability, verdict
    )


def _firm_groups(rows: np.ndarray, people: np.ndarray, k: int, seed: int) -> np.ndarray:
    """Run k-medians in which a noisy small course cannot be a group by itself.

    Courses that would be are set aside while the centres are fitted, and then join the nearest.
    """
    fitted = np.ones(len(rows), dtype=bool)
    while True:
        partition = k_medians(rows[fitted], k, seed, starts=10)
        labels, groups = partition.labels, len(partition.centres)
        sizes = np.bincount(labels[labels >= 0], minlength=groups)
        responses = np.bincount(labels[labels >= 0], people[fitted][labels >= 0], groups)
        # Where all classes are small, several that agree are as firm as the data can be.
        thin = (responses < FIRM) & ((sizes == 1) | (responses < people.sum() / (4 * k)))
        if groups == 1 or not thin.any():
            return nearest(distances(partition.centres, rows, "manhattan"))
        if thin.all():
            k = groups - 1
        else:
            fitted[fitted] = ~thin[labels]


def _name(median: pd.Series, finding: str, measure: Measure, notable: float) -> str:
    first, last, usual = median.iloc[0], median.iloc[-1], measure.text(median.median())
    if finding == TREND:
        verb = "Improving" if last > first else "Falling"
        return f"{verb} from {measure.text(first)} to {measure.text(last)}"
    if finding == ALIKE:
        return f"Within chance of the rest, around {usual}"
    is_steady = median.max() - median.min() < 1.5 * notable and abs(last - first) < notable
    return f"Steady around {usual}" if is_steady else f"No clear trend, around {usual}"
