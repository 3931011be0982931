"""Each pattern's name, and what its users do, in plain words."""

from collections import Counter

import numpy as np
import pandas as pd

from textclust.analyses.usage.study import Study
from textclust.analyses.usage.themes import Theme
from textclust.findings.naming import told_apart
from textclust.wording import counted, listed

TRAITS_IN_BRIEF = 5
LONG_TRAIT = 28
MARKED_RANK = 12
"""How far from the middle rank, 50, a pattern's users must be to do more or less of something."""
MARKED_SHARE = 0.1
"""How much larger a part of their events a kind must be than of other users', to be favoured."""


def pattern_names(study: Study) -> list[str]:
    """Name patterns by how active they are and what they favour, or else by two traits."""
    traits = [_telling_traits(study, themes) for themes in study.telling_first]
    if (ranks := study.activity_ranks) is None:
        names = [", ".join(words) for words in traits]
    else:
        names = [
            _activity_level(ranks, label)
            + (f", favours '{kind}'" if (kind := _favourite(study, label)) else "")
            for label in range(len(traits))
        ]
        uses = Counter(names)
        names = [
            f"{name}, {words[0]}" if uses[name] > 1 else name
            for name, words in zip(names, traits, strict=True)
        ]
    return told_apart([name[0].upper() + name[1:] for name in names])


def describe_users(study: Study, label: int) -> str:
    """Say what the users who are closest to a pattern do, in medians."""
    table, inside = study.table, study.nearest == label
    median, others = table[inside].median(), table[~inside].median()
    sentences, features = [], table.columns
    if activity := study.features.activity:
        days = activity.users["days"][table.index[inside]].median()
        sentences.append(f"Typically active on {counted(int(days), 'day')}.")
        features = features.drop(["Active days", *study.features.spans], errors="ignore")
    standing = study.ranks.loc[inside, features].mean() - 50
    for word, sign in (("More", 1), ("Less", -1)):
        marked = (sign * standing)[sign * (median - others)[features] > 0]
        figures = [
            f"'{name}' ({_plain(median[name])} against {_plain(others[name])})"
            for name in marked[marked >= MARKED_RANK].nlargest(2).index
        ]
        if figures:
            sentences.append(f"{word} than the others: {listed(figures)}.")
    if len(sentences) == bool(activity):
        sentences.append("Near the middle in all that they do.")
    return " ".join(sentences)


def brief_traits(study: Study) -> list[str]:
    """List the first few traits of each pattern."""

    def shortened(themes: list[Theme]) -> str:
        more = len(themes) - TRAITS_IN_BRIEF
        return study.in_words(themes[:TRAITS_IN_BRIEF]) + f"; and {more} more" * (more > 0)

    return [
        f"Counting only those with every trait: {shortened(themes)}."
        for themes in study.telling_first
    ]


def _activity_level(ranks: pd.Series, label: int) -> str:
    if ranks[label] >= 50 + MARKED_RANK:
        return "most active" if label == ranks.index[0] else "quite active"
    if ranks[label] <= 50 - MARKED_RANK:
        return "least active" if label == ranks.index[-1] else "less active"
    return "moderately active"


def _favourite(study: Study, label: int) -> str | None:
    """Find the kind of event that a pattern's users do often, and out of proportion."""
    counts, inside = study.table.filter(study.features.counts), study.nearest == label
    shares = counts.div(counts.sum(axis=1), axis=0)
    lead = shares[inside].mean() - shares[~inside].mean()
    lead = lead[(lead >= MARKED_SHARE) & (study.ranks.loc[inside, lead.index].mean() > 50)]
    return lead.idxmax() if len(lead) else None


def _telling_traits(study: Study, themes: list[Theme]) -> list[str]:
    """Choose two themes: short ones, and extremes unless the pattern is middling."""
    traits = [_graded(study, theme) for theme in themes[:TRAITS_IN_BRIEF]]
    middling = 2 * sum("medium" in trait for trait in traits) > len(traits)
    traits.sort(key=lambda trait: (len(trait) > LONG_TRAIT, ("medium" in trait) != middling))
    return traits[:2]


def _graded(study: Study, theme: Theme) -> str:
    """Put a theme as `high sessions`, or `no 'A file has been uploaded'`."""
    top = study.levels[:, theme.feature].max()
    ends = ["low" if at == 0 else "high" if at == top else "medium" for at in theme[1:]]
    grade = "no" if study.values(*theme) == "0" else " to ".join(dict.fromkeys(ends))
    name = study.table.columns[theme.feature]
    if len(name.split()) > 2 or name in study.features.counts:
        return f"{grade} '{name}'"
    return f"{grade} {name.lower() if name[1:].islower() else name}"


def _plain(value: float) -> str:
    return f"{value:,.0f}" if abs(value) >= 100 else np.format_float_positional(value, 2, trim="-")
