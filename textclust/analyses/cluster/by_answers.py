"""Latent classes in columns of answers."""

from dataclasses import replace

import numpy as np
import pandas as pd

from textclust.algorithms.groups import UNASSIGNED
from textclust.algorithms.latent.levels import cuts, levelled
from textclust.analyses.cluster.options import ClusterOptions
from textclust.analyses.cluster.portraits import centres_of, centres_table, overview
from textclust.analyses.cluster.table import Dataset
from textclust.codes import folded
from textclust.errors import InputError
from textclust.findings.assessment import assess
from textclust.findings.grouping import Grouping, Known
from textclust.findings.latent.models import with_models
from textclust.findings.naming import answer_counts, describe_answers
from textclust.result import BY_SIZE, Result
from textclust.scoring.categories import indicator_columns, structure_of_answers
from textclust.scoring.latent import Classes, latent_classes
from textclust.scoring.scaling import scaled
from textclust.wording import listed, quoted

WEIGHTED = "The groups' shares are weighted. Their sizes and the silhouette count rows."


def group(table: Dataset, options: ClusterOptions, known: Known) -> Result:
    measured = table.values.select_dtypes("number")
    classes = _classes(table, measured, options)
    people = _people(classes)
    sizes = np.bincount(classes.labels + 1, people)[1:]
    small = np.append(sizes < options.min_people, False)[classes.labels]
    grouping = _grouping(table, measured, classes, small, options)
    result = assess(replace(grouping, about=replace(BY_SIZE, people=sizes)), options, known)
    if options.weights:
        shares = np.bincount(classes.labels + 1, classes.weights)[1:] / classes.weights.sum()
        result = replace(result, groups=result.groups.assign(share=100 * shares))
    commonest = {
        name: answer_counts(column, classes.labels, classes.weights).idxmax().astype(str)
        for name, column in classes.answers.items()
    }
    centres = pd.DataFrame(commonest).reindex(range(len(result.groups)))
    behind = centres_of(classes.answers.notna().mul(people, axis=0), classes.labels, "sum")
    methods = [f"The indicators were {listed(classes.answers.columns, 20)}."]
    if measured.size:
        methods.append(f"The numbers in {listed(measured.columns)} were cut into levels.")
    return with_models(result, classes, people).extended(
        summary=[overview(result)],
        tables=[centres_table(result, centres, "commonest answer", behind)],
        notes=[WEIGHTED] if options.weights else [],
        methods=methods,
    )


def _people(classes: Classes) -> np.ndarray:
    """The fewest that each row stands for. Weights count people only in a table of counts."""
    rows = pd.concat([classes.answers, classes.covariates], axis=1)
    are_counts = not (classes.weights % 1).any() and not rows.duplicated().any()
    return classes.weights if are_counts else np.sign(classes.weights)


def _classes(table: Dataset, measured: pd.DataFrame, options: ClusterOptions) -> Classes:
    answers = table.values.copy()
    for name, column in measured.items():
        answers[name] = levelled(column, cuts(column))
    weights = table.others.iloc[:, 0].to_numpy() if options.weights else np.ones(len(answers))
    covariates = table.others.iloc[:, 1:] if options.weights else table.others
    # A model cannot place a row whose covariate is unknown, so its answers are set aside.
    answers.loc[covariates.isna().any(axis=1)] = np.nan
    if not weights[answers.notna().any(axis=1)].any():
        raise InputError("No row has an answer, a weight and every covariate.", option="covariates")
    return latent_classes(
        answers,
        [options.k] if options.k else range(1, options.max_k + 1),
        options.seed,
        ordered=[_column(name, answers) for name in options.ordered],
        weights=weights,
        covariates=covariates.ffill().bfill(),
        direct_effects=[_pair(text, answers) for text in options.direct_effects],
        bootstrap=options.bootstrap,
    )


def _grouping(
    table: Dataset,
    measured: pd.DataFrame,
    classes: Classes,
    small: np.ndarray,
    options: ClusterOptions,
) -> Grouping:
    answers, labels = classes.answers, classes.labels
    names, profiles = describe_answers(answers, labels, classes.weights * ~small)
    ordered = [*(_column(name, answers) for name in options.ordered), *measured]
    reasons = np.where(table.values.notna().any(axis=1), "A covariate is missing", "No answers")
    grouping = Grouping(
        table.ids,
        labels,
        names,
        indicator_columns(answers, ordered),
        "manhattan",
        # Half of the rows of a table of counts is not half of the people in it.
        refit=None if options.weights else classes.refit,
        profiles=profiles,
        confidence=classes.confidence,
        reasons=[
            str(reasons[at]) if label == UNASSIGNED else None for at, label in enumerate(labels)
        ],
        member_noun="rows",
    )
    if measured.empty or options.weights:
        found = structure_of_answers(answers, labels, options.seed, classes.weights)
        return replace(grouping, structure=found)
    # Cutting hides gaps as well as making them, so numbers are judged as they were measured.
    uncut = np.hstack([measured, indicator_columns(answers.drop(columns=list(measured)), ordered)])
    return replace(grouping, structure_features=scaled(uncut, "standard"))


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
