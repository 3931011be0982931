"""One course over the years and under several codes."""

import numpy as np
import pandas as pd
import pytest

from textclust import InputError

LABELS = ["Strongly disagree", "Disagree", "Neutral", "Agree", "Strongly agree"]


def forms(*offerings):
    """Each is a course, a year, a title and the seed of its 30 forms."""
    return pd.concat(
        pd.DataFrame(
            np.random.default_rng(seed).choice(LABELS, (30, 2)), columns=["Q1", "Q2"]
        ).assign(**{"course": course, "year": year, "course name": title})
        for course, year, title, seed in offerings
    )


@pytest.fixture
def responses(figures):
    def work_out(evaluations, **catalogue):
        listed = pd.DataFrame(catalogue).rename(columns=lambda name: name.replace("_", " "))
        found = figures(
            evaluations,
            catalogue=listed if catalogue else None,
            read={"course name": "name"} if "course name" in evaluations else {},
        )
        return found.offerings["responses"].to_dict()

    return work_out


def test_renumbered_courses_are_joined_through_a_chain(responses):
    evaluations = forms(("A1", 2021, "", 1), ("B1", 2022, "", 2), ("C1", 2023, "", 3))
    found = responses(evaluations, course=["C1", "B1"], former_code=["b1", "A1"])
    assert found == {("C1", year): 30 for year in (2021, 2022, 2023)}


def test_a_former_code_that_goes_on_is_another_course(responses):
    evaluations = forms(
        ("A1", 2022, "Optics", 1), ("B1", 2023, "Optics", 2), ("A1", 2023, "Law", 3)
    )
    found = responses(evaluations, course=["B1"], former_code=["A1"])
    assert set(found) == {("B1", 2022), ("B1", 2023), ("A1", 2023)}


def test_a_course_that_was_split_is_refused(responses):
    with pytest.raises(InputError, match="former code of both"):
        responses(forms(("A1", 2022, "", 1)), course=["B1", "C1"], former_code=["A1", "A1"])


@pytest.mark.parametrize(
    ("title", "catalogue", "earlier"),
    [
        ("Medieval Poetry", {}, "A1 (to 2022/23)"),
        ("Applied optics II", {}, "A1"),
        ("Light", {"course": ["A1"], "former_code": ["A1"]}, "A1"),
    ],
)
def test_a_code_with_a_wholly_new_title_is_a_new_course(responses, title, catalogue, earlier):
    found = responses(forms(("A1", 2022, "Optics", 1), ("A1", 2023, title, 2)), **catalogue)
    assert set(found) == {(earlier, 2022), ("A1", 2023)}


def test_the_same_forms_under_two_codes_count_once(responses):
    evaluations = forms(("A1", 2023, "", 1), ("B1", 2023, "", 1), ("C1", 2023, "", 2))
    assert responses(evaluations.sample(frac=1, random_state=0)) == {
        ("A1", 2023): 30,
        ("C1", 2023): 30,
    }


@pytest.mark.parametrize(("seed", "total"), [(1, 30), (2, 60)])
def test_the_catalogue_joins_cross_listed_codes(responses, seed, total):
    evaluations = forms(("A1", 2023, "", 1), ("B1", 2023, "", seed))
    counts = pd.crosstab(
        [evaluations["course"].array, evaluations["year"].array], evaluations["Q1"].array
    )
    counts = counts.rename_axis(["course", "year"]).reset_index().assign(question="Q1")
    for layout in (evaluations, counts):
        found = responses(layout, course=["A1", "B1"], same_as=["B1", "A1"])
        assert list(found.values()) == [total]


def test_two_unanimous_classes_are_no_copies(responses):
    evaluations = forms(("A1", 2023, "", 1), ("B1", 2023, "", 1)).assign(Q1="Agree", Q2="Agree")
    assert len(responses(evaluations)) == 2
