"""The sheets of the courses' lines over the years, and of their groups."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from textclust.algorithms.groups import UNASSIGNED
from textclust.analyses.courses.figures import Figures
from textclust.analyses.courses.layout import (
    table,
    with_courses,
    year_columns,
)
from textclust.analyses.courses.trajectories import FEWEST_YEARS, Trajectories
from textclust.result import Column, Table


def trajectory_table(found: Sequence[Trajectories], figures: Figures) -> Table:
    measure, frames = figures.measure, []
    for one in found:
        labels = one.labels[figures.courses.index]
        short = f"fewer than {min(FEWEST_YEARS, one.lines.shape[1])} years with a figure"
        about = {
            "paragraph": one.paragraph,
            "group": (labels + 1).astype("Int64").mask(labels == UNASSIGNED),
            "trajectory": pd.array(np.array([*one.names, None], dtype=object)[labels], dtype="str"),
        }
        reason = pd.Series(short, labels.index).where(labels == UNASSIGNED)
        lines = measure.value(one.lines.loc[labels.index]).rename(columns=str)
        frames.append(pd.DataFrame(about, labels.index).join(lines).assign(reason=reason))
    years = sorted({year for one in found for year in one.lines})
    columns = ["course", "paragraph", "group", "trajectory", *map(str, years), "reason"]
    frame = pd.concat(frames).reset_index()[columns] if frames else pd.DataFrame(columns=columns)
    if frames and frame["reason"].isna().all():
        frame = frame.drop(columns="reason")
    return table(
        "trajectories",
        "Trajectories",
        with_courses(frame.sort_values("course", kind="stable"), figures),
        f"{measure.name} over the years, and the group of courses whose line is most alike."
        if frames
        else "Trajectories need figures from two years or more.",
        columns=[
            "group",
            "trajectory",
            *year_columns(figures.measure, years),
            Column("reason", "Why no group"),
        ],
        about=figures.about,
        reader="checks" if frames else "program",
    )


def trajectory_groups(found: Sequence[Trajectories], figures: Figures) -> Table:
    measure, years = figures.measure, sorted({year for one in found for year in one.lines})
    frames = [
        pd.DataFrame(
            {
                "paragraph": one.paragraph,
                "group": one.medians.index + 1,
                "trajectory": one.names,
                "finding": one.findings,
                "courses": np.bincount(one.labels[one.labels != UNASSIGNED]),
                **{
                    str(y): line
                    for y, line in measure.value(one.medians).reindex(columns=years).items()
                },
                "stability": one.stability,
                "structure": one.structure,
                "proximity_incidence": one.proximity_incidence,
            }
        )
        for one in found
        if one.names
    ]
    return table(
        "trajectory_groups",
        "Trajectory groups",
        pd.concat(frames),
        "Each group's median line over all courses. Grouping makes slopes even in noise, so a trend"
        " is named only where it is steeper than those. A stability under 0.6 is not to be relied"
        " on; the nearer the correlation is to -1, the clearer the groups.",
        columns=[
            *("group", "trajectory", "finding", "courses"),
            *year_columns(figures.measure, years),
            *("stability", "structure", Column("proximity_incidence", "Proximity-incidence")),
        ],
        about=figures.about,
        reader="checks",
    )
