"""The number of groups in a numeric table, by the vote of thirty indices."""

from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd

from textclust.algorithms.centres import k_means
from textclust.algorithms.distances import distinct_rows, filled, sample
from textclust.progress import track
from textclust.result import About, Chart, Column, Table, alike
from textclust.scoring.ballots import Ballot, ballots
from textclust.wording import counted, listed

VOTE_ROWS = 2500
"""With more rows, a seeded sample of this many is voted on."""
CLOSE = 0.05
"""Other random starts move a lead by about this share of the votes, so a smaller one is a tie."""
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
    fit: Callable[[np.ndarray, int, int], np.ndarray] | None = None,
    most: int = 10,
    seed: int = 0,
) -> Vote:
    """Choose k from 2 to `most`. `fit` takes rows, k and a seed, and is k-means by default.

    Analyses leave `seed` alone, so that the number of groups follows from the data and not from
    the run's seed: wherever a rule draws its line, some data lie close enough for chance to tip it.

    A small table is not cut finer than into groups of three on average. Missing values reach `fit`
    as they are, and are filled in for the indices alone.
    """
    fit = fit or (lambda rows, k, seed: k_means(rows, k, seed).labels)
    by_content = np.argsort(distinct_rows(rows)[1], kind="stable")
    usable = by_content[np.isfinite(rows).any(axis=1)[by_content]]
    drawn = usable[sample(len(usable), VOTE_ROWS, seed)]
    complete = filled(rows[drawn])
    different = len(distinct_rows(complete)[0])
    most = min(most, different, max(2, len(drawn) // 3), len(drawn) - 1)
    tried = range(1, max(most, 0) + 2)
    partitions = {
        k: fit(rows[drawn], min(k, different), seed)
        for k in track(tried, "Choosing the number of groups")
    }
    cast = ballots(complete, partitions, seed) if most > 1 else []
    votes = Counter(ballot.k for ballot in cast if ballot.k)
    k = elected(votes)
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
        f"The number of groups was chosen from 2 to {most} by the vote of 30 validity indices"
        f"{sampled} (Charrad et al., 2014), taking the smallest number within {CLOSE:.0%} of the "
        "votes of the leader."
        if cast
        else "There were too few different rows to form more than one group.",
    )


def elected(votes: Counter[int]) -> int:
    """The smallest number of groups that leads the vote, or is too close to the lead to call."""
    return min(_leaders(votes), default=1)


def outcome(votes: Counter[int], sampled: str = "") -> str:
    """How the elected number fared, as the rest of a sentence that starts with it."""
    k, *others = _leaders(votes)
    share = f"{votes[k]} of the {votes.total()} votes cast by statistical indices{sampled}"
    if others:
        close = "a tie" if all(votes[other] == votes[k] for other in others) else "a close vote"
        rivals = listed(f"{other} had {votes[other]}" for other in others)
        return f"is the smallest in {close}: it had {share}, and {rivals}"
    rest = sorted((-count, other) for other, count in votes.items() if other != k)
    if not rest:
        return f"won {share}"
    after = [other for count, other in rest if count == rest[0][0]]
    each = " each" * (len(after) > 1)
    return f"won {share}; next came {listed(after)}, with {counted(-rest[0][0], 'vote')}{each}"


def _leaders(votes: Counter[int]) -> list[int]:
    least = max(votes.values(), default=0) - CLOSE * votes.total()
    return sorted(k for k, count in votes.items() if count >= least)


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
        columns=[
            *("index", Column("k", "Votes for"), Column("abstains", "Abstains because")),
            *alike({name: f"Value at {name[3:]}" for name in frame if name.startswith("at_")}),
        ],
        about=About.NOBODY,
        reader="checks",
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
        about=About.NOBODY,
    )


def _summary(votes: Counter[int], k: int, most: int, sampled: str) -> str:
    if not votes:
        return "There are too few different rows to form more than one group."
    if most == 2:
        return "So few different rows allow only 2 groups."
    return f"The number of groups, {k}, {outcome(votes, sampled)}."
