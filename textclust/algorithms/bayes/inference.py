"""Exact inference for many cases at once, by passing messages in a tree of buckets.

Eliminating a node leaves its distribution given the nodes that it is still linked to. A second
pass, in reverse, multiplies these out into each bucket's joint posterior. Cases lie on the last
axis, so that every step is one pass over contiguous memory.
"""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from textclust.algorithms.bayes.network import MOST_CELLS, Network
from textclust.errors import InputError
from textclust.wording import quoted

Scope = tuple[str, ...]
Evidence = Mapping[Scope, np.ndarray]
"""Likelihoods by the nodes that they depend on: an axis per node, then one for the cases."""

CELLS_AT_ONCE = 2**19
FACTORS_BETWEEN_RESCALING = 4
TINY = np.finfo(float).tiny


@dataclass(frozen=True)
class Beliefs:
    """Posteriors, and the log-likelihood of each case's evidence."""

    posteriors: dict[Scope, np.ndarray]
    """An axis per node, then the cases. NaN where the network rules the findings out."""
    log_likelihood: np.ndarray


class Inference:
    """A network compiled for questions. `links` are further sets of nodes that evidence joins."""

    def __init__(self, network: Network, links: Iterable[Scope] = ()) -> None:
        if unfinished := network.unfinished():
            raise InputError(f"The network has no complete table for {quoted(unfinished)}.")
        self.network = network
        self._sizes = {name: len(node.states) for name, node in network.items()}
        families = {name: (*node.parents, name) for name, node in network.items()}
        self._buckets = _buckets([*families.values(), *links], self._sizes)
        self._rank = {name: rank for rank, name in enumerate(self._buckets)}
        # Each bucket starts as the product of its tables, at its full shape.
        self._tables = {
            name: np.ones([*map(self._sizes.__getitem__, bucket), 1])
            for name, bucket in self._buckets.items()
        }
        for name, table in network.tables.items():
            home, factor = self._place(families[name], table[..., None])
            self._tables[home] *= factor
        self._cases_at_once = max(1, CELLS_AT_ONCE // sum(t.size for t in self._tables.values()))

    def posteriors(self, findings: Mapping[str, np.ndarray]) -> dict[str, np.ndarray]:
        """Return each node's probabilities, a row per case.

        A node's findings are a state's position per case (-1 when missing), or soft evidence:
        a row per case with the likelihood of each state.
        """
        evidence: dict[Scope, np.ndarray] = {}
        for name, found in findings.items():
            size, found = self._sizes[name], np.asarray(found)
            choices = np.hstack([np.eye(size), np.ones((size, 1))])
            evidence[name,] = choices.take(found, axis=1) if found.ndim == 1 else found.T
        beliefs = self.beliefs(evidence, [(name,) for name in self.network])
        return {scope[0]: posterior.T for scope, posterior in beliefs.posteriors.items()}

    def beliefs(self, evidence: Evidence, asked: Sequence[Scope]) -> Beliefs:
        """The joint posterior of each set of nodes asked for, each within a family or link."""
        cases = max((factor.shape[-1] for factor in evidence.values()), default=1)
        posteriors = {s: np.empty([*(self._sizes[name] for name in s), cases]) for s in asked}
        log_likelihood = np.empty(cases)
        for start in range(0, cases, self._cases_at_once):
            part = slice(start, start + self._cases_at_once)
            factors = [self._place(scope, factor[..., part]) for scope, factor in evidence.items()]
            with np.errstate(divide="ignore", invalid="ignore"):
                conditionals, log_likelihood[part] = self._collect(factors)
            joints = self._distribute(conditionals) if asked else {}
            for scope, posterior in posteriors.items():
                home = self._home(scope)
                posterior[..., part] = _summed_to(joints[home], self._buckets[home], scope)
        if (impossible := ~np.isfinite(log_likelihood)).any():
            for posterior in posteriors.values():
                posterior[..., impossible] = np.nan
        return Beliefs(posteriors, np.where(impossible, -np.inf, log_likelihood))

    def _home(self, scope: Scope) -> str:
        return min(scope, key=self._rank.__getitem__)

    def _place(self, scope: Scope, factor: np.ndarray) -> tuple[str, np.ndarray]:
        """The bucket that a factor belongs in, and the factor with its axes lined up for it."""
        home = self._home(scope)
        bucket = self._buckets[home]
        order = [scope.index(name) for name in bucket if name in scope]
        shape = [self._sizes[name] if name in scope else 1 for name in bucket]
        return home, factor.transpose(*order, -1).reshape(*shape, -1)

    def _collect(
        self, evidence: list[tuple[str, np.ndarray]]
    ) -> tuple[dict[str, np.ndarray], np.ndarray]:
        waiting = {name: [table] for name, table in self._tables.items()}
        for home, factor in evidence:
            waiting[home].append(factor)
        conditionals, log_likelihood = {}, np.zeros(1)
        for name, bucket in self._buckets.items():
            product, log_scale = _product(waiting.pop(name))
            message = product.sum(axis=0)
            conditionals[name] = product / np.maximum(message, TINY)
            message, log_total = _rescaled(message)
            log_likelihood = log_likelihood + log_scale + log_total
            if bucket[1:]:
                home, factor = self._place(bucket[1:], message)
                waiting[home].append(factor)
        return conditionals, log_likelihood

    def _distribute(self, conditionals: dict[str, np.ndarray]) -> dict[str, np.ndarray]:
        joints: dict[str, np.ndarray] = {}
        for name, (_, *rest) in reversed(self._buckets.items()):
            above = _summed_to(joints[rest[0]], self._buckets[rest[0]], rest) if rest else 1.0
            joints[name] = conditionals[name] * above
        return joints


def _product(factors: list[np.ndarray]) -> tuple[np.ndarray, np.ndarray]:
    """Return the product, kept from underflowing, and the logarithm of what it was divided by."""
    product, log_scale = factors[0], np.zeros(1)
    for done, factor in enumerate(factors[1:], start=1):
        product = product * factor
        if done % FACTORS_BETWEEN_RESCALING == 0:
            product, log_total = _rescaled(product)
            log_scale = log_scale + log_total
    return product, log_scale


def _rescaled(factor: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    total = factor.sum(axis=tuple(range(factor.ndim - 1)))
    return factor / total, np.log(total)


def _summed_to(joint: np.ndarray, bucket: Scope, scope: Sequence[str]) -> np.ndarray:
    return np.einsum(joint, [*range(len(bucket)), ...], [*map(bucket.index, scope), ...])


def _buckets(scopes: Iterable[Scope], sizes: Mapping[str, int]) -> dict[str, Scope]:
    """Return each node with those linked to it when it is eliminated, the cheapest node first."""
    linked: dict[str, set[str]] = {name: set() for name in sizes}
    for scope in scopes:
        for name in scope:
            linked[name].update(scope)
    cells = {name: math.prod(sizes[other] for other in linked[name]) for name in sizes}
    buckets = {}
    while cells:
        name = min(cells, key=cells.__getitem__)
        if cells.pop(name) > MOST_CELLS:
            raise InputError(f"The network is too densely linked around '{name}' to solve exactly.")
        buckets[name] = linked.pop(name)
        for other in buckets[name] - {name}:
            linked[other] = (linked[other] | buckets[name]) - {name}
            cells[other] = math.prod(sizes[member] for member in linked[other])
    rank = {name: position for position, name in enumerate(buckets)}
    return {name: tuple(sorted(bucket, key=rank.__getitem__)) for name, bucket in buckets.items()}
