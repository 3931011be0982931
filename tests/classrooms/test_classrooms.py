import numpy as np
import pandas as pd
import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st
from scipy.stats import ttest_ind
from sklearn.metrics import cohen_kappa_score

import textclust
from benchmarks.claims import lowest_ari
from benchmarks.classrooms import ANALYZER_COLUMNS, analyzer_recovery, stains, views
from benchmarks.simulated.classrooms import CODES, observations
from textclust.algorithms.forest import leaves, proximities
from textclust.analyses.classrooms import analyzer, ensembles
from textclust.analyses.classrooms.opinions import comparison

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
    assert any("k-means ensemble, the stable one" in sentence for sentence in result.notes)
    assert all(name in result.summary[0] for name in result.groups["name"])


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
    sessions = stains().sample(250, random_state=104).loc[:, "L":"T_O"]  # 2 and 3 are level.
    runs = [run(sessions, seed=seed) for seed in (0, 1)]
    assert lowest_ari(found.members["group"] for found in runs) >= 0.8
    assert all("is the smallest in a" in found.summary[-1] for found in runs)
    rows = views(sessions)
    assert lowest_ari(ensembles.k_means_ensemble(rows, 2, s).labels for s in range(10)) >= 0.8


def sessions_of(**codes):
    return pd.DataFrame({name.replace("_", "."): values for name, values in codes.items()})


def names_of(table, **options):
    return run(table, **options).members.sort_values("id")["name"].tolist()


def test_more_student_work_never_sounds_more_passive():
    table = sessions_of(
        Instructor_Lec=[65, 66, 45, 46, 90, 91],
        Instructor_RtW=[30] * 6,
        Student_WG=[60, 61, 25, 26, 5, 6],
    )
    kinds = [name.split(" with")[0] for name in names_of(table, k=3)]
    assert kinds[::2] == ["Active learning", "Interactive lecture", "Lecture"]


def test_the_real_session_with_most_student_work_is_the_active_one(reference):
    names = names_of(reference / "copus" / "transposed")  # Students work in 65, 39, 29 and 30%.
    assert names[0].startswith("Active learning")
    assert names[1:] == ["Interactive lecture"] * 3


def test_a_code_on_one_sheet_does_not_speak_for_its_style():
    usual = sessions_of(Instructor_Lec=[90, 91, 92, 93, 20, 21, 22], Student_L=90, Student_WG=0)
    sheets = [
        usual[:1].assign(**{"Student.WC": 60}),
        usual[1:4],
        usual[4:6].assign(**{"Student.WC": 0}),
        usual[6:],
    ]
    found = run(sheets, k=2)
    assert found.groups["name"].tolist() == ["Lecture", "Little lecturing"]
    assert "discussion" not in found.groups["profile"][0]
    assert "discussion 0% in the 2 with that code (all: 20%)" in found.groups["profile"][1]
    row = found.tables["code_profiles"].set_index("code").loc["Whole-class discussion (WC)"]
    assert row[["Lecture", "Lecture: sessions", "All: sessions"]].tolist() == [60, 1, 3]


def test_four_sessions_are_not_called_stable():
    found = run(PERCENT[:4], stability=True)
    assert found.scores["stability"] is None
    assert "stable" not in " ".join([*found.summary, *found.notes])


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
