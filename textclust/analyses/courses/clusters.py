"""Step 3: groups of similar course-years, by k-means on attributes scaled to their range."""

from dataclasses import replace

import numpy as np
import pandas as pd

from textclust.algorithms.centres import k_means
from textclust.algorithms.distances import sample
from textclust.algorithms.groups import UNASSIGNED, numbered_by_size
from textclust.analyses.courses.figures import Figures
from textclust.analyses.courses.options import CoursesOptions
from textclust.analyses.courses.outcomes import OUTCOMES
from textclust.analyses.courses.trends import are_alike
from textclust.errors import InputError
from textclust.findings.assessment import assess
from textclust.findings.grouping import Grouping, Known
from textclust.findings.naming import describe
from textclust.findings.vote import vote
from textclust.progress import track
from textclust.readers.offerings import KEY, UNDATED
from textclust.result import About, Column, Groups, Result, Table, alike
from textclust.scoring.pairs import pair_scores
from textclust.scoring.scaling import scaled
from textclust.wording import counted

RESULTS = {"avg_grade": "grade", "avg_delay": "delay"}
NOISE = "The course-years' ratings do not differ beyond chance, so their groups only sort noise."
MOST_GROUPS = 8
TRIAL_ROWS = 600
"""Leaving out each attribute in turn is tried on a seeded sample of this many course-years."""
REFERENCE = (
    "Campagni, R., Merlini, D., & Verri, M. C. (2014). Finding regularities in courses evaluation "
    "with k-means clustering. Proceedings of the 6th International Conference on Computer "
    "Supported Education (CSEDU), 26-33."
)


def attributes_of(figures: Figures) -> pd.DataFrame:
    """Return grade, delay and paragraphs, unscaled. A course-year needs a paragraph to count."""
    attributes = figures.exams[[*RESULTS]].join(figures.measure.value(figures.by_paragraph))
    return attributes.where(figures.offerings["shown"], axis=0).dropna(axis=1, how="all")


def member_ids(index: pd.MultiIndex) -> list[str]:
    return [course if year == UNDATED else f"{course} {year}" for course, year in index]


def group_course_years(figures: Figures, options: CoursesOptions, known: Known) -> Result:
    attributes, shown = attributes_of(figures), figures.offerings["shown"].to_numpy()
    if options.k and options.k > max(shown.sum(), 1):
        raise InputError(
            f"--k is {options.k}, but only {counted(int(shown.sum()), 'course-year')} can be"
            " grouped.",
            option="k",
        )
    rows, labels = scaled(attributes.to_numpy(), "range"), np.full(len(shown), UNASSIGNED)
    chosen = vote(rows, most=MOST_GROUPS) if shown.any() and not options.k else None
    k = chosen.k if chosen else options.k or 1
    names: list[str] = []
    profiles: list[str] = []
    if shown.any():
        labels = numbered_by_size(k_means(rows, k, options.seed).labels)
        names, profiles = describe(attributes.rename(columns=RESULTS), labels)
    too_few = f"fewer than {options.min_people} respondents"
    grouping = Grouping(
        member_ids(attributes.index),
        labels,
        names,
        rows if shown.any() else None,
        refit=lambda positions, seed: _refit(rows[positions], k, seed),
        profiles=profiles,
        reasons=[None if is_shown else too_few for is_shown in shown],
        member_noun="course-years",
        group_noun="course groups",
        about=About.NOBODY,  # Each course-year in a group rests on enough students.
        persons=_teachers(figures),
    )
    result = replace(assess(grouping, options, known), groups_reader="checks")
    if not shown.any():
        return result
    method = (
        "Course-years were grouped by k-means with restarts, on attributes scaled to their range;"
        " a missing attribute was left out of its row's distances (Campagni et al., 2014)."
    )
    attributes = attributes.rename(columns=OUTCOMES)
    tables = [_centres(attributes, labels, result.groups, figures.about)]
    if len(names) > 1 and rows.shape[1] > 1:
        tables.append(_left_out(attributes.columns, rows[shown], k, options.seed))
    result = result.extended(
        summary=[NOISE] if len(names) > 1 and _only_noise(figures, attributes) else [],
        tables=tables,
        methods=[method],
        references=[REFERENCE],
    )
    if chosen is None:
        return result
    return result.extended(
        tables=[chosen.table],
        charts=chosen.charts,
        notes=[chosen.summary],
        methods=[chosen.method],
        references=chosen.references,
        last=True,
    )


def _teachers(figures: Figures) -> list[str]:
    """Return who taught each course-year, for counting people: a course's years count once."""
    teachers = figures.offerings["teachers"].groupby("course").transform("first")
    return [course if pd.isna(names) else names for (course, _), names in teachers.items()]


def _only_noise(figures: Figures, attributes: pd.DataFrame) -> bool:
    """Test whether ratings are all that there is to group by, and differ only by chance."""
    if not set(attributes) <= set(figures.paragraph_names):
        return False
    both = figures.paragraphs.pivot(index=KEY, columns="paragraph", values=["share", "weight"])
    return are_alike(both["share"].to_numpy(float), both["weight"].to_numpy(float), figures.measure)


def _refit(rows: np.ndarray, k: int, seed: int) -> np.ndarray:
    if np.isnan(rows).all():
        return np.full(len(rows), UNASSIGNED)
    return k_means(rows, k, seed, starts=5).labels


def _centres(
    attributes: pd.DataFrame, labels: np.ndarray, groups: pd.DataFrame, about: Groups
) -> Table:
    assigned = attributes[labels != UNASSIGNED]
    centres = assigned.groupby(labels[labels != UNASSIGNED]).mean().T
    frame = pd.DataFrame({"attribute": attributes.columns, "overall": assigned.mean().to_numpy()})
    for number, column in enumerate(centres, 1):
        frame[f"group_{number}"] = centres[column].to_numpy()
    headers = {f"group_{group}": name for group, name in enumerate(groups["name"], 1)}
    return Table(
        "centres",
        "Group centres",
        frame,
        "The average course-year of each group, beside the average of all.",
        columns=["attribute", "overall", *alike(headers)],
        about=about,
        reader="checks",
    )


def _left_out(names: pd.Index, rows: np.ndarray, k: int, seed: int) -> Table:
    drawn = rows[sample(len(rows), TRIAL_ROWS, seed)]

    def fit(columns: np.ndarray) -> float:
        remaining = drawn[:, columns]
        return pair_scores(remaining, _refit(remaining, k, seed), seed=seed).proximity_incidence

    kept = [np.ones(len(names), dtype=bool), *~np.eye(len(names), dtype=bool)]
    scores = np.array([fit(columns) for columns in track(kept, "Leaving out each attribute")])
    frame = pd.DataFrame(
        {"left_out": ["(none)", *names], "proximity_incidence": scores, "gain": scores[0] - scores}
    )
    sampled = f" From a seeded sample of {TRIAL_ROWS}." if len(drawn) < len(rows) else ""
    return Table(
        "attributes",
        "Leaving out each attribute",
        frame,
        "The course-years grouped again without one attribute. The nearer the correlation is to -1,"
        f" the clearer the groups, so an attribute with a positive gain blurs them.{sampled}",
        columns=[
            "left_out",
            Column("proximity_incidence", "Proximity-incidence correlation"),
            "gain",
        ],
        about=About.NOBODY,
        reader="checks",
    )
