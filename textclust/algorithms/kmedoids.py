"""k-medoids: groups around members of their own, for any dissimilarity."""

from typing import Any, Literal, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.utils import Tags
from sklearn.utils.validation import check_non_negative

from textclust.algorithms.centres import nearest
from textclust.algorithms.distances import Metric, distances
from textclust.algorithms.kmeans import CentreClusterer
from textclust.algorithms.pam import k_medoids, pam


class KMedoids(CentreClusterer):
    """Partitioning around medoids (PAM).

    With `metric="precomputed"`, `X` is a symmetric matrix of dissimilarities. Otherwise missing
    values are left out of distances, and above 3,000 distinct rows the medoids come from a sample.
    Groups are numbered by size. After `fit` there are `labels_`, `medoid_indices_`, `inertia_` (the
    summed distance to the medoids) and, unless precomputed, `cluster_centers_`.
    """

    def __init__(
        self,
        n_clusters: int = 8,
        *,
        metric: Metric | Literal["precomputed"] = "euclidean",
        random_state: int | np.random.RandomState | None = 0,
    ) -> None:
        self.n_clusters = n_clusters
        self.metric = metric
        self.random_state = random_state

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        precomputed = self.metric == "precomputed"
        tags.input_tags.pairwise = tags.input_tags.positive_only = precomputed
        tags.input_tags.allow_nan = not precomputed
        return tags

    def fit(self, X: ArrayLike, y: Any = None) -> Self:
        """Find the medoids of the rows of `X`. `y` is ignored."""
        rows = self._rows(X, reset=True)
        if self.metric == "precomputed":
            check_non_negative(rows, "KMedoids")
            if rows.shape != rows.T.shape or not np.allclose(rows, rows.T):
                raise ValueError("Dissimilarities must form a symmetric matrix without NaN.")
            self.medoid_indices_, self.labels_ = pam(rows, self.n_clusters)
            self.inertia_ = float(rows[self.medoid_indices_].min(axis=0).sum())
            return self
        if self.metric not in ("euclidean", "manhattan", "cosine"):
            raise ValueError(f"Unknown metric {self.metric!r}.")
        partition = k_medoids(rows, self.n_clusters, self._seed(), self.metric)
        self.medoid_indices_ = np.asarray(partition.members)
        return self._keep(partition)

    def predict(self, X: ArrayLike) -> np.ndarray:
        """The nearest medoid's group. If precomputed, `X` has a column per row that was fitted."""
        rows = self._rows(X, reset=False)
        if self.metric == "precomputed":
            return nearest(rows[:, self.medoid_indices_].T)
        return nearest(distances(self.cluster_centers_, rows, self.metric))
