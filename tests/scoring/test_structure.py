import numpy as np
import pytest

from benchmarks.simulated.clouds import CONTINUUMS, separated
from textclust.algorithms.centres import k_means
from textclust.algorithms.distances import unit_rows
from textclust.scoring.scaling import scaled
from textclust.scoring.stability import stabilities
from textclust.scoring.structure import structure

pytestmark = pytest.mark.filterwarnings("error")


def is_distinct(rows, k):
    rows = scaled(rows, "range")
    return structure(rows, k_means(rows, k, starts=4).labels).distinct


@pytest.mark.parametrize("kind", CONTINUUMS)
def test_at_most_one_continuum_in_twenty_is_called_distinct(kind):
    clouds = [CONTINUUMS[kind](np.random.default_rng(seed)) for seed in range(20)]
    assert sum(is_distinct(rows, 2 + at % 4) for at, rows in enumerate(clouds)) <= 1


@pytest.mark.parametrize("k", [2, 3, 4, 5])
def test_nineteen_separated_sets_in_twenty_are_called_distinct(k):
    sets = [separated(np.random.default_rng(seed), k)[0] for seed in range(20)]
    assert sum(is_distinct(rows, k) for rows in sets) >= 19


def test_counts_with_different_habits_are_distinct():
    random = np.random.default_rng(0)
    habits = 1 + 9 * np.eye(3).repeat(2, axis=1)[random.integers(3, size=300)]
    assert is_distinct(np.log1p(random.poisson(habits * random.lognormal(0, 0.4, (300, 1)))), 3)


def test_ruspinis_four_small_groups_all_stand_apart(reference):
    rows = np.loadtxt(reference / "indices/ruspini/data.csv", delimiter=",", skiprows=1)
    assert len(structure(rows, k_means(rows, 4).labels).islands) == 4


def test_long_groups_side_by_side_are_distinct():
    random = np.random.default_rng(0)
    labels, along = np.arange(300) % 2, random.normal(0, 4, 300)
    rows = np.c_[along + 4 * labels, along] + random.normal(0, 0.3, (300, 2))
    assert structure(rows, labels).distinct


def test_a_bent_continuum_has_no_gap():
    random = np.random.default_rng(0)
    angles = random.uniform(0, 1.5 * np.pi, 300)
    assert not is_distinct(
        np.c_[np.cos(angles), np.sin(angles)] + random.normal(0, 0.1, (300, 2)), 2
    )


def test_a_group_cut_in_two_is_one_island():
    rows = np.random.default_rng(0).normal(size=(300, 2))
    rows[:100, 0] += 12
    labels = np.where(rows[:, 0] > 6, 2, rows[:, 1] > 0)
    assert structure(rows, labels).islands == [[0, 1], [2]]


def test_random_labels_are_not_distinct_even_where_the_data_has_groups():
    rows, labels = separated(np.random.default_rng(0), 2)
    assert structure(rows, labels).distinct
    assert not structure(rows, np.random.default_rng(1).permutation(labels)).distinct


def test_unassigned_members_fill_the_gap_that_leaving_them_out_makes():
    rows = np.random.default_rng(0).normal(size=(400, 1))
    assert not structure(rows, np.where(abs(rows[:, 0]) < 0.6, -1, rows[:, 0] > 0)).distinct


@pytest.mark.parametrize(("signal", "distinct"), [(0, False), (0.6, True)])
def test_wide_vectors_are_not_distinct_merely_because_they_were_fitted(signal, distinct):
    random = np.random.default_rng(0)
    themes = random.normal(size=(5, 384))[np.arange(150) % 5]
    rows = unit_rows(signal * themes + random.normal(size=(150, 384)))
    assert structure(rows, k_means(rows, 5).labels, "cosine").distinct == distinct


def test_stability_is_the_best_jaccard_overlap():
    labels = np.repeat([0, 1, 2], [2000, 1000, 1000])
    merging = stabilities(labels, lambda rows, seed: labels[rows].clip(max=1), 20, 0)
    assert merging == pytest.approx([1, 0.5, 0.5], abs=0.02)
    assert stabilities(labels, lambda rows, seed: np.full(len(rows), -1), 2, 0).tolist() == [0] * 3
