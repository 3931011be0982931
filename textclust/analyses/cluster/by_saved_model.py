"""A new cohort, assigned to the classes of a saved model."""

from dataclasses import replace

import numpy as np
import pandas as pd

from textclust.algorithms.groups import UNASSIGNED, numbered_by_size
from textclust.algorithms.latent.three_step import ThreeStep
from textclust.analyses.cluster.by_classes import features_of, with_weighted_shares
from textclust.analyses.cluster.options import ClusterOptions
from textclust.analyses.cluster.reading import Input
from textclust.analyses.cluster.relations import covariates_in, people_in, with_relations
from textclust.analyses.cluster.saved import SavedModel
from textclust.errors import InputError
from textclust.findings.assessment import assess
from textclust.findings.grouping import Grouping, Known
from textclust.result import BY_SIZE, About, Column, Result, Table
from textclust.wording import counted, in_full, quoted

FAR = 5
"""Standard deviations from every class, beyond which a value is unlike those of the model."""


def assign(data: Input, model: SavedModel, options: ClusterOptions, known: Known) -> Result:
    values = data.table.values
    weights = np.ones(len(values)) if data.weights is None else data.weights
    answered = values.notna().any(axis=1).to_numpy()
    if not weights[answered].any():
        raise InputError("No row has an answer that the saved model uses.", option="saved_model")
    _check_units(values, model)
    by_indicators = model.posteriors(values)
    posteriors = model.with_covariates(by_indicators, data.predictors)
    likeliest = np.where(answered, posteriors.argmax(axis=1), UNASSIGNED)
    labels = numbered_by_size(likeliest)
    used = [int(likeliest[labels == label][0]) for label in range(labels.max() + 1)]
    order = used + [c for c in range(len(model.classes)) if c not in used]
    step = ThreeStep.of_new_rows(by_indicators[:, order], model.shares[order], weights * answered)
    features, metric = features_of(values, options)
    grouping = Grouping(
        data.table.ids,
        labels,
        [model.classes[c].name for c in used],
        features,
        metric,
        confidence=np.where(answered, posteriors.max(axis=1), np.nan),
        reasons=[None if has_answers else "No answers" for has_answers in answered],
        member_noun="rows",
        user_numbers=[c + 1 for c in used],
        about=replace(BY_SIZE, people=np.bincount(labels + 1, people_in(data))[1:]),
        class_weights=step.bch_weights[:, : len(used)],
    )
    result = with_weighted_shares(assess(grouping, options, known), labels, data.weights)
    covariates = covariates_in(data, options.min_people)
    result = with_relations(result, step, covariates, data, labels, options.min_people)
    frame = pd.DataFrame(
        {
            "group": np.array(order) + 1,
            "name": [*result.groups["name"], *(model.classes[c].name for c in order[len(used) :])],
            "before": 100 * model.shares[order],
            "share": 100 * step.weights @ step.posteriors / step.weights.sum(),
        }
    )
    table = Table(
        "class_shares",
        "Class shares",
        frame.sort_values("group", ignore_index=True),
        "Each class's share in the saved model, and as estimated for these rows. Both allow for "
        "uncertain members.",
        columns=[
            *("group", "name", Column("before", "In the saved model", "percent")),
            Column("share", "Now", "percent"),
        ],
        about=About.MEMBERS,  # No more than the groups' sizes, which the sheet of rows gives.
    )
    # The classes were not formed from these rows, so a verdict on their gaps would mislead.
    summary = (
        "The groups, their numbers and their names are the saved model's.",
        *(gaps := _missing_covariates(model, data.predictors[answered])),
        *result.summary[1:],
    )
    names = [covariate.column for covariate in model.covariates]
    has_covariates = names and data.predictors.shape[1] == len(names)
    priors = f"covariates ({in_full(names)})" if has_covariates else "the classes' original shares"
    method = (
        "Each row was assigned to its likeliest class in a saved latent class model, from its "
        f"indicators and {priors}. The model was not refitted."
    )
    return replace(result, summary=summary).extended(tables=[table], methods=[method, *gaps])


def _missing_covariates(model: SavedModel, predictors: pd.DataFrame) -> list[str]:
    """Return a sentence on the rows that were assigned without the model's covariates."""
    absent = [one.column for one in model.covariates if one.column not in predictors]
    if absent:
        lack = f"The table lacks {quoted(absent)}, which the saved model also uses, so all rows"
    elif count := int(predictors.isna().any(axis=1).sum()):
        columns = quoted(predictors.columns[predictors.isna().any()], last="or")
        lack = f"For want of {columns}, {counted(count, 'row')}"
    else:
        return []
    return [f"{lack} had to be assigned by the indicators alone, which can give another class."]


def _check_units(values: pd.DataFrame, model: SavedModel) -> None:
    """Refuse a column whose values mostly lie far from all classes, as on another scale."""
    for one in model.continuous:
        known = values[one.column].dropna().to_numpy()[:, None]
        if len(known) and np.median((np.abs(known - one.means) / one.deviations).min(axis=1)) > FAR:
            raise InputError(
                f"Most values of '{one.column}' lie far from every class of the saved model, whose "
                f"means run from {min(one.means):.3g} to {max(one.means):.3g}. Is it in other "
                "units?",
                option="saved_model",
            )
