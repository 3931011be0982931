"""The scores in plain words, and the verdict that opens every report."""

from collections.abc import Mapping

import numpy as np

from textclust.findings.grouping import Grouping
from textclust.result import Score
from textclust.scoring.pairs import PairScores
from textclust.scoring.stability import FEWEST_IN_GROUP, FEWEST_MEMBERS, RELIABLE, STABLE
from textclust.scoring.structure import FEWEST, Structure

ENOUGH = 30
"""Members in a group, under which even a wide gap is often missed."""
MIXED = 0.03
"""A proximity-incidence correlation this near to 0 is what random groups have."""


def structure_score(
    found: Structure | None, separation: PairScores, grouping: Grouping, was_searched: bool
) -> Score:
    """Return the score `distinct`, `continuum` or None, with its reading."""
    value, words = _judged(found, grouping)
    if len(grouping.names) == 1 and not was_searched:
        value, words = (
            None,
            f"All the {grouping.member_noun} were put together, so no gap was looked for",
        )
    if value == "continuum" and separation.proximity_incidence > -MIXED:
        # Bands at least lie side by side.
        words = f"The {grouping.group_noun} are not distinct: they overlap almost entirely"
    return Score("structure", value, f"{words}.", "Structure")


def stability_score(stabilities: np.ndarray | None, grouping: Grouping, wanted: bool) -> Score:
    """Return the mean stability, or why there is none."""
    if stabilities is None or np.isnan(stabilities).all():
        if len(grouping.names) < 2:
            reason = f"it needs two {grouping.group_noun}"
        elif stabilities is not None:
            reason = (
                f"it needs {FEWEST_MEMBERS} {grouping.member_noun}, and {FEWEST_IN_GROUP} in a "
                "group; with fewer, any groups come back"
            )
        else:
            reason = "this grouping cannot be refitted here" if wanted else "it was switched off"
        return Score("stability", None, f"Not applicable: {reason}.", "Stability")
    reading = (
        f"How well the {grouping.group_noun} come back when half the {grouping.member_noun} are "
        f"grouped afresh, from 0 to 1. Above {STABLE} is stable; under {RELIABLE} is not to be "
        "relied on."
    )
    return Score("stability", float(np.nanmean(stabilities)), reading, "Stability")


def separation_scores(found: PairScores, grouping: Grouping) -> list[Score]:
    """Return the proximity-incidence correlation and the silhouette, with readings."""
    members, groups = grouping.member_noun, grouping.group_noun
    need = f"two {groups}, one with several {members}, and distances that differ"
    need = f"measurements of the {members}" if grouping.features is None else need

    is_tiny = (grouping.labels >= 0).sum() < FEWEST_MEMBERS
    caution = f" So few {members} can score well by chance." if is_tiny else ""

    def score(name: str, label: str, value: float, reading: str) -> Score:
        if np.isnan(value):
            return Score(name, None, f"Not applicable: it needs {need}.", label)
        return Score(name, value, reading + caution, label)

    proximity, width = found.proximity_incidence, found.silhouette
    nearer = _graded(-proximity, {0.5: "much ", 0.3: "", 0.1: "a little "}, "no ") + "nearer"
    apart = _graded(width, {0.5: "stand well apart", 0.25: "lie close together"}, "overlap")
    return [
        score(
            "proximity_incidence",
            "Proximity-incidence correlation",
            proximity,
            f"The {members} in a group are {nearer} to each other than to the rest. "
            "-1 is best. Groups dealt at random have 0, but groups formed in noise do better.",
        ),
        score(
            "silhouette",
            "Silhouette",
            width,
            f"The {groups} {apart}. 1 is best; 0 is no separation.",
        ),
    ]


def verdict(structure: Score, stabilities: np.ndarray | None, grouping: Grouping) -> str:
    """Return one sentence on the groups' gaps and their stability."""
    if stabilities is None or np.isnan(stabilities).all():
        return structure.reading
    weak, small = np.flatnonzero(stabilities < RELIABLE), np.flatnonzero(np.isnan(stabilities))
    clauses = []
    if len(weak) == len(stabilities):
        clauses.append("none comes back reliably when the data is resampled")
    elif len(weak):
        them = "it" if len(weak) == 1 else "them"
        clauses.append(
            f"{grouping.called(weak)} should not be relied on, as resampling changes {them}"
        )
    if len(small):
        verb = "is" if len(small) == 1 else "are"
        clauses.append(f"{grouping.called(small)} {verb} too small to resample")
    if not clauses:
        degree = "stable" if stabilities.min() >= STABLE else "fairly stable"
        clauses.append(f"the division is {degree} when the data is resampled")
    return f"{structure.reading.removesuffix('.')}; {'; '.join(clauses)}."


def _judged(found: Structure | None, grouping: Grouping) -> tuple[str | None, str]:
    groups, members, k = grouping.group_noun, grouping.member_noun, len(grouping.names)
    unknown = f"Whether the {groups} are distinct cannot be judged"
    if not k:
        return None, f"No {groups} were found among the {members}"
    if found is None:
        return None, f"{unknown} without the measurements that they were formed from"
    if found.members < 2 * FEWEST:
        return None, f"{unknown} from so few {members}"
    if k == 1:
        return "continuum", f"No separate {groups} were found: all the {members} stay together"
    if len(found.too_small) > k / 2:
        return None, f"{unknown}, as most have under {FEWEST} {members}"
    untested = f" ({grouping.called(found.too_small)}: too small to test)" * bool(found.too_small)
    if not found.gaps:
        return "continuum", f"No distinct {groups} could be shown{untested}"
    if not (untested or found.distinct) and found.members < ENOUGH * k:
        untested = f", though in {groups} this small a real gap may not show"
    value = "distinct" if found.distinct else "continuum"
    return value, f"The {k} {groups} are {_gaps_in_words(found, grouping)}{untested}"


def _gaps_in_words(found: Structure, grouping: Grouping) -> str:
    parted, pairs = sum(found.gaps.values()), len(found.gaps)
    joined = [island for island in found.islands if len(island) > 1]
    if not parted:
        return "bands of a continuum, with no clear gaps between them"
    if not joined:
        return "distinct, with real gaps between them"
    count = f"{parted} of the {pairs} pairs of neighbours"
    if not found.distinct:
        return f"mostly bands of a continuum, with clear gaps between only {count}"
    if len(joined) == 1 < len(found.islands):
        return (
            f"partly distinct: there are real gaps, but {grouping.called(joined[0])} run together"
        )
    return f"partly distinct, with real gaps between {count}"


def _graded(value: float, words: Mapping[float, str], otherwise: str) -> str:
    return next((word for least, word in words.items() if value >= least), otherwise)
