import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.cluster import KMeans
from sklearn.metrics.pairwise import nan_euclidean_distances

from textclust.algorithms.centres import k_means, k_medians
from textclust.algorithms.distances import distances, filled

# The two worked examples of Campagni, Merlini and Verri (2014).
STUDENTS = np.array([(110, 3), (90, 5), (100, 5), (103, 4), (98, 6), (106, 4), (109, 3)], float)
TRAJECTORIES = np.array(
    [(55, 65, 67, 60), (85, 87, 85, 92), (72, 68, 65, 77), (77, 80, 70, 73), (80, 95, 90, 91)],
    float,
)


@given(st.integers(0, 2**31 - 1))
def test_k_means_reproduces_the_students_from_any_seed(seed):
    found = k_means(STUDENTS, 2, seed)
    assert found.labels.tolist() == [0, 1, 1, 0, 1, 0, 0]
    np.testing.assert_allclose(found.centres, [(107, 3.5), (96, 16 / 3)])


@given(st.integers(0, 2**31 - 1))
def test_k_medians_reproduces_the_trajectories_from_any_seed(seed):
    found = k_medians(TRAJECTORIES, 2, seed)
    assert found.labels.tolist() == [0, 1, 0, 0, 1]
    assert found.centres.tolist() == [[72, 68, 67, 73], [82.5, 91, 87.5, 91.5]]
    assert found.cost == 78


@pytest.mark.parametrize(("fit", "centre"), [(k_means, np.nanmean), (k_medians, np.nanmedian)])
def test_a_missing_value_is_left_out_and_not_taken_for_zero(fit, centre):
    rows = np.vstack([TRAJECTORIES, [np.nan, np.nan, np.nan, 90], np.full(4, np.nan)])
    found = fit(rows, 2)
    assert found.labels[5] == found.labels[1] != found.labels[0]
    assert found.labels[6] == -1
    np.testing.assert_allclose(found.centres[found.labels[1]], centre(rows[[1, 4, 5]], axis=0))


@pytest.mark.parametrize(("fit", "centre"), [(k_means, np.mean), (k_medians, np.median)])
@given(seed=st.integers(0, 1000))
def test_weights_count_as_repeats(fit, centre, seed):
    random = np.random.default_rng(seed)
    rows, weights = random.normal(size=(12, 2)), random.integers(1, 4, 12)
    found = fit(rows, 2, starts=2, weights=weights)
    for group, own in enumerate(found.centres):
        members = found.labels == group
        np.testing.assert_allclose(own, centre(rows[members].repeat(weights[members], 0), axis=0))


@pytest.mark.parametrize("count", [400, 12_000])
def test_k_means_is_as_good_as_scikit_learn(count):
    rows = np.random.default_rng(0).lognormal(size=(count, 4)) + 1e6
    assert k_means(rows, 5).cost <= 1.01 * KMeans(5, n_init=10, random_state=0).fit(rows).inertia_


@pytest.mark.parametrize("fit", [k_means, k_medians])
def test_there_are_no_more_groups_than_different_rows(fit):
    assert fit(np.array([[1.0], [5], [1], [5], [5]]), 4).labels.tolist() == [1, 0, 1, 0, 0]


def test_distances_with_gaps_agree_with_scikit_learn():
    random = np.random.default_rng(0)
    rows = np.where(random.random((20, 3)) < 0.4, np.nan, random.normal(size=(20, 3)))
    np.testing.assert_allclose(distances(rows, rows), nan_euclidean_distances(rows), atol=1e-7)


def test_a_gap_is_filled_from_the_nearest_row_that_has_the_value():
    rows = np.array([(0, 1), (10, 7), (9, np.nan), (9.1, np.nan)])
    assert filled(rows)[:, 1].tolist() == [1, 7, 7, 7]
