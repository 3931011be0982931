"""Latent classes set against the covariates and outcomes in their table."""

import numpy as np
import pandas as pd

from textclust.algorithms.latent.three_step import ThreeStep
from textclust.analyses.cluster.reading import Input
from textclust.disclosure.heads import Heads
from textclust.errors import InputError
from textclust.findings.latent.covariates import with_effects
from textclust.findings.latent.outcomes import with_outcomes
from textclust.result import Result
from textclust.scoring.latent import as_numbers


def people_in(data: Input) -> np.ndarray:
    """Return the fewest people that each row stands for: its weight only in a table of counts."""
    if data.weights is None:
        return np.ones(len(data.table.ids))
    rows = pd.concat([data.table.values, data.covariates, data.outcomes], axis=1)
    is_categorical = data.table.values.select_dtypes("number").empty
    are_counts = is_categorical and not (data.weights % 1).any() and not rows.duplicated().any()
    return data.weights if are_counts else np.sign(data.weights)


def covariates_in(data: Input, min_people: int) -> pd.DataFrame:
    """Return the covariates with rare categories pooled. All must add something.

    A row that lacks one has none.
    """
    if not data.covariates.shape[1]:
        return data.covariates
    people = people_in(data) * data.table.values.notna().any(axis=1).to_numpy()
    people = people * data.covariates.notna().all(axis=1).to_numpy()
    if not people.any():
        raise InputError("No row has an answer, a weight and every covariate.", option="covariates")
    heads = Heads(people, min_people)
    columns = {n: c if c.dtype.kind == "f" else heads.pooled(c) for n, c in data.covariates.items()}
    pooled = pd.DataFrame(columns)
    numbers = as_numbers(pooled)
    if numbers.empty:
        message = f"No covariate has two categories with {min_people} people each."
        raise InputError(message, option="covariates")
    centred = numbers[people > 0] - numbers[people > 0].mean()
    scores = (centred / centred.abs().max()).fillna(0).to_numpy()
    for at, name in enumerate(numbers):
        if np.linalg.matrix_rank(scores[:, : at + 1], rtol=1e-8) <= at:
            raise InputError(
                f"The covariate '{name}' is the same for all, or follows from the ones before it, "
                "so it has no effect of its own. Leave it out.",
                option="covariates",
            )
    varying = [n for n, c in pooled.items() if c.dtype.kind == "f" or len(c.cat.categories) > 1]
    return pooled.mask(pooled.isna().any(axis=1), axis=0)[varying]


def with_relations(
    result: Result,
    step: ThreeStep,
    covariates: pd.DataFrame,
    data: Input,
    labels: np.ndarray,
    min_people: int,
) -> Result:
    """Add the outcomes and these covariates. The first classes of `step` are the groups."""
    people, numbers = people_in(data) * (labels >= 0), result.groups["group"].to_numpy()
    if len(numbers) < 2:
        has_any = data.outcomes.shape[1] or data.covariates.shape[1]
        note = "With one group, there is nothing to set covariates or outcomes against."
        return result.extended(summary=[note] if has_any else [], last=True)
    if data.outcomes.shape[1]:
        result = with_outcomes(result, step, data.outcomes, labels, Heads(people, min_people))
    if covariates.shape[1]:
        logits = step.logits(as_numbers(covariates).to_numpy(), int(numbers.argmin()))
        result = with_effects(result, logits, covariates, labels, people, min_people, True)
    return result
