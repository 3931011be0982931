"""From a grouping to the result that every analysis starts its report with."""

import numpy as np
import pandas as pd

from textclust.algorithms.groups import UNASSIGNED
from textclust.findings.columns import widened
from textclust.findings.comparison import with_comparison
from textclust.findings.grouping import Grouping, Known
from textclust.findings.known import truth, with_labels, with_profiles
from textclust.findings.renaming import renaming
from textclust.findings.verdict import separation_scores, stability_score, structure_score, verdict
from textclust.options import Options
from textclust.progress import announce
from textclust.result import Named, Result, Score
from textclust.scoring import stability
from textclust.scoring.categories import structure_of_answers
from textclust.scoring.pairs import PAIR_ROWS, PairScores, margins, pair_scores
from textclust.scoring.smoothing import is_coarse
from textclust.scoring.structure import STRUCTURE_ROWS, Structure, structure


def assess(grouping: Grouping, options: Options, known: Known) -> Result:
    """Return a result with the members, the groups, the verdict and every shared score."""
    labelled = truth(grouping, known.labels, options.min_people)
    renamed = renaming(grouping, options)
    names = renamed.names
    stabilities = _stabilities(grouping, options)
    result = Result(
        options.analysis,
        options.title,
        _members(grouping, names),
        _groups(grouping, names, stabilities),
        scores=Named(
            [
                Score(
                    "k",
                    len(names),
                    f"The number of {grouping.group_noun}.",
                    grouping.group_noun.capitalize(),
                )
            ]
        ),
        provenance={"named": renamed.marks} if renamed.marks else {},
        member_noun=grouping.member_noun,
        group_noun=grouping.group_noun,
        groups_about=grouping.about,
    )
    announce(f"Scoring the {grouping.group_noun}")
    separation = PairScores(np.nan, np.nan)
    if grouping.features is not None:
        separation = pair_scores(grouping.features, grouping.labels, grouping.metric, options.seed)
    result = _with_verdict(result, grouping, separation, stabilities, options)
    result = result.extended(summary=renamed.changes)
    result = _with_separation(result, grouping, separation)
    result = with_labels(result, grouping, labelled)
    if known.profiles is not None:
        result = with_profiles(result, grouping, known.profiles, options)
    if options.compare:
        result = with_comparison(result, grouping, labelled, options.seed)
    return result


def _stabilities(grouping: Grouping, options: Options) -> np.ndarray | None:
    if not options.stability or grouping.refit is None or len(grouping.names) < 2:
        return None
    return stability.stabilities(grouping.labels, grouping.refit, grouping.resamples, options.seed)


def _members(grouping: Grouping, names: list[str]) -> pd.DataFrame:
    labels, confidence = grouping.labels, grouping.confidence
    if confidence is None and grouping.features is not None and len(names) > 1:
        confidence = margins(grouping.features, labels, grouping.metric)
        # A member that is alone in its group is its own centre, which shows nothing.
        confidence = np.where(np.bincount(labels + 1)[labels + 1] > 1, confidence, np.nan)
    members = pd.DataFrame(
        {
            "id": pd.array(list(grouping.ids), dtype="str"),
            "group": pd.array([*grouping.numbers, None], dtype="Int64")[labels],
            "name": pd.array(np.array([*names, None], dtype=object)[labels], dtype="str"),
            "confidence": np.nan if confidence is None else np.asarray(confidence, dtype=float),
            "reason": pd.array(
                [None] * len(labels) if grouping.reasons is None else list(grouping.reasons), "str"
            ),
        }
    )
    return members if grouping.details is None else widened(members, grouping.details)


def _groups(grouping: Grouping, names: list[str], stabilities: np.ndarray | None) -> pd.DataFrame:
    sizes = np.bincount(grouping.labels[grouping.labels != UNASSIGNED], minlength=len(names))
    return pd.DataFrame(
        {
            "group": np.array(grouping.numbers, dtype=np.int64),
            "name": pd.array(names, dtype="str"),
            "size": sizes,
            "share": 100 * sizes / max(len(grouping.labels), 1),
            "profile": pd.Series(grouping.profiles, dtype="str").reindex(range(len(names))),
            "stability": np.nan if stabilities is None else stabilities,
        }
    )


def _structure(grouping: Grouping, seed: int) -> Structure | None:
    rows = grouping.features if grouping.structure_features is None else grouping.structure_features
    if grouping.structure or rows is None or not len(grouping.names):
        return grouping.structure
    found = structure(rows, grouping.labels, grouping.metric, seed)
    if found.distinct or not found.gaps or not is_coarse(rows):
        return found
    # Undoing such coarse steps also closes real gaps, so the values get a look as categories.
    second = structure_of_answers(pd.DataFrame(rows).astype("category"), grouping.labels, seed)
    return second if second.distinct else found


def _with_verdict(
    result: Result,
    grouping: Grouping,
    separation: PairScores,
    stabilities: np.ndarray | None,
    options: Options,
) -> Result:
    found, methods, members = _structure(grouping, options.seed), [], grouping.member_noun
    was_searched = getattr(options, "k", 1) is None
    score = structure_score(found, separation, grouping, was_searched)
    if found and score.value and len(grouping.names) > 1:
        sampled = f", in a seeded sample of {STRUCTURE_ROWS:,}" if found.sampled else ""
        methods.append(
            f"Neighbouring {grouping.group_noun} counted as distinct where held-out {members}, "
            f"projected on the line between the two centres, thinned out between them{sampled}."
        )
    is_measured = stabilities is not None and not np.isnan(stabilities).all()
    if is_measured:
        methods.append(
            f"Stability is the mean best Jaccard overlap in {grouping.resamples} refits on random "
            f"subsets of {stability.resample_size(len(grouping.ids)):,} {members} (Hennig, 2007)."
        )
    return result.extended(
        summary=[verdict(score, stabilities, grouping)],
        scores=[score, stability_score(stabilities, grouping, options.stability)],
        methods=methods,
        references=[stability.REFERENCE] if is_measured else [],
        last=True,
    )


def _with_separation(result: Result, grouping: Grouping, found: PairScores) -> Result:
    note = (
        "Silhouette and proximity-incidence come from a seeded sample of "
        f"{PAIR_ROWS:,} {grouping.member_noun}."
    )
    scores = separation_scores(found, grouping)
    return result.extended(scores=scores, notes=[note] if found.sampled else [], last=True)
