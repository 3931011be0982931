"""The table, chart and sentences on the vote for the number of groups."""

from collections import Counter
from dataclasses import dataclass

import numpy as np
import pandas as pd

from textclust.result import About, Chart, Column, Table, alike
from textclust.scoring.ballots import Ballot
from textclust.scoring.vote import CLOSE, Election, Fit, elect, leading
from textclust.wording import counted, listed

REFERENCE = (
    "Charrad, M., Ghazzali, N., Boiteau, V., & Niknafs, A. (2014). NbClust: An R package for "
    "determining the relevant number of clusters in a data set. Journal of Statistical Software, "
    "61(6), 1-36."
)


@dataclass(frozen=True)
class Vote(Election):
    """An election, with what a report says about it."""

    table: Table
    chart: Chart
    summary: str
    method: str
    references: tuple[str, ...] = (REFERENCE,)

    @property
    def charts(self) -> list[Chart]:
        """The chart, unless there was nothing to choose from."""
        return [self.chart] if self.ballots and len(self.chart.data) > 1 else []


def vote(rows: np.ndarray, fit: Fit | None = None, most: int = 10, seed: int = 0) -> Vote:
    """Choose the number of groups with `elect`, and describe the choice."""
    election = elect(rows, fit, most, seed)
    sampled = f" on a seeded sample of {len(election.rows):,} rows" if election.sampled else ""
    return Vote(
        **vars(election),
        table=_table(election.ballots, sampled),
        chart=_chart(election.votes, election.most),
        summary=_summary(election.votes, election.k, election.most, sampled),
        method=f"The number of groups was chosen from 2 to {election.most} by the vote of 30 "
        f"validity indices{sampled} (Charrad et al., 2014), taking the smallest number within "
        f"{CLOSE:.0%} of the votes of the leader."
        if election.ballots
        else "There were too few different rows to form more than one group.",
    )


def outcome(votes: Counter[int], sampled: str = "") -> str:
    """Return how the elected number fared, as the rest of a sentence that starts with it."""
    k, *others = leading(votes)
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
        reader="checks" if cast else "program",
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
        reader="checks",
    )


def _summary(votes: Counter[int], k: int, most: int, sampled: str) -> str:
    if not votes:
        return "There are too few different rows to form more than one group."
    if most == 2:
        return "So few different rows allow only 2 groups."
    return f"The number of groups, {k}, {outcome(votes, sampled)}."
