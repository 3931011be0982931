"""The rows that are nearer to another group than to their own."""

from dataclasses import replace

import numpy as np
import pandas as pd

from textclust.algorithms.groups import UNASSIGNED
from textclust.findings.grouping import Grouping
from textclust.result import About, Column, Result, Table
from textclust.scoring.pairs import nearest_groups
from textclust.wording import counted

NOTE = "A row fits another group better if that group's centre is nearer than its own group's."


def with_misfits(result: Result, grouping: Grouping, min_people: int) -> Result:
    """Open the report with how many rows fit their group, and list those that do not."""
    # Nearness to a small group would tell of its few members' values.
    sizes = np.bincount(grouping.labels + 1)[grouping.labels + 1]
    labels = np.where(sizes >= max(min_people, 2), grouping.labels, UNASSIGNED)
    if grouping.features is None or len(np.unique(labels[labels != UNASSIGNED])) < 2:
        return result
    nearest = nearest_groups(grouping.features, labels, grouping.metric)
    judged = nearest != UNASSIGNED
    if not judged.any():
        return result
    names = result.groups["name"].to_numpy()
    rows = pd.DataFrame({"id": grouping.ids, "name": names[labels], "nearer": names[nearest]})
    rows = rows[judged & (nearest != labels)].sort_values(["name", "nearer", "id"])
    headline = _headline(rows, int(judged.sum()), len(labels))
    note = NOTE if len(rows) else "Every row is nearest to the centre of its own group."
    table = Table(
        "misfits",
        "Rows that fit another group",
        rows.reset_index(drop=True),
        note,
        columns=["id", Column("name", "Is in"), Column("nearer", "Is nearer to")],
        about=About.MEMBERS,
    )
    return replace(result.extended(tables=[table]), summary=(headline, *result.summary))


def _headline(misfits: pd.DataFrame, judged: int, total: int) -> str:
    rows = counted(judged, "row") + (" that can be judged" if judged < total else "")
    if misfits.empty:
        return f"All {rows} fit their own group best."
    moves = misfits.groupby(["name", "nearer"]).size()
    (name, nearer), count = moves.idxmax(), int(moves.max())
    share = f"{len(misfits) / judged:.0%}" if len(misfits) / judged >= 0.01 else "under 1%"
    verb = "fits" if len(misfits) == 1 else "fit"
    sentence = f"Of {rows}, {len(misfits):,} ({share}) {verb} another group better."
    if (moves == count).sum() > 1:
        return sentence
    verb = "is" if count == 1 else "are"
    return f"{sentence} Of those, {count:,} {verb} in '{name}' and nearer to '{nearer}'."
