"""Fitting a network's tables to counts of findings, when its upper nodes are hidden.

The first state of a node is its best, except in the nodes named in `upwards`, where the last is.
"""

from collections.abc import Callable, Collection, Mapping
from functools import reduce

import numpy as np
from scipy.special import betainc

from textclust.algorithms.bayes.inference import Inference
from textclust.algorithms.bayes.network import Network
from textclust.algorithms.bayes.repeated import CountInference, Counts, shares
from textclust.algorithms.bayes.spreads import (
    Kinds,
    Variation,
    likeliest_variation,
    mean_shares,
    with_spreads,
)

GIVEN_WEIGHT = 30.0
"""In EM, each given row of a table counts as so many cases."""
START_WEIGHT = 10.0
"""And each row that the ranking filled in, as so many."""
RATED_DISCOUNT = 0.2
"""Known levels hold the fit in place, so it then leans that much less on either."""
MOST_ROUNDS = 60
TOLERANCE = 1e-3

Cut = Callable[[np.ndarray, np.ndarray], np.ndarray]


def ranked_states(scores: np.ndarray, proportions: np.ndarray) -> np.ndarray:
    """Cut the cases, highest score first, in these proportions. Return a row per case.

    Tied cases share the places that they stand on, so their order does not matter.
    """
    _, tie, sizes = np.unique(-scores.round(9), return_inverse=True, return_counts=True)
    cuts = np.floor(np.r_[0, proportions.cumsum()] * len(scores) + 1e-6)
    ends = sizes.cumsum()[:, None]
    places = np.diff(np.clip(cuts, ends - sizes[:, None], ends), axis=1)
    return (places / sizes[:, None])[tie]


def likely_states(scores: np.ndarray, proportions: np.ndarray) -> np.ndarray:
    """Like `ranked_states`, where the proportions hold for all cases and these are a sample.

    The share of all cases that stand above the r-th of n is then Beta(r, n + 1 - r).
    """
    _, tie, sizes = np.unique(-scores.round(9), return_inverse=True, return_counts=True)
    ranks, cuts = np.arange(1, len(scores) + 1)[:, None], np.r_[0, proportions.cumsum()].clip(0, 1)
    by_rank = np.diff(betainc(ranks, ranks[::-1], cuts), axis=1).clip(0)
    return (np.add.reduceat(by_rank, sizes.cumsum() - sizes) / sizes[:, None])[tie]


def ranked_nodes(
    network: Network, counts: Counts, upwards: Collection[str] = (), cut: Cut = ranked_states
) -> dict[str, np.ndarray]:
    """Each case's shares of each node's states: as observed, or by rank on the nodes below."""
    cases = len(next(iter(counts.values())))
    states = {name: shares(found) for name, found in counts.items()}
    equal = {name: shares(np.nan_to_num(table)) for name, table in network.tables.items()}
    implied = Inference(network.with_tables(equal)).posteriors({})
    for name in network.keys() - counts.keys():
        skills = [skill for skill in network.below(name) if skill in counts]
        score = sum((states[s][:, -1 if s in upwards else 0] for s in skills), np.zeros(cases))
        states[name] = cut(-score if name in upwards else score, implied[name][0])
    return states


def fit_by_ranking(
    network: Network, counts: Counts, top: str, upwards: Collection[str] = ()
) -> Network:
    """Fill each missing row with the mean share among the cases ranked into it.

    Given rows, and the spreads of a complete network, are kept.
    """
    if not network.unfinished():
        if any(node.spread for node in network.values()):
            return network
        return with_spreads(network, counts, likeliest_variation(network, counts))
    fitted, _ = _start(network, counts, top, upwards)
    _, kinds = _start(network, counts, top, upwards, likely_states)
    return _finished(fitted, counts, kinds)


def fit_by_em(network: Network, counts: Counts, top: str, upwards: Collection[str] = ()) -> Network:
    """Refine every table by EM from the ranking, with the filled tables as priors.

    Where `counts` has findings of the top node, those cases are held at that level.
    """
    start, kinds = _start(network, counts, top, upwards)
    variation = likeliest_variation(start, counts, kinds)
    weights = np.array([START_WEIGHT, GIVEN_WEIGHT]) * (RATED_DISCOUNT if top in counts else 1)
    priors = {
        name: np.where(np.isnan(network.tables[name]), *weights) * table
        for name, table in start.tables.items()
    }
    fitted = start
    for _ in range(MOST_ROUNDS):
        tables, kinds = _em_round(fitted, counts, variation, kinds, priors)
        if top not in counts:
            # The proportions are what says where hidden levels part: left free, they drift.
            tables[top] = start.tables[top]
        change = max(abs(tables[name] - fitted.tables[name]).max() for name in tables)
        fitted = fitted.with_tables(tables)
        if change < TOLERANCE:
            break
    return _finished(fitted, counts, kinds)


def _start(
    network: Network, counts: Counts, top: str, upwards: Collection[str], cut: Cut = ranked_states
) -> tuple[Network, Kinds]:
    skills = {name: counts[name] for name in counts if name != top}
    states = ranked_nodes(network, skills, upwards, cut)
    if top in counts:
        known = counts[top].any(axis=1, keepdims=True)
        # The ranking must not fill a level that the known cases show to be empty.
        guessed = shares((states[top] + 1e-6) * counts[top].any(axis=0))
        states[top] = np.where(known, shares(counts[top]), guessed)
    kinds = _independent_kinds(network, states, top, network.unfinished())
    tables = {
        name: np.where(
            np.isnan(network.tables[name]), mean_shares(weights, states[name]), network.tables[name]
        )
        for name, weights in kinds.parents.items()
    }
    partly_fixed = [name for name in tables if not np.isnan(network.tables[name]).all()]
    wholly_fitted = {name: kinds.parents[name] for name in tables if name not in partly_fixed}
    return network.with_tables(tables), Kinds(top, kinds.levels, wholly_fitted)


def _independent_kinds(
    network: Network, states: Mapping[str, np.ndarray], top: str, names: Collection[str]
) -> Kinds:
    def joint(parents: tuple[str, ...]) -> np.ndarray:
        everyone = np.ones(len(states[top]))
        return reduce(lambda so_far, p: so_far[..., None, :] * states[p].T, parents, everyone)

    return Kinds(top, states[top].T, {name: joint(network[name].parents) for name in names})


def _em_round(
    network: Network,
    counts: Counts,
    variation: Variation,
    kinds: Kinds,
    priors: Mapping[str, np.ndarray],
) -> tuple[dict[str, np.ndarray], Kinds]:
    families = {name: (*node.parents, name) for name, node in network.items()}
    model = CountInference(with_spreads(network, counts, variation, kinds))
    beliefs = model.beliefs(counts, [*families.values(), (kinds.top,)])
    joints = {scope: np.nan_to_num(joint) for scope, joint in beliefs.posteriors.items()}
    leaves = set(network.leaves()) & counts.keys()
    parents = {name: joints[families[name]].sum(axis=-2) for name in leaves}
    tables = {}
    for name, family in families.items():
        if name in leaves:
            worth = variation.worth(counts[name])
            prior = priors[name] * max(worth.mean(), 1)
            tables[name] = mean_shares(parents[name] * worth, shares(counts[name]), prior)
        else:
            tables[name] = shares(joints[family].sum(axis=-1) + priors[name])
    return tables, Kinds(kinds.top, joints[kinds.top,], parents)


def _finished(network: Network, counts: Counts, kinds: Kinds) -> Network:
    variation = likeliest_variation(network, counts, kinds).widened(kinds.levels.shape[-1])
    return with_spreads(network, counts, variation, kinds)
