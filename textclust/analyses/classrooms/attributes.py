"""Styles against the courses' attributes, and each code between kinds of course."""

import numpy as np
import pandas as pd
from scipy.stats import ttest_ind_from_stats

from textclust.analyses.classrooms.styles import label
from textclust.disclosure.people import People
from textclust.result import Groups, Table, alike
from textclust.scoring.variables import LEVEL

MOST_KINDS = 8
FEWEST_OF_A_KIND = 3
METHOD = (
    "Each code was compared between kinds of course by Welch's t-test, with Bonferroni's "
    "correction within each attribute."
)


def code_differences(codes: pd.DataFrame, attributes: pd.DataFrame, people: People) -> Table | None:
    """Test each code between the kinds of each attribute. Return None if none can be."""
    blocks = []
    for name, column in attributes.items():
        values = column if column.dtype.kind == "f" else people.pooled(column)
        kinds = sorted(values.dropna().unique())
        if values.dtype.kind == "f" or not 2 <= len(kinds) <= MOST_KINDS:
            continue
        behind = [people.fewest(values.where(times.notna())) for _, times in codes.items()]
        tests = pd.concat(
            _welch(codes[values == kind], codes[values.notna() & (values != kind)]).assign(
                kind=kind, people=behind
            )
            for kind in (kinds[:1] if len(kinds) == 2 else kinds)
        ).dropna(subset="p")
        blocks.append(
            tests.assign(attribute=name, p_corrected=(tests["p"] * len(tests)).clip(0, 1))
        )
    if not any(map(len, blocks)):
        return None
    table = pd.concat(blocks).sort_values(["p_corrected", "p"], kind="stable", ignore_index=True)
    table["differs"] = np.where(table["p_corrected"] < LEVEL, "yes", "no")
    return Table(
        "code_differences",
        "Codes by kind of course",
        table[["attribute", "kind", "code", "mean", "others", "differs", "p", "p_corrected"]],
        "The share of class time in one kind of course and the others, clearest difference first.",
        columns=[
            *("attribute", "kind", "code", "differs"),
            *alike({"mean": "This kind", "others": ""}, "percent"),
            *alike({"p": "p", "p_corrected": "p, corrected (Bonferroni)"}, "p"),
        ],
        about=Groups(table["people"]),
    )


def _welch(kind: pd.DataFrame, others: pd.DataFrame) -> pd.DataFrame:
    """Return each code's two means and Welch's p, which is NaN if few rows or none vary."""
    figures = np.vstack([side.agg(["mean", "std", "count"]) for side in (kind, others)])
    p = pd.Series(ttest_ind_from_stats(*figures, equal_var=False).pvalue, kind.columns)
    enough = np.minimum(kind.count(), others.count()) >= FEWEST_OF_A_KIND
    varies = kind.var() + others.var() > 0
    columns = {"mean": kind.mean(), "others": others.mean(), "p": p.where(enough & varies)}
    return pd.DataFrame(columns).assign(code=[label(code) for code in kind])
