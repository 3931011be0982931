import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from textclust.algorithms import KMedoids
from textclust.algorithms.distances import distances

# The summed distances that R's cluster::pam reaches with 2, 3, 5 and 8 medoids.
R_OBJECTIVES = {
    "iris": (129.330389, 98.131155, 79.092527, 65.085685),
    "ruspini": (2395.804211, 1619.469760, 779.684302, 603.029674),
    "swiss": (1168.945810, 920.621460, 711.381048, 551.061774),
    "usarrests": (1920.890036, 1465.509306, 1006.622839, 762.049146),
}


@pytest.mark.parametrize("name", R_OBJECTIVES)
def test_the_objective_is_no_worse_than_in_r(reference, name):
    rows = pd.read_csv(reference / "indices" / name / "data.csv").to_numpy(float)
    for k, objective in zip((2, 3, 5, 8), R_OBJECTIVES[name], strict=True):
        assert KMedoids(k).fit(rows).inertia_ <= objective + 1e-6
        precomputed = KMedoids(k, metric="precomputed").fit(distances(rows, rows))
        assert precomputed.inertia_ <= objective + 1e-6


@given(st.integers(0, 1000))
def test_no_single_swap_improves_the_medoids(seed):
    rows = np.random.default_rng(seed).normal(size=(15, 2))
    apart, model = distances(rows, rows, "manhattan"), KMedoids(3, metric="manhattan").fit(rows)
    assert model.inertia_ == pytest.approx(apart[model.medoid_indices_].min(axis=0).sum())
    for leaver in range(3):
        for newcomer in range(15):
            swapped = [*np.delete(model.medoid_indices_, leaver), newcomer]
            assert apart[swapped].min(axis=0).sum() >= model.inertia_ - 1e-9


@given(st.integers(0, 1000))
def test_ties_in_a_sparse_matrix_are_not_broken_by_row_order(seed):
    random = np.random.default_rng(seed)
    near = np.triu(random.random((40, 40)) * (random.random((40, 40)) < 0.25), 1)
    apart, order = 1 - near - near.T - np.eye(40), random.permutation(40)
    model = KMedoids(3, metric="precomputed")
    labels = model.fit_predict(apart)
    np.testing.assert_array_equal(model.fit_predict(apart[np.ix_(order, order)]), labels[order])


def test_a_matrix_that_is_not_symmetric_is_refused():
    with pytest.raises(ValueError, match="symmetric"):
        KMedoids(2, metric="precomputed").fit(np.triu(np.ones((4, 4))))
