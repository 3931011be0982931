import contextlib
from pathlib import Path

import numpy as np
import pandas as pd
import pyagrum
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.competency import in_pyagrum
from benchmarks.simulated.competency import cohort, counts, random_network
from textclust.algorithms.bayes.fitting import fit_by_ranking
from textclust.algorithms.bayes.inference import Inference
from textclust.algorithms.bayes.network import Network, Node, Spread
from textclust.analyses.competency.network_files import as_bif, as_dne, as_frame
from textclust.analyses.competency.paper import NETWORK
from textclust.errors import InputError
from textclust.readers.networks import bif, dne, read_network
from textclust.readers.tables import TableReader

WRITE = {bif: as_bif, dne: as_dne}
EXAMPLE = Path(__file__).parents[2] / "surveys" / "competency" / "network.csv"
FITTED = fit_by_ranking(NETWORK, counts(cohort(40, "direct")[1]), "competency")
TWO = "variable a { type discrete [2] { y, n }; } variable b { type discrete [2] { y, n }; }\n"


def read(source):
    return read_network(source, TableReader())


def assert_same(ours, theirs):
    assert set(ours) == set(theirs)
    for name, node in theirs.items():
        assert (ours[name].states, ours[name].parents) == (node.states, node.parents)
        assert ours[name].table == pytest.approx(node.table, nan_ok=True, abs=1e-12)
        if node.spread:
            assert ours[name].spread.conditions == node.spread.conditions
            assert (ours[name].spread.alpha == node.spread.alpha).all()


@pytest.mark.parametrize("form", [bif, dne])
@pytest.mark.parametrize("network", [FITTED, random_network(1), random_network(2)])
def test_a_saved_network_reopens_whole(form, network):
    assert_same(form.parse(WRITE[form](network)), network)


names = st.text(min_size=1, max_size=40) | st.sampled_from(["table", "1", "a b", "a_b", "高", "低"])


@given(st.lists(names, min_size=4, max_size=4, unique=True))
def test_any_names_survive_and_pyagrum_still_loads_the_file(words):
    top, skill, states = words[0], words[1], tuple(words[1:])
    rows = np.array([[0.5, 0.5 - 1e-9, 1e-9]] * 3)
    network = Network(
        [Node(top, states, (), rows[0]), Node(skill, states, (top,), rows, Spread((top,), rows))]
    )
    for form in (bif, dne):
        assert WRITE[form](network).isascii()
        assert_same(form.parse(WRITE[form](network)), network)
    assert in_pyagrum(network).sizeArcs() == 1


def test_a_table_edited_elsewhere_is_not_overruled_by_its_old_spread():
    text = as_bif(FITTED)
    row = next(line for line in text.split("( aids |")[1].splitlines() if "(experienced)" in line)
    edited = bif.parse(text.replace(row, "(experienced) 0.99, 0.01;"))
    assert edited["aids"].spread is None
    assert edited["gesturing"].spread is not None


def test_pyagrums_own_bif_is_read(tmp_path):
    peer = pyagrum.fastBN("a->c<-b[3];c->d{x|y|z};a->d")
    pyagrum.saveBN(peer, str(tmp_path / "peer.bif"))
    ours, engine = Inference(read(tmp_path / "peer.bif")), pyagrum.LazyPropagation(peer)
    engine.setEvidence({"d": "z"})
    assert ours.posteriors({"d": [2]})["b"][0] == pytest.approx(engine.posterior("b").tolist())


@pytest.mark.parametrize(
    "block", ["table 0.1 0.7 0.9 0.3;", "/* } */ default .7, .3; property x = (1, 2); (y) .1, .9;"]
)
def test_other_ways_to_write_a_bif_table(block):
    network = bif.parse(TWO + f'probability ("b" "a") {{ {block} }}')
    assert network.tables["b"] == pytest.approx(np.array([[0.1, 0.9], [0.7, 0.3]]))


@pytest.mark.parametrize(
    ("blocks", "message"),
    [
        ("probability (a | b) {} probability (b | a) {}", "cycle: (a -> b -> a|b -> a -> b)"),
        ("probability (b | a) { (maybe) 0.5, 0.5; }", "Line 2: 'maybe' is not a state of 'a'"),
        ("probability (b | a) { (n) 0.5, 0.6; }", "'b' for a = n sum to 1.1, not 1"),
        ("probability (b | a) { (n) 1.5, -0.5; }", "negative"),
        ("probability (b | c) { }", "parent 'c' of 'b' is not a node"),
        ("probability (a) { table 0.5", "cut short"),
        ("variable c { type continuous; }", "Continuous variables are not supported"),
    ],
)
def test_faults_in_a_bif_are_named(tmp_path, blocks, message):
    (tmp_path / "my.bif").write_text(TWO + blocks)
    with pytest.raises(InputError, match=f"my.bif: .*{message}"):
        read(tmp_path / "my.bif")


@pytest.mark.parametrize(
    ("name", "nodes"), [("IRT5", 6), ("LanguagePM", 4), ("MiniACEDPM", 6), ("System", 3)]
)
def test_files_written_by_netica_load(reference, name, nodes):
    network = read(reference / "networks" / f"{name}.dne")
    assert (len(network), network.unfinished()) == (nodes, [])


def test_priors_equal_the_beliefs_that_netica_saved(reference):
    path = reference / "networks" / "MiniACEDPM.dne"
    saved = [part.split(")")[0].split(",") for part in path.read_text().split("belief = (")[1:]]
    priors = np.vstack(list(Inference(read(path)).posteriors({}).values()))
    assert priors == pytest.approx(np.array(saved, dtype=float), abs=1e-6)


@pytest.mark.parametrize(
    ("fields", "feature"),
    [
        ("kind = DECISION;", "decision node"),
        ("kind = UTILITY;", "utility node"),
        ("discrete = FALSE;", "continuous node"),
        ('equation = "A () = 1";', "equation without its table"),
    ],
)
def test_unsupported_netica_features_are_named(fields, feature):
    with pytest.raises(InputError, match=feature):
        dne.parse(f"bnet x {{ node A {{ states = (y, n); {fields} }}; }};")


def test_netica_titles_nested_tables_and_deterministic_nodes():
    network = dne.parse(
        """bnet x { node Title { kind = CONSTANT; title = "a \\"b\\"; }"; };
        node A { states = (y, n); probs = (0.25, 0.75); };
        node B { numstates = 2; parents = (A); probs = ((1, 0), (0.5, 0.5)); };
        node C { states = (u, v); parents = (A); chance = DETERMIN; functable = (v, #0); }; };"""
    )
    priors = Inference(network).posteriors({})
    assert [priors[name][0, 0] for name in network] == pytest.approx([0.25, 0.625, 0.75])


@pytest.mark.parametrize("form", [bif, dne])
@settings(max_examples=150)
@given(data=st.data())
def test_a_damaged_file_is_read_or_refused(form, data):
    text = WRITE[form](FITTED)
    for _ in range(data.draw(st.integers(1, 3))):
        at, cut = data.draw(st.integers(0, len(text))), data.draw(st.sampled_from([0, 1, 9, 80]))
        junk = data.draw(st.text('{}();,|="&%/*-e09 \n', max_size=3) | st.just(" inf "))
        text = text[:at] + junk + text[at + cut :]
    with contextlib.suppress(InputError):
        network = form.parse(text)
        assert all(
            np.allclose(t.sum(axis=-1)[~np.isnan(t[..., 0])], 1) for t in network.tables.values()
        )


def test_the_example_table_is_the_default_network():
    assert_same(read(EXAMPLE), NETWORK)


def test_the_reports_table_reads_back_in_any_row_order(tmp_path):
    network = random_network(3)
    as_frame(network).sample(frac=1, random_state=0).to_excel(tmp_path / "n.xlsx", index=False)
    assert_same(read(tmp_path / "n.xlsx"), network)


@pytest.mark.parametrize(
    ("row", "column", "value", "message"),
    [
        (2, "given", "middling", "row 4: 'middling' is not a state of 'competency'"),
        (2, "given", "high", "row 4: this row of 'lecturing' is given twice"),
        (2, "probability 1", "0.6", "'lecturing' for competency = moderate sum to 1.1"),
        (2, "probability 2", "", "row 4: give a probability for each"),
        (8, "parents", "structuring", "cycle: structuring -> structuring"),
    ],
)
def test_faults_in_a_table_are_named(row, column, value, message):
    frame = pd.read_csv(EXAMPLE, dtype=str)
    frame.loc[row, column] = value
    with pytest.raises(InputError, match=message):
        read(frame)
