"""Latent classes and profiles in columns of answers and numbers."""

from dataclasses import replace

import numpy as np
import pandas as pd

from textclust.algorithms.distances import Metric
from textclust.analyses.cluster import saved
from textclust.analyses.cluster.options import ClusterOptions
from textclust.analyses.cluster.portraits import centres_of, centres_table
from textclust.analyses.cluster.reading import Input
from textclust.analyses.cluster.relations import covariates_in, people_in, with_relations
from textclust.codes import folded
from textclust.errors import InputError
from textclust.findings.assessment import assess
from textclust.findings.grouping import Grouping, Known
from textclust.findings.latent.covariates import with_effects
from textclust.findings.latent.models import with_models
from textclust.findings.latent.names import describe_classes
from textclust.findings.latent.traits import head_counts
from textclust.result import BY_SIZE, Result, Table
from textclust.scoring.categories import indicator_columns, structure_of_answers
from textclust.scoring.latent import Classes, latent_classes
from textclust.scoring.scaling import scaled
from textclust.wording import in_full, quoted

WEIGHTED = "The groups' shares are weighted. Their sizes and the silhouette count rows."
SAVED = f"The model is in {saved.FILE}. Give it as --saved-model to assign a new cohort."


def group(data: Input, options: ClusterOptions, known: Known) -> Result:
    covariates, least = covariates_in(data, options.min_people), options.min_people
    none = covariates.iloc[:, :0]
    joint, later = (none, covariates) if options.three_step else (covariates, none)
    classes = _classes(data, joint, options)
    people, labels = people_in(data) * classes.answered, classes.labels
    result = assess(_grouping(data, classes, people, options), options, known)
    result = with_weighted_shares(result, labels, data.weights)
    result = with_models(result, classes, people, least)
    if data.outcomes.shape[1] or covariates.shape[1]:
        result = with_relations(result, classes.three_step, later, data, labels, least)
    if joint.shape[1] and len(result.groups) > 1:
        logits = classes.uncertainty.logits(classes.covariates.to_numpy(), classes.order[0])
        result = with_effects(result, logits[classes.order], joint, labels, people, least, False)
    methods = [f"The indicators were {in_full(data.table.values)}."]
    if data.recipe.cuts:
        methods.append(f"The numbers in {in_full(data.recipe.cuts)} were cut into levels.")
    result = result.extended(
        tables=[_centres(result, classes, people)], notes=[SAVED], methods=methods
    )
    model = saved.SavedModel.of(
        classes, list(result.groups["name"]), data.recipe, data.covariates, joint
    )
    return replace(result, attachments={saved.FILE: model.model_dump_json(indent=1).encode()})


def with_weighted_shares(result: Result, labels: np.ndarray, weights: np.ndarray | None) -> Result:
    if weights is None:
        return result
    shares = 100 * np.bincount(labels + 1, weights)[1:] / weights.sum()
    return replace(result, groups=result.groups.assign(share=shares)).extended(notes=[WEIGHTED])


def features_of(indicators: pd.DataFrame, options: ClusterOptions) -> tuple[np.ndarray, Metric]:
    """Return the rows as points, for the scores that need distances."""
    answers, values = indicators.select_dtypes("category"), indicators.select_dtypes("number")
    if answers.empty:
        return scaled(values.to_numpy(), options.scale), "euclidean"
    ordered = [*(_column(name, answers) for name in options.ordered)]
    numbers = scaled(values.to_numpy(), "range") if values.size else values.to_numpy()
    return np.hstack([indicator_columns(answers, ordered), numbers]), "manhattan"


def _classes(data: Input, covariates: pd.DataFrame, options: ClusterOptions) -> Classes:
    # A model cannot place a row whose covariate is unknown, so its answers are set aside.
    indicators = data.table.values.mask(covariates.isna().any(axis=1), axis=0)
    answers = indicators.select_dtypes("category")
    return latent_classes(
        answers,
        [options.k] if options.k else range(1, options.max_k + 1),
        options.seed,
        values=indicators.select_dtypes("number"),
        free_variances=options.variances == "free",
        errors=options.errors,
        ordered=[_column(name, answers) for name in options.ordered],
        weights=data.weights,
        covariates=covariates.ffill().bfill(),
        direct_effects=[_pair(text, answers) for text in options.direct_effects],
        bootstrap=options.bootstrap,
    )


def _grouping(
    data: Input, classes: Classes, people: np.ndarray, options: ClusterOptions
) -> Grouping:
    names, profiles = describe_classes(classes, people, options.min_people)
    features, metric = features_of(pd.concat([classes.answers, classes.values], axis=1), options)
    has_answers = data.table.values.notna().any(axis=1)
    reasons = np.where(has_answers, "A covariate is missing", "No answers")
    grouping = Grouping(
        data.table.ids,
        classes.labels,
        names,
        features,
        metric,
        # Half of the rows of a table of counts is not half of the people in it.
        refit=classes.refit if data.weights is None else None,
        profiles=profiles,
        confidence=classes.confidence,
        reasons=np.where(classes.answered, np.array(None), reasons).tolist(),
        member_noun="rows",
        about=replace(BY_SIZE, people=head_counts(classes, people)[: len(names)]),
        class_weights=classes.three_step.bch_weights[:, : len(names)],
    )
    if classes.values.shape[1]:
        return replace(grouping, structure_features=scaled(features, "standard"))
    found = structure_of_answers(classes.answers, classes.labels, options.seed, classes.weights)
    return replace(grouping, structure=found)


def _centres(result: Result, classes: Classes, people: np.ndarray) -> Table:
    best, order = classes.best, classes.order[: len(result.groups)]
    centres = pd.DataFrame(best.means[order], columns=classes.values.columns)
    counted = pd.concat([classes.values, classes.answers], axis=1).notna().mul(people, axis=0)
    behind = centres_of(counted, classes.labels, "sum")
    for (name, column), chances in zip(classes.answers.items(), best.probabilities, strict=True):
        centres[name] = column.cat.categories.astype(str)[chances[order].argmax(axis=1)]
        overall = pd.Series(people).groupby(column.astype("str")).sum()
        behind[name] = np.minimum(behind[name], centres[name].map(overall).to_numpy())
    kinds = {"mean": classes.values, "likeliest answer": classes.answers}
    kind = " or ".join(kind for kind, columns in kinds.items() if columns.shape[1])
    return centres_table(result, centres, f"{kind} in the model", behind)


def _column(name: str, answers: pd.DataFrame) -> str:
    """The indicator of this name in any spelling, or else the name."""
    alike = (column for column in answers if folded(column) == folded(name))
    return name if name in answers else next(alike, name)


def _pair(text: str, answers: pd.DataFrame) -> tuple[str, str]:
    """The two columns in `A+B`, whose names may hold a plus themselves."""
    for at in (at for at, letter in enumerate(text) if letter == "+"):
        first, second = (_column(name.strip(), answers) for name in (text[:at], text[at + 1 :]))
        if first in answers and second in answers and first != second:
            return first, second
    raise InputError(
        f"--direct-effects '{text}' is not two of {quoted(answers.columns)} joined by +.",
        option="direct_effects",
    )
