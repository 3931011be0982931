import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from textclust.disclosure.people import People
from textclust.findings.profiles import against_variables
from textclust.scoring import fisher as exact
from textclust.scoring.agreement import matched
from textclust.scoring.fisher import fisher
from textclust.scoring.variables import association, holm

pytestmark = pytest.mark.filterwarnings("error")


def paper_table(reference, number):
    return pd.read_csv(reference / f"copus/paper_tables/table{number}.csv", index_col=0).to_numpy()


@pytest.mark.parametrize(("number", "p"), [(5, 5.35141912e-18), (7, 6.19052798e-27)])
def test_fisher_is_exact_on_the_tables_of_denaro_et_al(reference, number, p):
    assert fisher(paper_table(reference, number)).value == pytest.approx(p, rel=1e-8, abs=0)


def test_a_table_too_large_to_enumerate_gets_a_bound(reference):
    table = paper_table(reference, 3)
    assert str(fisher(table)) == "p < 1e-06"
    assert table[matched(table)].sum() / table.sum() == pytest.approx(0.40, abs=0.005)


def test_fisher_agrees_with_r_on_agrestis_job_satisfaction_table():
    table = [[1, 3, 10, 6], [2, 3, 10, 7], [1, 6, 14, 12], [0, 1, 9, 11]]
    assert fisher(table).value == pytest.approx(0.7827, abs=5e-5)


@given(st.lists(st.integers(0, 30), min_size=4, max_size=4))
def test_fisher_agrees_with_scipy_on_two_by_two(cells):
    table = np.reshape(cells, (2, 2))
    assert fisher(table).value == pytest.approx(stats.fisher_exact(table).pvalue, rel=1e-6)


def test_the_simulation_is_seeded_and_close_to_the_exact_value(monkeypatch):
    table = [[5, 1, 2], [2, 6, 1], [1, 2, 4]]
    expected = fisher(table)
    monkeypatch.setattr(exact, "PARTIAL_TABLES", 1)
    assert fisher(table).simulated and not expected.simulated
    assert fisher(table) == fisher(table)
    assert fisher(table).value == pytest.approx(expected.value, abs=0.003)


def test_each_kind_of_variable_gets_its_test():
    random = np.random.default_rng(0)
    groups = np.arange(120) % 3
    numbers = (random.normal(size=120) + groups / 2).round()
    common, rare = random.choice(["a", "b"], 120), random.choice(["a", "b"], 120, p=[0.95, 0.05])
    kruskal = stats.kruskal(*(numbers[groups == group] for group in range(3)))
    assert association(groups, numbers).p.value == pytest.approx(kruskal.pvalue)
    assert association(groups, numbers).effect == pytest.approx(kruskal.statistic / 119)
    table = pd.crosstab(groups, common)
    assert association(groups, common).p.value == pytest.approx(
        stats.chi2_contingency(table).pvalue
    )
    assert association(groups, common).effect == pytest.approx(stats.contingency.association(table))
    assert association(groups, rare).test == "Fisher's exact"


def test_holm_steps_down_and_skips_what_was_not_tested():
    np.testing.assert_allclose(
        holm([0.04, np.nan, 0.01, 0.03, 0.9]), [0.09, np.nan, 0.04, 0.09, 0.9]
    )


def test_groups_against_variables():
    groups = pd.Series(["A"] * 20 + ["B"] * 20 + [None])
    variables = pd.DataFrame(
        {
            "grade": np.arange(41.0),
            "side": ["left", "right"] * 20 + ["left"],
            "school": "same",
            "name": [f"Person {number}" for number in range(41)],
            "empty": np.nan,
        }
    )
    found = against_variables(groups, variables, People.of(range(41), 5))
    tests = found.tests.value.set_index("variable")
    assert tests["finding"].to_dict() == {
        "grade": "Large difference",
        "side": "No clear difference",
        **dict.fromkeys(["school", "name", "empty"], "Not tested"),
    }
    assert tests.at["grade", "p_holm"] == pytest.approx(2 * tests.at["grade", "p"])
    assert found.details.value.iloc[0].tolist() == ["grade", "Median", 19.5, 9.5, 29.5]
    assert found.details.value.iloc[2].tolist() == ["side", "% left", 50, 50, 50]
    assert "Person" not in found.details.value.to_csv()
