"""DB-Kmeans as a scikit-learn estimator."""

from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClusterMixin
from sklearn.utils import check_random_state
from sklearn.utils.validation import validate_data

from textclust.algorithms.density import db_kmeans
from textclust.algorithms.groups import group_means


class DBKMeans(ClusterMixin, BaseEstimator):
    """DBSCAN proposes the number of groups and their centres, and k-means finishes from them.

    Without `eps` and `min_samples` many settings are tried, with Ward's method filling in the
    numbers of groups that they skip, and the result of highest silhouette is kept. Rows of 50
    columns or more, such as word vectors, are clustered on their graph of nearest neighbours and
    judged by its modularity. `dimensions` first reduces the rows to so many principal components.

    Distances are Euclidean, so scale vectors to length 1 for cosine. After `fit` there are
    `labels_` (numbered by size), `n_clusters_` and `cluster_centers_`.
    """

    def __init__(
        self,
        n_clusters: int | None = None,
        *,
        eps: float | None = None,
        min_samples: int | None = None,
        dimensions: int | None = None,
        random_state: int | np.random.RandomState | None = 0,
    ) -> None:
        self.n_clusters = n_clusters
        self.eps = eps
        self.min_samples = min_samples
        self.dimensions = dimensions
        self.random_state = random_state

    def fit(self, X: ArrayLike, y: Any = None) -> Self:
        """Find the groups in the rows of `X`. `y` is ignored."""
        rows = validate_data(self, X, dtype=float)
        for name in ("n_clusters", "eps", "min_samples", "dimensions"):
            if (value := getattr(self, name)) is not None and not value > 0:
                raise ValueError(f"{name}={value} must be above 0, or None.")
        if (self.n_clusters or 1) > len(rows):
            raise ValueError(f"n_clusters={self.n_clusters} must be 1 to n_samples={len(rows)}.")
        self.labels_ = db_kmeans(
            rows,
            self.n_clusters,
            eps=self.eps,
            min_samples=self.min_samples,
            dimensions=self.dimensions,
            seed=int(check_random_state(self.random_state).randint(2**31 - 1)),
        )
        self.cluster_centers_ = group_means(rows, self.labels_)
        self.n_clusters_ = len(self.cluster_centers_)
        return self
