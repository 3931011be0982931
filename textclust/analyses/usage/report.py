"""The tables behind the first page: the patterns' traits, and each user's pattern and features."""

import re
from dataclasses import replace

import numpy as np
import pandas as pd

from textclust.algorithms.groups import UNASSIGNED
from textclust.analyses.usage import steps
from textclust.analyses.usage.options import UsageOptions
from textclust.analyses.usage.outcomes import INACTIVE
from textclust.analyses.usage.study import Study
from textclust.findings.known import Truth
from textclust.findings.naming import titles
from textclust.result import (
    PRIVATE,
    About,
    Attachment,
    Chart,
    Column,
    Result,
    Score,
    Table,
    alike,
    verbatim,
)
from textclust.scoring.labels import label_scores
from textclust.wording import counted, listed

KEY = f"{PRIVATE}names-key.csv"
FEATURES = "features.csv"
USERS_IN_FEATURE_SHEET = 5000
REFERENCE = (
    "Xu, B., & Recker, M. (2012). Teaching analytics: A clustering and triangulation study of "
    "digital library user data. Educational Technology & Society, 15(3), 103-115."
)


def reasons(study: Study) -> list[str | None]:
    """For each unmatched user, the themes of their closest pattern that they lack."""
    if not study.selection.chosen:
        return ["no pattern was found"] * len(study.labels)
    found: list[str | None] = [None] * len(study.labels)
    for label, themes in enumerate(study.telling_first):
        features = study.table.columns[[theme.feature for theme in themes]].to_numpy()
        lacks = ~np.column_stack([theme.holds(study.levels) for theme in themes])
        for user in np.flatnonzero((study.nearest == label) & (study.labels == UNASSIGNED)):
            found[user] = f"differs from pattern {label + 1} in {listed(features[lacks[user]], 3)}"
    return found


def described(result: Result, study: Study, options: UsageOptions) -> Result:
    names, members = titles(result.groups), _members(result, study)
    in_order = members.sort_values("id", key=_in_natural_order, ignore_index=True)
    result = steps.with_diagnostics(replace(result, members=in_order), study)
    tables = [_patterns(result, study), _typical(study, names), *steps.tables(study, options)]
    features = _features(study)
    files: dict[str, bytes | Attachment] = {FEATURES: Attachment(_csv(features), About.MEMBERS)}
    if len(members) <= USERS_IN_FEATURE_SHEET:
        title, columns = "Features of each user", alike({**verbatim(features), "id": ""})
        tables.append(
            Table(
                "features", title, features, columns=columns, about=About.MEMBERS, reader="checks"
            )
        )
    notes = [*study.features.notes, *steps.cautions(study)]
    key = members[["id", "closest", "closest_name"]].copy()
    key.insert(1, "name", study.table.index.append(study.inactive))
    if (hidden := key["id"] != key["name"]).any():
        files[KEY] = _csv(key[hidden])
        notes.append("Users' names are replaced by codes. --show-names keeps the names.")
    return replace(result, attachments=files).extended(
        summary=[*_summary(study, options), *_staff(study)],
        tables=tables,
        charts=[_chart(study, names)] if names else [],
        notes=notes,
        methods=[*study.features.methods, *steps.methods(study, options)],
        references=[REFERENCE],
    )


def _members(result: Result, study: Study) -> pd.DataFrame:
    """Add each user's closest pattern, and a row for each of the inactive."""
    members = result.members.copy()
    closest = pd.Series(study.nearest + 1, dtype="Int64").mask(study.nearest == UNASSIGNED)
    members.insert(2, "closest", closest)
    names = closest.map(result.groups.set_index("group")["name"]).astype("str")
    members.insert(3, "closest_name", names)
    members = members.reindex(range(len(study.all_ids))).assign(id=study.all_ids)
    members.loc[len(study.table) :, ["closest_name", "reason"]] = [INACTIVE, "not in the log"]
    return members


def _staff(study: Study) -> list[str]:
    accounts = counted(len(study.features.staff), "staff or system account")
    sentence = f"Left out: {accounts}, known by acts such as grading. --keep-staff keeps them."
    return [sentence] if study.features.staff else []


def with_closest_accuracy(result: Result, study: Study, known: Truth) -> Result:
    """Add the accuracy of `closest`, since the shared scores count unmatched users as wrong."""
    if not len(known.positions) or not study.selection.chosen:
        return result
    scores = label_scores(study.nearest[known.positions], known.labels, len(result.groups))
    accuracy = scores.overall["accuracy"]
    reading = "Accuracy when every user is counted with their closest pattern."
    more = f" Unmatched users count as wrong; by their closest pattern, accuracy is {accuracy:.2f}."
    summary = tuple(sentence + more * sentence.startswith("Against") for sentence in result.summary)
    score = Score("closest_accuracy", accuracy, reading, "Accuracy of closest")
    return replace(result, summary=summary).extended(scores=[score])


def _in_natural_order(ids: pd.Series) -> pd.Series:
    return ids.str.zfill(int(ids.str.len().max()))


def _summary(study: Study, options: UsageOptions) -> list[str]:
    users, matched = len(study.labels), int((study.labels != UNASSIGNED).sum())
    sentences = [stop] if (stop := steps.what_stopped(study, options)) else []
    if matched:
        rest = " The others are counted with the closest." * (matched < users)
        sentences.append(
            f"{matched:,} of {counted(users, 'user')} ({matched / users:.0%}) have every trait of "
            f"a pattern.{rest}"
        )
    return sentences


def _patterns(result: Result, study: Study) -> Table:
    selection, roles = study.selection, list(study.features.roles.values())
    frame = result.groups[["group", "name", "size", "share"]].assign(
        closest_users=[int((study.nearest == at).sum()) for at in range(len(selection.chosen))],
        traits=[study.in_words(themes) for themes in study.telling_first],
        themes=[len(themes) for themes in selection.patterns],
        roles=[listed(sorted({roles[t.feature] for t in themes})) for themes in selection.patterns],
        classes=[itemset.classes.bit_count() for itemset in selection.chosen],
    )
    note = (
        "A user is in a pattern when all of its traits hold, so nobody is in two. Of the itemsets "
        "of a balanced size, these cover the most roles, then have the most telling themes."
    )
    columns: list[Column | str] = [
        *("group", "name", "traits", "themes", "roles"),
        Column("size", "Users with every trait"),
        Column("share", format="percent"),
        Column("closest_users", "Users closest to it"),
        Column("classes", "Latent classes that show it"),
    ]
    note = note if len(frame) else "No pattern qualified. The table of steps shows why."
    return Table(
        "patterns",
        "Patterns in detail",
        frame,
        note,
        columns=columns,
        about=About.MEMBERS,
        reader="checks",
    )


def _typical(study: Study, names: list[str]) -> Table:
    table = study.table
    medians = {names[at]: table[study.nearest == at].median() for at in study.shown_order}
    frame = pd.DataFrame({"role": study.features.roles, **medians, "all_users": table.median()})
    return Table(
        "typical_users",
        "A typical user of each pattern",
        frame.loc[table.columns].reset_index(names="feature"),
        "The median of each feature: half of those closest to the pattern have this much or less.",
        columns=["feature", "role", *alike(verbatim(names)), "all_users"],
        about=About.MEMBERS,
    )


def _chart(study: Study, names: list[str]) -> Chart:
    means = {names[at]: study.ranks[study.nearest == at].mean().round() for at in study.shown_order}
    return Chart(
        "heatmap",
        "How much each pattern does of each thing",
        pd.DataFrame(means).reset_index(names="feature"),
        "feature",
        tuple(means),
        limits=(0, 100),
        note="The average rank of the pattern's users among all users, from 0 (the least) to 100 "
        "(the most).",
        front=study.features.activity is None,
        about=About.MEMBERS,
    )


def _features(study: Study) -> pd.DataFrame:
    table = study.table.set_axis(study.ids).sort_index(key=_in_natural_order).convert_dtypes()
    return table.rename(columns={"id": "id (feature)"}).reset_index(names="id")


def _csv(frame: pd.DataFrame) -> bytes:
    """Write CSV that Excel opens as UTF-8, with no text that it would take for a formula."""
    formula, quoted = r"^([=+@\t\r]|-\d*\D)", r"'\1"
    header = [re.sub(formula, quoted, name) for name in frame]
    texts = frame.select_dtypes("str").items()
    safe = frame.assign(
        **{name: cells.str.replace(formula, quoted, regex=True) for name, cells in texts}
    )
    return safe.to_csv(index=False, header=header, lineterminator="\n").encode("utf-8-sig")
