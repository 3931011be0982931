import numpy as np
import pyagrum
import pytest
from scipy.stats import dirichlet_multinomial

from benchmarks.competency import in_pyagrum
from benchmarks.simulated.competency import cohort, counts, random_network
from textclust.algorithms.bayes.fitting import fit_by_ranking
from textclust.algorithms.bayes.inference import Inference
from textclust.algorithms.bayes.network import Network, Node, Spread
from textclust.algorithms.bayes.repeated import CountInference
from textclust.analyses.competency.paper import NETWORK
from textclust.errors import InputError

YES_NO = ("yes", "no")
TABLE = np.array([[0.8, 0.2], [0.3, 0.7]])


def star(leaves, table=TABLE, spread=None):
    top = Node("top", YES_NO, (), np.array([0.4, 0.6]))
    return Network(
        [top, *(Node(f"n{at}", YES_NO, ("top",), table, spread) for at in range(leaves))]
    )


@pytest.mark.parametrize("seed", range(25))
def test_posteriors_equal_pyagrums_with_hard_soft_and_missing_findings(seed):
    network, rng = random_network(seed, nodes=11), np.random.default_rng(seed)
    names = rng.permutation(list(network))
    hard = {name: rng.integers(-1, 2, 4) for name in names[:4]}
    soft = {name: rng.random((4, len(network[name].states))) for name in names[4:6]}
    ours, peer = Inference(network).posteriors(hard | soft), in_pyagrum(network)
    for case in range(4):
        engine = pyagrum.LazyPropagation(peer)
        engine.setEvidence(
            {str(name): int(found[case]) for name, found in hard.items() if found[case] >= 0}
            | {str(name): found[case].tolist() for name, found in soft.items()}
        )
        for name in network:
            assert ours[name][case] == pytest.approx(engine.posterior(name).tolist(), abs=1e-6)


@pytest.mark.parametrize("kind", ["network", "direct"])
def test_one_finding_per_node_gives_the_networks_exact_posterior(kind):
    _, findings = cohort(60, kind)
    network = fit_by_ranking(NETWORK, counts(findings), "competency")
    assert len(network["aids"].spread.conditions) == (2 if kind == "direct" else 1)
    first = {name: found[:, :1] for name, found in findings.items()}
    assert CountInference(network).posteriors({})["competency"][0] == pytest.approx([0.2, 0.6, 0.2])
    exact = Inference(network).posteriors({name: found[:, 0] for name, found in first.items()})
    # Beside teachers with many findings, so that the same code path serves both.
    both = {n: np.vstack([one, counts(findings)[n]]) for n, one in counts(first).items()}
    for name, found in CountInference(network).posteriors(both).items():
        assert found[:60] == pytest.approx(exact[name], abs=1e-12)


def test_repeated_findings_are_dirichlet_multinomial():
    network = star(1, spread=Spread(("top",), 5 * TABLE))
    found = CountInference(network).posteriors({"n0": np.array([[30, 10]])})
    joint = [0.4, 0.6] * dirichlet_multinomial.pmf([30, 10], 5 * TABLE, 40)
    assert found["top"][0] == pytest.approx(joint / joint.sum())
    assert found["top"][0, 0] < 0.9
    assert found["n0"][0] == pytest.approx([0.75, 0.25])


def test_a_thousand_findings_do_not_underflow():
    findings = {f"n{at}": np.array([at % 2]) for at in range(1200)}
    symmetric = np.array([[0.99, 0.01], [0.01, 0.99]])
    found = Inference(star(1200, symmetric)).posteriors(findings)
    assert found["top"][0] == pytest.approx([0.4, 0.6])


def test_impossible_findings_spoil_only_their_own_case():
    found = Inference(star(2, np.eye(2))).posteriors({"n0": [0, 0], "n1": [1, 0]})
    assert np.isnan(found["top"][0]).all()
    assert found["top"][1] == pytest.approx([1, 0])


def test_a_batch_larger_than_one_chunk_gives_each_case_its_own_answer():
    states = np.arange(300_000) % 3 - 1
    found = Inference(star(1)).posteriors({"n0": states})["top"][:, 0]
    assert np.allclose(found, np.array([0.32 / 0.5, 0.08 / 0.5, 0.4])[states])


def test_a_network_too_dense_to_solve_is_refused():
    with pytest.raises(InputError, match="too densely linked"):
        Inference(random_network(0, nodes=250, most_parents=4))
