"""poLCA's fits and published diagnostics."""

import numpy as np
import pandas as pd
import pytest

from textclust.algorithms import LatentClasses

pytestmark = pytest.mark.filterwarnings("ignore:3 classes are not identified")
INDICATORS = {"cheating": 4, "election": 12}


@pytest.fixture
def table(reference):
    return lambda name: pd.read_csv(reference / "lca" / f"{name}.csv")


@pytest.mark.parametrize("row", range(15))
def test_polca(table, row):
    expected = table("reference_polca").iloc[row]
    name, _, covariate = expected["data"].removesuffix("_keepNA").partition("~")
    data = table(name)
    indicators, covariates = (
        list(data.columns[: INDICATORS.get(name)]),
        [covariate][: len(covariate)],
    )
    if not expected["data"].endswith("keepNA"):
        data = data.dropna(subset=indicators + covariates)
    model = LatentClasses(expected["k"])
    model.fit(data[indicators], covariates=data[covariates] if covariate else None)

    assert len(data) == expected["N"]
    assert (model.n_parameters_, model.degrees_of_freedom_) == (expected["npar"], expected["df"])
    assert model.log_likelihood_ == pytest.approx(expected["LL"], abs=0.001)
    assert model.bic_ == pytest.approx(expected["BIC"], abs=0.002)
    assert model.g2_ == pytest.approx(expected["G2"], abs=0.002, rel=1e-5)
    assert model.chi_square_ == pytest.approx(expected["X2"], abs=0.005, rel=0.005)
    assert model.identified_ == ((name, expected["k"]) != ("values", 3))
    if model.identified_:
        assert model.shares_ == pytest.approx(np.fromstring(expected["shares"], sep=" "), abs=3e-4)


@pytest.mark.parametrize(
    ("k", "published"),
    [
        (1, [12.378947, 5.704402, 8.308752, 15.586100, 23.562456, 23.779559]),
        (2, [1.172161691, 0.003303647, 0.010097938, 0.037913535, 0.016503607, 0.055858509]),
    ],
)
def test_oberskis_residuals(table, k, published):
    residuals = LatentClasses(k).fit(table("values")).bivariate_residuals_
    assert list(residuals.values()) == pytest.approx(published, abs=1e-4)


@pytest.mark.parametrize("k", [1, 2, 3, 4])
def test_diagnostics_from_polcas_estimates(table, k):
    model = LatentClasses(k).fit(table("gss82"))
    found = [
        *model.bivariate_residuals_.values(),
        *model.indicator_r2_,
        model.entropy_r2_,
        model.relative_entropy_,
    ]
    expected = table("gss82_diagnostics_computed").set_index("k").loc[k].tolist()
    assert found == pytest.approx(expected, abs=0.002, nan_ok=True)


@pytest.mark.parametrize(
    ("common", "log_likelihood", "parameters"), [(False, -2749.4743, 17), (True, -2749.7855, 15)]
)
def test_direct_effect(table, common, log_likelihood, parameters):
    model = LatentClasses(2, direct_effects=[("UNDERSTA", "COOPERAT")], common_effects=common)
    model.fit(table("gss82"))
    assert model.log_likelihood_ == pytest.approx(log_likelihood, abs=0.001)
    assert model.n_parameters_ == parameters
    assert model.bivariate_residuals_[2, 3] == pytest.approx(0, abs=1e-4)
