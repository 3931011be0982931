"""The tables and charts that score seven other algorithms beside a report's grouping."""

import numpy as np
import pandas as pd
from sklearn.metrics import adjusted_rand_score

from textclust.algorithms.distances import distinct_rows, filled, sample, unit_rows
from textclust.findings.grouping import Grouping
from textclust.findings.known import Truth
from textclust.result import About, Chart, Column, Result, Table, alike
from textclust.scoring.comparison import CORE, partitions_by_algorithm
from textclust.scoring.labels import label_scores
from textclust.scoring.pairs import pair_scores
from textclust.wording import listed

COMPARED_ROWS = 2500
REPORTED = "This report"
MEASURES = {"accuracy": "Accuracy", "recall": "Recall", "f1": "F1"}


def with_comparison(result: Result, grouping: Grouping, known: Truth, seed: int) -> Result:
    """Add the comparison, or a note on why there is none."""
    k, features = len(grouping.names), grouping.features
    if features is None or k < 2:
        need = "measurements" if features is None else f"at least two {grouping.group_noun}"
        return result.extended(
            notes=[f"Algorithms were not compared: that needs {need}."], last=True
        )
    usable = np.flatnonzero(np.isfinite(features).any(axis=1))
    drawn = usable[sample(len(usable), COMPARED_ROWS, seed)]
    rows = filled(unit_rows(features[drawn]) if grouping.metric == "cosine" else features[drawn])
    if len(distinct_rows(rows)[0]) <= max(k, CORE):
        note = f"Algorithms were not compared: too few of the {grouping.member_noun} differ."
        return result.extended(notes=[note], last=True)
    partitions = {REPORTED: grouping.labels[drawn]} | partitions_by_algorithm(rows, k, seed)
    scored, labelled = np.isin(drawn, known.positions), np.isin(known.positions, drawn)
    overall, by_label = [], []
    for name, labels in partitions.items():
        row = {
            "algorithm": name,
            "groups": len(set(labels) - {-1}),
            "unassigned": int((labels < 0).sum()),
        }
        if scored.any():
            size, meanings = (k, known.meanings) if name == REPORTED else (labels.max() + 1, ())
            found = label_scores(labels[scored], known.labels[labelled], size, meanings)
            row |= {measure: found.overall[measure] for measure in (*MEASURES, "ari")}
            if (kept := known.listable(grouping.labels[known.positions])[labelled]).any():
                truths = known.labels[labelled][kept]
                each = label_scores(labels[scored][kept], truths, size, meanings).by_label
                by_label.append(each.assign(algorithm=name)[["algorithm", "label", *MEASURES]])
        internal = pair_scores(features[drawn], labels, grouping.metric, seed)
        row |= {
            "silhouette": internal.silhouette,
            "proximity_incidence": internal.proximity_incidence,
        }
        overall.append(row | {"likeness": adjusted_rand_score(labels, partitions[REPORTED])})
    sampled = f", on a seeded sample of {len(drawn):,}" if len(drawn) < len(usable) else ""
    result = _with_overall(result, pd.DataFrame(overall), k, sampled)
    return (
        _with_labels(result, pd.concat(by_label, ignore_index=True), known) if by_label else result
    )


def _with_overall(result: Result, frame: pd.DataFrame, k: int, sampled: str) -> Result:
    measure, words = ("f1", "F1") if "f1" in frame else ("silhouette", "silhouette")
    scores = frame.set_index("algorithm")[measure]
    others = scores.drop(REPORTED).fillna(-1).round(2)
    best = others.index[others == others.max()]
    setting = f"DB-Kmeans and DBSCAN found their own number of groups; the others were given {k}"
    table = Table(
        "comparison",
        "Algorithms compared",
        frame,
        note=f"{setting}{sampled}. Higher is better, except for proximity-incidence. That and "
        "the silhouette leave out the unassigned, which flatters DBSCAN.",
        columns=[
            *("algorithm", "groups", "unassigned", "accuracy", "recall", "silhouette"),
            Column("f1", "F1"),
            Column("ari", "Adjusted Rand index"),
            Column("proximity_incidence", "Proximity-incidence"),
            Column("likeness", "Likeness to this report (ARI)"),
        ],
        about=About.NOBODY,
        reader="checks",
    )
    shown = frame.rename(columns=MEASURES | {"algorithm": "Algorithm", "silhouette": "Silhouette"})
    bars = tuple(MEASURES.values()) if "f1" in frame else ("Silhouette",)
    reported = f"; this report's is {scores[REPORTED]:.2f}" if np.isfinite(scores[REPORTED]) else ""
    return result.extended(
        summary=[
            f"Of seven algorithms compared, the best {words} ({others.max():.2f}) is that of "
            f"{listed(best)}{reported}."
        ],
        tables=[table],
        charts=[
            Chart(
                "bar",
                "Algorithms compared",
                shown[["Algorithm", *bars]],
                "Algorithm",
                bars,
                limits=(0, 1) if "f1" in frame else None,
                about=About.NOBODY,
            )
        ],
        methods=[
            "The grouping was compared with DB-Kmeans, k-means, DBSCAN, Ward's method, a Gaussian "
            f"mixture, spectral clustering and PAM{sampled}. {setting}."
        ],
        last=True,
    )


def _with_labels(result: Result, frame: pd.DataFrame, known: Truth) -> Result:
    algorithms = tuple(frame["algorithm"].unique())
    charts = [
        Chart(
            "line",
            f"{title} by label and algorithm",
            frame.pivot(index="label", columns="algorithm", values=measure)[list(algorithms)]
            .rename_axis(columns=None)
            .reset_index(),
            x="label",
            y=algorithms,
            x_title="Label",
            y_title=title,
            limits=(0, 1),
            about=known.about(sorted(frame["label"].unique())),
        )
        for measure, title in MEASURES.items()
    ]
    table = Table(
        "comparison_by_label",
        "Algorithms compared, by label",
        frame,
        note="Accuracy sets one label against all the rest.",
        columns=["algorithm", "label", *alike(MEASURES, shading=(0.0, 1.0))],
        about=known.about(frame["label"]),
        reader="checks",
    )
    return result.extended(tables=[table], charts=charts, last=True)
