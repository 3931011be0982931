import numpy as np
import pandas as pd
import pytest

import textclust
from benchmarks.simulated.clouds import ratings
from textclust.errors import InputError

pytestmark = pytest.mark.filterwarnings("error")


def classes(table, **options):
    return textclust.cluster(table, method="lca", stability=False, **options)


def planted(seed=0):
    random = np.random.default_rng(seed)
    chances = 0.1 + 0.8 * np.eye(3).repeat(3, axis=1)[random.integers(3, size=300)]
    return pd.DataFrame(np.where(random.random(chances.shape) < chances, "yes", "no")).add_prefix(
        "q"
    )


def test_the_log_likelihood_of_polca(reference):
    result = classes(reference / "lca/carcinoma.csv", k=3)
    assert result.scores["log_likelihood"] == pytest.approx(-293.7050, abs=0.005)
    assert result.scores["bic"] == pytest.approx(697.1357, abs=0.01)


def test_a_direct_effect_on_a_table_of_counts(reference):
    counts = pd.read_csv(reference / "lca/gss82.csv").value_counts().reset_index()
    result = classes(counts, k=2, weights="count", direct_effects=["understa + COOPERAT"])
    assert result.scores["log_likelihood"] == pytest.approx(-2749.4743, abs=0.005)


def test_weights_give_the_shares_and_verdict_of_the_rows_that_they_stand_for():
    rows, counted = (
        classes(planted(), k=3),
        classes(planted().value_counts().reset_index(), k=3, weights="count"),
    )
    assert sorted(counted.groups["share"]) == pytest.approx(sorted(rows.groups["share"]))
    assert counted.scores["structure"] == rows.scores["structure"] == "distinct"


@pytest.mark.parametrize("points", [2, 5])
def test_classes_along_one_trait_are_a_continuum(points):
    for seed in range(3):
        table = pd.DataFrame(ratings(np.random.default_rng(seed), points)).add_prefix("q")
        result = classes(table, max_k=3)
        assert result.scores["k"] > 1
        assert result.scores["structure"] == "continuum"


def test_letter_case_makes_no_further_answer():
    table = planted()
    messy = table.copy()
    messy[::7] = messy[::7].map(str.upper)
    assert classes(messy, k=3).scores["bic"] == classes(table, k=3).scores["bic"]


def test_a_leading_number_gives_answers_their_order():
    table = planted().assign(mood=["10 Top", "2 Low", "9 High"] * 100)
    profiles = classes(table, k=2, ordered=["mood"]).tables["class_profiles"]
    assert profiles["answer"].tolist()[-3:] == ["2 Low", "9 High", "10 Top"]


def test_a_row_without_its_covariate_is_set_aside():
    table = planted().assign(age=[None, *range(299)], site=["north", "south"] * 150)
    result = classes(table, k=3, covariates=["age", "site"], ordered=["q0"], bootstrap=2)
    assert result.members["reason"].dropna().to_dict() == {0: "A covariate is missing"}
    assert result.tables["effects"]["covariate"].tolist() == ["age", "site: south"] * 2


@pytest.mark.parametrize(
    "options", [{"direct_effects": ["q1+nothing"]}, {"weights": "debt"}, {"ordered": ["colour"]}]
)
def test_faults_name_their_option(options):
    table = planted().assign(debt=-1, colour=["red", "blue"] * 150)
    with pytest.raises(InputError) as error:
        classes(table, k=2, **options)
    assert error.value.faults[0].option == next(iter(options))
