"""No header can change a figure unnoticed, and harmless columns bring no question."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import textclust
from benchmarks.simulated.competency import SEEN, sheets
from tests.headers import MADE_UP, after_any_question
from textclust.analyses import pipeline
from textclust.analyses.competency.network_files import as_bif
from textclust.analyses.competency.options import CompetencyOptions
from textclust.analyses.competency.paper import NETWORK
from textclust.errors import InputError
from textclust.readers.log import ImportLog

LESSONS, LEVELS = sheets(6, kind="direct", intervals=12)
FEW = LESSONS[["teacher", "interval", "aids", "answering"]]
MARKS = {f"{s}:{state}": FEW[s] == state for s in FEW.columns[2:] for state in NETWORK[s].states}
CHECKLIST = FEW.iloc[:, :2].assign(**MARKS).replace({True: 1, False: 0})
COUNTS = CHECKLIST.drop(columns="interval").groupby("teacher").sum().reset_index()
ONCE = FEW.assign(teacher=FEW["teacher"].where(FEW["interval"] == 1))
NETWORK_TABLE = pd.read_csv(Path(__file__).parents[2] / "surveys/competency/network.csv", dtype=str)


def twice(table, **columns):
    return pd.concat([table.assign(**{c: its[at] for c, its in columns.items()}) for at in (0, 1)])


LAYOUTS = {
    "states": LESSONS,
    "one skill": FEW.iloc[:, :3],
    "checklist": CHECKLIST,
    "counts": COUNTS,
    "counts of two coders": twice(COUNTS, coder="AB"),
    "teacher named once": ONCE,
    "rows in any order": twice(FEW, coder="AB").sample(frac=1, random_state=0),
    "two coders": twice(FEW, coder="AB"),
    "two coders without times": twice(FEW.drop(columns="interval"), coder="AB"),
    "two lessons": twice(FEW, lesson=[1, 2]),
    "a coder for each lesson": twice(FEW, lesson=[1, 2], coder="AB"),
    "a sheet per lesson": FEW.assign(teacher=FEW["teacher"].factorize()[0] // 2),
}


def read(files, **options):
    return pipeline.read(CompetencyOptions(files=files, **options), ImportLog())


def figures(files, **options):
    found = read(files, **options)[0].codings
    return found.teachers, {name: rows.tolist() for name, rows in found.findings.items()}


def written(folder, layout, table):
    parts = table.groupby(FEW["teacher"]) if layout == "a sheet per lesson" else [("all", table)]
    for name, rows in parts:
        rows.to_csv(folder / f"{name}.csv", index=False)
    return folder


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_made_up_header_gives_the_same_figures_or_a_question(tmp_path, layout):
    table = LAYOUTS[layout]
    expected = figures(written(tmp_path, layout, table))
    for column in table:
        files = written(tmp_path, layout, table.rename(columns={column: MADE_UP}))
        role = f"skill:{column}" if column in (*SEEN, *MARKS) else column
        assert after_any_question(figures, files, role) == expected, column


@pytest.mark.parametrize("layout", list(LAYOUTS)[:-1])
def test_harmless_columns_bring_no_question(layout):
    table = LAYOUTS[layout]
    more = table.assign(
        Campus="North",
        Spare="",
        Mood=np.random.default_rng(0).choice(["calm", "loud", "tense"], len(table)),
        Seats=table["teacher"].ffill().factorize()[0] % 2 * 70 + 20,
        Aside=[f"the room was noisy for {n} seconds" * (n % 5 == 1) for n in range(len(table))],
    )
    assert figures(more) == figures(table)


@pytest.mark.parametrize("column", NETWORK_TABLE.columns)
def test_a_made_up_header_in_the_network_gives_the_same_network_or_a_question(column):
    def network(table, **options):
        return as_bif(read(FEW, network=table, **options)[0].words.network)

    table = NETWORK_TABLE.rename(columns={column: MADE_UP}).assign(Source="Experts", Page=12)
    assert after_any_question(network, table, column.replace(" ", ":")) == network(NETWORK_TABLE)


def test_a_teacher_may_be_named_on_the_first_row_of_a_block_alone():
    assert figures(ONCE) == figures(FEW)
    once = twice(ONCE, coder="AB", lesson=[1, 1]).reset_index(drop=True)
    once.loc[once["interval"] > 1, ["coder", "lesson"]] = None
    assert figures(once) == figures(FEW)


def test_a_block_without_a_name_is_not_given_to_the_teacher_above():
    with pytest.raises(InputError, match="cell A14: the teacher is missing"):
        read(ONCE.replace("TA002", None))


def test_labels_in_a_column_are_the_raters_levels_and_no_evidence():
    table = ONCE.assign(Verdict=ONCE["teacher"].map(LEVELS.set_index("id")["label"]))
    assert read(table, labels="Verdict")[1].labels.to_dict() == dict(LEVELS.to_numpy())
    assert figures(table, labels="Verdict") == figures(FEW)


def test_the_study_of_a_run_repeats_it(tmp_path):
    path, said = tmp_path / "a.csv", {"Who": "coder", "Slides": "skill:aids"}
    twice(LESSONS, Who="AB").rename(columns={"aids": "Slides"}).to_csv(path, index=False)
    first = textclust.competency(path, read=said, stability=False, out=tmp_path / "1")
    again = textclust.run(tmp_path / "1" / "study.toml", tmp_path / "2")
    pd.testing.assert_frame_equal(again.members, first.members)
    assert figures(path, plan=first.study["plan"]) == figures(LESSONS)
