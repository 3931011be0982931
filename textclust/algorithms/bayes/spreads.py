"""Fitting how far the cases of one kind differ from each other.

Two settings are chosen by likelihood. The concentration says how closely a case's own shares follow
those of its kind. The pull says how far they follow the top node directly, and not only through
their parents: a two-state parent cannot pass on that a case lies between its two states.
"""

import itertools
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from textclust.algorithms.bayes.network import Network, Spread
from textclust.algorithms.bayes.repeated import (
    USUAL_CONCENTRATION,
    CountInference,
    Counts,
    shares,
)

CONCENTRATIONS = (1.5, 3.0, 5.0, 8.0, 13.0, 22.0, 40.0, 80.0)
PULLS = (0.0, 0.75, 1.0)
PULL_COST = 1.5
"""The gain in log-likelihood that a pull must bring, since it adds fitted means."""
SHARED_VARIANCE = 0.17
"""Cases pulled by the top node vary together on all leaves, so their leaves tell less."""
FLOOR = 0.1
"""The weight, in cases, of equal shares in every mean: no state gets probability zero."""
MOST_CASES = 2000


@dataclass(frozen=True)
class Kinds:
    """How far each case (the last axis) belongs to each kind."""

    top: str
    levels: np.ndarray
    """By state of the top node."""
    parents: Mapping[str, np.ndarray]
    """For each node, by the states of its parents."""


@dataclass(frozen=True)
class Variation:
    """How far the cases of one kind differ: see the module's docstring."""

    concentration: float = USUAL_CONCENTRATION
    pull: float = 0.0

    def worth(self, counts: np.ndarray) -> np.ndarray:
        """Return how many independent findings each case's are worth."""
        totals = counts.sum(axis=1)
        return totals * (1 + self.concentration) / (totals + self.concentration)

    def widened(self, cases: int) -> "Variation":
        """Add the error of the fitted means, each of which rests on about half the cases."""
        variance = 1 / self.concentration + SHARED_VARIANCE * self.pull + 2 / cases
        return Variation(1 / variance, self.pull)


def mean_shares(weights: np.ndarray, values: np.ndarray, prior: np.ndarray | int = 0) -> np.ndarray:
    """Return weighted means of the cases' shares. `prior` is added to the sums."""
    return shares(weights @ values + prior + FLOOR / values.shape[1])


def with_spreads(
    network: Network, counts: Counts, variation: Variation, kinds: Kinds | None = None
) -> Network:
    """Centre each observed leaf's spread on its kinds' mean shares, or else on its table."""
    spreads = {}
    for name in set(network.leaves()) & counts.keys():
        conditions, centres = network[name].parents, network.tables[name]
        if kinds is not None:
            worth, values = variation.worth(counts[name]), shares(counts[name])
            one_average_case = worth @ values / len(worth)
            if name in kinds.parents:
                centres = mean_shares(kinds.parents[name] * worth, values, one_average_case)
            if variation.pull and kinds.top not in conditions and name in network.below(kinds.top):
                direct = mean_shares(kinds.levels * worth, values, one_average_case)
                direct = np.expand_dims(direct, tuple(range(1, 1 + len(conditions))))
                centres = variation.pull * direct + (1 - variation.pull) * centres
                conditions = (kinds.top, *conditions)
        spreads[name] = Spread(conditions, variation.concentration * centres)
    return network.with_spreads(spreads)


def likeliest_variation(network: Network, counts: Counts, kinds: Kinds | None = None) -> Variation:
    """The settings that explain the counts best, with a weak preference for the usual ones."""
    step = 1 + len(next(iter(counts.values()))) // MOST_CASES
    sample = {name: found[::step] for name, found in counts.items()}

    def support(variation: Variation) -> float:
        model = CountInference(with_spreads(network, counts, variation, kinds))
        each = model.beliefs(sample).log_likelihood
        unusual = np.log(variation.concentration / USUAL_CONCENTRATION) ** 2 / 2
        return float(each[np.isfinite(each)].sum() - unusual - PULL_COST * (variation.pull > 0))

    settings = itertools.product(CONCENTRATIONS, PULLS if kinds else [0.0])
    return max(itertools.starmap(Variation, settings), key=support)
