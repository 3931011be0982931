"""The tables and sentence that compare groups on other variables."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from textclust.disclosure.people import People
from textclust.result import Groups, Table, alike
from textclust.scoring.variables import (
    LEVEL,
    Association,
    association,
    holm,
    is_identifying,
    reweighted,
    weighted_averages,
    weighted_table,
)
from textclust.wording import counted, listed

TOO_FEW = "Not tested: too few people in its groups or categories"
METHOD = (
    "Groups were compared on other variables by the Kruskal-Wallis test (numbers) and by the "
    "chi-square test or, where an expected count was under 5, Fisher's exact test (categories), "
    "with Holm's correction across variables (Holm, 1979)."
)
BCH_METHOD = (
    "The classes' means, medians, shares and effect sizes were corrected for misclassification by "
    "the BCH method (Bolck et al., 2004); the tests, which it does not bias, use likeliest classes."
)
BCH = (
    "Bolck, A., Croon, M., & Hagenaars, J. (2004). Estimating latent structure models with "
    "categorical variables: One-step versus three-step estimators. Political Analysis, 12(1), 3-27."
)


@dataclass(frozen=True)
class Comparison:
    """The tables and the sentence on how groups differ in other variables."""

    tests: Table
    details: Table
    summary: str


def against_variables(
    groups: pd.Series,
    variables: pd.DataFrame,
    people: People,
    seed: int = 0,
    noun: str = "groups",
    numbers: Sequence[int] = (),
    class_weights: np.ndarray | None = None,
) -> Comparison:
    """Test the groups against each variable, and describe each group's values.

    `groups` holds each member's group by name, in the order of the rows of `variables`.
    Make it categorical to fix the order of the groups. Their `numbers` run from 1 by default.
    For latent classes, `class_weights` (members x groups, from `ThreeStep`) correct the figures.
    """
    groups = groups.astype("category").reset_index(drop=True)
    original = variables.reset_index(drop=True).where(groups.notna(), axis=0)
    variables = pd.DataFrame({name: _usable(original[name], groups, people) for name in original})
    found = {name: association(groups.cat.codes, variables[name], seed) for name in original}
    for name in (name for name in original if not found[name].p):
        whole = association(groups.cat.codes, original[name], seed)
        found[name] = Association(TOO_FEW, whole.members) if whole.p else whole
    weights = {
        name: class_weights
        * np.isin(range(class_weights.shape[1]), groups.cat.codes[values.notna()])
        for name, values in variables.items()
        if class_weights is not None and found[name].p
    }
    found |= {name: reweighted(found[name], variables[name], weights[name]) for name in weights}
    tests = pd.DataFrame(
        [
            (
                name,
                one.strength,
                one.effect,
                one.measure,
                _test_name(one),
                one.members,
                one.p.value if one.p else np.nan,
            )
            for name, one in found.items()
        ],
        columns=["variable", "finding", "effect", "measure", "test", "members", "p"],
    )
    tests["p_holm"] = holm(tests["p"])
    differs = tests["p_holm"] < LEVEL
    tests["finding"] = (tests["finding"] + " difference").where(differs, "No clear difference")
    tests["finding"] = tests["finding"].where(tests["p"].notna(), "Not tested")
    tests = tests.sort_values(["p_holm", "p", "variable"], ignore_index=True)
    tested = list(tests["variable"][tests["p"].notna()])
    return Comparison(
        Table(
            "profile_tests",
            "Other variables, tests",
            tests,
            note=f"A corrected p under {LEVEL} means that chance alone would seldom make the "
            f"{noun} differ this much. It does not show that one thing causes the other. The "
            "effect runs from 0 (none) to 1.",
            columns=[
                *("variable", "finding", "effect", "measure", "test", "members"),
                *alike({"p": "p", "p_holm": "p, corrected (Holm)"}, "p"),
            ],
            about=Groups(
                np.array([people.count(variables[name].notna()) for name in tests["variable"]]),
                keys=("variable", "finding", "test", "measure", "members"),
            ),
        ),
        _details(groups, variables[tested], people, numbers, weights),
        _summary(tests, noun),
    )


def _usable(values: pd.Series, groups: pd.Series, people: People) -> pd.Series:
    """Drop the small groups' values and pool rare categories, before any figure is taken."""
    values = values.where(people.enough(groups.where(values.notna())))
    if values.dtype.kind == "f" and values.nunique() == 2:  # The mean of 0 and 1 is a share.
        values = values.map("{:g}".format, na_action="ignore")
    if values.dtype.kind == "f" or is_identifying(values.dropna()):
        return values
    return people.pooled(values)


def _test_name(found: Association) -> str:
    simulated = ", simulated" if found.p and found.p.simulated else ""
    return found.test + simulated + (f" ({found.p})" if found.p and found.p.is_bound else "")


def _details(
    groups: pd.Series,
    variables: pd.DataFrame,
    people: People,
    numbers: Sequence[int],
    weights: dict[str, np.ndarray],
) -> Table:
    names = [str(name) for name in groups.cat.categories]
    keys = [f"group_{number}" for number in numbers or range(1, len(names) + 1)]
    members = [(groups.cat.codes == at).to_numpy() for at in range(len(names))]
    rows, counts = [], []
    for name, values in variables.items():
        if values.dtype.kind == "f":
            by_group = values.groupby(groups, observed=False)
            medians, means = by_group.median(), by_group.mean()
            if name in weights:
                medians, means = weighted_averages(values, weights[name])
            rows.append([name, "Median", values.median(), *medians])
            rows.append([name, "Mean", values.mean(), *means])
            behind = np.array([[people.behind_average(values, mask) for mask in members]] * 2)
        else:
            table = pd.crosstab(values, groups).reindex(columns=groups.cat.categories)
            whole, shares = 100 * table.sum(axis=1) / table.sum().sum(), 100 * table / table.sum()
            if name in weights:
                corrected = weighted_table(values, weights[name])
                shares = 100 * corrected / corrected.sum()
            rows += [[name, f"% {kind}", whole[kind], *shares.loc[kind]] for kind in table.index]
            behind = np.column_stack(
                [people.behind_shares(values, g)[table.index] for g in members]
            )
        # The whole, less the groups that are shown, would give a hidden one.
        counted_in = [values[mask].notna().any() for mask in members]
        counts += [[row[counted_in].min(), *row] for row in behind]
    figures = ["all", *keys]
    return Table(
        "profile_details",
        "Other variables, by group",
        pd.DataFrame(rows, columns=["variable", "figure", *figures]),
        note="Among those for whom the variable is known, in the groups with enough of them."
        + " Corrected for members whose class is uncertain (BCH)." * bool(weights)
        if rows
        else "Nothing could be tested.",
        columns=["variable", "figure", "all", *alike(dict(zip(keys, names, strict=True)))],
        about=Groups(dict(pd.DataFrame(counts, columns=figures).items()), ("variable", "figure")),
    )


def _summary(tests: pd.DataFrame, noun: str) -> str:
    differing, tested = tests[tests["p_holm"] < LEVEL], int(tests["p"].count())
    if not tested:
        return f"The {noun} could not be compared on any of the other variables."
    if differing.empty:
        return f"The {noun} show no clear difference on {counted(tested, 'other variable')} tested."
    findings = differing["variable"].astype(str) + " (" + differing["finding"].str.lower() + ")"
    variables = counted(tested, "other variable")
    return f"Of {variables} tested, the {noun} differ in {listed(findings, 5)}."
