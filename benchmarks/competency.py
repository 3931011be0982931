"""Teaching competency: inference against pyAgrum, the live updater, and calibration."""

import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
import pyagrum

from benchmarks.harness import show, timed
from benchmarks.simulated import competency as simulated
from textclust.algorithms.bayes.fitting import fit_by_em, fit_by_ranking
from textclust.algorithms.bayes.inference import Inference
from textclust.analyses.competency.live import LiveCompetency
from textclust.analyses.competency.network_files import as_bif
from textclust.analyses.competency.paper import LEVEL, NETWORK

ROWS, PEER_ROWS = 400_000, 5_000


def in_pyagrum(network):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "network.bif"
        path.write_text(as_bif(network), encoding="utf-8")
        return pyagrum.loadBN(str(path))


def peer_posteriors(peer, rows, nodes):
    """One engine for all rows, which is pyAgrum's fastest use."""
    engine, found = pyagrum.LazyPropagation(peer), []
    for row in rows:
        engine.setEvidence(row)
        engine.makeInference()
        found.append(np.concatenate([engine.posterior(node).toarray() for node in nodes]))
    return np.array(found)


def as_rows(findings, count):
    rows = pd.DataFrame(findings).head(count).to_dict("records")
    return [{name: state for name, state in row.items() if state >= 0} for row in rows]


def exactness():
    worst = 0.0
    for seed in range(50):
        network, rng = simulated.random_network(seed, nodes=14), np.random.default_rng(seed)
        findings = {name: rng.integers(-1, 2, 20) for name in list(network)[1::2]}
        ours = np.hstack(list(Inference(network).posteriors(findings).values()))
        theirs = peer_posteriors(in_pyagrum(network), as_rows(findings, 20), network)
        worst = max(worst, abs(ours - theirs).max())
    show("Largest difference from pyAgrum, 50 random networks", f"{worst:.0e}", "", "1e-6")


def speed():
    network = fit_by_ranking(NETWORK, simulated.counts(simulated.cohort(100)[1]), LEVEL)
    findings = {name: found.ravel() for name, found in simulated.cohort(ROWS // 40)[1].items()}
    ours = ROWS / timed(lambda: Inference(network).posteriors(findings), repeats=3)
    peer, rows = in_pyagrum(network), as_rows(findings, PEER_ROWS)
    hidden = [name for name in network if name not in findings]
    theirs = PEER_ROWS / timed(lambda: peer_posteriors(peer, rows, hidden), repeats=3)
    show(
        "Batch inference, rows a second (ours all 10 nodes, pyAgrum the 3 hidden)",
        f"{ours:,.0f} ({ours / theirs:.0f}x)",
        f"pyAgrum {theirs:,.0f}",
        "100x",
    )
    live = LiveCompetency(network)
    intervals = simulated.sheets(5)[0].drop(columns=["teacher", "interval"]).to_dict("records")
    seconds = timed(lambda: [live.update(interval) for interval in intervals], repeats=5)
    show("One live update", f"{1000 * seconds / len(intervals):.2f} ms", "", "under 1 ms")


def calibration():
    for name, fit, cohorts in [("default fit", fit_by_ranking, 150), ("EM", fit_by_em, 60)]:
        for teachers, count in [(23, cohorts), (100, cohorts // 4)]:
            # Seeds that played no part in choosing the fit's settings.
            seeds = range(1000, 1000 + count)
            by_kind = {
                kind: simulated.calls(kind, teachers, seeds, fit) for kind in simulated.KINDS
            }
            for kind, calls in {**by_kind, "all": pd.concat(by_kind.values())}.items():
                sure = calls[calls["sure"]]
                show(
                    f"Simulated cohorts of {teachers} ({kind}), {name}",
                    f"accuracy {calls['right'].mean():.1%}; {len(sure) / len(calls):.0%} of calls "
                    f"are 90% sure, and {sure['right'].mean():.1%} of those right",
                    f"ranking {calls['ranking'].mean():.1%}",
                    "no lower than the ranking; 85%",
                )


def main():
    exactness()
    speed()
    calibration()


if __name__ == "__main__":
    main()
