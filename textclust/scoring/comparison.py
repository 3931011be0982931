"""The seven algorithms that a grouping can be compared with."""

import warnings
from collections.abc import Callable

import numpy as np
from sklearn.cluster import DBSCAN, AgglomerativeClustering, KMeans, SpectralClustering
from sklearn.decomposition import PCA
from sklearn.exceptions import ConvergenceWarning
from sklearn.mixture import GaussianMixture
from sklearn.neighbors import NearestNeighbors

from textclust.algorithms.dbkmeans import DBKMeans
from textclust.algorithms.pam import k_medoids
from textclust.progress import track

NEIGHBOURS = 10
CORE = 5
MIXTURE_DIMENSIONS = 10


def partitions_by_algorithm(rows: np.ndarray, k: int, seed: int) -> dict[str, np.ndarray]:
    """Return each algorithm's labels for complete rows. All but two are told to find `k`."""
    spectral = SpectralClustering(
        k,
        affinity="nearest_neighbors",
        n_neighbors=min(NEIGHBOURS, len(rows) // 2),
        random_state=seed,
    )
    algorithms: dict[str, Callable[[np.ndarray], np.ndarray]] = {
        "DB-Kmeans": DBKMeans(random_state=seed).fit_predict,
        "k-means": KMeans(k, n_init=10, random_state=seed).fit_predict,
        "DBSCAN": _dbscan,
        "Ward": AgglomerativeClustering(k).fit_predict,
        "Gaussian mixture": lambda rows: _mixture(rows, k, seed),
        "Spectral": spectral.fit_predict,
        "PAM": lambda rows: k_medoids(rows, k, seed).labels,
    }
    with warnings.catch_warnings():
        # Groups that lie far apart leave the graph in pieces; a poor fit shows in its scores.
        warnings.filterwarnings("ignore", "Graph is not fully connected")
        warnings.simplefilter("ignore", ConvergenceWarning)
        return {name: algorithms[name](rows) for name in track(algorithms, "Comparing algorithms")}


def _dbscan(rows: np.ndarray) -> np.ndarray:
    """Run DBSCAN with its radius at the knee of the sorted distances to the nearest neighbours."""
    reach = np.sort(NearestNeighbors(n_neighbors=CORE).fit(rows).kneighbors(rows)[0][:, -1])
    knee = (np.linspace(reach[0], reach[-1], len(reach)) - reach).argmax()
    return DBSCAN(max(reach[knee], 1e-9), min_samples=CORE).fit_predict(rows)


def _mixture(rows: np.ndarray, k: int, seed: int) -> np.ndarray:
    """Fit a Gaussian mixture, on the leading components if the rows are wide."""
    if rows.shape[1] > MIXTURE_DIMENSIONS:
        rows = PCA(min(MIXTURE_DIMENSIONS, len(rows)), random_state=seed).fit_transform(rows)
    return GaussianMixture(k, n_init=3, random_state=seed).fit_predict(
        rows / rows.std(axis=0).max()
    )
