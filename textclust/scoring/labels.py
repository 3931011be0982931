"""A grouping scored against known labels."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from sklearn.metrics import adjusted_rand_score, normalized_mutual_info_score

from textclust.codes import matching
from textclust.scoring.agreement import counts, matched


@dataclass(frozen=True)
class LabelScores:
    """How well groups match known labels."""

    overall: dict[str, float]
    """`accuracy`, `recall`, `f1`, `ari` and `nmi`."""
    by_label: pd.DataFrame
    """`label`, `group` (its place from 1), `members`, `precision`, `recall`, `f1`, `accuracy`."""
    confusion: np.ndarray
    """A row per label, a column per group and a last one for the unassigned."""
    by_name: tuple[str, ...]
    """The labels that were paired with the group of their name, and not by best fit."""


def label_scores(
    groups: np.ndarray, labels: np.ndarray, k: int, meanings: Sequence[str | None] = ()
) -> LabelScores:
    """Match the `k` groups to labels one to one. Unassigned members and spare groups are wrong.

    A group with a meaning goes with the label of that name or with none, however well another fits.
    """
    truth, names = pd.factorize(labels, sort=True)
    confusion = counts(truth, np.where(groups < 0, k, groups), len(names), k + 1)
    table, members, total = confusion[:, :k], confusion.sum(axis=1), len(labels)
    group_of = {meaning: at for at, meaning in enumerate(meanings) if meaning}
    named = matching(names, group_of) if group_of else {}
    pairs = {row: group_of[named[name]] for row, name in enumerate(names) if name in named}
    # F1 settles ties between matchings, so that what the labels are called cannot.
    fit = table + 2 * table / (members[:, None] + table.sum(axis=0)) / (len(names) + 1)
    fit[list(pairs)] = fit[:, list(group_of.values())] = 0
    pairs |= {row: column for row, column in zip(*matched(fit), strict=True) if fit[row, column]}
    rows, columns = list(pairs), np.array(list(pairs.values()), dtype=int)
    hits, claimed, group = np.zeros((3, len(names)))
    hits[rows], claimed[rows], group[rows] = (
        table[rows, columns],
        table.sum(0)[columns],
        columns + 1,
    )
    by_label = pd.DataFrame(
        {
            "label": names,
            "group": pd.array(np.where(group > 0, group, np.nan), dtype="Int64"),
            "members": members,
            "precision": hits / np.maximum(claimed, 1),
            "recall": hits / members,
            "f1": 2 * hits / (members + claimed),
            "accuracy": (total - members - claimed + 2 * hits) / total,
        }
    )
    overall = {
        "accuracy": float(hits.sum() / total),
        "recall": float(by_label["recall"].mean()),
        "f1": float(by_label["f1"].mean()),
        "ari": adjusted_rand_score(truth, groups),
        "nmi": normalized_mutual_info_score(truth, groups),
    }
    return LabelScores(overall, by_label, confusion, tuple(sorted(named)))
