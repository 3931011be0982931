import numpy as np
import pandas as pd
import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st
from scipy.stats import ttest_ind
from sklearn.metrics import cohen_kappa_score

import textclust
from benchmarks.classrooms import ANALYZER_COLUMNS, analyzer_recovery, stains, views
from benchmarks.simulated.classrooms import CODES, observations
from textclust.algorithms.forest import leaves, proximities
from textclust.analyses.classrooms import analyzer, ensembles
from textclust.analyses.classrooms.opinions import comparison
from textclust.scoring.agreement import adjusted_rand

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning", "error::UserWarning")

ROWS, STYLES = observations(courses=21, coded_twice=2)
SINGLE = ROWS[ROWS["observer"] == "A"]
PERCENT = 100 * SINGLE.groupby("session")[CODES].mean()


@pytest.fixture(scope="module", autouse=True)
def small_forests():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(ensembles, "TREES", 60)
        yield


def run(files, **options):
    return textclust.classrooms(files, **{"stability": False, **options})


@pytest.fixture(scope="module")
def result():
    return run(ROWS, labels=STYLES, stability=True)


def test_the_styles_are_found_and_named_from_their_codes(result):
    names = result.members.merge(STYLES).groupby("label")["name"].agg(lambda own: own.mode()[0])
    assert result.scores["k"] == 3
    assert result.scores["accuracy"] > 0.9
    assert names["lecture"].startswith("Lecture")
    assert "clicker" in names["clickers"]
    assert names["group work"] == "Active learning with worksheet groups"
    assert any("k-means ensemble, the stable one" in sentence for sentence in result.summary)


def test_the_other_opinions_stand_beside_the_styles(result):
    members = result.members.merge(STYLES)
    assert (members["forest_group"] == members["group"]).mean() > 0.8
    assert (members["latent_class"] == members["group"]).mean() > 0.8
    assert members.query("label == 'group work'")["analyzer_style"].mode()[0] == "student-centred"
    assert result.tables["votes"].shape == (42, 9)


def test_kappa_is_cohens(result):
    ticks = ROWS.query("session == 'BIO101-1'").groupby("observer")
    expected = cohen_kappa_score(*(rows[CODES].to_numpy().ravel() for _, rows in ticks))
    assert result.tables["observers"]["kappa"][0] == pytest.approx(expected)


def test_a_timeline_shows_a_sessions_ticks(result):
    lines = result.tables["timelines"].set_index(["session", "code"])
    ticks = ROWS.query("session == 'MAT103-1'")["Instructor.Lec"]
    assert lines.loc[("MAT103-1", "Lecturing (Lec)")][1:].fillna(0).tolist() == ticks.tolist()
    assert lines.index.get_level_values("session").nunique() == 42


def test_codes_are_compared_between_kinds_of_course():
    table = PERCENT.join(SINGLE.groupby("session")["room"].first())
    tests = run(table, k=2).tables["code_differences"].set_index("code")
    p = ttest_ind(
        *(rows for _, rows in table.groupby("room")["Student.WG"]), equal_var=False
    ).pvalue
    assert tests.at["Worksheet groups (WG)", "p"] == pytest.approx(p)
    assert tests.at["Worksheet groups (WG)", "p_corrected"] == pytest.approx(min(1, p * len(tests)))


def test_only_percentages_are_called_approximate(result):
    assert not any("collapsed codes are approximate" in note for note in result.notes)
    assert any("collapsed codes are approximate" in note for note in run(PERCENT[:2]).notes)


@settings(max_examples=2, phases=[Phase.generate])
@given(st.integers(1, 999))
def test_the_order_of_rows_and_files_changes_nothing(result, seed):
    rows = ROWS.sample(frac=1, random_state=seed)
    large = rows["size"] == "large"
    shuffled = run([rows[large], rows[~large]], labels=STYLES, stability=True)
    pd.testing.assert_frame_equal(shuffled.members, result.members)
    assert (shuffled.summary, dict(shuffled.scores)) == (result.summary, dict(result.scores))
    for name in set(result.tables) - {"import_log"}:
        pd.testing.assert_frame_equal(shuffled.tables[name], result.tables[name])


def test_the_majority_wins_after_the_views_are_aligned():
    views = {"a": [0, 0, 0, 0, 1, 1, 1], "b": [1, 1, 1, 0, 0, 0, 0], "c": [1, 1, 1, 1, 1, 0, 0]}
    found = ensembles.voted({name: np.array(labels) for name, labels in views.items()})
    assert found.labels.tolist() == [0, 0, 0, 0, 1, 1, 1]
    assert found.by_view["b"].tolist() == [0, 0, 0, 1, 1, 1, 1]


def test_proximity_is_the_share_of_trees_with_a_common_leaf():
    reached = leaves(PERCENT.to_numpy(), trees=20, seed=0)
    assert proximities(reached) == pytest.approx(
        (reached[:, None] == reached[..., None]).mean(axis=0)
    )


@pytest.mark.parametrize(
    ("table", "groups"),
    [
        (PERCENT[:1], 1),
        (PERCENT[:2], 1),
        (PERCENT[:3], 2),
        (PERCENT.iloc[[0] * 25].reset_index(drop=True), 1),
        (PERCENT.iloc[[0, 2] * 12].reset_index(drop=True), 2),
        (SINGLE[:1], 1),
    ],
)
def test_degenerate_studies_get_a_report(tmp_path, table, groups):
    found = run(table, stability=True)
    assert len(found.groups) == groups
    textclust.save(found, tmp_path)


def test_sheets_with_different_codes_use_what_they_have():
    fewer = PERCENT[21:].drop(columns=["Student.CG", "Instructor.CQ"])
    found = run([PERCENT[:21].assign(**{"Student.TQ": np.nan}), fewer], k=2).members
    assert found["group"].notna().all()
    assert set(found.dropna(subset="analyzer_profile")["id"]) == set(PERCENT.index[:21])


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("table3", {"agreement": 40, "p": 1e-6}),
        ("table5", {"p": 5.35141912e-18}),
        ("table7", {"p": 6.19052798e-27, "agreement": 100 * 197 / 250}),
    ],
)
def test_the_papers_cross_tables(reference, name, expected):
    counts = pd.read_csv(
        reference / "copus" / "paper_tables" / f"{name}.csv", index_col=0
    ).to_numpy()
    found = comparison(*np.indices(counts.shape).reshape(2, -1).repeat(counts.ravel(), axis=1))
    assert {key: found[key] for key in expected} == pytest.approx(expected, rel=1e-6, abs=0)


def test_the_analyzers_labels_are_recovered(reference):
    sessions = stains()
    assert analyzer_recovery(sessions) >= 0.95
    profiles = analyzer.profiles(sessions[ANALYZER_COLUMNS].to_numpy())
    assert (profiles + 1 == sessions["Cluster"]).mean() >= 0.95


def test_real_sessions_give_the_same_styles_in_any_order(reference):
    sessions = stains().sample(250, random_state=7)

    def by_session(table):
        members = run(table).members
        found = members.set_axis(table.index[members["id"].astype(int) - 1]).drop(columns="id")
        return found.loc[table.index[~table.loc[:, "L":"T_O"].duplicated(keep=False)].sort_values()]

    first = by_session(sessions)
    pd.testing.assert_frame_equal(by_session(sessions[::-1]), first)


def test_the_styles_of_real_sessions_agree_across_seeds(reference):
    def styles(rows, seed):
        tally = ensembles.pooled_k(ensembles.k_votes(rows, seed))
        return ensembles.k_means_ensemble(rows, max(tally, key=tally.get), seed).labels

    studies = [views(stains().sample(250, random_state=draw)) for draw in (7, 8, 9)]
    assert np.median([adjusted_rand(styles(rows, 0), styles(rows, 1)) for rows in studies]) >= 0.9


@pytest.mark.parametrize("seed", range(3))
def test_small_real_studies_run(reference, seed):
    members = run(stains().sample(30, random_state=seed), stability=True).members
    assert members["group"].notna().sum() == 30


@pytest.mark.parametrize(
    ("path", "sessions", "allowed"),
    [("transposed", 4, 2), ("intervals/all_observations_cleaned.csv", 52, 2)],
)
def test_real_sheets_with_only_some_codes_run(reference, path, sessions, allowed):
    found = run(reference / "copus" / path)
    assert found.tables["timelines"]["session"].nunique() == len(found.members) == sessions
    assert len(found.tables["votes"].filter(like="k-means, ").columns) == allowed
    assert "analyzer_profile" not in found.members
