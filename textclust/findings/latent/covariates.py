"""What predicts a latent class: logits and odds ratios of covariates."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from textclust.algorithms.latent.uncertainty import Estimates
from textclust.findings.latent.profiles import INTERVAL, REMARK, estimate_columns
from textclust.result import Column, Groups, Result, Table, alike
from textclust.scoring.latent import as_numbers
from textclust.scoring.stability import RELIABLE
from textclust.scoring.variables import LEVEL, holm
from textclust.wording import in_full, listed, quoted

VERMUNT = (
    "Vermunt, J. K. (2010). Latent class modeling with covariates: Two improved three-step "
    "approaches. Political Analysis, 18(4), 450-469."
)


def with_effects(
    result: Result,
    logits: Estimates,
    covariates: pd.DataFrame,
    labels: np.ndarray,
    people: np.ndarray,
    min_people: int,
    three_step: bool,
) -> Result:
    """Add the table `effects`.

    `logits` are groups x (1 + covariates as numbers), against group 1.
    """
    terms, covariates = _terms(covariates), as_numbers(covariates)
    numbers, names = result.groups["group"].to_numpy(), result.groups["name"].to_numpy()
    base, people = int(numbers.argmin()), people * covariates.notna().all(axis=1).to_numpy()
    others = [at for at in np.argsort(numbers) if at != base]
    sizes = np.bincount(labels + 1, people, len(numbers) + 1)[1:]
    # A category's effect rests on those who are in it, or on the rest if they are fewer.
    unusual = [people[column != column.mode()[0]].sum() for _, column in covariates.items()]
    behind = np.minimum.outer(np.minimum(sizes[others], sizes[base]), unusual).ravel()
    slopes = logits[others, 1:]
    found = estimate_columns(slopes)
    with np.errstate(over="ignore"):
        odds = {name: np.exp(found[name]) for name in ("estimate", "low", "high")}
    frame = pd.DataFrame(
        {
            "group": numbers[others].repeat(covariates.shape[1]),
            "name": names[others].repeat(covariates.shape[1]),
            "covariate": np.tile(covariates.columns, len(others)),
            "logit": np.where(slopes.boundary.ravel(), np.nan, found["estimate"]),
            "se": found["se"],
            "odds_ratio": np.where(slopes.boundary.ravel(), np.nan, odds["estimate"]),
            "low": odds["low"],
            "high": odds["high"],
            "p": slopes.p.ravel(),
            "remark": found["remark"],
        }
    )
    constants = estimate_columns(logits[others, 0])
    how = "after the classes were fixed" if three_step else "together with the classes"
    tables = [
        Table(
            "effects",
            "Covariates",
            frame,
            f"How one unit more changes the odds of each group against '{names[base]}', with the "
            f"other covariates held equal; fitted {how}. A category is set against the one that is "
            "not listed. The interval is the odds ratio's. On the boundary, one of the two groups "
            "has hardly anybody of a category, so the odds ratio has no limit.",
            columns=[
                *("group", "name", "covariate", REMARK),
                *alike(["logit", "odds_ratio"], "precise"),
                *INTERVAL,
                Column("p", format="p"),
            ],
            about=Groups(behind),
        ),
        Table(
            "constants",
            "Covariates, constants",
            pd.DataFrame(
                {"group": numbers[others], "logit": constants["estimate"], "se": constants["se"]}
            ),
            f"The log-odds of each group against '{names[base]}' where every covariate is 0.",
            columns=["group", Column("logit", format="precise"), *INTERVAL],
            about=Groups(behind.reshape(len(others), -1).min(axis=1)),
            reader="checks",
        ),
    ]
    method = (
        f"Class membership was regressed on {in_full(terms)} by multinomial logistic regression, "
        f"with class {numbers[base]} as the reference, fitted {how}"
    )
    if three_step:
        method += ", by the three-step maximum likelihood method (Vermunt, 2010)"
    if covariates.isna().any(axis=None):
        part = "this step" if three_step else "the model"
        method += f"; rows that lacked a covariate were left out of {part}"
    unstable = (result.groups["stability"] < RELIABLE).to_numpy()
    judged = frame.assign(stable=~(unstable[others] | unstable[base]).repeat(covariates.shape[1]))
    return result.extended(
        summary=_summary(judged[behind >= min_people], names[base], list(covariates)),
        tables=tables,
    ).extended(methods=[f"{method}."], references=[VERMUNT] * three_step, last=True)


def _terms(covariates: pd.DataFrame) -> list[str]:
    """Return each covariate as a paper names it: `age`, or `sex (reference: female)`."""
    return [
        str(name) if column.dtype.kind == "f" else f"{name} (reference: {column.cat.categories[0]})"
        for name, column in covariates.items()
    ]


def _summary(effects: pd.DataFrame, base: str, covariates: Sequence[str]) -> list[str]:
    clear = effects[holm(effects["p"]) < LEVEL].sort_values("p", kind="stable")
    unbounded = effects.loc[effects["remark"] == "on the boundary", "covariate"].unique()
    linked = f"The groups are linked to {quoted(clear['covariate'].unique(), 5)}"
    among = "" if clear["stable"][:1].all() else " between stable groups"
    findings = [
        f"{linked}. The clearest link{among}: "
        f"{'with' if ': ' in row.covariate else 'for each unit more of'} '{row.covariate}', the "
        f"odds of '{row.name}' against '{base}' are {row.odds_ratio:.3g} times as high (95% "
        f"interval {row.low:.3g} to {row.high:.3g})."
        for row in clear[clear["stable"]][:1].itertuples()
    ]
    if len(clear) and not findings:
        findings = [
            f"{linked}, but each clear odds ratio rests on a group that resampling changes."
        ]
    sentences = {
        f"No clear link was found between the groups and {listed(covariates, 5, 'or')}.": (
            not findings and not len(unbounded) and effects["p"].notna().any()
        ),
        f"Some odds ratios of {listed(unbounded, 5)} have no limit, since a group has hardly "
        "anybody on one side.": len(unbounded),
    }
    return findings + [sentence for sentence, holds in sentences.items() if holds]
