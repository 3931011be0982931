"""Step 6: the combinations of themes that many classes share.

Sets of themes, classes and users are the bits of integers, so an intersection is one operation.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from textclust.analyses.usage.themes import Theme

MOST_OF_A_SIZE = 500
"""Itemsets double with each theme. Past this many, only the fullest of each class grow further."""


class Itemset(NamedTuple):
    themes: int
    classes: int
    users: int
    excluded: int
    """The themes that no user of this itemset can have."""
    roles: int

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
    themes = sorted({theme for its in classes for theme in its})
    singles = [
        Itemset(
            1 << position,
            _bits([theme in its for its in classes]),
            _bits(theme.holds(levels)),
            _bits([theme.excludes(other) for other in themes]),
            1 << roles.index(roles[theme.feature]),
        )
        for position, theme in enumerate(themes)
    ]
    found: list[Itemset] = []
    complete, last = True, [Itemset(0, -1, -1, 0, 0)]
    while last := _grown(last, singles, least_classes, least_users):
        if len(last) > most:
            complete, last = False, _fullest(last, len(classes), most)
        found += last
    return Itemsets(themes, found, complete)


def _bits(flags: Sequence[bool] | np.ndarray) -> int:
    return int.from_bytes(np.packbits(flags, bitorder="little").tobytes(), "little")


def _grown(
    itemsets: list[Itemset], singles: list[Itemset], least_classes: int, least_users: int
) -> list[Itemset]:
    grown, tried = [], {itemset.themes for itemset in itemsets}
    for themes, classes, users, excluded, roles in itemsets:
        for one in singles:
            shared, more = classes & one.classes, themes | one.themes
            if shared.bit_count() >= least_classes and more not in tried:
                tried.add(more)
                if (matched := users & one.users).bit_count() >= least_users:
                    grown.append(
                        Itemset(more, shared, matched, excluded | one.excluded, roles | one.roles)
                    )
    return grown


def _fullest(itemsets: list[Itemset], classes: int, most: int) -> list[Itemset]:
    """Each class keeps its share of the places, so that no kind of user is crowded out."""
    places, kept = [max(most // 25, 1)] * classes, []
    open_classes = (1 << classes) - 1
    for itemset in sorted(itemsets, key=lambda one: (-one.roles.bit_count(), -one.size)):
        if itemset.classes & open_classes:
            kept.append(itemset)
            for position in positions(itemset.classes & open_classes):
                places[position] -= 1
                open_classes ^= (not places[position]) << position
    return kept
