"""No figure on other variables rests on a few people, or follows from those that are shown."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.linalg import null_space

import textclust
from textclust.disclosure.gate import released
from textclust.disclosure.people import People
from textclust.findings.profiles import against_variables
from textclust.result import About, Named, Result

EMPTY = Result("score", "Title", pd.DataFrame(), pd.DataFrame(), groups_about=About.NOBODY)


def details(groups, values, least=5):
    people = People.of(range(len(groups)), least)
    found = against_variables(pd.Series(groups), pd.DataFrame({"v": values}), people)
    table = released(replace(EMPTY, tables=Named([found.details])), least).tables["profile_details"]
    return table.set_index("figure").drop(columns="variable").astype(float)


@pytest.mark.parametrize(
    ("counts", "pooled"),
    [
        ({"a": 9, "b": 5}, {"a": 9, "b": 5}),
        ({"a": 9, "b": 3, "c": 2}, {"a": 9, "(other)": 5}),
        ({"a": 9, "b": 6, "c": 1}, {"a": 9, "b or other": 7}),
    ],
)
def test_rare_categories_are_pooled(counts, pooled):
    values = pd.Series([*np.repeat(list(counts), list(counts.values())), None])
    assert People.of(values.index, 5).pooled(values).value_counts().to_dict() == pooled


def test_people_are_counted_and_not_their_rows():
    people = People.of(["Ann", "Ann", "Bo", None, None], 2)
    assert people.behind([*"xxxxy"]).tolist() == [2, 2, 2, 2, 1]
    assert people.count([False, False, False, True, True]) == 1


@pytest.mark.parametrize("answers", [("yes", "no"), (1.0, 0.0)])
@pytest.mark.parametrize("yes", [0, 1, 19, 20])
def test_a_share_of_nearly_all_or_none_of_a_group_is_hidden(answers, yes):
    groups, values = [*"A" * 20, *"B" * 20], np.repeat([*answers] * 2, [yes, 20 - yes, 10, 10])
    shown = details(groups, values)
    assert shown[["all", "group_1"]].isna().all(axis=None)
    assert shown["group_2"].tolist() == [50, 50]
    assert sorted(details(groups, values, 1)["group_1"]) == sorted([5 * yes, 100 - 5 * yes])


def test_a_mean_that_one_person_makes_is_hidden():
    shown = details([*"A" * 9, *"B" * 9], [0.0] * 8 + [900.0, *range(9)])
    assert shown.loc["Mean"].fillna(-1).tolist() == [-1, -1, 4]


@given(st.lists(st.sampled_from([0, 1, 3, 5, 8, 12]), min_size=9, max_size=9))
def test_no_hidden_count_follows_from_the_shown_ones(cells):
    groups = np.repeat(np.repeat([*"ABC"], 3), cells)
    shown = details(groups, pd.Series(np.repeat([*"xyz"] * 3, cells), dtype="str"))
    sizes = pd.Series(groups).value_counts().sort_index().to_numpy()
    counts = (shown.drop(columns="all") * sizes / 100).loc[:, sizes >= 5].to_numpy()
    hidden = np.isnan(counts)
    assert (counts[~hidden].round() >= 5).all()
    if hidden.any():
        # The reader knows each group's size, and the total of each row that shows one.
        rows, columns = np.nonzero(hidden)
        sums = [columns == at for at in range(counts.shape[1])]
        sums += [rows == at for at in np.flatnonzero(shown["all"].notna())]
        assert (abs(null_space(np.array(sums, float))).sum(axis=1) > 1e-9).all()


@pytest.mark.parametrize(("instructors", "is_shown"), [(4, False), (12, True)])
def test_the_sessions_of_one_instructor_are_one_person(instructors, is_shown):
    random, who = np.random.default_rng(0), np.arange(48) % instructors
    codes = np.repeat([[90, 5, 80], [20, 70, 10]], 24, axis=0) + random.integers(0, 9, (48, 3))
    sessions = pd.DataFrame(codes, columns=["Lec", "CG", "L"]).assign(
        session=[f"s{n}" for n in range(48)],
        instructor=[f"T{n}" for n in who],
        contract=np.where(who % 2, "casual", "tenured"),
    )
    result = textclust.classrooms(sessions, k=2, stability=False)
    assert any("casual" in table.to_csv() for table in result.tables.values()) == is_shown
