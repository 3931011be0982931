import re

import numpy as np
import pandas as pd
import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

import textclust
from benchmarks.simulated.cluster import HABITS, students
from textclust.errors import InputError

pytestmark = pytest.mark.filterwarnings("error")

METHODS = ["kmeans", "kmedians", "pam", "dbkmeans", "lca"]
# The two worked examples of Campagni, Merlini and Verri (2014).
STUDENTS = pd.DataFrame(
    {
        "id": range(100, 800, 100),
        "grade": [110, 90, 100, 103, 98, 106, 109],
        "years": [3, 5, 5, 4, 6, 4, 3],
    }
)
TRAJECTORIES = pd.DataFrame(
    [(55, 65, 67, 60), (85, 87, 85, 92), (72, 68, 65, 77), (77, 80, 70, 73), (80, 95, 90, 91)],
    columns=["y1", "y2", "y3", "y4"],
).assign(course=range(100, 600, 100))


def cluster(table, **options):
    return textclust.cluster(table, **{"stability": False} | options)


def features(result):
    return list(result.tables["centres"].columns[2:])


def test_the_papers_students():
    result = cluster(STUDENTS, k=2, scale="none", min_people=1)
    assert result.members.query("group == 1")["id"].tolist() == ["100", "400", "600", "700"]
    np.testing.assert_allclose(
        result.tables["centres"][["grade", "years"]], [(107, 3.5), (96, 16 / 3)]
    )
    assert result.scores["proximity_incidence"] == pytest.approx(-0.5866, abs=5e-5)


def test_the_papers_trajectories():
    result = cluster(TRAJECTORIES, method="kmedians", k=2, scale="none", min_people=1)
    assert result.members.query("group == 2")["id"].tolist() == ["200", "500"]
    centres = result.tables["centres"].iloc[:, 2:].to_numpy().tolist()
    assert centres == [[72, 68, 67, 73], [82.5, 91, 87.5, 91.5]]
    assert result.scores["proximity_incidence"] == pytest.approx(-0.7320, abs=5e-5)


@pytest.mark.parametrize("method", METHODS)
def test_each_method_finds_the_planted_groups_unaided(method):
    table = students(200, spread=0.5)
    result = cluster(table[["id", *HABITS]], method=method, labels=table[["id", "kind"]], max_k=6)
    assert (result.scores["k"], result.scores["structure"]) == (4, "distinct")
    assert result.scores["accuracy"] > 0.9


def test_the_centres_of_pam_are_rows_of_the_table():
    centres = cluster(STUDENTS, method="pam", k=2, min_people=1).tables["centres"]
    assert len(centres.merge(STUDENTS.drop_duplicates(["grade", "years"]))) == 2


@pytest.mark.parametrize("method", METHODS)
@settings(max_examples=2, phases=[Phase.generate])
@given(seed=st.integers(0, 1000), with_ids=st.booleans())
def test_shuffling_rows_changes_nothing(method, seed, with_ids):
    table = students(50, seed).set_index("id", drop=False)[["id"] * with_ids + HABITS]
    tables = [table, table.sample(frac=1, random_state=seed)]
    first, second = (
        cluster(one.reset_index(drop=True), method=method, max_k=4, stability=True)
        for one in tables
    )
    assert dict(first.scores) == dict(second.scores)
    assert first.summary == second.summary
    pd.testing.assert_frame_equal(first.groups, second.groups)
    shuffled = (
        second.members["group"]
        if with_ids
        else second.members["group"].set_axis(tables[1].index).sort_index()
    )
    assert first.members["group"].tolist() == shuffled.tolist()


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize(
    ("columns", "k"),
    [
        ({"a": [1], "b": [2]}, 1),
        ({"a": [1] * 30, "b": [2] * 30}, 1),
        ({"a": [1, 9] * 15, "b": [0, 5] * 15, "c": [3, 4] * 15, "same": 7, "empty": None}, 2),
    ],
    ids=["one row", "identical rows", "constant and empty columns"],
)
def test_degenerate_tables_get_a_result(method, columns, k):
    result = cluster(pd.DataFrame(columns), method=method, stability=True, compare=True)
    assert result.scores["k"] == k


def test_a_row_without_values_is_unassigned_with_its_reason():
    table = pd.concat([STUDENTS, pd.DataFrame({"id": [800]})])
    last = cluster(table, k=2).members.iloc[-1]
    assert pd.isna(last["group"])
    assert last["reason"] == "No values to compare"


@pytest.mark.parametrize(
    ("table", "options", "option", "words"),
    [
        (STUDENTS, {"k": 8}, "k", "7 different rows"),
        (STUDENTS, {"columns": ["mark"]}, "columns", "'mark'"),
        (STUDENTS, {"weights": "years"}, "weights", "--method lca"),
        (STUDENTS.assign(id=[1, 2, 3, 4, 5, 6, 1]), {}, "id", "used twice"),
        (STUDENTS.assign(years=[3, 5, "3a", 4, 6, 4, 3]), {}, "files", "'3a'"),
        (pd.DataFrame({"q": ["Agree", "Neutral", "Disagree", "Agre"]}), {}, "missing", "'Agre'"),
        (pd.DataFrame({"colour": ["red", "blue"]}), {}, "columns", "--method lca"),
    ],
)
def test_faults_name_their_cause_and_option(table, options, option, words):
    with pytest.raises(InputError, match=words) as error:
        cluster(table, **options)
    assert error.value.faults[0].option == option


def test_ids_row_numbers_and_contact_details_are_not_features():
    extra = {
        "Unnamed: 0": range(7),
        "teacher_id": 3,
        "Phone": range(7),
        "ClassID": range(7),
        "paid": range(7),
    }
    assert features(cluster(STUDENTS.assign(**extra), k=2)) == ["grade", "years", "paid"]


@pytest.mark.parametrize(("code", "options"), [(-99, {}), (999, {"missing": ["999"]}), ("NA", {})])
def test_missing_codes_are_not_values(code, options):
    table = STUDENTS.assign(years=[3, 5, 5, code, 6, 4, 3])
    centres = cluster(table, k=2, scale="none", min_people=1, **options).tables["centres"]
    assert centres["years"].tolist() == pytest.approx([10 / 3, 16 / 3])


def test_answers_in_words_count_in_their_order():
    words = ["Strongly disagree", "disagree", "Neutral", "Agree", "Strongly Agree"]
    codes = pd.DataFrame({"a": [1, 2, 1, 5, 4, 5, 3], "b": [1, 1, 2, 5, 5, 5, 5]})
    worded = cluster(codes.map(lambda code: words[code - 1]), k=2)
    pd.testing.assert_frame_equal(worded.tables["centres"], cluster(codes, k=2).tables["centres"])


@pytest.mark.parametrize("method", ["kmeans", "lca"])
def test_the_metadata_of_a_survey_export_is_never_a_feature(reference, method):
    result = cluster(reference / "exports/wenjuanxing/index_800_800_2.xls", method=method, k=2)
    assert len(result.members) == 800
    assert all(re.match(r"第?\d+[、题]", column) for column in features(result))


def test_teacher_is_a_rating_unless_it_is_the_first_column():
    table = pd.DataFrame(
        {"course": [1, 1, 2, 2], "teacher": [81, 82, 40, 45], "rooms": [5, 6, 7, 8]}
    )
    assert features(cluster(table, k=2)) == ["teacher", "rooms"]
    assert cluster(table[["teacher", "rooms"]], k=2).members["id"].tolist() == [
        "40",
        "45",
        "81",
        "82",
    ]


def test_several_files_are_one_table(tmp_path):
    STUDENTS[:3].to_csv(tmp_path / "a.csv", index=False)
    STUDENTS[3:].rename(columns=str.upper).iloc[:, ::-1].to_csv(tmp_path / "b.csv", index=False)
    pd.testing.assert_frame_equal(cluster(tmp_path, k=2).members, cluster(STUDENTS, k=2).members)
