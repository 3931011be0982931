"""The course analysis: how well it flags, how fast it reports, and how much memory it takes."""

import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

import textclust
from benchmarks.harness import TEXTCLUST, process, show
from benchmarks.simulated.courses import university, with_falls, with_low_classes

TRIALS = 20


def flags() -> None:
    paragraph = pd.DataFrame({"question": ["Q1", "Q2", "Q3", "Q4"], "paragraph": "Teaching"})
    ours, rule = [], []
    for seed in range(TRIALS):
        evaluations, fallen = with_falls(seed)
        result = textclust.courses(evaluations, paragraphs=paragraph, k=2, stability=False)
        lines = result.tables["course_years"].pivot(
            index="course", columns="year", values="Teaching"
        )
        changed = set(lines.index[(lines[2024] - lines[2023]).abs() >= 10])
        for counts, named in ((ours, set(result.tables["flags"]["course"])), (rule, changed)):
            counts.append((len(named & fallen), len(named - fallen)))
    found, others = np.array(ours).T
    rule_found, rule_others = np.mean(rule, axis=0)
    show(
        f"Of 10 real falls among 200 courses, flagged (mean of {TRIALS} simulations)",
        f"{found.mean():.1f}, at least {found.min()}",
        f"10-point rule: {rule_found:.1f}",
        "at least 9",
    )
    show(
        "Other courses flagged in those simulations",
        f"{others.mean():.1f}, at most {others.max()}",
        f"10-point rule: {rule_others:.1f}",
        "at most 2",
    )


def class_flags() -> None:
    counts = []
    for seed in range(TRIALS):
        evaluations, planted = with_low_classes(seed)
        classes = textclust.courses(evaluations, k=2, stability=False).tables["classes"]
        named = set(map(tuple, classes.dropna(subset="flag")[["course", "section"]].to_numpy()))
        others = {course for course, _ in named} - {course for course, _ in planted}
        counts.append((len(named & planted), len(others)))
    found, others_named = np.array(counts).T
    show(
        f"Of 6 low classes among 800, flagged, and other courses (mean of {TRIALS} simulations)",
        f"{found.mean():.1f} and {others_named.mean():.1f}",
        "",
        "6 and at most 1",
    )


def files(folder: Path, rows: int, ending: str) -> list[object]:
    """A university's evaluations with 25 questions and ten programmes, as the command's input."""
    evaluations, paragraphs, catalogue = university(rows)
    path = folder / f"evaluations.{ending}"
    if ending == "csv":
        evaluations.to_csv(path, index=False)
    else:
        # With shared strings, as Excel saves. pandas is far slower on openpyxl's inline ones.
        evaluations.to_excel(path, index=False, engine="xlsxwriter")
    paragraphs.to_csv(folder / "paragraphs.csv", index=False)
    catalogue.to_csv(folder / "catalogue.csv", index=False)
    others = ["--paragraphs", folder / "paragraphs.csv", "--catalogue", folder / "catalogue.csv"]
    return [path, *others, "--out", folder / f"report-{ending}"]


def speed(folder: Path) -> None:
    arguments = files(folder, 100_000, "xlsx")
    ours = process([*TEXTCLUST, "courses", *arguments])
    opening = "import sys, pandas; pandas.read_excel(sys.argv[1], engine=sys.argv[2])"
    usual, quickest = (
        process([sys.executable, "-c", opening, arguments[0], engine]).seconds
        for engine in ("openpyxl", "calamine")
    )
    show(
        "100,000 responses, xlsx to finished report with ten programme workbooks",
        f"{ours.seconds:.1f} s ({ours.seconds / usual:.2f} of pandas' defaults)",
        f"`pandas.read_excel` alone: {usual:.1f} s; with calamine: {quickest:.1f} s",
        "under 0.5 of the defaults",
    )


def memory(folder: Path) -> None:
    ours = process([*TEXTCLUST, "courses", *files(folder, 1_000_000, "csv")])
    figures = f"{ours.megabytes:,.0f} MB, {ours.seconds:.0f} s"
    show("1,000,000 responses to 25 questions, CSV to finished report", figures, "", "under 2 GB")


def main() -> None:
    flags()
    class_flags()
    with tempfile.TemporaryDirectory() as folder:
        speed(Path(folder))
        memory(Path(folder))


if __name__ == "__main__":
    main()
