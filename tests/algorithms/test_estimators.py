"""What every estimator must do."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.base import clone
from sklearn.metrics import adjusted_rand_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import KBinsDiscretizer, StandardScaler
from sklearn.utils.estimator_checks import check_estimator

from textclust.algorithms import DBKMeans, KMedians, KMedoids, LatentClasses, LatentProfiles
from textclust.algorithms.kmeans import KMeans

ESTIMATORS = [
    KMeans(3, n_init=2),
    KMedians(3, n_init=2),
    KMedoids(3),
    DBKMeans(random_state=0),
    LatentClasses(3),
    LatentProfiles(3, n_init=4),
]
TRUTH = np.repeat([0, 1, 2], [40, 30, 20])
ROWS = np.eye(3)[TRUTH].repeat(2, axis=1) * 12 + np.random.default_rng(0).normal(size=(90, 6))


def prepared(estimator):
    levels = KBinsDiscretizer(2, encode="ordinal", strategy="uniform")
    first = levels if type(estimator) is LatentClasses else StandardScaler()
    return make_pipeline(first, clone(estimator))


@pytest.mark.parametrize("estimator", ESTIMATORS, ids=lambda one: type(one).__name__)
class TestEveryEstimator:
    @pytest.mark.filterwarnings("ignore::sklearn.exceptions.SkipTestWarning")
    @pytest.mark.filterwarnings("ignore:.*not identified")
    @pytest.mark.filterwarnings("ignore:.*collapsed onto a point")
    def test_passes_the_checks_of_scikit_learn(self, estimator):
        results = check_estimator(estimator, on_fail=None)
        assert len(results) > 30
        assert {r["check_name"]: r["exception"] for r in results if r["status"] == "failed"} == {}

    def test_finds_planted_groups_in_a_pipeline(self, estimator):
        assert adjusted_rand_score(TRUTH, prepared(estimator).fit_predict(ROWS)) == 1


@pytest.mark.parametrize("estimator", ESTIMATORS[:3], ids=lambda one: type(one).__name__)
@given(seed=st.integers(0, 10_000))
def test_row_order_changes_nothing_despite_ties_and_gaps(estimator, seed):
    random = np.random.default_rng(seed)
    rows = np.where(random.random((30, 3)) < 0.15, np.nan, random.integers(4, size=(30, 3)))
    order = random.permutation(len(rows))
    first, second = clone(estimator).fit(rows), clone(estimator).fit(rows[order])
    np.testing.assert_array_equal(first.labels_[order], second.labels_)
    np.testing.assert_array_equal(first.cluster_centers_, second.cluster_centers_)
    np.testing.assert_array_equal(first.predict(rows), first.labels_)
