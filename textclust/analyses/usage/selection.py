"""Step 7: the patterns, chosen among the frequent itemsets."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import ceil

import numpy as np

from textclust.algorithms.groups import UNASSIGNED
from textclust.algorithms.latent.model import Model
from textclust.analyses.usage.itemsets import (
    MOST_OF_A_SIZE,
    Itemset,
    Itemsets,
    bits_of,
    frequent_itemsets,
)
from textclust.analyses.usage.options import UsageOptions
from textclust.analyses.usage.themes import Theme, UserClass, themed_classes

BALANCE = (45, 90)
"""Percent of users, over the number of patterns expected: for three, the paper's 15 to 30."""
WIDE_BALANCE = (5, 95)
CLEAR = 0.85
"""The relative entropy from which a model's classes count as clearly separate."""
MIXING_PENALTY = 8
"""An itemset with a tenth of its users from other classes keeps under half of its weight."""
FIRST_CHOICES = 60


@dataclass(frozen=True)
class Selection:
    classes: list[UserClass]
    least_classes: int
    itemsets: Itemsets
    balance: tuple[float, float]
    widened: bool
    candidates: list[Itemset]
    """Those that are balanced and cohesive, best first."""
    chosen: list[Itemset]

    @property
    def patterns(self) -> list[list[Theme]]:
        return [self.itemsets.themes_of(itemset) for itemset in self.chosen]

    def matches(self, levels: np.ndarray) -> np.ndarray:
        """The pattern of each user who has all of its themes."""
        labels = np.full(len(levels), UNASSIGNED)
        for label, themes in enumerate(self.patterns):
            labels[np.all([theme.holds(levels) for theme in themes], axis=0)] = label
        return labels


def select(
    models: Sequence[Model],
    best: Model,
    levels: np.ndarray,
    roles: Sequence[str],
    options: UsageOptions,
    balance: tuple[float, float],
    most: int = MOST_OF_A_SIZE,
) -> Selection:
    """Limits that the user did not set are widened if they leave too few patterns."""
    classes = themed_classes(models, levels, options.theme_share / 100)
    kept = [user_class.themes for user_class in classes if user_class.kept]
    least_classes = max(ceil(options.support * len(kept) / 100 - 1e-9), 1)

    def within(limits: tuple[float, float], widened: bool) -> Selection:
        smallest = limits[0] if options.smallest is None else options.smallest
        largest = limits[1] if options.largest is None else options.largest
        least, most_users = ceil(smallest * len(levels) / 100 - 1e-9), largest * len(levels) / 100
        itemsets = frequent_itemsets(kept, levels, roles, least_classes, max(least, 1), most)
        candidates = [itemset for itemset in itemsets.found if itemset.size <= most_users]
        if best.relative_entropy >= CLEAR:
            candidates = _cohesive(candidates, best, options.theme_share / 100)
        candidates.sort(key=lambda itemset: merit([itemset]), reverse=True)
        chosen = exclusive(candidates, options.k)
        return Selection(
            classes, least_classes, itemsets, (smallest, largest), widened, candidates, chosen
        )

    usual = within(balance, False)
    if len(usual.chosen) >= (options.k or 2):
        return usual
    wide = within((min(balance[0], WIDE_BALANCE[0]), WIDE_BALANCE[1]), True)
    return wide if len(wide.chosen) > len(usual.chosen) else usual


def _cohesive(itemsets: list[Itemset], best: Model, share: float) -> list[Itemset]:
    """Where classes are clear, an itemset that mixes their users is no pattern, or a worse one."""
    labels = best.posteriors.argmax(axis=1)
    classes = [bits_of(labels == label) for label in range(best.k)]
    found = []
    for itemset in itemsets:
        cohesion = max((itemset.users & users).bit_count() for users in classes) / itemset.size
        if cohesion > share:
            found.append(itemset._replace(weight=itemset.weight * cohesion**MIXING_PENALTY))
    return found


def expected_balance(best: Model, levels: np.ndarray, options: UsageOptions) -> tuple[float, float]:
    """The paper's limits, unless `k` or clearly separate classes call for others."""
    expected, largest = options.k or 3, 0.0
    if best.relative_entropy >= CLEAR:
        classes = themed_classes([best], levels, options.theme_share / 100)
        sizes = [
            user_class.users
            for user_class in classes
            if user_class.kept and _is_marked(user_class, levels.shape[1])
        ]
        expected = options.k or max(len(sizes), 3)
        largest = 100 * max(sizes, default=0) / len(levels)
    return BALANCE[0] / expected, min(max(BALANCE[1] / expected, ceil(largest)), 100)


def _is_marked(user_class: UserClass, features: int) -> bool:
    return 2 * sum(theme.low == theme.high for theme in user_class.themes) > features


def merit(itemsets: Sequence[Itemset]) -> tuple[int, float, int]:
    """Most roles, then most themes by weight, then most users."""
    return (
        sum(itemset.roles.bit_count() for itemset in itemsets),
        round(sum(itemset.weight for itemset in itemsets), 9),
        sum(itemset.size for itemset in itemsets),
    )


def exclusive(candidates: list[Itemset], k: int | None) -> list[Itemset]:
    """Take the best, then the best that excludes all taken, and so on.

    The very best may straddle two others and block both, so several first choices are tried.
    """
    firsts = {itemset.classes: None for itemset in candidates}
    best_of = {itemset.classes: itemset for itemset in reversed(candidates)}
    attempts = []
    for classes in list(firsts)[:: max(len(firsts) // FIRST_CHOICES, 1)]:
        chosen, rest = [best_of[classes]], candidates
        while len(chosen) != k and (rest := list(filter(chosen[-1].excludes, rest))):
            chosen.append(rest[0])
        attempts.append(chosen)
    return max(attempts, key=lambda chosen: (len(chosen) == k, merit(chosen)), default=[])
