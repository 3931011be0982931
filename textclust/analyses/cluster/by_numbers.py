"""Groups in columns of numbers: scale them, choose k, fit, name and score."""

from functools import partial

import numpy as np
import pandas as pd

from textclust.algorithms.centres import k_means, k_medians
from textclust.algorithms.distances import Metric, distinct_rows, filled
from textclust.algorithms.groups import UNASSIGNED, numbered_by_size
from textclust.algorithms.pam import MATRIX_ROWS, k_medoids
from textclust.analyses.cluster.options import ClusterOptions
from textclust.analyses.cluster.portraits import centres_of, with_portraits
from textclust.analyses.cluster.table import Dataset
from textclust.findings.assessment import assess
from textclust.findings.grouping import Grouping, Known
from textclust.findings.naming import describe
from textclust.findings.vote import vote
from textclust.progress import announce
from textclust.result import Result
from textclust.scoring.scaling import IN_WORDS, scaled
from textclust.wording import counted, listed

STARTS = 20
REFIT_STARTS = 5
DESCRIPTIONS = {
    "kmeans": f"k-means (Euclidean distance, the best of at least {STARTS} starts)",
    "kmedians": f"k-medians (Manhattan distance, the best of at least {STARTS} starts)",
    "pam": "partitioning around medoids (Euclidean distance; Kaufman & Rousseeuw, 1990)",
    "dbkmeans": "DB-Kmeans (k-means from the centres that DBSCAN finds)",
}
PAM_REFERENCE = (
    "Kaufman, L., & Rousseeuw, P. J. (1990). Finding Groups in Data: An Introduction to Cluster "
    "Analysis. Wiley."
)


def group(table: Dataset, options: ClusterOptions, known: Known) -> Result:
    rows = scaled(table.values.to_numpy(float), options.scale)
    fit = partial(_labels, options)
    voted = None
    if options.k is None and options.method != "dbkmeans":
        voted = vote(rows, fit, options.max_k)
    announce("Forming the groups")
    labels = numbered_by_size(fit(rows, voted.k if voted else options.k, options.seed))
    metric: Metric = "manhattan" if options.method == "kmedians" else "euclidean"
    names, profiles = describe(table.values, labels, options.min_people)
    grouping = Grouping(
        table.ids,
        labels,
        names,
        rows,
        metric,
        refit=lambda drawn, seed: fit(rows[drawn], len(names), seed, REFIT_STARTS),
        profiles=profiles,
        reasons=["No values to compare" if label == UNASSIGNED else None for label in labels],
        member_noun="rows",
    )
    result = assess(grouping, options, known)
    if voted:
        result = result.extended(
            summary=[voted.summary],
            tables=[voted.table],
            charts=voted.charts,
            methods=[voted.method],
            references=voted.references,
        )
    centres, kind = _centres(table, grouping, options)
    result = with_portraits(result, table.values, grouping, centres, kind, options.min_people)
    return result.extended(
        methods=_methods(table, options),
        references=[PAM_REFERENCE] if options.method == "pam" else [],
    )


def _labels(
    options: ClusterOptions, rows: np.ndarray, k: int | None, seed: int, starts: int = STARTS
) -> np.ndarray:
    present = np.isfinite(rows).any(axis=1)
    labels = np.full(len(rows), UNASSIGNED)
    if not present.any():
        return labels
    if k is None or options.method == "dbkmeans":
        labels[present] = _db_kmeans(options, filled(rows[present]), k, seed)
        return labels
    if options.method == "pam":
        return k_medoids(rows, k, seed).labels
    return (k_means if options.method == "kmeans" else k_medians)(rows, k, seed, starts).labels


def _db_kmeans(options: ClusterOptions, rows: np.ndarray, k: int | None, seed: int) -> np.ndarray:
    from textclust.algorithms.dbkmeans import DBKMeans

    different = len(distinct_rows(rows)[0])
    if different == 1:
        return np.zeros(len(rows), dtype=int)
    k = k and min(k, different)
    model = DBKMeans(k, eps=options.eps, min_samples=options.min_samples, random_state=seed)
    return model.fit_predict(rows)


def _centres(
    table: Dataset, grouping: Grouping, options: ClusterOptions
) -> tuple[pd.DataFrame, str]:
    if options.method == "kmedians":
        return centres_of(table.values, grouping.labels, "median"), "median"
    if options.method != "pam" or grouping.features is None:
        return centres_of(table.values, grouping.labels, "mean"), "mean"
    found = k_medoids(grouping.features, len(grouping.names), options.seed).members
    return centres_of(table.values.iloc[found], grouping.labels[found], "mean"), "most central row"


def _methods(table: Dataset, options: ClusterOptions) -> list[str]:
    values, method = table.values, options.method
    sentences = [
        f"The {counted(len(values), 'row')} were grouped by {DESCRIPTIONS[method]} on "
        f"{listed(values.columns, 20)}, {IN_WORDS[options.scale]}."
    ]
    if values.isna().any(axis=None):
        how = "filled from the nearest row" if method == "dbkmeans" else "left out of distances"
        sentences.append(f"Missing values were {how}.")
    if method == "pam" and len(values.drop_duplicates()) > MATRIX_ROWS:
        sentences.append(f"The medoids were chosen in a seeded sample of {MATRIX_ROWS:,} rows.")
    return sentences
