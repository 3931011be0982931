"""Groups against other variables: the right test for each, its effect size, Holm's correction."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from textclust.disclosure.people import People
from textclust.result import Groups, Table, alike
from textclust.scoring.agreement import crosstab
from textclust.scoring.fisher import PValue, fisher
from textclust.wording import counted, listed

LEVEL = 0.05
MOST_CATEGORIES = 50
TOO_FEW = "Not tested: too few people in its groups or categories"
METHOD = (
    "Groups were compared on other variables by the Kruskal-Wallis test (numbers) and by the "
    "chi-square test or, where an expected count was under 5, Fisher's exact test (categories), "
    "with Holm's correction across variables (Holm, 1979)."
)
REFERENCE = (
    "Holm, S. (1979). A simple sequentially rejective multiple test procedure. "
    "Scandinavian Journal of Statistics, 6(2), 65-70."
)


@dataclass(frozen=True)
class Association:
    test: str
    """Its name or, where `p` is None, why there was none."""
    members: int
    p: PValue | None = None
    effect: float = np.nan
    measure: str = ""
    strength: str = ""


@dataclass(frozen=True)
class Comparison:
    tests: Table
    details: Table
    summary: str


def association(groups: ArrayLike, values: ArrayLike, seed: int = 0) -> Association:
    """Test one variable. Floats are numbers, all else categories; missing values are left out."""
    pairs = pd.DataFrame({"group": _plain(groups), "value": _plain(values)}).dropna()
    kinds, count = pairs.nunique(), len(pairs)
    if kinds["group"] < 2:
        return Association("Not tested: known for fewer than two groups", count)
    if kinds["value"] < 2:
        return Association("Not tested: the same for all", count)
    if pairs["value"].dtype.kind == "f":
        return _kruskal_wallis(pairs)
    if _is_identifying(pairs["value"]):
        return Association("Not tested: too many different values", count)
    table = crosstab(*(pd.factorize(pairs[column], sort=True)[0] for column in pairs))
    return _independence(table, seed)


def holm(p_values: ArrayLike) -> np.ndarray:
    """P-values corrected for testing them all. NaN stays, and does not count as a test."""
    values = np.array(p_values, dtype=float)
    order = np.argsort(values)[: np.isfinite(values).sum()]
    values[order] = np.maximum.accumulate(values[order] * np.arange(len(order), 0, -1))
    return np.minimum(values, 1)


def against_variables(
    groups: pd.Series,
    variables: pd.DataFrame,
    people: People,
    seed: int = 0,
    noun: str = "groups",
    numbers: Sequence[int] = (),
) -> Comparison:
    """`groups` holds each member's group by name, in the order of the rows of `variables`.

    Make it categorical to fix the order of the groups. Their `numbers` run from 1 by default.
    """
    groups = groups.astype("category").reset_index(drop=True)
    given = variables.reset_index(drop=True).where(groups.notna(), axis=0)
    variables = pd.DataFrame({name: _usable(given[name], groups, people) for name in given})
    found = {name: association(groups.cat.codes, variables[name], seed) for name in given}
    for name in (name for name in given if not found[name].p):
        whole = association(groups.cat.codes, given[name], seed)
        found[name] = Association(TOO_FEW, whole.members) if whole.p else whole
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
        _details(groups, variables[tested], people, numbers),
        _summary(tests, noun),
    )


def _usable(values: pd.Series, groups: pd.Series, people: People) -> pd.Series:
    """Without the small groups, and with rare categories pooled, before any figure is taken."""
    values = values.where(people.enough(groups.where(values.notna())))
    if values.dtype.kind == "f" and values.nunique() == 2:  # The mean of 0 and 1 is a share.
        values = values.map("{:g}".format, na_action="ignore")
    if values.dtype.kind == "f" or _is_identifying(values.dropna()):
        return values
    return people.pooled(values)


def _plain(values: ArrayLike) -> pd.Series:
    return pd.Series(values).reset_index(drop=True)


def _is_identifying(values: pd.Series) -> bool:
    """Names, addresses and free text, which no test can use and no report should list."""
    return bool(values.nunique() > min(MOST_CATEGORIES, max(len(values) / 2, 3)))


def _kruskal_wallis(pairs: pd.DataFrame) -> Association:
    from scipy.special import chdtrc

    ranks = pairs["value"].rank()
    by_group = ranks.groupby(pairs["group"], observed=True).agg(["size", "mean"])
    # The statistic, corrected for ties, is n - 1 times the ranks' share of explained variance.
    statistic = by_group["size"] @ (by_group["mean"] - ranks.mean()) ** 2 / ranks.var()
    effect = float(statistic / (len(pairs) - 1))
    p = PValue(float(chdtrc(len(by_group) - 1, statistic)))
    strength = _strength(effect, medium=0.06, large=0.14)
    return Association("Kruskal-Wallis", len(pairs), p, effect, "Epsilon squared", strength)


def _independence(table: np.ndarray, seed: int) -> Association:
    from scipy.special import chdtrc

    count = int(table.sum())
    expected = np.outer(table.sum(axis=1), table.sum(axis=0)) / count
    statistic = ((table - expected) ** 2 / expected).sum()
    if expected.min() < 5:
        test, p = "Fisher's exact", fisher(table, seed)
    else:
        freedom = (table.shape[0] - 1) * (table.shape[1] - 1)
        test, p = "Chi-square", PValue(float(chdtrc(freedom, statistic)))
    cramer = float(np.sqrt(statistic / count / (min(table.shape) - 1)))
    return Association(test, count, p, cramer, "Cramér's V", _strength(cramer, 0.3, 0.5))


def _strength(effect: float, medium: float, large: float) -> str:
    return "Large" if effect >= large else "Moderate" if effect >= medium else "Small"


def _test_name(found: Association) -> str:
    simulated = ", simulated" if found.p and found.p.simulated else ""
    return found.test + simulated + (f" ({found.p})" if found.p and found.p.is_bound else "")


def _details(
    groups: pd.Series, variables: pd.DataFrame, people: People, numbers: Sequence[int]
) -> Table:
    names = [str(name) for name in groups.cat.categories]
    keys = [f"group_{number}" for number in numbers or range(1, len(names) + 1)]
    members = [(groups.cat.codes == at).to_numpy() for at in range(len(names))]
    rows, counts = [], []
    for name, values in variables.items():
        if values.dtype.kind == "f":
            by_group = values.groupby(groups, observed=False)
            rows.append([name, "Median", values.median(), *by_group.median()])
            rows.append([name, "Mean", values.mean(), *by_group.mean()])
            behind = np.array([[people.behind_average(values, its) for its in members]] * 2)
        else:
            table = pd.crosstab(values, groups).reindex(columns=groups.cat.categories)
            whole, shares = 100 * table.sum(axis=1) / table.sum().sum(), 100 * table / table.sum()
            rows += [[name, f"% {kind}", whole[kind], *shares.loc[kind]] for kind in table.index]
            behind = np.column_stack(
                [people.behind_shares(values, g)[table.index] for g in members]
            )
        # The whole, less the groups that are shown, would give a hidden one.
        counted_in = [values[its].notna().any() for its in members]
        counts += [[row[counted_in].min(), *row] for row in behind]
    figures = ["all", *keys]
    return Table(
        "profile_details",
        "Other variables, by group",
        pd.DataFrame(rows, columns=["variable", "figure", *figures]),
        note="Among those for whom the variable is known, in the groups with enough of them."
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
