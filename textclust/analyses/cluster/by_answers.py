"""Latent classes in columns of answers."""

from dataclasses import replace

import numpy as np
import pandas as pd

from textclust.algorithms.latent.levels import cuts, levelled
from textclust.analyses.cluster.options import ClusterOptions
from textclust.analyses.cluster.portraits import centres_table, overview
from textclust.analyses.cluster.table import Table
from textclust.codes import folded
from textclust.errors import InputError
from textclust.result import Result
from textclust.scoring.assessment import assess
from textclust.scoring.categories import indicator_columns, structure_of_answers
from textclust.scoring.grouping import UNASSIGNED, Grouping, Known
from textclust.scoring.latent import latent_classes
from textclust.scoring.latent_report import with_models
from textclust.scoring.naming import answer_counts, describe_answers
from textclust.scoring.scaling import scaled
from textclust.wording import listed, quoted


def group(table: Table, options: ClusterOptions, known: Known) -> Result:
    measured = table.values.select_dtypes("number")
    answers = table.values.assign(
        **{name: levelled(column, cuts(column)) for name, column in measured.items()}
    )
    weights = table.others.iloc[:, 0].to_numpy() if options.weights else None
    covariates = table.others.iloc[:, 1:] if options.weights else table.others
    # A model cannot place a row whose covariate is unknown, so such rows are set aside.
    complete = covariates.notna().all(axis=1).to_numpy()
    if not (
        complete & answers.notna().any(axis=1) & (True if weights is None else weights > 0)
    ).any():
        raise InputError("No row has both an answer and every covariate.", option="covariates")
    answers.loc[~complete] = np.nan
    ordered = [_column(name, answers) for name in options.ordered]
    classes = latent_classes(
        answers,
        [options.k] if options.k else range(1, options.max_k + 1),
        options.seed,
        ordered=ordered,
        weights=weights,
        covariates=covariates.ffill().bfill(),
        direct_effects=[_pair(text, answers) for text in options.direct_effects],
        bootstrap=options.bootstrap,
    )
    labels = classes.labels
    names, profiles = describe_answers(classes.answers, labels, weights)
    reasons = np.where(complete, "No answers", "A covariate is missing")
    uncut = measured.shape == answers.shape
    grouping = Grouping(
        table.ids,
        labels,
        names,
        indicator_columns(classes.answers, [*ordered, *measured]),
        "manhattan",
        # Half of the rows of a table of counts is not half of the people in it.
        refit=classes.refit if weights is None else None,
        structure_features=scaled(measured.to_numpy(), "standard") if uncut else None,
        structure=None
        if uncut
        else structure_of_answers(classes.answers, labels, options.seed, weights),
        profiles=profiles,
        confidence=classes.confidence,
        reasons=np.where(labels == UNASSIGNED, reasons, None).tolist(),
        member_noun="rows",
    )
    result = assess(grouping, options, known)
    if weights is not None:
        shares = np.bincount(labels + 1, weights)[1:] / weights.sum()
        result = replace(result, groups=result.groups.assign(share=100 * shares))
        result = result.extended(
            notes=["The groups' shares are weighted. Their sizes and the silhouette count rows."]
        )
    result = with_models(result, classes)
    commonest = {
        name: answer_counts(column, labels, weights).idxmax().astype(str)
        for name, column in classes.answers.items()
    }
    centres = pd.DataFrame(commonest).reindex(range(len(names)))
    cut = (
        [f"The numbers in {listed(measured.columns)} were cut into levels."]
        if measured.size
        else []
    )
    return result.extended(
        summary=[overview(result)],
        tables=[centres_table(result, centres, "commonest answer")],
        methods=[f"The indicators were {listed(answers.columns, 20)}.", *cut],
    )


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
