"""What follows from a latent class: outcomes' means by class, with the BCH correction."""

from itertools import combinations

import numpy as np
import pandas as pd
from scipy.special import chdtrc

from textclust.algorithms.latent.three_step import ThreeStep
from textclust.algorithms.latent.uncertainty import Estimates
from textclust.disclosure.heads import Heads
from textclust.findings.latent.covariates import VERMUNT
from textclust.findings.latent.profiles import INTERVAL, REMARK, estimate_columns
from textclust.findings.profiles import BCH
from textclust.result import Column, Groups, Result, Table
from textclust.scoring.variables import LEVEL, holm
from textclust.wording import in_full, quoted


def with_outcomes(
    result: Result, step: ThreeStep, outcomes: pd.DataFrame, labels: np.ndarray, heads: Heads
) -> Result:
    """Add the tables of outcomes. The first classes of `step` are the result's groups."""
    groups, least = result.groups, heads.people.least
    means, pairs, tests, forms = [], [], [], {}
    for name, column in outcomes.items():
        column = heads.in_large_groups(column, labels)
        column = column if column.dtype.kind == "f" else heads.pooled(column)
        present = np.unique(labels[column.notna()])
        figures = list(heads.figures(column, labels))
        for category, values, behind in figures[len(figures) == 2 :]:
            variable = name if category is None else f"{name}: {category}"
            value, covariance = step.means(values)
            usable = present[np.isfinite(value[present])]
            value, covariance = value[usable], covariance[np.ix_(usable, usable)]
            is_share = set(values[~np.isnan(values)]) <= {0, 1}
            rows = groups[["group", "name"]].iloc[usable].assign(variable=variable)
            means.append(rows.assign(**_means(value, covariance, is_share), behind=behind[usable]))
            forms[variable] = "{:.0%}" if is_share else "{:,.2f}"
            if len(usable) > 1 and column.nunique() > 1:
                tests.append(_wald(variable, value, covariance))
            shown = behind[usable] >= least
            value, covariance = value[shown], covariance[np.ix_(shown, shown)]
            pairs.append(_differences(rows[shown], value, covariance).assign(variable=variable))
    if not sum(map(len, means)):
        return result.extended(summary=["Too few people have the outcomes for a comparison."])
    frame, differences = pd.concat(means, ignore_index=True), pd.concat(pairs, ignore_index=True)
    counts = frame.pop("behind").to_numpy()
    tested = pd.DataFrame(tests, columns=["variable", "wald", "df", "p"])
    tested["p_holm"] = holm(tested["p"])
    p_columns = [Column("p", format="p"), Column("p_holm", "p, corrected (Holm)", "p")]
    tables = [
        Table(
            "outcomes",
            "Outcomes",
            frame,
            "Each class's mean, corrected for members whose class is uncertain (BCH). For a "
            "category it is the share, from 0 to 1.",
            columns=[
                "group",
                "name",
                "variable",
                Column("mean", format="precise"),
                *INTERVAL,
                REMARK,
            ],
            about=Groups(counts, keys=("group", "name", "variable")),
        ),
        Table(
            "outcome_differences",
            "Outcomes, differences",
            differences[["variable", *differences.columns.drop("variable")]],
            "The first group's mean less the second's. The correction of p is for the pairs of "
            "each variable.",
            columns=[
                "variable",
                "group",
                "against",
                Column("difference", format="precise"),
                *INTERVAL,
                *p_columns,
            ],
            about=Groups(least),  # Only pairs of means that are shown were taken.
        ),
        Table(
            "outcome_tests",
            "Outcomes, tests",
            tested,
            "Wald's test that all classes have one mean. It does not show that the class causes "
            "the outcome.",
            columns=["variable", Column("wald", "Wald chi-square"), Column("df", "df"), *p_columns],
            about=Groups(least),  # Only groups with enough people were compared.
            reader="checks",
        ),
    ]
    return result.extended(
        summary=_summary(frame[counts >= least], tested, forms),
        tables=tables,
    ).extended(
        last=True,
        methods=[
            f"Classes were compared on {in_full(outcomes)} by the BCH method (Bolck et al., "
            "2004; Vermunt, 2010) with proportional assignment and sandwich standard errors."
        ],
        references=[BCH, VERMUNT],
    )


def _means(value: np.ndarray, covariance: np.ndarray, is_share: bool) -> dict[str, np.ndarray]:
    se = np.sqrt(np.diag(covariance))
    found = Estimates.normal(value, se)
    if is_share:  # The correction can carry a share past its limits.
        found = Estimates.proportions(value.clip(0, 1), se, (value <= 0) | (value >= 1))
    columns = estimate_columns(found)
    return {"mean": columns.pop("estimate")} | columns


def _differences(rows: pd.DataFrame, value: np.ndarray, covariance: np.ndarray) -> pd.DataFrame:
    first, second = np.array([*combinations(range(len(value)), 2)], dtype=int).reshape(-1, 2).T
    contrasts = np.eye(len(value))[first] - np.eye(len(value))[second]
    variances = ((contrasts @ covariance) * contrasts).sum(axis=1).clip(0)
    found, numbers = (
        Estimates.normal(contrasts @ value, np.sqrt(variances)),
        rows["group"].to_numpy(),
    )
    return pd.DataFrame(
        {
            "group": numbers[first],
            "against": numbers[second],
            "difference": found.value,
            **{part: getattr(found, part) for part in ("se", "low", "high", "p")},
            "p_holm": holm(found.p),
        }
    )


def _wald(
    variable: str, value: np.ndarray, covariance: np.ndarray
) -> tuple[str, float, int, float]:
    contrasts = np.diff(np.eye(len(value)), axis=0)
    gaps, spread = contrasts @ value, contrasts @ covariance @ contrasts.T
    statistic = float(gaps @ np.linalg.pinv(spread) @ gaps)
    return variable, statistic, len(gaps), float(chdtrc(len(gaps), statistic))


def _summary(means: pd.DataFrame, tests: pd.DataFrame, forms: dict[str, str]) -> list[str]:
    differing = tests.loc[tests["p_holm"] < LEVEL].sort_values("p", kind="stable")["variable"]
    sentences = []
    for variable in differing[:3]:
        rows = means[means["variable"] == variable].sort_values("mean")
        if len(rows) < 2:
            sentences.append(f"The groups differ in '{variable}'.")
            continue
        low, high, form = rows.iloc[0], rows.iloc[-1], forms[variable]
        sentences.append(
            f"The groups differ in '{variable}', from {form.format(low['mean'])} in "
            f"'{low['name']}' to {form.format(high['mean'])} in '{high['name']}'."
        )
    if len(differing) > 3:
        sentences.append(f"They also differ in {quoted(differing[3:], 5)}.")
    if len(alike := tests.loc[~(tests["p_holm"] < LEVEL), "variable"]):
        sentences.append(f"The groups show no clear difference in {quoted(alike, 5, 'or')}.")
    return sentences
