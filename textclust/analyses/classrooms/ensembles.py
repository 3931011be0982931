"""The two ensembles: each view is grouped on its own, and the groupings then vote."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from sklearn.metrics import adjusted_rand_score

from textclust.algorithms.centres import k_means
from textclust.algorithms.distances import distinct_rows, filled, sample
from textclust.algorithms.forest import leaves, proximities
from textclust.algorithms.groups import UNASSIGNED, numbered_by_size, silhouettes
from textclust.algorithms.pam import MATRIX_ROWS, pam
from textclust.analyses.classrooms.views import Views
from textclust.findings.vote import Vote, vote
from textclust.progress import track
from textclust.scoring.agreement import aligned

TREES = 500
SILHOUETTE_ROWS = 500
LEAST_SILHOUETTE = 0.25
"""Kaufman and Rousseeuw's line, below which a silhouette shows no structure."""


@dataclass(frozen=True)
class Ensemble:
    """The grouping that the views voted for."""

    labels: np.ndarray
    by_view: dict[str, np.ndarray]
    """Each view's own groups, numbered like `labels`."""


@dataclass(frozen=True)
class ForestEnsemble:
    """The forests' ensemble, and how far it can be trusted."""

    ensemble: Ensemble
    chose_k: bool
    silhouette: float
    """The best mean width of the views at any k."""
    repeatability: float
    """The adjusted Rand index between the ensembles of the two halves of the trees."""


def voted(by_view: Mapping[str, np.ndarray]) -> Ensemble:
    """Align the groupings with the one most like the others, which breaks ties, and vote."""
    groupings = list(by_view.values())
    likeness = [
        sum(adjusted_rand_score(grouping, other) for other in groupings) for grouping in groupings
    ]
    central = groupings[int(np.round(likeness, 9).argmax())]
    ballots = np.array([aligned(grouping, central) for grouping in groupings])
    groups = np.arange(ballots.max() + 1)[:, None]
    votes = (ballots[:, None] == groups).sum(axis=0) + 0.5 * (central == groups)
    labels = numbered_by_size(votes.argmax(axis=0))
    return Ensemble(labels, {name: aligned(grouping, labels) for name, grouping in by_view.items()})


def k_votes(views: Views, seed: int = 0) -> dict[str, Vote]:
    """Return each view's vote on the number of styles."""

    def fit(rows: np.ndarray, k: int, seed: int) -> np.ndarray:
        return k_means(rows, k, seed, _starts(rows, 100)).labels

    return {name: vote(rows, fit, seed=seed) for name, rows in views.items()}


def _starts(rows: np.ndarray, most: int) -> int:
    """Return the number of k-means starts: most at a few hundred rows, where optima abound."""
    return most if 100 < len(rows) < 600 else most // 5


def pooled_k(votes: Mapping[str, Vote]) -> Counter[int]:
    """The indices' votes over all views, smallest k first. One view's winner changes with the seed.

    Some indices only ever improve with k, so a vote for the end of a long range is not counted.
    """
    ends = {name: max(len(vote.partitions) - 1, 5) for name, vote in votes.items()}
    cast = [b.k for name, vote in votes.items() for b in vote.ballots if b.k and b.k < ends[name]]
    return Counter(sorted(cast))


def k_means_ensemble(views: Views, k: int, seed: int, starts: int | None = None) -> Ensemble:
    """Group each view by k-means, and let the groupings vote."""
    return voted(
        {
            name: k_means(rows, k, seed, starts or _starts(rows, 400)).labels
            for name, rows in views.items()
        }
    )


def forest_ensemble(
    views: Views, k: int, seed: int, choose_k: bool, styles: np.ndarray
) -> ForestEnsemble:
    """Group each view by PAM on a forest's proximities, and let the groupings vote.

    With `choose_k`, the silhouette replaces `k` if it shows any structure.
    The groups are numbered like the `styles` that they match best.
    """
    drawn = sample(len(styles), MATRIX_ROWS, seed)
    reached = {
        name: leaves(filled(views[name][drawn]), TREES, seed)
        for name in track(views, "Growing random forests")
    }
    some = {
        name: nodes[:, sample(len(drawn), SILHOUETTE_ROWS, seed)] for name, nodes in reached.items()
    }
    widths = _silhouettes(some)
    best = max(widths, key=widths.__getitem__)
    chose_k = choose_k and widths[best] >= LEAST_SILHOUETTE
    k = best if chose_k else k
    halves = [_pam_vote({name: nodes[at::2] for name, nodes in some.items()}, k) for at in (0, 1)]
    found = _pam_vote(reached, k)

    def for_all(labels: np.ndarray) -> np.ndarray:
        every = np.full(len(styles), UNASSIGNED)
        every[drawn] = labels
        return every

    labels = aligned(for_all(found.labels), styles)
    return ForestEnsemble(
        Ensemble(labels, {n: aligned(for_all(view), labels) for n, view in found.by_view.items()}),
        chose_k,
        widths[best],
        adjusted_rand_score(halves[0].labels, halves[1].labels),
    )


def _pam(reached: np.ndarray, apart: np.ndarray, k: int) -> np.ndarray:
    return pam(apart, min(k, len(distinct_rows(reached.T)[0])))[1]


def _pam_vote(reached: Mapping[str, np.ndarray], k: int) -> Ensemble:
    return voted({name: _pam(nodes, 1 - proximities(nodes), k) for name, nodes in reached.items()})


def _silhouettes(reached: Mapping[str, np.ndarray]) -> dict[int, float]:
    count = next(iter(reached.values())).shape[1]
    widths = dict.fromkeys(range(2, min(10, max(2, count // 3)) + 1), 0.0)
    for nodes in reached.values():
        apart = 1 - proximities(nodes)
        for k in widths:
            widths[k] += float(silhouettes(apart, _pam(nodes, apart, k)).mean()) / len(reached)
    return widths
