"""The number of groups in a numeric table, by the vote of thirty indices."""

from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd

from textclust.algorithms.centres import k_means
from textclust.algorithms.distances import distinct_rows, filled, sample
from textclust.progress import track
from textclust.result import Chart, Table
from textclust.scoring.ballots import Ballot, ballots
from textclust.wording import counted

VOTE_ROWS = 2500
"""With more rows, a seeded sample of this many is voted on."""
REFERENCE = (
    "Charrad, M., Ghazzali, N., Boiteau, V., & Niknafs, A. (2014). NbClust: An R package for "
    "determining the relevant number of clusters in a data set. Journal of Statistical Software, "
    "61(6), 1-36."
)


@dataclass(frozen=True)
class Vote:
    k: int
    rows: np.ndarray
    """The positions of the rows that were voted on."""
    partitions: Mapping[int, np.ndarray]
    """Those rows' labels for each k."""
    ballots: list[Ballot]
    table: Table
    chart: Chart
    summary: str
    method: str
    references: tuple[str, ...] = (REFERENCE,)

    @property
    def charts(self) -> list[Chart]:
        """None where there was nothing to choose from."""
        return [self.chart] if self.ballots and len(self.chart.data) > 1 else []


def vote(
    rows: np.ndarray,
    fit: Callable[[np.ndarray, int], np.ndarray] | None = None,
    most: int = 10,
    seed: int = 0,
) -> Vote:
    """Choose k from 2 to `most`; a tie goes to the smaller. `fit` is k-means by default.

    A small table is not cut finer than into groups of three on average. Missing values reach `fit`
    as they are, and are filled in for the indices alone.
    """
    fit = fit or (lambda rows, k: k_means(rows, k, seed).labels)
    by_content = np.argsort(distinct_rows(rows)[1], kind="stable")
    usable = by_content[np.isfinite(rows).any(axis=1)[by_content]]
    drawn = usable[sample(len(usable), VOTE_ROWS, seed)]
    complete = filled(rows[drawn])
    different = len(distinct_rows(complete)[0])
    most = min(most, different, max(2, len(drawn) // 3), len(drawn) - 1)
    tried = range(1, max(most, 0) + 2)
    partitions = {
        k: fit(rows[drawn], min(k, different))
        for k in track(tried, "Choosing the number of groups")
    }
    cast = ballots(complete, partitions, seed) if most > 1 else []
    votes = Counter(ballot.k for ballot in cast if ballot.k)
    k = min(votes, key=lambda k: (-votes[k], k), default=1)
    sampled = f" on a seeded sample of {len(drawn):,} rows" if len(drawn) < len(usable) else ""
    order = drawn.argsort()
    return Vote(
        k,
        drawn[order],
        {k: labels[order] for k, labels in partitions.items()},
        cast,
        _table(cast, sampled),
        _chart(votes, most),
        _summary(votes, k, most, sampled),
        f"The number of groups was chosen from 2 to {most} by the majority of 30 validity indices"
        f"{sampled} (Charrad et al., 2014)."
        if cast
        else "There were too few different rows to form more than one group.",
    )


def _table(cast: list[Ballot], sampled: str) -> Table:
    frame = pd.DataFrame(
        [
            {"index": one.index, "k": one.k, "abstains": one.abstention}
            | {f"at_{k}": value for k, value in one.values.items()}
            for one in cast
        ],
        columns=None if cast else ["index", "k", "abstains"],
    ).astype({"k": "Int64"})
    return Table(
        "votes",
        "Votes on the number of groups",
        frame,
        note=f"Each index judges the groupings{sampled} in its own way and has one vote."
        if cast
        else "There are too few different rows for a vote.",
        labels={"k": "Votes for", "abstains": "Abstains because"}
        | {name: f"Value at {name[3:]}" for name in frame if name.startswith("at_")},
    )


def _chart(votes: Counter[int], most: int) -> Chart:
    ks = range(2, max(most, 2) + 1)
    return Chart(
        "bar",
        "Votes on the number of groups",
        pd.DataFrame({"Groups": [str(k) for k in ks], "Votes": [votes[k] for k in ks]}),
        x="Groups",
        y=("Votes",),
        x_title="Number of groups",
        y_title="Indices",
    )


def _summary(votes: Counter[int], k: int, most: int, sampled: str) -> str:
    if not votes:
        return "There are too few different rows to form more than one group."
    if most == 2:
        return "So few different rows allow only 2 groups."
    rivals = sorted((-count, other) for other, count in votes.items() if other != k)
    rival = f"; next came {rivals[0][1]}, with {counted(-rivals[0][0], 'vote')}" if rivals else ""
    return (
        f"The number of groups, {k}, won {votes[k]} of the {votes.total()} votes cast by "
        f"statistical indices{sampled}{rival}."
    )
