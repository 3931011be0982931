"""What the user's labels and profiles add to a report."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from sklearn.metrics import cohen_kappa_score

from textclust.codes import matching
from textclust.disclosure.people import People
from textclust.errors import InputError
from textclust.findings.grouping import Grouping
from textclust.findings.naming import titles, told_apart
from textclust.findings.profiles import BCH, BCH_METHOD, against_variables
from textclust.findings.profiles import METHOD as PROFILE_METHOD
from textclust.options import Options
from textclust.result import About, Column, Groups, Result, Score, Table, alike
from textclust.scoring.labels import LabelScores, label_scores
from textclust.scoring.variables import REFERENCE as HOLM
from textclust.wording import counted, listed, quoted

MOST_LABELS = 500
TITLES = {"label_scores": "Scores by label", "confusion": "Labels against groups"}
READINGS = {
    "accuracy": ("Accuracy", "The share that is in the group matched to its label, from 0 to 1."),
    "recall": ("Recall", "The share of a label that its group holds, averaged over labels."),
    "f1": ("F1", "Balances how complete and how pure each label's group is; 1 is perfect."),
    "ari": ("Adjusted Rand index", "Agreement with the labels: 1 is perfect, 0 is chance."),
    "nmi": ("Normalised mutual information", "How much groups tell of labels, from 0 to 1."),
}


@dataclass(frozen=True)
class Truth:
    """The members to score, by position, and their labels."""

    positions: np.ndarray
    labels: np.ndarray
    notes: tuple[str, ...] = ()
    absence: str = ""
    """Why there are none."""
    strays: int = 0
    """How many labels are for no member."""
    meanings: Sequence[str | None] = ()
    """The groups' own, unless the labels are in other words altogether."""
    people: People | None = None
    """Who is behind the members to score, unless they are words or courses."""

    def listable(self, groups: np.ndarray) -> np.ndarray:
        """Return a mask of the members with enough people of their label and in their group.

        A table by label has the others in no total, so that subtraction does not show them.
        """
        kept = np.ones(len(groups), dtype=bool)
        while self.people and kept.any():
            remaining = self.people.among(kept)
            if (
                enough := remaining.enough(groups[kept]) & remaining.enough(self.labels[kept])
            ).all():
                break
            kept[kept] = enough
        return kept

    def about(self, labels: Iterable[str]) -> About | Groups:
        """Return whom a table with a row for each of these labels is about."""
        if self.people is None:
            return About.NOBODY
        behind = dict(zip(self.labels, self.people.behind(self.labels), strict=True))
        return Groups(np.array([behind[label] for label in labels]))


def truth(grouping: Grouping, labels: pd.Series | None, min_people: int) -> Truth:
    """Return the labels that may score the grouping. It is an error if none is for any member."""
    if labels is None or labels.isna().all():
        return Truth(np.empty(0, int), np.empty(0), absence="no labels were given")
    labels = labels.dropna()
    rows, notes = _joined(grouping, labels.index, "labels")
    scored, absence = rows >= 0, ""
    if not scored.any():
        raise InputError(
            f"{notes[0]} That is all of them, so nothing can be scored. The labels need the same "
            f"ids as the {grouping.member_noun}.",
            option="labels",
        )
    if grouping.guided is not None and (guided := int((scored & grouping.guided).sum())):
        scored, absence = scored & ~grouping.guided, "every label guided the grouping"
        notes += (f"{counted(guided, 'label')} guided the grouping, and so did not score it.",)
    people = None if grouping.about is About.NOBODY else grouping.people(min_people)
    if people and 0 < people.count(scored) < min_people:
        absence = f"fewer than {min_people} people have a label"
        return Truth(np.empty(0, int), np.empty(0), notes, absence)
    found = labels.astype(str).to_numpy()[rows[scored]]
    if len(set(found)) > MOST_LABELS:
        raise InputError(
            f"The labels have {len(set(found)):,} different values, and at most {MOST_LABELS} can "
            "be scored. The column after the id should hold each one's known group.",
            option="labels",
        )
    meanings = grouping.meanings
    if not grouping.levels and not matching(found, filter(None, meanings)):
        meanings = ()
    strays = len(labels) - len(set(rows[rows >= 0]))
    return Truth(
        np.flatnonzero(scored),
        found,
        notes,
        absence,
        strays,
        meanings,
        people and people.among(scored),
    )


def with_labels(result: Result, grouping: Grouping, known: Truth) -> Result:
    """Add the scores against labels, or why there are none."""
    if not len(known.positions):
        reading = f"Not applicable: {known.absence}."
        scores = [Score(name, None, reading, label) for name, (label, _) in READINGS.items()]
        return result.extended(scores=scores, notes=known.notes, last=True)
    groups = grouping.labels[known.positions]
    found = label_scores(groups, known.labels, len(grouping.names), known.meanings)
    count, total = len(known.positions), len(grouping.ids)
    whom = (f"{count:,} of {total:,} " if count < total else f"all {total:,} ") + result.member_noun
    how = _pairing(grouping, known, found)
    kappa = _kappa(grouping, known)
    figures = [f"accuracy is {found.overall['accuracy']:.2f}", f"F1 {found.overall['f1']:.2f}"]
    figures += [f"weighted kappa {score.value:.2f}" for score in kappa if score.value is not None]
    sentence = (
        f"Against the known labels of {whom}, matched {how}, {listed(figures)}, where 1 is "
        f"perfect. Giving all the commonest label has an accuracy of "
        f"{found.by_label['members'].max() / count:.2f}."
    )
    if known.strays:
        sentence += f" Not scored: {counted(known.strays, 'label')} with an unknown id."
    scores = [
        Score(name, found.overall[name], text, label) for name, (label, text) in READINGS.items()
    ]
    return result.extended(
        summary=[sentence],
        scores=[*scores, *kappa],
        tables=_label_tables(groups, known, result.groups),
        notes=known.notes,
        methods=[
            f"Groups were matched one to one to the known labels of {whom} "
            f"{how.replace('best fit', 'the Hungarian method')}, counting the unassigned as wrong; "
            "recall and F1 are means over labels."
        ],
        last=True,
    )


def _pairing(grouping: Grouping, known: Truth, found: LabelScores) -> str:
    """Return how groups and labels were matched, in words."""
    common = known.labels[known.people.enough(known.labels)] if known.people else known.labels
    rest = sorted(set(common) - set(found.by_name))
    if not any(known.meanings):
        return "by best fit" + " as no name is shared" * any(grouping.meanings)
    if grouping.levels or not rest:
        return "by name"
    if all(known.meanings):
        return f"by name (none of the {grouping.group_noun} is called {quoted(rest, 3, 'or')})"
    return f"by name, and {quoted(rest, 3)} by best fit"


def _kappa(grouping: Grouping, known: Truth) -> list[Score]:
    """Return the weighted kappa, if the groups are ordered levels."""
    if not grouping.levels:
        return []
    step = {level: at for at, level in enumerate(grouping.levels)}
    pairs = [
        (step[str(grouping.meanings[group])], step[label])
        for group, label in zip(grouping.labels[known.positions], known.labels, strict=True)
        if group >= 0
    ]
    value = np.nan
    if len(pairs) > 1 and np.ptp(pairs) > 0:
        steps = list(step.values())
        value = float(cohen_kappa_score(*np.transpose(pairs), labels=steps, weights="quadratic"))
    reading = (
        f"Agreement on the level of {len(pairs):,} {grouping.member_noun}, where a miss counts by "
        "the square of its steps: 1 is perfect, 0 is chance, and under 0 is worse."
    )
    if np.isnan(value):
        reading = f"Not applicable: it needs {grouping.member_noun} at different levels."
    return [Score("weighted_kappa", None if np.isnan(value) else value, reading, "Weighted kappa")]


def with_profiles(
    result: Result, grouping: Grouping, profiles: pd.DataFrame, options: Options
) -> Result:
    """Add the comparison of the groups on other variables."""
    rows, notes = _joined(grouping, profiles.index, "profiles")
    groups = pd.Categorical.from_codes(
        grouping.labels[rows >= 0], told_apart(list(result.groups["name"]))
    )
    found = against_variables(
        pd.Series(groups),
        profiles.iloc[rows[rows >= 0]],
        grouping.people(options.min_people).among(rows >= 0),
        options.seed,
        grouping.group_noun,
        grouping.numbers,
        None if grouping.class_weights is None else grouping.class_weights[rows >= 0],
    )
    corrected = grouping.class_weights is not None
    return result.extended(
        summary=[found.summary],
        tables=[found.tests, found.details],
        notes=notes,
        methods=[PROFILE_METHOD, *[BCH_METHOD] * corrected],
        references=[HOLM, *[BCH] * corrected],
        last=True,
    )


def _joined(grouping: Grouping, ids: pd.Index, what: str) -> tuple[np.ndarray, tuple[str, ...]]:
    """Return each member's row among `ids`, or -1, and a note on the ids that match no member."""
    keys = list(grouping.ids if grouping.keys is None else grouping.keys)
    codes = ids.tolist()
    found = matching(codes, keys)
    row_of = {found[code]: row for row, code in enumerate(codes) if code in found}
    rows = np.array([row_of.get(key, -1) for key in keys], dtype=int)
    strays = sorted(code for code in codes if code not in found)
    if not strays:
        return rows, ()
    # The ids in the user's file may be names, or those of people who are not in this report.
    if found and what == "labels" and grouping.about is About.NOBODY:
        examples = f": {quoted(strays)}"
    elif found or grouping.keys is not None:
        examples = ""
    else:
        examples = f", which go by ids such as {quoted(sorted(keys)[:2])}"
    count = counted(len(strays), "id")
    note = f"Among the {what}, {count} matched none of the {grouping.member_noun}{examples}."
    return rows, (note,)


def _label_tables(placed: np.ndarray, known: Truth, groups: pd.DataFrame) -> list[Table]:
    if not (kept := known.listable(placed)).any():
        note = "Too few people share a label and a group for these to be shown."
        frame = pd.DataFrame(columns=["label"])
        return [
            Table(name, title, frame, note, columns=["label"], about=About.NOBODY)
            for name, title in TITLES.items()
        ]
    found = label_scores(placed[kept], known.labels[kept], len(groups), known.meanings)
    about = known.about(found.by_label["label"])
    some = f" Left out: {(~kept).sum():,} with a rare label or in a small group." * (not kept.all())
    headers = dict(zip("group_" + groups["group"].astype(str), titles(groups), strict=True))
    numbers = found.by_label["group"].map(dict(enumerate(groups["group"], 1))).astype("Int64")
    confusion = pd.DataFrame(found.confusion, columns=[*headers, "unassigned"])
    confusion = confusion if confusion["unassigned"].any() else confusion[list(headers)]
    most = float(found.confusion.max())
    counts = alike(headers | {"unassigned": ""}, shading=(-most, most))  # Zero is then neutral.
    confusion.insert(0, "label", found.by_label["label"])
    return [
        Table(
            "label_scores",
            TITLES["label_scores"],
            found.by_label.assign(group=numbers),
            note="Precision is the share of the matched group that has the label, recall the share "
            "of the label that is in the group. Accuracy sets one label against all the rest."
            + some,
            columns=[
                *("label", Column("group", "Matched group"), "members", "accuracy"),
                *alike({"precision": "", "recall": "", "f1": "F1"}, shading=(0.0, 1.0)),
            ],
            about=about,
            reader="checks",
        ),
        Table(
            "confusion",
            TITLES["confusion"],
            confusion,
            note=f"How many with each known label fell in each group.{some}",
            columns=["label", *counts],
            about=about,
            reader="checks",
        ),
    ]
