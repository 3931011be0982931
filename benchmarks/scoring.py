"""The structure verdict's error rates, and the speed and memory of scoring."""

import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

import textclust
from benchmarks.harness import RSCRIPT, TEXTCLUST, process, reference, show, timed
from benchmarks.simulated.clouds import CONTINUUMS, separated
from benchmarks.simulated.cluster import HABITS, students
from textclust.algorithms.pam import k_medoids
from textclust.findings.vote import vote
from textclust.scoring.fisher import fisher

ANALYZER_CODES = ["CG", "WG", "OG", "SQ", "Lec", "T_PQ", "CQ", "ONE_O_ONE"]
CLOUDS = 40
SETS_PER_K = 15
FIRST_SEED = 1000
"""Past the seeds that the tests use."""
LARGE = 200_000


def called_distinct(tables: list[np.ndarray]) -> str:
    """Through `cluster` with its defaults, so that the vote chooses k."""
    frames = (pd.DataFrame(table).add_prefix("x") for table in tables)
    verdicts = [textclust.cluster(frame, stability=False).scores["structure"] for frame in frames]
    return f"{verdicts.count('distinct')} of {len(verdicts)}"


def verdicts() -> None:
    def randoms(count: int) -> list[np.random.Generator]:
        return [np.random.default_rng(FIRST_SEED + seed) for seed in range(count)]

    for kind, cloud in CONTINUUMS.items():
        found = called_distinct([cloud(random) for random in randoms(CLOUDS)])
        show(f"Continuums called distinct, 300 x 6: {kind}", found, target="at most 5%")
    for apart in (5, 6):
        sets = [separated(r, k, apart)[0] for k in range(2, 6) for r in randoms(SETS_PER_K)]
        measure = f"2 to 5 groups, {apart} standard deviations apart, called distinct"
        show(measure, called_distinct(sets), target="at least 95%")


def in_r(table: Path, call: str, result: str = "0") -> list[float]:
    """The seconds that a call takes inside R, and a figure of its `fit`."""
    script = table.with_suffix(".R")
    script.write_text(
        f"x <- as.matrix(read.csv('{table.as_posix()}')); pdf(NULL); set.seed(1)\n"
        f"seconds <- system.time(capture.output(fit <- {call}))[['elapsed']]\n"
        f"cat(sprintf('%.6f', c(seconds, {result})))\n",
        encoding="utf-8",
    )
    return [float(word) for word in process([RSCRIPT, script]).output.split()[-2:]]


def against_r(folder: Path) -> None:
    sessions = pd.read_csv(reference("copus/stains2018/COPUS.csv"))[ANALYZER_CODES]
    sessions.to_csv(table := folder / "copus.csv", index=False)
    rows = sessions.to_numpy(float)
    ours = timed(lambda: vote(rows), repeats=3)
    call = "NbClust::NbClust(x, min.nc = 2, max.nc = 10, method = 'kmeans', index = 'all')"
    theirs, k = in_r(table, call, "max(fit$Best.partition)")
    show(
        "Vote over k = 2 to 10, COPUS 2,008 x 8",
        f"{ours:.2f} s ({theirs / ours:.0f}x), k = {vote(rows).k}",
        f"NbClust {theirs:.1f} s, k = {k:.0f}",
        "25x",
    )
    theirs, cost = in_r(table, "cluster::pam(x, 7)", "fit$objective[2] * nrow(x)")
    ours = timed(lambda: k_medoids(rows, 7), repeats=3)
    show(
        "PAM with k = 7 on the same rows",
        f"{ours:.2f} s, cost {k_medoids(rows, 7).cost:,.1f}",
        f"cluster::pam {theirs:.2f} s, cost {cost:,.1f}",
        "cost no higher",
    )


def exact_tests() -> None:
    for number, target in {5: "5.35141912e-18", 7: "6.19052798e-27", 3: "under 1e-6"}.items():
        table = pd.read_csv(reference(f"copus/paper_tables/table{number}.csv"), index_col=0)
        p, seconds = fisher(table), timed(lambda table=table: fisher(table))
        found = f"{'under ' * p.is_bound}{p.value:.9g} in {seconds:.2f} s"
        show(f"Fisher's test, Table {number} of Denaro et al.", found, target=target)


def commands(folder: Path) -> None:
    table = students(LARGE)
    table[HABITS] += np.random.default_rng(0).random((LARGE, len(HABITS))).round(2)
    table[["id", *HABITS, "programme"]].to_csv(large := folder / "large.csv", index=False)
    table[["id", "kind"]].to_csv(labels := folder / "labels.csv", index=False)
    table[["id", *HABITS]].head(300).to_csv(small := folder / "small.csv", index=False)
    runs = {
        "cluster, 300 rows": (["cluster", small], "about 3 s"),
        "score, 200,000 rows": (
            ["score", large, "--groups", "programme", "--labels", labels],
            "under 1 GB",
        ),
        "cluster, 200,000 rows": (["cluster", large, "--labels", labels], "under 1 GB"),
    }
    for number, (name, (arguments, target)) in enumerate(runs.items()):
        run = process([*TEXTCLUST, *arguments, "--out", folder / f"report{number}"])
        show(
            f"{name}, command to report",
            f"{run.seconds:.1f} s, {run.megabytes:.0f} MB",
            target=target,
        )


def main() -> None:
    verdicts()
    exact_tests()
    with tempfile.TemporaryDirectory() as folder:
        against_r(Path(folder))
        commands(Path(folder))


if __name__ == "__main__":
    main()
