"""DB-Kmeans: DBSCAN proposes the number of groups and their centres, and k-means finishes."""

import numpy as np
from sklearn.base import BaseEstimator, ClusterMixin
from sklearn.cluster import DBSCAN, KMeans
from sklearn.metrics import silhouette_score
from sklearn.neighbors import NearestNeighbors
from sklearn.utils.validation import validate_data


class DBKMeans(ClusterMixin, BaseEstimator):
    def __init__(
        self,
        n_clusters: int | None = None,
        *,
        eps: float | None = None,
        min_samples: int | None = None,
        dimensions: int | None = None,
        random_state: int | None = None,
    ) -> None:
        self.n_clusters = n_clusters
        self.eps = eps
        self.min_samples = min_samples
        self.dimensions = dimensions
        self.random_state = random_state

    def fit(self, X: np.ndarray, y: None = None) -> "DBKMeans":
        X = validate_data(self, X, dtype=np.float64)
        least = min(self.min_samples or 5, len(X))
        reach = NearestNeighbors(n_neighbors=least).fit(X).kneighbors(X)[0][:, -1]
        radii = [self.eps] if self.eps else np.quantile(reach, [0.3, 0.6, 0.9]) + 1e-12
        found = {DBSCAN(r, min_samples=least).fit(X).labels_.max() + 1 for r in radii}
        sizes = [self.n_clusters] if self.n_clusters else [k for k in found if 1 < k < len(X)]
        fits = [KMeans(k, random_state=self.random_state).fit(X) for k in sizes or [1]]
        if len(fits) > 1:
            fits.sort(key=lambda fit: -silhouette_score(X, fit.labels_))
        self.labels_, self.cluster_centers_ = fits[0].labels_, fits[0].cluster_centers_
        self.n_clusters_ = len(self.cluster_centers_)
        return self
