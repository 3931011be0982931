"""k-means that leaves missing values out."""

from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClusterMixin
from sklearn.utils import Tags, check_array, check_consistent_length, check_random_state
from sklearn.utils.validation import check_is_fitted, validate_data

from textclust.algorithms.centres import Means, Partition, Space, assigned, fit_centres


class CentreClusterer(ClusterMixin, BaseEstimator):
    """What the estimators that describe each group by a centre share."""

    n_clusters: int
    random_state: int | np.random.RandomState | None

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags

    def _rows(self, X: ArrayLike, reset: bool) -> np.ndarray:
        if not reset:
            check_is_fitted(self)
        rows = validate_data(self, X, dtype=float, ensure_all_finite="allow-nan", reset=reset)
        if reset and not 1 <= self.n_clusters <= len(rows):
            raise ValueError(f"n_clusters={self.n_clusters} must be 1 to n_samples={len(rows)}.")
        return rows

    def _weights(self, rows: np.ndarray, sample_weight: ArrayLike | None) -> np.ndarray | None:
        if sample_weight is None:
            return None
        weights = check_array(sample_weight, ensure_2d=False, ensure_non_negative=True, dtype=float)
        check_consistent_length(rows, weights)
        if weights.ndim != 1:
            raise ValueError("sample_weight must hold one number per row.")
        return weights

    def _seed(self) -> int:
        if isinstance(self.random_state, int):
            return self.random_state
        return int(check_random_state(self.random_state).randint(2**31 - 1))

    def _keep(self, partition: Partition) -> Self:
        self.labels_ = partition.labels
        self.cluster_centers_ = partition.centres
        self.inertia_ = partition.cost
        return self


class KMeans(CentreClusterer):
    """Mean centres by Euclidean distance, the best of `n_init` starts (more on small tables).

    A missing value (NaN) is left out of its row's distances and of the centres. Groups are numbered
    by size, and the order of rows has no effect. After `fit` there are `labels_` (-1 for a row
    without values), `cluster_centers_` and `inertia_`.
    """

    _space: ClassVar[type[Space]] = Means

    def __init__(
        self,
        n_clusters: int = 8,
        *,
        n_init: int = 20,
        random_state: int | np.random.RandomState | None = 0,
    ) -> None:
        self.n_clusters = n_clusters
        self.n_init = n_init
        self.random_state = random_state

    def fit(self, X: ArrayLike, y: Any = None, sample_weight: ArrayLike | None = None) -> Self:
        """Find the centres of the rows of `X`. `y` is ignored."""
        rows = self._rows(X, reset=True)
        weights = self._weights(rows, sample_weight)
        return self._keep(
            fit_centres(self._space, rows, self.n_clusters, self._seed(), self.n_init, weights)
        )

    def predict(self, X: ArrayLike) -> np.ndarray:
        """Return the group of the nearest centre."""
        return assigned(self._space, self._rows(X, reset=False), self.cluster_centers_)
