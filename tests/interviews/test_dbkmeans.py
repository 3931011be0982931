import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.distance import pdist
from sklearn.cluster import DBSCAN, KMeans
from sklearn.datasets import make_blobs
from sklearn.metrics import adjusted_rand_score
from sklearn.utils.estimator_checks import check_estimator

from textclust.algorithms import DBKMeans
from textclust.algorithms.density import dbscan_cores


def blobs(sizes, columns, spread=1.0):
    centres = 12 * np.eye(max(columns, len(sizes)))[: len(sizes), :columns]
    return make_blobs(sizes, centers=centres, cluster_std=spread, random_state=1)


def test_it_is_a_scikit_learn_estimator():
    results = check_estimator(DBKMeans(), on_skip=None)
    assert sum(result["status"] == "passed" for result in results) > 30


@pytest.mark.parametrize(
    ("sizes", "columns"),
    [
        ([100, 100, 100], 2),
        ([200, 40, 20, 60], 6),
        ([80, 80], 60),
        ([150, 30, 60], 60),
        ([12] * 15, 60),
        ([4, 4, 4], 60),
    ],
)
def test_it_finds_separate_groups_without_being_told_how_many(sizes, columns):
    rows, truth = blobs(sizes, columns)
    fitted = DBKMeans().fit(rows)
    assert adjusted_rand_score(truth, fitted.labels_) == 1
    assert np.bincount(fitted.labels_).tolist() == sorted(sizes, reverse=True)
    assert fitted.cluster_centers_[0] == pytest.approx(rows[fitted.labels_ == 0].mean(axis=0))


@pytest.mark.parametrize("columns", [4, 60])
def test_rows_beyond_the_sample_join_their_groups(columns, monkeypatch):
    monkeypatch.setattr("textclust.algorithms.density.FITTED_ROWS", 150)
    rows, truth = blobs([400, 300, 200], columns)
    assert adjusted_rand_score(truth, DBKMeans().fit_predict(rows)) == 1


@pytest.mark.parametrize("columns", [4, 60])
@pytest.mark.parametrize("k", [1, 2, 7, 40])
def test_a_given_number_of_groups_is_kept(k, columns):
    assert DBKMeans(k).fit(blobs([20, 20, 20], columns)[0]).n_clusters_ == k


@given(st.integers(0, 999), st.floats(0.2, 1.0), st.integers(1, 6))
def test_core_groups_are_those_of_scikit_learns_dbscan(seed, eps, least):
    rows = np.random.default_rng(seed).normal(size=(60, 2))
    peer = DBSCAN(eps, min_samples=least).fit(rows)
    ours = next(dbscan_cores(pdist(rows), eps, least), np.full(60, -1))
    core = peer.core_sample_indices_
    assert np.flatnonzero(ours >= 0).tolist() == core.tolist()
    assert adjusted_rand_score(ours[core], peer.labels_[core]) == 1


def test_given_settings_run_the_method_as_published():
    rows, _ = blobs([40, 40, 40], 2, spread=1.5)
    dense = DBSCAN(1, min_samples=1).fit_predict(rows)
    centres = np.array([rows[dense == group].mean(axis=0) for group in range(dense.max() + 1)])
    expected = KMeans(len(centres), init=centres, tol=0).fit_predict(rows)
    found = DBKMeans(eps=1, min_samples=1, dimensions=2).fit_predict(rows)
    assert len(centres) > 3
    assert adjusted_rand_score(expected, found) == 1


@given(st.integers(0, 999), st.integers(1, 30), st.sampled_from([2, 60]))
def test_the_order_of_rows_has_no_effect(seed, count, columns):
    random = np.random.default_rng(seed)
    rows = random.integers(3, size=(12, columns))[random.integers(12, size=count)].astype(float)
    order = random.permutation(count)
    assert (DBKMeans().fit_predict(rows)[order] == DBKMeans().fit_predict(rows[order])).all()
