import numpy as np
import pandas as pd
import pytest

import textclust
from benchmarks.simulated.usage import latent_answers
from textclust.errors import InputError
from textclust.findings.latent.models import with_models
from textclust.result import Result
from textclust.scoring.latent import latent_classes

ANSWERS = pd.DataFrame(latent_answers(1500, 8, 3, seed=0), columns=list("abcdefgh"))


def report(classes):
    empty = Result("cluster", "Classes", pd.DataFrame(), pd.DataFrame(columns=["group", "name"]))
    return with_models(empty, classes, np.ones(len(classes.labels)))


def test_bic_finds_the_planted_classes_and_adds_no_effect():
    classes = latent_classes(ANSWERS, range(1, 6), find_effects=True)
    assert (classes.best.k, classes.best.layout.direct_effects) == (3, ())
    assert list(np.bincount(classes.labels)) == sorted(np.bincount(classes.labels), reverse=True)


def test_a_dependent_pair_gets_a_direct_effect_instead_of_more_classes():
    copied = np.random.default_rng(0).random(len(ANSWERS)) < 0.6
    answers = ANSWERS.assign(f=ANSWERS["f"].mask(copied, ANSWERS["b"]))
    best = latent_classes(answers, range(2, 6), find_effects=True).best
    assert (best.k, best.layout.direct_effects) == (3, ((1, 5),))
    declared = latent_classes(answers, [3], direct_effects=[("b", "f")]).best
    assert best.posteriors == pytest.approx(declared.posteriors, abs=0.001)


def test_the_report_on_gss82(reference):
    result = report(latent_classes(pd.read_csv(reference / "lca/gss82.csv"), range(1, 11)))
    assert result.scores["bic"] == pytest.approx(5650.926, abs=0.002)
    assert result.tables["models"]["remark"].iloc[-1].startswith("not identified")
    assert list(result.tables["residuals"].iloc[0, :2]) == ["UNDERSTA", "COOPERAT"]
    assert sorted(result.tables["class_profiles"].iloc[0, 3:]) == pytest.approx(
        [17.23, 20.70, 62.07], abs=0.02
    )


def test_covariates_match_the_polca_manual(reference):
    data = pd.read_csv(reference / "lca/cheating.csv").dropna()
    result = textclust.cluster(
        data.reset_index(drop=True),
        method="lca",
        k=2,
        covariates="GPA",
        bootstrap=3,
        stability=False,
    )
    logits = [result.tables[name].at[0, "logit"] for name in ("constants", "effects")]
    assert logits == pytest.approx([0.113, -0.842], abs=0.002)
    assert result.tables["effects"].at[0, "se"] == pytest.approx(0.281, abs=0.001)
    assert list(result.tables["models"]["bootstrap_p"]) == [0.25]


def test_a_row_without_answers_is_unassigned_and_no_evidence():
    classes = latent_classes(ANSWERS.reindex(range(1510)), [3])
    assert (classes.labels[1500:] == -1).all()
    assert classes.best.bic == pytest.approx(latent_classes(ANSWERS, [3]).best.bic)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("answers", [ANSWERS[:1], ANSWERS * 0, ANSWERS[["a"]], ANSWERS[:3]])
def test_degenerate_tables_have_one_class(answers):
    classes = latent_classes(answers, range(1, 5), ordered=["a"], find_effects=True)
    assert report(classes).scores["log_likelihood"] <= 1e-6
    assert classes.best.k == 1


def test_a_column_of_measurements_is_refused():
    with pytest.raises(InputError, match="different answers in 'a'"):
        latent_classes(ANSWERS.assign(a=range(1500)), [2])
