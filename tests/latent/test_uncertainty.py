"""Standard errors against brute force, and the guard against collapsed classes."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.exceptions import ConvergenceWarning

from benchmarks.simulated.latent import cohort
from textclust.algorithms import LatentClasses, LatentProfiles
from textclust.algorithms.latent.em import EM
from textclust.algorithms.latent.information import Information

PEOPLE = cohort(500, seed=1, missing=0.1)


@pytest.mark.parametrize("variances", ["equal", "free"])
def test_the_information_is_the_likelihoods_curvature(variances):
    """With everything at once: ordered, linked and missing answers, numbers and a covariate."""
    answers = PEOPLE.answers
    rows = np.c_[answers[:, :2], answers[:, 2] + answers[:, 3], answers[:, 4], PEOPLE.values[:, :2]]
    model = LatentClasses(
        2, ordered=[2], direct_effects=[(0, 1)], continuous=[4, 5], variances=variances
    )
    model = model.fit(rows, covariates=PEOPLE.covariate).model_
    information, em = Information(model), EM(model.patterns, 2, 0, rough=False)

    def height(free):
        moved = em._normalised((model.parameters + information.slopes @ free)[:, None])
        return replace(model, parameters=moved[:, 0]).log_likelihood

    assert len(information.observed) == model.n_parameters
    for step in np.random.default_rng(0).normal(0, 1e-3, (10, model.n_parameters)):
        curvature = 2 * model.log_likelihood - height(step) - height(-step)
        assert step @ information.observed @ step == pytest.approx(curvature, rel=1e-3)


def test_three_step_errors_match_a_jackknife_of_all_three_steps():
    """A row's weight is nudged instead of removed, so that no row changes its likeliest class."""
    people = cohort(200, seed=2)
    outcome = np.where(np.arange(200) % 5, people.outcome, np.nan)

    def fitted(weights):
        model = LatentProfiles(2, n_init=2).fit(people.values[:, 3:], sample_weight=weights)
        step = model._three_step()
        means, covariance = step.means(outcome)
        logits = step.logits(people.covariate[:, None])
        return np.r_[means, logits.value[1]], np.r_[np.sqrt(np.diag(covariance)), logits.se[1]]

    values, errors = fitted(np.ones(200))
    slopes = [(fitted(1 + 0.1 * row)[0] - values) / 0.1 for row in np.eye(200)]
    assert errors == pytest.approx(np.linalg.norm(slopes, axis=0), rel=0.05)


def test_bch_recovers_a_gap_that_likeliest_classes_shrink():
    people = cohort(30_000, seed=3)
    model = LatentProfiles(3, n_init=4).fit(people.values)
    outcome = np.where((people.classes == 1) & (people.covariate > 0), np.nan, people.outcome)
    plain = [np.nanmean(outcome[model.labels_ == group]) for group in range(3)]
    assert plain[1] - plain[0] < 0.85
    assert list(model.outcome_means(outcome)["estimate"]) == pytest.approx([0, 1, 0.5], abs=0.06)


def test_whole_weights_are_frequencies_and_others_have_no_unit():
    weights = np.random.default_rng(0).integers(1, 4, 500)

    def errors(rows, weights=None):
        return list(LatentProfiles(3).fit(rows, sample_weight=weights).estimates()["se"])

    assert errors(PEOPLE.values, weights) == pytest.approx(errors(PEOPLE.values.repeat(weights, 0)))
    assert errors(PEOPLE.values, weights * 100.01) == pytest.approx(
        errors(PEOPLE.values, weights * 0.7), rel=1e-3
    )


def test_a_category_that_a_class_lacks_has_no_error():
    people = cohort(600, seed=4)
    rows = people.values + 5 * (people.classes == 1)[:, None]
    covariates = np.c_[(people.classes != 1) & (np.arange(600) % 3 == 0), people.covariate]
    jointly = LatentProfiles(2).fit(rows, covariates=covariates).estimates()
    afterwards = LatentProfiles(2).fit(rows).covariate_effects(covariates)
    for found in (jointly.query("kind == 'logit'"), afterwards):
        assert list(found["boundary"][1:]) == list(found["se"][1:].isna()) == [True, False]


@pytest.mark.filterwarnings("ignore:.*not identified")
def test_an_unidentified_model_has_no_errors():
    assert LatentClasses(3).fit(PEOPLE.answers[:, :3]).estimates()["se"].isna().all()


@given(st.floats(1e-6, 1e6), st.floats(-1e4, 1e4))
@settings(max_examples=10)
def test_units_change_only_the_estimates(unit, origin):
    plain = LatentProfiles(3, n_init=4).fit(PEOPLE.values)
    moved = LatentProfiles(3, n_init=4).fit((PEOPLE.values + origin) * unit)
    assert (moved.labels_ == plain.labels_).all()
    assert moved.means_ / unit - origin == pytest.approx(plain.means_, abs=1e-3)


def test_a_small_class_inside_a_large_one_is_usually_found():
    """Eight random starts alone find it about half of the time."""
    found = 0
    for random in map(np.random.default_rng, range(20)):
        rows = random.normal(size=(1000, 8)) + 4 * (np.arange(1000) > 600)[:, None]
        rows[:20] = random.normal(0.5, 0.2, (20, 8))
        found += (LatentProfiles(3, "free", n_init=8).fit_predict(rows)[:20] == 2).sum() >= 18
    assert found >= 15


@pytest.mark.filterwarnings("error")
def test_a_few_equal_rows_do_not_become_a_class():
    rows = np.r_[cohort(150, seed=5).values, np.full((3, 6), 2.5)]
    assert LatentProfiles(3, "free").fit(rows).variances_.min() > 0.1


@pytest.mark.filterwarnings("error")
def test_tight_classes_far_apart_have_not_collapsed():
    rows = np.random.default_rng(0).normal(size=(200, 2)) + 2000 * (np.arange(200) < 80)[:, None]
    assert LatentProfiles(2, "free").fit(rows).variances_ == pytest.approx(1, abs=0.3)


def test_a_collapse_from_every_start_is_reported_and_has_no_errors():
    rows = np.r_[np.random.default_rng(0).normal(3, 0.4, (200, 3)).round(1), np.full((100, 3), 5)]
    with pytest.warns(ConvergenceWarning, match="collapsed"):
        model = LatentProfiles(2, "free").fit(rows)
    found = model.estimates().query("kind == 'sd'")
    assert list(found["boundary"]) == list(found["se"].isna()) == [False, True] * 3
