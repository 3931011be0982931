"""Step 6: the combinations of themes that many classes share.

Sets of themes, classes and users are the bits of integers, so an intersection is one operation.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from math import log
from typing import NamedTuple

import numpy as np

from textclust.analyses.usage.themes import Theme

MOST_OF_A_SIZE = 500
"""Itemsets double with each theme. Past this many, only the most promising grow further."""


class Itemset(NamedTuple):
    themes: int
    classes: int
    users: int
    excluded: int
    """The themes that no user of this itemset can have."""
    roles: int
    weight: float
    """A theme weighs the more, the fewer users have it: one that all have says nothing."""

    @property
    def size(self) -> int:
        return self.users.bit_count()

    def excludes(self, other: "Itemset") -> bool:
        return bool(self.excluded & other.themes)


@dataclass(frozen=True)
class Itemsets:
    themes: list[Theme]
    found: list[Itemset]
    complete: bool

    def themes_of(self, itemset: Itemset) -> list[Theme]:
        return [self.themes[position] for position in positions(itemset.themes)]


def positions(bits: int) -> Iterator[int]:
    while bits:
        yield (bits & -bits).bit_length() - 1
        bits &= bits - 1


def frequent_itemsets(
    classes: Sequence[Sequence[Theme]],
    levels: np.ndarray,
    roles: Sequence[str],
    least_classes: int,
    least_users: int,
    most: int = MOST_OF_A_SIZE,
) -> Itemsets:
    """Itemsets that too few users match are never grown, since a theme more only loses users."""
    themes = sorted({theme for held in classes for theme in held})
    singles = [
        Itemset(
            1 << position,
            bits_of([theme in held for held in classes]),
            bits_of(theme.holds(levels)),
            bits_of([theme.excludes(other) for other in themes]),
            1 << roles.index(roles[theme.feature]),
            -log(theme.holds(levels).mean()),
        )
        for position, theme in enumerate(themes)
    ]
    found: list[Itemset] = []
    complete, last = True, [Itemset(0, -1, -1, 0, 0, 0)]
    while last := _grown(last, singles, least_classes, least_users):
        if len(last) > most:
            complete, last = False, _promising(last, len(classes), most)
        found += last
    return Itemsets(themes, found, complete)


def bits_of(flags: Sequence[bool] | np.ndarray) -> int:
    return int.from_bytes(np.packbits(flags, bitorder="little").tobytes(), "little")


def _grown(
    itemsets: list[Itemset], singles: list[Itemset], least_classes: int, least_users: int
) -> list[Itemset]:
    grown, tried = [], {itemset.themes for itemset in itemsets}
    for themes, classes, users, excluded, roles, weight in itemsets:
        for one in singles:
            shared, more = classes & one.classes, themes | one.themes
            if shared.bit_count() >= least_classes and more not in tried:
                tried.add(more)
                if (matched := users & one.users).bit_count() >= least_users:
                    rest = excluded | one.excluded, roles | one.roles, weight + one.weight
                    grown.append(Itemset(more, shared, matched, *rest))
    return grown


def _promising(itemsets: list[Itemset], classes: int, most: int) -> list[Itemset]:
    """Those with weight and users to spare, in variety: each class has its share of the places,
    and each itemset must pair two themes anew, since other patterns may have to differ in those."""
    places, open_classes = [most // 5] * classes, (1 << classes) - 1
    paired: dict[int, int] = defaultdict(int)
    kept = []
    for itemset in sorted(itemsets, key=lambda one: -one.weight - log(one.size)):
        if itemset.classes & open_classes and any(
            itemset.themes & ~paired[theme] for theme in positions(itemset.themes)
        ):
            kept.append(itemset)
            for theme in positions(itemset.themes):
                paired[theme] |= itemset.themes
            for position in positions(itemset.classes & open_classes):
                places[position] -= 1
                open_classes ^= (not places[position]) << position
    return kept
