"""Made-up students with four ways of studying: the examples of `cluster` and `score`."""

from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.simulated.latent import burnout_survey

SURVEYS = Path(__file__).parents[2] / "surveys"
HABITS = ["attendance", "study hours", "forum posts", "quiz score", "late submissions"]
SPREADS = np.array([10.5, 3.3, 3.5, 10.0, 1.5])
KINDS = pd.DataFrame(
    {
        "Steady": [0.38, 88, 12, 4, 76, 0.5, 26, 0.15],
        "Studies remotely": [0.24, 38, 17, 15, 74, 1.5, 25.5, 0.7],
        "Crams": [0.22, 72, 5, 3, 58, 6, 23, 0.3],
        "Drifting away": [0.16, 26, 3, 1, 36, 7.5, 20, 0.45],
    },
    index=["share", *HABITS, "grade", "employed"],
).T


def students(count: int = 320, seed: int = 0, spread: float = 1) -> pd.DataFrame:
    """Their id, habits and `kind`, and other variables, of which `programme` is unrelated."""
    random = np.random.default_rng(seed)
    kinds = KINDS.iloc[random.choice(len(KINDS), count, p=KINDS["share"])]
    habits = random.normal(kinds[HABITS], spread * SPREADS).round().clip(0, 100)
    table = pd.DataFrame(habits, columns=HABITS).astype("Int64")
    table["quiz score"] = table["quiz score"].mask(random.random(count) < 0.04)
    table.insert(0, "id", [f"S{number:04}" for number in range(1, count + 1)])
    return table.assign(
        kind=kinds.index,
        grade=random.normal(kinds["grade"], 2.5).round().clip(18, 30).astype(int),
        employed=np.where(random.random(count) < kinds["employed"], "yes", "no"),
        programme=random.choice(["Biology", "Economics", "Physics"], count),
    )


def main() -> None:
    table = students()
    # A rule of thumb on two columns, as a tutor might use, for `score` to judge.
    attends, punctual = table["attendance"] >= 60, table["late submissions"] <= 2
    rule = np.select(
        [attends & punctual, attends, punctual], ["On track", "Late", "Absent"], "At risk"
    )
    labels = table[["id", "kind"]].rename(columns={"kind": "label"})
    files = {
        "cluster/students.csv": table[["id", *HABITS]],
        "cluster/labels.csv": labels,
        "cluster/profiles.csv": table[["id", "grade", "employed", "programme"]],
        "cluster/teachers.csv": burnout_survey(500, seed=0),
        "cluster/new-teachers.csv": burnout_survey(120, seed=1),
        "score/students.csv": table[["id", *HABITS]].assign(group=rule),
        "score/labels.csv": labels,
    }
    for name, frame in files.items():
        frame.to_csv(SURVEYS / name, index=False, lineterminator="\n")


if __name__ == "__main__":
    main()
