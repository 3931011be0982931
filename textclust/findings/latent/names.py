"""Names and descriptions of latent classes, from the model's estimates."""

import re
from dataclasses import replace
from itertools import accumulate, groupby

import numpy as np

from textclust.algorithms.latent.uncertainty import Estimates
from textclust.findings.latent.traits import Trait, head_counts, traits_of
from textclust.findings.naming import (
    NOTABLE,
    TRAITS_DESCRIBED,
    beside_overall,
    degree_of,
    distinct_names,
)
from textclust.scoring.latent import Classes
from textclust.wording import listed

ITEM = re.compile(r"(.*?[^\W\d_]{2}.*?|.+?\d(?=[._]))[\s._-]*\d+[a-z]?")
"""A numbered item, like `exhaust2` or `Q3_1`, and its stem. A lone letter is no stem."""
NOTABLE_POINTS = 15
"""How much oftener than the rest, in percent, a group gives an answer that describes it."""
MOST_ALTERNATIVES = 3
"""Answers that are joined by `or`, where no single one is true of most of a group."""
SLIGHT = 0.5
"""Standard deviations, under which a name always says `fairly`."""


def describe_classes(
    classes: Classes, people: np.ndarray, min_people: int
) -> tuple[list[str], list[str]]:
    """Return a distinct name, like `High exhaustion, low efficacy`, and a sentence per group."""
    traits = traits_of(classes, people, min_people)
    themes, sizes = _themes(traits), head_counts(classes, people)
    candidates, sentences = [], []
    for group in range(classes.labels.max() + 1):
        names = _names(themes, group, min_people) if sizes[group] >= min_people else None
        candidates.append(["All"] if classes.best.k == 1 else names or ["Too few to describe"])
        sentences.append(_sentence(traits, group, min_people))
    return distinct_names(candidates), sentences


def _themes(traits: list[Trait]) -> list[Trait]:
    """Merge the numbered items of each stem, unless one stem has them all or they disagree."""
    families: dict[str, list[Trait]] = {}
    for trait in traits:
        item = None if trait.is_answer else ITEM.fullmatch(trait.label)
        families.setdefault(item[1] if item else trait.label, []).append(trait)
    themes = []
    for stem, items in families.items():
        standings = np.array([item.standing for item in items])
        mean, enough = standings.mean(axis=0), np.min([item.people for item in items], axis=0)
        # Reversed items, or a stem like `item` that covers several topics, point different ways.
        agree = (mean**2) @ enough >= 0.7 * (standings**2).mean(axis=0) @ enough
        if len(items) == 1 or len(families) == 1 or not agree:
            themes += items
        else:
            estimates = Estimates.normal(mean, mean * np.nan)
            true_of = np.mean([item.true_of for item in items], axis=0)
            merged = replace(items[0], label=stem, estimates=estimates, people=enough)
            themes.append(replace(merged, overall=0, spread=1, true_of=true_of))
    return themes


def _notable(traits: list[Trait], group: int, min_people: int) -> list[Trait]:
    """Return what sets a group apart and is true of most of it: one per column, strongest first."""
    notable = []
    for _, same in groupby(traits, lambda trait: trait.column):
        column = [trait for trait in same if trait.people[group] >= min_people]
        if column and column[0].is_answer:
            frequent = [trait for trait in column if trait.standing[group] > 0]
            frequent.sort(key=lambda trait: -trait.estimates.value[group])
            column = list(accumulate(frequent[:MOST_ALTERNATIVES], _either))
        notable += [t for t in column if _stands_out(t, group) and _is_usual(t, group)][:1]
    return sorted(notable, key=lambda trait: -abs(trait.standing[group]))


def _stands_out(trait: Trait, group: int) -> bool:
    if trait.is_answer:
        # A large group makes most of the whole, so it is set against the rest.
        rest = 1 - trait.people[group] / trait.people.sum()
        return bool(trait.estimates.value[group] - trait.overall > NOTABLE_POINTS * rest > 0)
    return bool(abs(trait.standing[group]) >= NOTABLE)


def _is_usual(trait: Trait, group: int) -> bool:
    """Return whether a trait is true of most of a group's members, and in the model too."""
    in_model = not trait.is_answer or trait.estimates.value[group] > 50
    return bool(in_model and trait.true_of[group] > 0.5)


def _either(first: Trait, second: Trait) -> Trait:
    """Return two answers to one question as one, like `country: Norway or Sweden`."""
    percents = first.estimates.value + second.estimates.value
    overall = first.overall + second.overall
    return replace(
        first,
        label=f"{first.label} or {second.answer}",
        estimates=Estimates.normal(percents, percents * np.nan),
        overall=overall,
        spread=max(overall * (100 - overall), 1) ** 0.5,
        true_of=first.true_of + second.true_of,
    )


def _differs(traits: list[Trait], group: int, min_people: int) -> bool:
    return any(t.people[group] >= min_people and _stands_out(t, group) for t in traits)


def _names(themes: list[Trait], group: int, min_people: int) -> list[str]:
    """Return ever more specific names for one group."""
    notable = _notable(themes, group, min_people)
    if not notable and _differs(themes, group, min_people):
        return ["Mixed answers"]
    if not notable:
        return ["Typical answers" if all(t.is_answer for t in themes) else "Near the average"]

    columns = [theme.column for theme in themes]

    def words(trait: Trait, graded: bool, label: str = "") -> str:
        if trait.is_answer:
            return trait.label
        standing, label = trait.standing[group], label or trait.label
        degree = degree_of(standing) if graded or abs(standing) < SLIGHT else ""
        return f"{degree}{'high' if standing > 0 else 'low'} {label}"

    def name(count: int, graded: bool) -> str:
        chosen = sorted(notable[:count], key=lambda trait: columns.index(trait.column))
        text = ", ".join(words(trait, graded) for trait in chosen)
        return text if chosen[0].is_answer else text[0].upper() + text[1:]

    names = [name(2, False), name(3, False), name(2, True), name(3, True), name(4, True)]
    signs = {np.sign(trait.standing[group]) for trait in notable}
    if len(notable) == len(themes) > 2 and len(signs) == 1 and not any(t.is_answer for t in themes):
        middle = notable[len(notable) // 2]
        names[:2] = [words(middle, graded, "throughout").capitalize() for graded in (False, True)]
    return names


def _sentence(traits: list[Trait], group: int, min_people: int) -> str:
    described = _notable(traits, group, min_people)[:TRAITS_DESCRIBED]
    if not described and _differs(traits, group, min_people):
        return "What sets it apart is true of only some of its members."
    means = [
        f"{t.label} {beside_overall(t.estimates.value[group], t.overall)}"
        for t in described
        if not t.is_answer
    ]
    answers = [
        f"{t.label} ({t.estimates.value[group]:.0f}%, overall {t.overall:.0f}%)"
        for t in described
        if t.is_answer
    ]
    parts = {"On average": means, "Mostly": answers}
    sentences = [f"{opening} {listed(words)}." for opening, words in parts.items() if words]
    return " ".join(sentences) or "Like the whole."
