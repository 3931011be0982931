import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import textclust
from benchmarks.simulated.courses import example
from textclust import InputError

QUICK = {"answers": "1..2", "stability": False}
PAPER = {
    "100": [55, 65, 67, 60],
    "200": [85, 87, 85, 92],
    "300": [72, 68, 65, 77],
    "400": [77, 80, 70, 73],
    "500": [80, 95, 90, 91],
}


def groups_of(table):
    return [set(own["course"]) for _, own in table.groupby("group")]


def test_the_papers_trajectories(counted):
    tables = textclust.courses(counted(PAPER), k=2, **QUICK).tables
    assert groups_of(tables["trajectories"]) == [{"100", "300", "400"}, {"200", "500"}]
    groups = tables["trajectory_groups"]
    medians = groups[["2021", "2022", "2023", "2024"]].to_numpy().tolist()
    assert medians == [[72, 68, 67, 73], [82.5, 91, 87.5, 91.5]]
    assert groups["proximity_incidence"].iloc[0] == pytest.approx(-0.7320, abs=5e-5)


def test_the_papers_students_as_course_years():
    table = pd.DataFrame(
        {
            "course": [100, 200, 300, 400, 500, 600, 700],
            "avg_grade": [110, 90, 100, 103, 98, 106, 109],
            "avg_delay": [3, 5, 5, 4, 6, 4, 3],
            "responses": 10,
            "Par1": "70%",
        }
    )
    result = textclust.courses(table, k=2, stability=False)
    assert groups_of(result.members.rename(columns={"id": "course"})) == [
        {"100", "400", "600", "700"},
        {"200", "300", "500"},
    ]
    centres = result.tables["centres"].set_index("attribute")[["group_1", "group_2"]]
    assert centres.to_numpy() == pytest.approx(np.array([[107, 96], [3.5, 16 / 3], [70, 70]]))


def test_trajectories_keep_courses_with_missing_years(counted):
    lines = PAPER | {"gap": [84, None, 88, 90], "short": [None, None, 88, 90]}
    found = (
        textclust.courses(counted(lines), k=2, **QUICK).tables["trajectories"].set_index("course")
    )
    assert found.at["gap", "group"] == found.at["200", "group"]
    assert pd.isna(found.at["short", "group"])
    assert "fewer than 3 years" in found.at["short", "reason"]


@pytest.mark.parametrize("k", [2, 3, None])
def test_a_noisy_small_course_is_no_group(counted, k):
    lines = PAPER | {"noisy": [0, 100, 0, 20]}
    evaluations = counted(lines, dict.fromkeys(PAPER, 100) | {"noisy": 5})
    groups = groups_of(textclust.courses(evaluations, k=k, **QUICK).tables["trajectories"])
    assert len(groups) > 1
    assert {"noisy"} not in groups
    assert set.union(*groups) == set(lines)


def test_a_missing_grade_is_not_a_zero(counted):
    evaluations = counted({"A": [90], "B": [91], "C": [92], "D": [50], "E": [51]})
    exams = pd.DataFrame({"course": list("ABDE"), "avg_grade": [29, 29, 20, 20], "students": 9})
    groups = textclust.courses(evaluations, exams=exams, k=2, **QUICK).members["group"]
    assert groups.tolist() == [1, 1, 1, 2, 2]


EXAMPLE = {name: table[:1200] for name, table in example().items() if name != "labels"}


def run_example(tables):
    files = tables["evaluations"]
    others = {name: tables[name] for name in ("exams", "paragraphs")}
    catalogue = tables["catalogue"].drop(columns="programme")
    return textclust.courses(files, catalogue=catalogue, themes=False, **others)


@pytest.fixture(scope="module")
def in_order():
    return run_example(EXAMPLE)


@settings(max_examples=1)
@given(seed=st.integers(1, 1000))
def test_the_order_of_rows_and_files_changes_nothing(in_order, seed):
    tables = {name: table.sample(frac=1, random_state=seed) for name, table in EXAMPLE.items()}
    evaluations = [tables["evaluations"][700:], tables["evaluations"][:700]]
    shuffled = run_example(
        tables | {"evaluations": evaluations, "paragraphs": EXAMPLE["paragraphs"]}
    )
    assert shuffled.summary == in_order.summary
    pd.testing.assert_frame_equal(shuffled.members, in_order.members)
    for name in set(in_order.tables) - {"import_log"}:
        pd.testing.assert_frame_equal(shuffled.tables[name], in_order.tables[name], obj=name)


def forms(courses, years, people, answer="Agree"):
    rows = [
        (f"C{c}", 2020 + y) for c in range(courses) for y in range(years) for _ in range(people)
    ]
    return pd.DataFrame(rows, columns=["course", "year"]).assign(Q1=answer, Q2=answer, Q3="")


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    ("evaluations", "groups"),
    [
        (forms(1, 1, 1), 0),
        (forms(3, 3, 2), 0),
        (forms(1, 1, 5), 1),
        (forms(1, 4, 5), 1),
        (forms(9, 3, 5), 1),
    ],
)
def test_degenerate_data_gives_a_report(evaluations, groups, tmp_path):
    result = textclust.courses(evaluations, out=tmp_path)
    assert len(result.groups) == groups
    assert result.tables["flags"].empty
    assert (
        result.tables["course_years"]["Q1"].dropna().tolist()
        == [100] * len(result.members) * groups
    )


def test_more_groups_than_course_years_is_a_message():
    with pytest.raises(InputError, match="only 2 course-years"):
        textclust.courses(forms(2, 1, 5), k=3)
