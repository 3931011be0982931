"""Which node of a network is the overall level, and which way its states run."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass

import numpy as np

from textclust.algorithms.bayes.network import Network
from textclust.analyses.competency import paper
from textclust.errors import InputError
from textclust.readers.networks.vocabulary import Vocabulary, runs_upwards
from textclust.wording import quoted


@dataclass(frozen=True)
class Scale:
    """The node that holds the overall level, and its states."""

    node: str
    states: tuple[str, ...]

    @property
    def points(self) -> np.ndarray:
        """100 for the best state down to 0 for the worst, in equal steps."""
        points = np.linspace(100, 0, len(self.states))
        return points[::-1] if runs_upwards(self.states) else points


def vocabulary(network: Network, states: Mapping[str, str]) -> Vocabulary:
    """Return the paper's words for the nodes that a network shares with it, and the user's own."""
    meant = {name: {**paper.LONG_STATES.get(name, {}), **states} for name in network}
    return Vocabulary(network, paper.LONG_NAMES, meant)


def scale_of(words: Vocabulary, chosen: str | None, coded: Collection[str] = ()) -> Scale:
    """The chosen node, or `competency`, or else the uncoded node with most nodes below it."""
    network = words.network
    node = words.node(chosen or paper.LEVEL)
    if chosen and not node:
        raise InputError(
            f"The network has no node '{chosen}', only {quoted(network, 20)}.", option="level"
        )
    node = node or max(network, key=lambda name: (name not in coded, len(network.below(name))))
    return Scale(node, network[node].states)
