"""Usage patterns: how well planted ones are found, and a large log beside Polars.

`python -m benchmarks.usage LOG` times only the large log, and keeps it at that path for next time.
"""

import os
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd

import textclust
from benchmarks.harness import TEXTCLUST, Run, process, show
from benchmarks.simulated.usage import one_activity_level, planted_levels, recovery, write_large_log

SEEDS = range(200, 220)


def planted() -> None:
    found = []
    for seed in SEEDS:
        table, truth = planted_levels(661, seed)
        found.append(recovery(textclust.usage(features=table, stability=False).members, truth))
    measures = {"purity of the least pure group": 0.97, "closest is right": 0.95}
    for (measure, target), (_, values) in zip(
        measures.items(), pd.DataFrame(found).items(), strict=True
    ):
        figures = f"mean {values.mean():.1%}, worst {values.min():.1%}"
        show(f"Usage, {len(SEEDS)} planted sets: {measure}", figures, "", f"{target:.0%}")


def continuum() -> None:
    tables = (one_activity_level(661, seed) for seed in SEEDS)
    verdicts = [textclust.usage(features=t, stability=False).scores["structure"] for t in tables]
    figure = f"{verdicts.count('distinct')} of {len(SEEDS)}"
    show("Usage, one level of activity: called distinct", figure, "", "5% at most")


def timed_process(command: list[object]) -> tuple[Run, float]:
    """Run a command, and return its CPU seconds too."""
    before = sum(os.times()[2:4])
    return process(command), sum(os.times()[2:4]) - before


def large_log(log: Path | None = None) -> None:
    with TemporaryDirectory() as folder:
        log, report = log or Path(folder) / "log.csv", Path(folder) / "report"
        if not log.exists():
            write_large_log(log)
        commands = (
            [*TEXTCLUST, "usage", log, "--out", report],
            [sys.executable, "-m", "benchmarks.usage_polars", log],
        )
        rounds = [[timed_process(command) for command in commands] for _ in range(3)]
        totals = pd.read_csv(report / "features.csv", index_col="id").sum()
    ours, peer = zip(*rounds, strict=True)
    assert sorted(totals) == sorted(map(int, peer[0][0].output.split())), "The features differ."

    def best(runs: tuple[tuple[Run, float], ...]) -> str:
        seconds, cpu = min(run.seconds for run, _ in runs), min(cpu for _, cpu in runs)
        return f"{seconds:.1f} s ({cpu:.1f} CPU s), {max(run.megabytes for run, _ in runs):,.0f} MB"

    show(
        f"Usage, {totals.iloc[3:].sum() / 1e6:.1f} million Moodle events, best of three",
        f"whole report: {best(ours)}",
        f"Polars, features only: {best(peer)}",
        "within 2.5 times, under 1,500 MB",
    )


def main() -> None:
    planted()
    continuum()
    large_log()


if __name__ == "__main__":
    large_log(Path(sys.argv[1])) if sys.argv[1:] else main()
