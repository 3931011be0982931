"""Made-up cohorts of teachers with known levels. Run it to rewrite surveys/competency.

Teachers differ within a level in all three kinds of cohort:
- `network`: sub-skills are drawn from the level, and skills from those, as the paper assumes;
- `direct`: every skill follows the level itself;
- `continuum`: ability is normal, and the levels are only cuts of it.
The tables here are deliberately not textclust's defaults.
"""

from pathlib import Path

import numpy as np
import pandas as pd

from textclust.algorithms.bayes.fitting import fit_by_ranking, ranked_nodes
from textclust.algorithms.bayes.network import Network, Node
from textclust.algorithms.bayes.repeated import CountInference
from textclust.analyses.competency.paper import LEVEL, LEVELS, NETWORK

KINDS = ("network", "direct", "continuum")
SEEN = {
    "structuring": 0.7,
    "contextualization": 0.4,
    "aids": 0.4,
    "gesturing": 0.7,
    "answering": 0.3,
    "checking": 0.3,
    "management": 0.15,
}
"""The share of intervals in which each skill comes up."""


def _draw(rng, tables):
    return (rng.random((len(tables), 1)) > tables.cumsum(axis=1)[:, :-1]).sum(axis=1)


def _levels_and_means(rng, teachers, kind):
    """Each teacher's level, and the expected positive share on the three branches."""
    if kind == "continuum":
        ability = rng.normal(size=teachers)
        branches = ability + rng.normal(size=(3, teachers)) * [[0.5], [0.5], [0]]
        return np.digitize(-ability, [-0.84, 0.84]), 1 / (1 + np.exp(-0.3 - 0.9 * branches))
    levels = rng.choice(3, teachers, p=[0.2, 0.6, 0.2])
    if kind == "direct":
        return levels, [np.array([0.8, 0.55, 0.3])[levels]] * 3
    lecturing = _draw(rng, np.array([[0.9, 0.1], [0.5, 0.5], [0.15, 0.85]])[levels])
    interacting = np.array([[0.9, 0.07, 0.03], [0.125, 0.75, 0.125], [0.03, 0.12, 0.85]])
    return levels, [
        np.array([0.8, 0.35])[lecturing],
        np.array([0.85, 0.55, 0.25])[_draw(rng, interacting[levels])],
        np.array([0.75, 0.5, 0.2])[levels],
    ]


def cohort(teachers=23, kind="network", concentration=12, intervals=40, seed=0):
    """Levels, and for each skill the state found (-1 for none) by teacher and interval."""
    rng = np.random.default_rng(seed)
    levels, means = _levels_and_means(rng, teachers, kind)
    branch = dict(zip(["lecturing", "interaction", "competency"], means, strict=True))
    findings = {}
    for skill, seen in SEEN.items():
        positive = branch[NETWORK[skill].parents[0]][:, None]
        others = [0.35, 0.25, 0.4] if skill == "management" else [1]
        own = rng.gamma(concentration * np.hstack([positive, (1 - positive) * others])) + 1e-12
        own = np.repeat(own / own.sum(axis=1, keepdims=True), intervals, axis=0)
        states = np.where(rng.random(len(own)) < seen, _draw(rng, own), -1)
        findings[skill] = states.reshape(teachers, intervals)
    return levels, findings


def counts(findings):
    return {
        skill: (states[..., None] == np.arange(len(NETWORK[skill].states))).sum(axis=1)
        for skill, states in findings.items()
    }


def sheets(teachers=23, **settings):
    """A coding sheet with a row per interval, and the table of true levels."""
    levels, findings = cohort(teachers, **settings)
    ids = [f"TA{number:03}" for number in range(1, teachers + 1)]
    intervals = findings["aids"].shape[1]
    rows = pd.MultiIndex.from_product([ids, range(1, intervals + 1)], names=["teacher", "interval"])
    words = {s: np.array([*NETWORK[s].states, ""])[found.ravel()] for s, found in findings.items()}
    labels = pd.DataFrame({"id": ids, "label": np.array(LEVELS)[levels]})
    return pd.DataFrame(words, index=rows).reset_index(), labels


def random_network(seed, nodes=9, most_parents=3):
    """Two to four states a node and several parents, so seldom a tree."""
    rng, found = np.random.default_rng(seed), []
    for number in range(nodes):
        chosen = rng.permutation(number)[: rng.integers(most_parents + 1)]
        parents, size = [found[at] for at in chosen], rng.integers(2, 5)
        table = rng.dirichlet(np.ones(size), [len(parent.states) for parent in parents])
        states = tuple(f"s{state}" for state in range(size))
        found.append(Node(f"n{number}", states, tuple(p.name for p in parents), table))
    return Network(found)


def calls(kind, teachers, seeds, fit=fit_by_ranking):
    """For the teachers of several cohorts: whether the ranking alone is right, whether the
    network is, and whether it is at least 90% sure."""
    rows = []
    for seed in seeds:
        levels, findings = cohort(teachers, kind, (5, 12, 25)[seed % 3], seed=seed)
        found = counts(findings)
        ranked = ranked_nodes(NETWORK, found)[LEVEL].argmax(axis=1)
        chances = CountInference(fit(NETWORK, found, LEVEL)).posteriors(found)[LEVEL]
        right, sure = chances.argmax(axis=1) == levels, chances.max(axis=1) >= 0.9
        rows.append(pd.DataFrame({"ranking": ranked == levels, "right": right, "sure": sure}))
    return pd.concat(rows)


if __name__ == "__main__":
    folder = Path(__file__).parents[2] / "surveys" / "competency"
    for name, table in zip(["lessons", "levels"], sheets(48, kind="direct"), strict=True):
        table.to_csv(folder / f"{name}.csv", index=False, lineterminator="\n")
