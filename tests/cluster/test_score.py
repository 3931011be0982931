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
    assert result.scores["accuracy"] == 0.5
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
