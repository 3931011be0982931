"""Estimates and errors beside those of poLCA 1.6.0.1, mclust 6.1.1 and StepMix 3.0.0.

Each peer was run to a tolerance of 1e-12 or less on the same rows.
"""

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import load_iris

from benchmarks.simulated.latent import cohort
from textclust.algorithms import LatentClasses, LatentProfiles

PEOPLE, WITH_GAPS = cohort(600, seed=0), cohort(600, seed=0, missing=0.1)


@pytest.mark.parametrize(
    ("name", "k", "shares", "third_column"),
    [
        ("values", 2, [0.056143, 0.056143], [0.048209, 0.064175]),
        # poLCA gives the chances on the boundary an error of 0, to 21 places or more.
        ("gss82", 3, [0.045541, 0.051941, 0.035058], [np.nan, 0.153020, 0.038559]),
        ("carcinoma", 3, [0.047931, 0.047464, 0.040673], [0.056024, np.nan, np.nan]),
    ],
)
def test_polcas_errors(reference, name, k, shares, third_column):
    data = pd.read_csv(reference / f"lca/{name}.csv")
    found = LatentClasses(k).fit(data).estimates("outer-product")
    assert list(found.query("kind == 'share'")["se"]) == pytest.approx(shares, abs=2e-5)
    third = found[found["column"] == data.columns[2]].iloc[::2]
    assert list(third["se"]) == pytest.approx(third_column, abs=1e-4, nan_ok=True)
    assert list(third["boundary"]) == list(np.isnan(third_column))


def test_polcas_errors_of_covariates(reference):
    data = pd.read_csv(reference / "lca/cheating.csv").dropna()
    found = LatentClasses(2).fit(data.iloc[:, :4], covariates=data["GPA"]).estimates()
    logits = found.query("kind == 'logit'")
    assert list(logits["estimate"]) == pytest.approx([0.113421, -0.842485], abs=5e-4)
    assert list(logits["se"]) == pytest.approx([0.509917, 0.281315], abs=2e-4)


MCLUST = {
    "equal": {  # EEI
        "fit": [-5592.90248, 11352.1251, 26],
        "shares": [0.455977, 0.323964, 0.220058],
        "means": [-0.035192, 1.273542, -1.141836],
        "variances": [1.011286] * 3,
        "jackknife": [0.0271, 0.0228, 0.0220, 0.0691, 0.0813, 0.1175],
    },
    "free": {  # VVI
        "fit": [-5586.6275, 11416.3383, 38],
        "shares": [0.468586, 0.321832, 0.209582],
        "means": [-0.051896, 1.281047, -1.158016],
        "variances": [0.977387, 0.972676, 1.158059],
        "jackknife": [0.0298, 0.0241, 0.0229, 0.0696, 0.0851, 0.1258],
    },
}
"""Of the fourth column. The errors are from 600 refits by `me`, each without one row."""


@pytest.mark.parametrize("variances", MCLUST)
def test_mclust(variances):
    model, expected = LatentProfiles(3, variances).fit(PEOPLE.values), MCLUST[variances]
    fit = [model.log_likelihood_, model.bic_, model.n_parameters_]
    assert fit == pytest.approx(expected["fit"], abs=1e-3)
    assert model.shares_ == pytest.approx(expected["shares"], abs=1e-4)
    assert model.means_[:, 3] == pytest.approx(expected["means"], abs=2e-4)
    assert model.variances_[:, 3] == pytest.approx(expected["variances"], abs=2e-4)
    errors = model.estimates().query("kind == 'share' or (kind == 'mean' and column == 3)")["se"]
    assert list(errors) == pytest.approx(expected["jackknife"], rel=0.02)


def test_mclust_on_the_irises():
    flowers = load_iris().data
    assert LatentProfiles(3).fit(flowers).log_likelihood_ == pytest.approx(-361.4255, abs=1e-3)
    assert LatentProfiles(3, "free").fit(flowers).log_likelihood_ > -307.1776


def test_stepmix_with_missing_values():
    model = LatentProfiles(3, "free").fit(WITH_GAPS.values)
    assert model.log_likelihood_ == pytest.approx(-5039.79492, abs=1e-3)
    assert model.shares_ == pytest.approx([0.4562, 0.3307, 0.2131], abs=2e-4)


def test_stepmix_with_numbers_beside_answers():
    rows = np.c_[WITH_GAPS.values[:, :3], WITH_GAPS.answers[:, 4:]]
    model = LatentClasses(3, continuous=[0, 1, 2], variances="free").fit(rows)
    assert model.log_likelihood_ == pytest.approx(-3760.95202, abs=1e-3)
    assert model.shares_ == pytest.approx([0.4560, 0.3518, 0.1923], abs=2e-4)
    assert (model.predict(rows) == model.labels_).all()


def test_stepmix_in_three_steps():
    """With soft assignment for BCH, and modal assignment for ML."""
    model = LatentClasses(3).fit(PEOPLE.answers)
    means = model.outcome_means(PEOPLE.outcome)
    assert list(means["estimate"]) == pytest.approx([0.0663, 1.0315, 0.5563], abs=1e-4)
    # From 300 bootstrap samples, which leave each error uncertain by 4%.
    assert list(means["se"]) == pytest.approx([0.0702, 0.0765, 0.1363], rel=0.1)
    logits = model.covariate_effects(PEOPLE.covariate)["estimate"]
    assert list(logits) == pytest.approx([-0.3813, 0.8440, -1.2130, -0.4140], abs=2e-4)
