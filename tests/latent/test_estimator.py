import itertools

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import minimize
from scipy.special import log_softmax, logsumexp, softmax
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import Binarizer
from sklearn.utils.estimator_checks import check_estimator

from benchmarks.simulated.usage import latent_answers
from textclust.algorithms import LatentClasses
from textclust.algorithms.latent.em import EM

ANSWERS = latent_answers(300, 5, 2, seed=1)


def highest(log_likelihood, n_parameters):
    """The maximum that a general optimiser finds."""
    starts = np.random.default_rng(0).normal(0, 1, (3, n_parameters))
    return -min(minimize(lambda values: -log_likelihood(values), start).fun for start in starts)


@pytest.mark.filterwarnings("ignore")
def test_scikit_learns_checks():
    check_estimator(LatentClasses(n_init=2))


def test_in_a_pipeline():
    labels = make_pipeline(Binarizer(), LatentClasses()).fit_predict(ANSWERS)
    assert (labels == LatentClasses().fit_predict(ANSWERS > 0)).all()


def test_ordered_indicators_follow_an_adjacent_category_logit():
    def log_likelihood(values):
        intercepts = np.c_[np.zeros(5), values[:10].reshape(5, 2)]
        slopes = np.array([np.zeros(5), values[10:15]])
        logs = log_softmax(intercepts + slopes[..., None] * np.arange(3), axis=2)
        joint = logs[:, np.arange(5), ANSWERS].sum(axis=2) + log_softmax([0, values[15]])[:, None]
        return logsumexp(joint, axis=0).sum()

    model = LatentClasses(ordered=True).fit(ANSWERS)
    assert model.n_parameters_ == 16
    assert model.log_likelihood_ == pytest.approx(highest(log_likelihood, 16), abs=0.002)


def test_a_categorical_keeps_its_own_order():
    words = ["low", "middle", "high"]
    frame = pd.DataFrame(
        {f"q{i}": pd.Categorical.from_codes(c, words) for i, c in enumerate(ANSWERS.T)}
    )
    model = LatentClasses(ordered=list(frame)).fit(frame)
    assert list(model.categories_[0]) == words
    assert model.log_likelihood_ == pytest.approx(
        LatentClasses(ordered=True).fit(ANSWERS).log_likelihood_
    )


def test_half_an_answer_to_a_linked_pair_counts():
    answers = np.minimum(ANSWERS, 1).astype(float)
    answers[np.random.default_rng(0).random(answers.shape) < 0.2] = np.nan
    cells = np.array(list(itertools.product([0, 1], repeat=5)))
    possible = ((answers[:, None] == cells) | np.isnan(answers)[:, None]).all(axis=2)

    def log_likelihood(values):
        terms = np.c_[cells, cells[:, 0] * cells[:, 1]]
        table = softmax(terms @ values[:12].reshape(6, 2), axis=0) @ softmax([0, values[12]])
        return np.log(possible @ table).sum()

    model = LatentClasses(direct_effects=[(0, 1)]).fit(answers)
    assert model.log_likelihood_ == pytest.approx(highest(log_likelihood, 13), abs=0.002)


def test_a_weight_is_a_number_of_rows():
    weights = np.random.default_rng(0).integers(0, 4, len(ANSWERS))
    weighted = LatentClasses().fit(ANSWERS, sample_weight=weights)
    assert weighted.bic_ == LatentClasses().fit(np.repeat(ANSWERS, weights, axis=0)).bic_


def test_coefficients_are_in_the_covariates_units():
    random = np.random.default_rng(0)
    year = random.integers(2000, 2021, 4000)
    second = random.random(4000) < 1 / (1 + np.exp(1 - 0.2 * (year - 2010)))
    answers = (random.random((4000, 6)) < 0.1) ^ second[:, None]
    constant, slope = LatentClasses().fit(answers, covariates=year).coefficients_[1]
    assert slope == pytest.approx(0.2, abs=0.02)
    assert constant + slope * 2010 == pytest.approx(-1, abs=0.1)


@given(st.permutations(range(len(ANSWERS))))
def test_the_order_of_rows_changes_nothing(order):
    shuffled, model = LatentClasses(3).fit(ANSWERS[order]), LatentClasses(3).fit(ANSWERS)
    assert shuffled.log_likelihood_ == model.log_likelihood_
    assert (shuffled.labels_ == model.labels_[order]).all()


def test_many_indicators_do_not_underflow():
    truth = np.arange(60) < 20
    answers = (np.random.default_rng(0).random((60, 1500)) < 0.3) ^ truth[:, None]
    assert (LatentClasses(n_init=4).fit_predict(answers) == truth).all()


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
def test_a_bad_start_harms_no_other(monkeypatch):
    expected, starts = LatentClasses().fit(ANSWERS).log_likelihood_, EM.starts

    def spoilt(*arguments):
        parameters = starts(*arguments)
        parameters[:, :1] = np.nan
        return parameters

    monkeypatch.setattr(EM, "starts", spoilt)
    assert LatentClasses().fit(ANSWERS).log_likelihood_ == pytest.approx(expected)


@pytest.mark.parametrize(("columns", "k"), [(2, 2), (4, 3)])
def test_an_unidentified_model_says_so(columns, k):
    """Four yes-or-no answers and three classes is Goodman's case: enough cells, too low a rank."""
    with pytest.warns(UserWarning, match="not identified"):
        assert not LatentClasses(k).fit(ANSWERS[:, :columns] > 0).identified_


def test_the_bootstrap_finds_the_second_class_and_no_third():
    assert LatentClasses(2).fit(ANSWERS).bootstrap_test(9) == 0.1
    assert LatentClasses(3).fit(ANSWERS).bootstrap_test(9) > 0.1
