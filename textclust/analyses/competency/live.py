"""Following one teacher through a lesson as it is coded."""

import math
from collections.abc import Mapping
from numbers import Real
from typing import cast

import numpy as np
import pandas as pd

from textclust.algorithms.bayes.network import Network
from textclust.algorithms.bayes.repeated import CountInference
from textclust.analyses.competency.advice import next_steps
from textclust.analyses.competency.scale import scale_of, vocabulary
from textclust.errors import InputError
from textclust.options import Source
from textclust.readers.networks import bif, read_network
from textclust.readers.tables import TableReader
from textclust.result import Result
from textclust.wording import quoted

Finding = str | Mapping[str, float] | None


class LiveCompetency:
    """One teacher's probabilities, updated an interval at a time.

    `network` is the result of `textclust.competency`, or a network file with complete tables.
    After any interval the probabilities equal those of a report on the lesson so far.
    """

    def __init__(self, network: Result | Network | Source, level: str | None = None) -> None:
        if isinstance(network, Result):
            network = bif.parse(cast(bytes, network.attachments["network.bif"]).decode())
        elif not isinstance(network, Network):
            network = read_network(network, TableReader())
        self._model = CountInference(network)
        self._words = vocabulary(network, {})
        self._scale = scale_of(self._words, level)
        self.reset()

    def reset(self) -> None:
        """Forget the findings, for the next teacher."""
        self._counts: dict[str, np.ndarray] = {}
        self._posteriors = self._model.posteriors({})

    def update(self, findings: Mapping[str, Finding]) -> dict[str, dict[str, float]]:
        """Add one interval, and return the probability of each state of each node.

        A skill's finding is a state, `None` when not seen, or, when unsure, a weight for each
        state, such as `{"well": 0.7, "poorly": 0.3}`. States left out share what the others leave
        of 1. A refused interval changes nothing.
        """
        if not hasattr(findings, "items"):
            raise InputError("Give each skill's finding by name, such as {'aids': 'relevant'}.")
        counts = dict(self._counts)
        for skill, finding in findings.items():
            if (node := self._words.node(skill)) is None:
                skills = quoted(self._model.network.leaves())
                raise InputError(f"'{skill}' is not in the network, whose skills are {skills}.")
            if finding is not None and pd.isna(finding) is not True and finding not in ("", {}):
                counts[node] = counts.get(node, 0) + self._found(node, finding)
        posteriors = self._model.posteriors(counts)
        if math.isnan(posteriors[self._scale.node][0, 0]):
            raise InputError("The network gives these findings together a probability of zero.")
        self._counts, self._posteriors = counts, posteriors
        return self.probabilities

    @property
    def probabilities(self) -> dict[str, dict[str, float]]:
        """The probability of each state of each node, from the intervals so far."""
        return {
            name: dict(zip(node.states, self._posteriors[name][0].tolist(), strict=True))
            for name, node in self._model.network.items()
        }

    @property
    def level(self) -> str:
        """The likeliest level."""
        return self._scale.states[self._posteriors[self._scale.node].argmax()]

    @property
    def next_step(self) -> str | None:
        """The skill whose improvement would help most, if any has gone wrong so far."""
        return next_steps(self._model, self._counts, self._scale).skills[0]

    def _found(self, node: str, finding: str | Mapping[str, float]) -> np.ndarray:
        row = np.zeros((1, len(self._model.network[node].states)))
        left_out = np.ones(row.shape, dtype=bool)
        for state, weight in finding.items() if isinstance(finding, Mapping) else [(finding, 1)]:
            try:
                at = self._words.state(node, str(state))
            except ValueError as unknown:
                raise InputError(f"'{state}' {unknown}.") from None
            if not isinstance(weight, Real):
                raise InputError(f"The weight of '{state}' must be a number, not {weight!r}.")
            row[0, at] += weight
            left_out[0, at] = False
        if row.sum() < 1 and left_out.any():
            row[left_out] = (1 - row.sum()) / left_out.sum()
        if row.min() < 0 or not 0 < row.sum() < math.inf:
            raise InputError(f"The weights for '{node}' must not be negative, nor all zero.")
        return row / row.sum()
