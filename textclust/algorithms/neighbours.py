"""The graph of nearest neighbours, in which wide rows such as word vectors show their groups."""

import numpy as np
from scipy import linalg, sparse
from scipy.sparse.linalg import eigsh

from textclust.algorithms.distances import unit_rows
from textclust.algorithms.groups import indicators

NEIGHBOURS = 20
RANK_DECAY = 0.75
EIGENVECTORS = 40
DIFFUSION_STEPS = 4
DENSE_ROWS = 1000
BLOCK = 2000
RESOLUTION = 0.9
"""At 1, modularity cuts large groups in two, since each row has only so many neighbours."""


def links(rows: np.ndarray, among: np.ndarray | None = None) -> sparse.csr_array:
    """Each row's links to its nearest rows of `among`, or its nearest others, weighted by rank."""
    targets = rows if among is None else among
    count = int(np.clip(len(targets) // 4, 1, NEIGHBOURS))
    origin = targets.mean(axis=0)
    targets = targets - origin
    halves = (targets**2).sum(axis=1) / 2
    nearest = []
    for start in range(0, len(rows), BLOCK):
        # Half the squared distance, less a term that is the same for all of a row's targets.
        apart = halves - (rows[start : start + BLOCK] - origin) @ targets.T
        if among is None:
            np.fill_diagonal(apart[:, start:], np.inf)
        found = np.argpartition(apart, count - 1)[:, :count]
        ranking = np.take_along_axis(apart, found, axis=1).argsort(kind="stable")
        nearest.append(np.take_along_axis(found, ranking, axis=1))
    weights = np.tile(np.arange(1.0, count + 1) ** -RANK_DECAY, len(rows))
    structure = np.vstack(nearest).ravel(), np.arange(len(rows) + 1) * count
    return sparse.csr_array((weights, *structure), (len(rows), len(targets)))


def neighbour_graph(rows: np.ndarray) -> sparse.csr_array:
    """Return the symmetric graph of each row's links to its nearest others."""
    directed = links(rows)
    return directed + directed.T


def normalised(graph: sparse.csr_array) -> sparse.csr_array:
    """Return the graph with each link divided by the roots of its two ends' degrees."""
    scale = sparse.diags_array(graph.sum(axis=1) ** -0.5)
    return scale @ graph @ scale


def diffusion_coordinates(graph: sparse.csr_array) -> np.ndarray:
    """Unit rows that are near where short random walks from two nodes end in the same places."""
    size = graph.shape[0]
    count = min(EIGENVECTORS + 1, size)
    if size <= DENSE_ROWS:
        values, vectors = linalg.eigh(
            normalised(graph).toarray(), subset_by_index=(size - count, size - 1)
        )
    else:
        start = np.random.default_rng(0).normal(size=size)
        values, vectors = eigsh(normalised(graph), count, which="LA", v0=start, tol=1e-6)
    coordinates = vectors * np.maximum(values, 1e-3) ** DIFFUSION_STEPS
    # One direction only repeats the degrees. In a graph in pieces it need not be an eigenvector
    # that the solver returns, so it is projected out.
    trivial = unit_rows(np.sqrt(graph.sum(axis=1))[None])[0]
    return unit_rows(coordinates - np.outer(trivial, trivial @ coordinates))


def modularity(graph: sparse.csr_array, labels: np.ndarray) -> float:
    """The share of the links' weight that lies within groups, less what chance would put there."""
    members = indicators(labels)
    flows = members.T @ (graph @ members) / graph.sum()
    return float(flows.trace() - RESOLUTION * (flows.sum(axis=1) ** 2).sum())
