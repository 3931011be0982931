import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import textclust
from benchmarks.simulated.cluster import students
from textclust.errors import InputError

pytestmark = pytest.mark.filterwarnings("error")

STUDENTS = pd.DataFrame(
    {
        "grade": [110, 90, 100, 103, 98, 106, 109],
        "years": [3, 5, 5, 4, 6, 4, 3],
        "set": [1, 2, 2, 1, 2, 1, 1],
    }
)


def test_the_column_of_groups_is_not_a_feature():
    result = textclust.score(STUDENTS, groups="set")
    assert result.scores["proximity_incidence"] == pytest.approx(-0.5866, abs=5e-5)
    assert result.members["id"].tolist() == list("1234567")


def test_groups_alone_are_scored_against_labels():
    table = pd.DataFrame({"id": list("abcdef"), "topic": [0, 0, 1, 1, -1, None]})
    labels = pd.DataFrame({"id": list("abcdef"), "label": list("xxxyyy")})
    result = textclust.score(table, labels=labels, min_people=1)
    assert result.scores["accuracy"] == 0.5 and "accuracy is 0.50" in result.summary[0]
    assert result.scores["silhouette"] is result.scores["structure"] is None
    assert result.tables["confusion"].to_numpy().tolist() == [["x", 2, 1, 0], ["y", 0, 1, 2]]


def test_groups_keep_their_names():
    result = textclust.score(students(), groups="kind", scale="range")
    assert result.groups["name"].tolist() == students()["kind"].value_counts().index.tolist()
    assert result.scores["structure"] == "distinct"


@settings(max_examples=5)
@given(st.integers(0, 1000))
def test_shuffling_rows_changes_nothing(seed):
    table = students(60, seed)
    shuffled = table.sample(frac=1, random_state=seed).reset_index(drop=True)
    first, second = (textclust.score(one, groups="programme") for one in (table, shuffled))
    assert dict(first.scores) == dict(second.scores)
    pd.testing.assert_frame_equal(first.members, second.members)


@pytest.mark.parametrize("options", [{}, {"groups": "id"}])
def test_a_missing_or_wrong_column_of_groups_is_refused(options):
    with pytest.raises(InputError, match="--groups"):
        textclust.score(students(), **options)


def test_the_report_opens_with_the_rows_that_fit_another_group():
    x = [*range(10), *range(100, 110), 104, 105, 3, None, 50, 51]
    groups = ["low"] * 10 + ["high"] * 10 + ["low", "low", "high", "high", "rare", "rare"]
    table = pd.DataFrame({"id": [f"r{n}" for n in range(26)], "x": x, "group": groups})
    result = textclust.score(table)
    assert result.summary[0] == (
        "Of 23 rows that can be judged, 3 (13%) fit another group better. "
        "Of those, 2 are in 'low' and nearer to 'high'."
    )
    assert result.tables["misfits"].to_numpy().tolist() == [
        ["r22", "high", "low"],
        ["r20", "low", "high"],
        ["r21", "low", "high"],
    ]
    assert textclust.score(table[:20]).summary[0] == "All 20 rows fit their own group best."
