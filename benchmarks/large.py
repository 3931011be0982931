"""`classrooms`, `competency`, `cluster` and `score` at ten times their usual size or more.

Times are CPU seconds, from the files to a saved report.
"""

import os
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd

import textclust
from benchmarks.harness import TEXTCLUST, process, show
from benchmarks.simulated import classrooms, competency

SEED = 991


def measurements(rows=30_000, columns=20):
    """Six overlapping groups with heavy tails, and one value in twenty missing."""
    random = np.random.default_rng(SEED)
    groups = random.integers(6, size=rows)
    values = 0.8 * random.normal(size=(6, columns))[groups] + random.standard_t(5, (rows, columns))
    table = pd.DataFrame(values.round(2)).add_prefix("measure ")
    table = table.mask(random.random(values.shape) < 0.05)
    table.insert(0, "id", [f"P{number}" for number in range(rows)])
    return table, [f"Team {5 * group + random.integers(5)}" for group in groups]


def inputs():
    """Yield each analysis, the size of its input, and that input's tables by file name."""
    sessions = classrooms.observations(700, 3, 38, coded_twice=400, seed=SEED)[0]
    yield "classrooms", "2,100 sessions of 38 intervals", {"all": sessions}
    sheets = dict(list(sessions.query("observer == 'A'").groupby("session"))[:500])
    yield "classrooms", "500 sessions, a file each", sheets
    lessons = competency.sheets(1000, intervals=90, seed=SEED)[0]
    yield "competency", "1,000 teachers of 90 intervals", {"all": lessons}
    yield "competency", "500 teachers, a file each", dict(list(lessons.groupby("teacher"))[:500])
    table, teams = measurements()
    yield "cluster", "30,000 rows of 20 columns", {"all": table}
    yield "score", "the same in 30 groups", {"all": table.assign(group=teams)}


def main():
    for analysis, size, tables in inputs():
        with tempfile.TemporaryDirectory() as scratch:
            folder = Path(scratch, "input")
            folder.mkdir()
            for name, table in tables.items():
                table.to_csv(folder / f"{name}.csv", index=False)
            before = sum(os.times()[2:4])
            run = process([*TEXTCLUST, analysis, folder, "--out", Path(scratch, "command")])
            command, start = sum(os.times()[2:4]) - before, time.process_time()
            getattr(textclust, analysis)(folder, out=Path(scratch, "python"))
            python = time.process_time() - start
        figures = f"{command:.1f} s, {python:.1f} s; {run.megabytes:,.0f} MB"
        show(f"`{analysis}`, {size}: command, Python", figures)


if __name__ == "__main__":
    main()
