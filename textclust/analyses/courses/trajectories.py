"""Step 4: for each paragraph, groups of courses with a similar line over the years."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from textclust.algorithms.centres import k_medians, nearest
from textclust.algorithms.distances import distances, sample
from textclust.algorithms.groups import UNASSIGNED, numbered_by_size
from textclust.analyses.courses.figures import Figures, Measure
from textclust.analyses.courses.options import CoursesOptions
from textclust.progress import track
from textclust.scoring.naming import told_apart
from textclust.scoring.pairs import pair_scores
from textclust.scoring.stability import stabilities
from textclust.scoring.structure import structure
from textclust.scoring.vote import vote

FEWEST_YEARS = 3
MOST_GROUPS = 5
FIRM = 30
"""A group stands only if its courses together have this many responses in a usual year."""
TRIAL_COURSES = 400
"""The number of groups and their scores come from a seeded sample of this many courses."""
RESAMPLES = 10


@dataclass(frozen=True)
class Trajectories:
    paragraph: str
    lines: pd.DataFrame
    """Shares, with a row per course and a column per year."""
    labels: pd.Series
    medians: pd.DataFrame
    """A row per group."""
    names: list[str]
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
    name: str, own: pd.DataFrame, figures: Figures, options: CoursesOptions
) -> Trajectories:
    lines = own.pivot(index="course", columns="year", values="share").reindex(figures.courses.index)
    long_enough = lines.notna().sum(axis=1) >= min(FEWEST_YEARS, lines.shape[1])
    labels = pd.Series(UNASSIGNED, lines.index)
    if not long_enough.any():
        return Trajectories(name, lines, labels, lines[:0], [])
    rows, seed = lines[long_enough].to_numpy(), options.seed
    people = (
        own.groupby("course")["people"].median()[lines.index[long_enough]].fillna(FIRM).to_numpy()
    )
    drawn = sample(len(rows), TRIAL_COURSES, seed)

    def quick(some: np.ndarray, k: int, seed: int = seed) -> np.ndarray:
        return k_medians(some, k, seed, starts=1 if len(some) < 100 else 3).labels

    k = options.trajectory_k or options.k or vote(rows[drawn], quick, MOST_GROUPS, seed).k
    found = numbered_by_size(_firm_groups(rows, people, k, seed))
    labels[long_enough], k = found, found.max() + 1
    medians = lines[labels != UNASSIGNED].groupby(labels).median()
    names = told_apart(
        [_name(line.dropna(), figures.measure, options) for _, line in medians.iterrows()]
    )
    if k == 1:
        return Trajectories(name, lines, labels, medians, names)
    stability: np.ndarray | float = np.nan
    if options.stability:
        stability = stabilities(found, lambda at, seed: quick(rows[at], k, seed), RESAMPLES, seed)
    correlation = pair_scores(rows[drawn], found[drawn], "manhattan", seed).proximity_incidence
    gaps = structure(rows[drawn], found[drawn], "manhattan", seed, k)
    verdict = "distinct" if gaps.distinct else "bands of a continuum"
    verdict = "too few courses to tell" if k - len(gaps.too_small) < 2 else verdict
    return Trajectories(name, lines, labels, medians, names, correlation, stability, verdict)


def _firm_groups(rows: np.ndarray, people: np.ndarray, k: int, seed: int) -> np.ndarray:
    """k-medians in which a noisy small course cannot be a group of its own.

    Courses that would be are set aside while the centres are fitted, and then join the nearest.
    """
    fitted = np.ones(len(rows), dtype=bool)
    while True:
        partition = k_medians(rows[fitted], k, seed, starts=10)
        own, groups = partition.labels, len(partition.centres)
        sizes = np.bincount(own[own >= 0], minlength=groups)
        responses = np.bincount(own[own >= 0], people[fitted][own >= 0], groups)
        # Where all classes are small, several that agree are as firm as the data can be.
        thin = (responses < FIRM) & ((sizes == 1) | (responses < people.sum() / (4 * k)))
        if groups == 1 or not thin.any():
            return nearest(distances(partition.centres, rows, "manhattan"))
        if thin.all():
            k = groups - 1
        else:
            fitted[fitted] = ~thin[own]


def _name(median: pd.Series, measure: Measure, options: CoursesOptions) -> str:
    first, last, notable = median.iloc[0], median.iloc[-1], max(options.min_change, 1) / 100
    if abs(last - first) >= notable:
        verb = "Improving" if last > first else "Falling"
        return f"{verb} from {measure.text(first)} to {measure.text(last)}"
    steady = median.max() - median.min() < 1.5 * notable
    return f"{'Steady' if steady else 'Up and down'} around {measure.text(median.median())}"
