"""Posteriors from repeated findings, such as forty intervals of one teacher's lesson.

Multiplying the findings as if they were independent would make every case a certainty. Instead
each case has its own shares of a leaf's states, drawn from the node's `Spread`, so that the counts
are Dirichlet-multinomial and further findings tell less and less. One finding, taken at random,
follows the node's table: a case with one finding per node gets the network's exact posterior.
"""

from collections.abc import Mapping, Sequence

import numpy as np
from scipy.special import gammaln

from textclust.algorithms.bayes.inference import Beliefs, Inference, Scope
from textclust.algorithms.bayes.network import Network, Spread

Counts = Mapping[str, np.ndarray]
"""By node, a row per case with the number of findings of each state. A row that sums to one or
less is a single finding, which is soft when it is shared between states."""

USUAL_CONCENTRATION = 8.0
ONE_FINDING = 1 + 1e-9


def shares(counts: np.ndarray) -> np.ndarray:
    """Return each row as shares of its sum; equal shares for a row of zeros."""
    totals = counts.sum(axis=-1, keepdims=True)
    equal = np.full(counts.shape, 1 / counts.shape[-1])
    return np.divide(counts, totals, out=equal, where=totals > 0)


class CountInference:
    """A network compiled for counts of findings."""

    def __init__(self, network: Network) -> None:
        self.network = network
        self._spreads = {
            name: network[name].spread
            or Spread(network[name].parents, USUAL_CONCENTRATION * network.tables[name])
            for name in network.leaves()
        }
        self._inference = Inference(network, map(self.scope, self._spreads))
        self._last: dict[str, tuple[bytes, tuple[np.ndarray, np.ndarray | float]]] = {}

    def scope(self, name: str) -> Scope:
        """Return the nodes that findings of this one bear on directly."""
        return (*self._spreads[name].conditions, name) if name in self._spreads else (name,)

    def posteriors(self, counts: Counts) -> dict[str, np.ndarray]:
        """Each node's probabilities, a row per case. A leaf found repeatedly shows its shares."""
        beliefs = self.beliefs(counts, [(name,) for name in self.network])
        posteriors = {scope[0]: found.T for scope, found in beliefs.posteriors.items()}
        for name in self._spreads.keys() & counts.keys():
            totals = counts[name].sum(axis=1, keepdims=True)
            np.divide(counts[name], totals, out=posteriors[name], where=totals > ONE_FINDING)
        return posteriors

    def beliefs(self, counts: Counts, asked: Sequence[Scope] = ()) -> Beliefs:
        """Return the posteriors of the `asked` sets of nodes, and the log-likelihoods."""
        evidence, log_scale = {}, np.zeros(1)
        for name, found in counts.items():
            # From one question to the next, most nodes' counts are the same.
            key = np.asarray(found, dtype=float).tobytes()
            last = self._last.get(name)
            if last is None or last[0] != key:
                last = self._last[name] = key, self._likelihood(name, found)
            evidence[self.scope(name)], scale = last[1]
            log_scale = log_scale + scale
        beliefs = self._inference.beliefs(evidence, asked)
        return Beliefs(beliefs.posteriors, beliefs.log_likelihood + log_scale)

    def _likelihood(self, name: str, counts: np.ndarray) -> tuple[np.ndarray, np.ndarray | float]:
        """Return a factor over the node's scope, and the logarithm of what it was divided by."""
        found = np.ascontiguousarray(counts.T, dtype=float)
        totals = found.sum(axis=0)
        single = np.divide(found, totals, out=np.ones(found.shape), where=totals > 0)
        if name not in self._spreads:  # A node above others has one true state per case.
            return single, 0.0
        alpha = self._spreads[name].alpha[..., None]
        repeated = totals > ONE_FINDING
        if not repeated.any():
            return np.broadcast_to(single, (*alpha.shape[:-1], len(totals))), 0.0
        mass = alpha.sum(axis=-2, keepdims=True)
        with np.errstate(divide="ignore", invalid="ignore"):
            rising = np.where(found > 0, gammaln(alpha + found) - gammaln(alpha), 0.0)
            log_all = rising.sum(axis=-2, keepdims=True) + gammaln(mass) - gammaln(mass + totals)
            log_rest = np.where(repeated & (alpha > 0), log_all - np.log(alpha / mass), -np.inf)
            log_rest = np.where(repeated, log_rest, 0.0)
            log_scale = log_rest.reshape(-1, len(totals)).max(axis=0)
            return single * np.exp(log_rest - log_scale), log_scale
