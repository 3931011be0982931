"""No header can change a figure unnoticed, and harmless columns bring no question."""

import numpy as np
import pandas as pd
import pytest

import textclust
from benchmarks.simulated.classrooms import CODES, observations
from tests.headers import MADE_UP, after_any_question
from textclust.analyses import pipeline
from textclust.analyses.classrooms import ensembles
from textclust.analyses.classrooms.options import ClassroomsOptions
from textclust.errors import InputError
from textclust.readers.log import ImportLog

SOME = ["Student.L", "Student.WG", "Student.SQ", "Instructor.Lec", "Instructor.PQ"]
ALL = observations(courses=3, sessions=2, coded_twice=2)[0].query("minute < 24")
TWICE = ALL[["session", "course", "observer", "minute", *SOME]].reset_index(drop=True)
ROWS = TWICE.query("observer == 'A'").drop(columns="observer")
PERCENT = (100 * ROWS.groupby("session")[SOME].mean()).reset_index()
EVENTS = ROWS.melt(["session", "minute"], SOME, "Event").query("value == 1").drop(columns="value")
ROLES = {
    "course": "course",
    "minute": "time",
    "Event": "event",
    "Intervals": "intervals",
    "observer": "observer",
}


def by_sheet(column):
    return lambda table: [rows for _, rows in table.groupby(TWICE[column])]


def turned(table):
    return table.set_index(table.columns[0]).T.rename_axis(table.columns[0]).reset_index()


def banded(table):
    band = ["", "Students doing", "", "", "Instructor doing", ""]
    header = [name.split(".")[-1] for name in table]
    return pd.DataFrame([band, header, *table.to_numpy().tolist()], columns=["Form", *" " * 5])


LAYOUTS = {
    "intervals": (TWICE, None),
    "a sheet per observer": (TWICE.query("session == 'BIO101-1'"), by_sheet("observer")),
    "rows in any order": (ROWS.sample(frac=1, random_state=0), None),
    "no times": (ROWS.drop(columns="minute"), None),
    "times that run on": (ROWS.assign(minute=2 * np.arange(len(ROWS))), None),
    "written once": (ROWS.assign(session=ROWS["session"].where(ROWS["minute"] == 0)), None),
    "a key of two columns": (ROWS.assign(session=ROWS["session"].str[-1]), None),
    "percentages": (PERCENT, None),
    "percentages of two observers": (
        (100 * TWICE.groupby(["session", "observer"])[SOME].mean()).reset_index(),
        None,
    ),
    "counts": (ROWS.groupby("session")[SOME].sum().assign(Intervals=12).reset_index(), None),
    "events": (EVENTS, None),
    "turned": (ROWS[:12][["minute", *SOME]], turned),
    "banded": (ROWS[:12][["minute", *SOME]], banded),
}


def read(files, **options):
    return pipeline.read(ClassroomsOptions(files=files, **options), ImportLog())


def figures(files, **options):
    data = read(files, **options)[0]
    return data.members.codes.to_dict("list"), len(data.observations.codes)


def written(folder, table, form):
    made = form(table) if form else table
    for number, sheet in enumerate(made if isinstance(made, list) else [made]):
        sheet.to_csv(folder / f"{number}.csv", index=False, header=form is not banded)
    return folder


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_made_up_header_gives_the_same_figures_or_a_question(tmp_path, layout):
    table, form = LAYOUTS[layout]
    expected = figures(written(tmp_path, table, form))
    for column in table:
        files = written(tmp_path, table.rename(columns={column: MADE_UP}), form)
        role = f"code:{column}" if column in SOME else ROLES.get(column, "session")
        role = "session" if (layout, column) == ("a key of two columns", "course") else role
        assert after_any_question(figures, files, role) == expected, column


def test_the_one_missing_code_is_the_ready_answer_even_if_it_never_occurs():
    table = ALL.assign(**{CODES[-1]: np.nan}).rename(columns={CODES[-1]: MADE_UP})
    with pytest.raises(InputError, match=f"add: --read .{MADE_UP}=code:{CODES[-1]}"):
        read(table)


@pytest.mark.parametrize("layout", [name for name, (_, form) in LAYOUTS.items() if not form])
def test_harmless_columns_bring_no_question(layout):
    table = LAYOUTS[layout][0]
    course = table["session"].ffill().str[:3] if "course" not in table else table["course"]
    more = table.assign(
        Campus="North",
        Spare="",
        Seats=course.factorize()[0] * 70 + 200,
        Aside=[f"the room was noisy for {n} seconds" * (n % 5 == 1) for n in range(len(table))],
    )
    assert figures(more) == figures(table)


def test_the_study_of_a_run_repeats_it(tmp_path, monkeypatch):
    monkeypatch.setattr(ensembles, "TREES", 20)
    table = TWICE.rename(columns={"observer": "Who", "Student.WG": "Sheets"})
    table.to_csv(tmp_path / "a.csv", index=False)
    said = {"Who": "observer", "Sheets": "code:WG"}
    first = textclust.classrooms(tmp_path / "a.csv", read=said, stability=False, out=tmp_path / "1")
    again = textclust.run(tmp_path / "1" / "study.toml", tmp_path / "2")
    pd.testing.assert_frame_equal(again.members, first.members)
    assert figures(tmp_path / "a.csv", plan=first.study["plan"]) == figures(TWICE)


@pytest.mark.parametrize("table", [TWICE, PERCENT, EVENTS])
def test_the_id_may_be_the_column_that_names_the_sessions(table):
    found = read(table, id="session")[0].members
    assert found.noun == "sessions"
    pd.testing.assert_frame_equal(found.codes, read(table)[0].members.codes)


@pytest.mark.parametrize("by", [None, "course"])
def test_labels_in_a_column_go_to_the_members_and_are_no_attribute(by):
    data, known = read(TWICE.assign(Kind=TWICE["course"].str[:3]), labels="Kind", id=by)
    assert known.labels.to_dict() == {member: member[:3] for member in data.members.codes.index}
    assert "Kind" not in data.members.attributes
