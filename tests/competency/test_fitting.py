import numpy as np
import pandas as pd
import pytest

from benchmarks.simulated.competency import KINDS, calls, cohort, counts
from textclust.algorithms.bayes.fitting import (
    fit_by_em,
    fit_by_ranking,
    likely_states,
    ranked_states,
)
from textclust.analyses.competency.paper import NETWORK

FIFTHS = np.array([0.2, 0.6, 0.2])


def test_23_teachers_are_cut_as_in_the_paper():
    assert ranked_states(np.arange(23.0), FIFTHS).sum(axis=0).tolist() == [4, 14, 5]


def test_tied_teachers_share_their_places():
    states = ranked_states(np.array([9.0, 9, 5, 4, 1]), FIFTHS)
    assert states.tolist() == [[0.5, 0.5, 0], [0.5, 0.5, 0], [0, 1, 0], [0, 1, 0], [0, 0, 1]]


def test_the_management_table_is_the_mean_share_within_each_ranked_level():
    found = counts(cohort(23)[1])
    shares = {
        n: pd.DataFrame(c).div(c.sum(axis=1), axis=0).fillna(1 / len(c.T)) for n, c in found.items()
    }
    order = sum(table[0] for table in shares.values()).sort_values(ascending=False).index
    means = [shares["management"].loc[part].mean() for part in (order[:4], order[4:18], order[18:])]
    fitted = fit_by_ranking(NETWORK, found, "competency")
    assert fitted.tables["management"] == pytest.approx(np.array(means), abs=0.02)
    assert fitted.tables["lecturing"] == pytest.approx(NETWORK.tables["lecturing"])


@pytest.mark.parametrize("fit", [fit_by_ranking, fit_by_em])
def test_a_state_never_seen_keeps_some_probability(fit):
    found = counts(cohort(23)[1])
    found["management"][:, 2] = 0
    assert fit(NETWORK, found, "competency").tables["management"].min() > 0


def test_em_recovers_the_tables_that_made_the_data():
    fitted = fit_by_em(NETWORK, counts(cohort(1500)[1]), "competency")
    assert fitted.tables["structuring"][:, 0] == pytest.approx([0.8, 0.35], abs=0.03)
    assert fitted.tables["checking"][:, 0] == pytest.approx([0.85, 0.55, 0.25], abs=0.05)
    assert fitted.tables["management"][:, 0] == pytest.approx([0.75, 0.5, 0.2], abs=0.05)


def test_sure_calls_are_mostly_right_and_accuracy_matches_the_ranking():
    found = pd.concat(calls(kind, 40, range(500, 515)) for kind in KINDS)
    assert found["sure"].mean() > 0.2
    assert found["right"][found["sure"]].mean() >= 0.85
    assert found["right"].mean() >= found["ranking"].mean()


def test_a_sample_may_miss_the_top_level_altogether():
    states = likely_states(np.arange(23.0), FIFTHS)
    assert states[-1, 0] == pytest.approx(1 - 0.8**23)
    assert states.mean(axis=0) == pytest.approx(FIFTHS)
    assert likely_states(np.ones(4), FIFTHS) == pytest.approx(np.tile(FIFTHS, (4, 1)))
