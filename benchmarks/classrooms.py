"""Classroom observations, on the 2,008 sessions of Stains et al. (2018), against R."""

import tempfile
from itertools import combinations
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.metrics import adjusted_rand_score

import textclust
from benchmarks.harness import RSCRIPT, TEXTCLUST, process, reference, show
from textclust.algorithms.forest import leaves, proximities
from textclust.algorithms.pam import pam
from textclust.analyses.classrooms import analysis, analyzer
from textclust.analyses.classrooms.options import ClassroomsOptions
from textclust.analyses.classrooms.views import views_of
from textclust.readers.tables import TableReader

FILE = "copus/stains2018/COPUS.csv"
SCRIPT = Path(__file__).with_suffix(".R")
ANALYZER_COLUMNS = ["CG", "WG", "OG", "SQ", "Lec", "T_PQ", "CQ", "ONE_O_ONE"]


def stains():
    return pd.read_csv(reference(FILE))


def views(sessions):
    members = analysis.read(ClassroomsOptions(files=sessions), TableReader()).members
    return {name: np.nan_to_num(rows) for name, rows in views_of(members).items()}


def analyzer_recovery(sessions):
    """In ten folds by instructor. Sessions without one share a fold."""
    folds, right = sessions["Instructor ID"].fillna(0) % 10, 0
    for fold, held_out in sessions.groupby(folds):
        by_profile = sessions[folds != fold].groupby("Cluster")[ANALYZER_COLUMNS]
        figures = (by_profile.size(), by_profile.mean(), by_profile.std(ddof=0))
        found = analyzer.profiles(held_out[ANALYZER_COLUMNS].to_numpy(), *map(np.array, figures))
        right += (found + 1 == held_out["Cluster"]).sum()
    return right / len(sessions)


def across_seeds(sessions):
    indices = {"group": [], "forest_group": []}
    for draw in range(5):
        some = sessions.sample(250, random_state=100 + draw)
        runs = [textclust.classrooms(some, seed=s, stability=False).members for s in range(4)]
        for column, found in indices.items():
            found += [adjusted_rand_score(a[column], b[column]) for a, b in combinations(runs, 2)]
    main, forest = indices.values()
    show(
        "ARI between seeds on 250 sessions, median (lowest) of 30 pairs",
        f"{np.median(main):.2f} ({min(main):.2f}); forest ensemble {np.median(forest):.2f}",
        target="0.9",
    )


def small_studies(sessions, count=20):
    for draw in range(count):
        textclust.classrooms(sessions.sample(30, random_state=100 + draw))
    show("Random studies of 30 sessions that ran", f"{count} of {count}", target="all")


def pam_objective(sessions, folder):
    ratios = []
    for rows in views(sessions.sample(250, random_state=0)).values():
        apart = 1 - proximities(leaves(rows, 500, 0))
        np.savetxt(folder / "apart.csv", apart, delimiter=",")
        theirs = map(float, process([RSCRIPT, SCRIPT, folder, "pam"]).output.split())
        ours = (apart[pam(apart, k)[0]].min(axis=0).sum() for k in range(2, 11))
        ratios += [a / b for a, b in zip(ours, theirs, strict=True)]
    show(
        "PAM's objective over cluster::pam's, 3 forests and k = 2 to 10",
        f"{min(ratios):.6f} to {max(ratios):.6f}",
        "1",
        "at most 1",
    )


def whole_analysis(sessions, folder):
    ours = process([*TEXTCLUST, "classrooms", reference(FILE), "--out", folder / "report"])
    for number, rows in enumerate(views(sessions).values()):
        np.savetxt(folder / f"view{number}.csv", rows, delimiter=",")
    theirs = process([RSCRIPT, SCRIPT, folder])
    show(
        "2,008 sessions (ours from file to report; R the vote, k-means, forests and PAM)",
        f"{ours.seconds:.1f} s ({theirs.seconds / ours.seconds:.0f}x), {ours.megabytes:.0f} MB",
        f"R {theirs.seconds:.0f} s, {theirs.megabytes:.0f} MB",
        "5x, under 1 GB",
    )


def main():
    sessions = stains()
    recovered = f"{analyzer_recovery(sessions):.1%}"
    show("Analyzer profiles recovered, cross-validated by instructor", recovered, target="95%")
    across_seeds(sessions)
    small_studies(sessions)
    with tempfile.TemporaryDirectory() as folder:
        pam_objective(sessions, Path(folder))
        whole_analysis(sessions, Path(folder))


if __name__ == "__main__":
    main()
