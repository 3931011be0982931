from itertools import pairwise, zip_longest

import numpy as np
import pandas as pd
import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

import textclust
from benchmarks.simulated.competency import SEEN, sheets
from textclust.analyses.competency.live import LiveCompetency
from textclust.analyses.competency.paper import LONG_NAMES, NETWORK
from textclust.errors import InputError

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")

LESSONS, LEVELS = sheets(20, kind="direct", intervals=24)
CHECKLIST = pd.concat(
    [LESSONS[["teacher", "interval"]]]
    + [(LESSONS[s] == state).rename(f"{s}_{state}") for s in SEEN for state in NETWORK[s].states],
    axis=1,
)


def run(files, **options):
    return textclust.competency(files, **{"stability": False, **options})


def chances(result):
    return result.tables["posteriors"].set_index(["id", "node", "state"])["probability"]


@pytest.fixture(scope="module")
def clean():
    return run(LESSONS, labels=LEVELS, stability=True)


@pytest.fixture(scope="module")
def saved(clean, tmp_path_factory):
    folder = tmp_path_factory.mktemp("report")
    textclust.save(clean, folder)
    return folder


def test_the_report_has_levels_scores_and_the_drawn_network(clean):
    assert set(clean.members["name"]) == {"high", "moderate", "low"}
    assert clean.scores["accuracy"] > 0.7
    assert 0 < clean.scores["stability"] <= 1
    assert np.allclose(chances(clean).groupby(["id", "node"]).sum(), 1)
    assert any("relative" in sentence for sentence in clean.summary)
    graph = next(chart for chart in clean.charts if chart.kind == "graph")
    assert graph.data["label"][0] == "competency\nhigh 20%\nmoderate 60%\nlow 20%"
    assert len(graph.edges) == 9


def banded(folder):
    marks = CHECKLIST.iloc[:, 2:].map(lambda marked: "x" if marked else "")
    skills, states = zip(*(column.split("_") for column in marks), strict=True)
    band = [
        LONG_NAMES[s][0].title() if skills.index(s) == at else "" for at, s in enumerate(skills)
    ]
    body = pd.concat([CHECKLIST.iloc[:, :2], marks], axis=1).to_numpy().tolist()
    header = [["TA", "Time", *band], ["", "", *states]]
    rows = [["Autumn coding"], [], *header, *body[:50], *header, *body[50:]]
    pd.DataFrame(zip_longest(*rows)).T.to_excel(folder / "banded.xlsx", header=False, index=False)
    return folder / "banded.xlsx"


def sheet_each(folder):
    with pd.ExcelWriter(folder / "each.xlsx") as book:
        pd.DataFrame({"Skill": list(SEEN), "Meaning": "See the manual"}).to_excel(
            book, sheet_name="About"
        )
        for teacher, rows in LESSONS.groupby("teacher"):
            rows.drop(columns="teacher").to_excel(book, sheet_name=teacher, index=False)
    return folder / "each.xlsx"


def typed(folder):
    words = {"well": " Well", "delayed": "Delayed/no response", "nonmeaningful": "Non-meaningful"}
    table = LESSONS.replace(words | {"": "N/A"})
    table["interval"] = [f"{at // 2}:{at % 2 * 30:02}" for at in LESSONS["interval"]]
    table.to_csv(folder / "typed.csv", sep=";", index=False, encoding="utf-16")
    return folder / "typed.csv"


@pytest.mark.parametrize(
    "layout",
    [
        banded,
        sheet_each,
        typed,
        lambda _: CHECKLIST,
        lambda _: [
            half.assign(interval=(half["interval"] - 1) % 12)
            for _, half in LESSONS.groupby(LESSONS["interval"] > 12)
        ],
        lambda _: CHECKLIST.drop(columns="interval").groupby("teacher").sum(),
        lambda _: pd.concat([LESSONS.assign(coder="A"), LESSONS.assign(coder="B")]),
        lambda _: LESSONS.assign(
            lesson=np.where(LESSONS["interval"] > 12, "Week 10", "Week 9"),
            interval=(LESSONS["interval"] - 1) % 12,
        ),
    ],
)
def test_every_layout_gives_the_clean_result(clean, tmp_path, layout):
    result = run(layout(tmp_path))
    pd.testing.assert_series_equal(chances(result), chances(clean))
    if "course" in result.tables:
        pd.testing.assert_frame_equal(result.tables["course"], clean.tables["course"])


@settings(max_examples=2, phases=[Phase.generate])
@given(st.integers(0, 999))
def test_the_order_of_rows_and_files_changes_nothing(clean, seed):
    rows = LESSONS.sample(frac=1, random_state=seed)
    result = run([rows[:200], rows[200:]], labels=LEVELS, stability=True)
    pd.testing.assert_frame_equal(result.members, clean.members)
    pd.testing.assert_frame_equal(result.tables["course"], clean.tables["course"])
    assert (dict(result.scores), result.attachments) == (dict(clean.scores), clean.attachments)


@pytest.mark.parametrize("name", ["network.bif", "network.dne"])
def test_a_saved_network_judges_a_teacher_alone_as_it_did_in_the_cohort(clean, saved, name):
    result = run(LESSONS[LESSONS["teacher"] == "TA003"], network=saved / name)
    assert chances(result).to_numpy() == pytest.approx(chances(clean)["TA003"].to_numpy())
    assert not any("relative" in sentence for sentence in result.summary)


def test_live_updates_follow_the_reported_course(clean):
    live, course = LiveCompetency(clean), clean.tables["course"].query("id == 'TA005'")
    intervals = LESSONS.query("teacher == 'TA005'")[list(SEEN)].to_dict("records")
    lows = [100 * live.update(interval)["competency"]["low"] for interval in intervals]
    assert lows == pytest.approx(course["competency: low"].tolist())
    member = clean.members.set_index("id").loc["TA005"]
    assert (live.level, live.next_step) == (member["name"], member["next_step"])


def test_a_soft_finding_weighs_the_states_and_a_refused_one_changes_nothing(clean, saved):
    live = LiveCompetency(saved / "network.dne")
    assert live.next_step is None
    with pytest.raises(InputError, match="'meh' is not a state of 'checking'"):
        live.update({"aids": "relevant", "checking": "meh"})
    found = live.update({"management": {"normative": 0.7, "coercive": 0.3}})["competency"]
    rows = clean.tables["network"].query("node == 'management'")
    joint = [0.2, 0.6, 0.2] * (0.7 * rows["probability_1"] + 0.3 * rows["probability_2"])
    assert list(found.values()) == pytest.approx((joint / joint.sum()).tolist())


def test_the_next_step_is_the_one_skill_that_goes_wrong(saved):
    perfect = {skill: NETWORK[skill].states[0] for skill in SEEN}
    rows = [perfect | {"teacher": "a", "checking": "poorly"}, perfect | {"teacher": "b"}] * 9
    steps = run(pd.DataFrame(rows), network=saved / "network.bif").members["next_step"]
    assert steps.fillna("none").tolist() == ["checking", "none"]


def test_a_teachers_own_rating_has_no_effect_on_their_result():
    changed = LEVELS.copy()
    changed.loc[0, "label"] = "high" if LEVELS["label"][0] == "low" else "low"
    first, second = (chances(run(LESSONS, labels=x, fit="raters")) for x in (LEVELS, changed))
    assert first["TA001"].to_numpy() == pytest.approx(second["TA001"].to_numpy(), abs=1e-12)
    assert abs(first - second).max() > 0.001


def test_raters_set_the_standard_so_a_good_cohort_has_no_low_teachers():
    lessons, levels = sheets(60, kind="direct")
    good = lessons.merge(levels[levels["label"] != "low"], left_on="teacher", right_on="id")
    good = good.rename(columns={"label": "competency"}).drop(columns="id")
    rated, ranked = run(good, fit="raters"), run(good)
    assert (rated.members["name"] == "low").mean() < 0.05 < (ranked.members["name"] == "low").mean()
    assert rated.scores["accuracy"] > 0.8


def test_a_network_whose_states_run_upwards_is_not_read_upside_down():
    network = pd.DataFrame(
        [["skill", "novice, expert", "", 0.5, 0.5], ["task", "wrong, right", "skill", None, None]],
        columns=["node", "states", "parents", "p1", "p2"],
    )
    counts = pd.DataFrame({"teacher": list("abcd"), "right": [9, 8, 2, 1], "wrong": [1, 2, 8, 9]})
    members = run(counts, network=network).members
    assert members["name"].tolist() == ["expert", "expert", "novice", "novice"]
    assert members["score"].is_monotonic_decreasing


@pytest.mark.parametrize("fit", ["ranking", "em"])
def test_identical_teachers_all_get_the_middle_level(fit):
    one = LESSONS[LESSONS["teacher"] == "TA001"]
    same = pd.concat(one.assign(teacher=name) for name in "abcdef")
    assert set(run(same, fit=fit, stability=True).members["name"]) == {"moderate"}


def test_uncoded_teachers_and_skills_are_reported():
    nobody = pd.DataFrame({"teacher": ["absent"], "interval": [1]})
    result = run(pd.concat([LESSONS.assign(aids=""), nobody]), stability=True)
    assert result.members.set_index("id")["reason"].dropna().to_dict() == {
        "absent": "Nothing was coded"
    }
    assert any("Never coded" in note and "'aids'" in note for note in result.notes)


def test_the_users_own_words_for_states(clean):
    result = run(
        LESSONS.replace({"well": "+", "poorly": "–!"}), states={"+": "well", "–!": "poorly"}
    )
    pd.testing.assert_series_equal(chances(result), chances(clean))


@pytest.mark.parametrize(
    ("table", "options", "message"),
    [
        (LESSONS.replace({"timely": "quick"}), {}, r"cell G\d+.*'quick'.*not a state.*--states"),
        (LESSONS.head(1), {}, "cannot be fitted to 1 teacher"),
        (LESSONS.drop(columns="teacher"), {}, "no teacher column"),
        (LESSONS.replace({"TA002": ""}), {}, r"cell A2\d: the teacher is missing"),
        (LESSONS[["teacher", "interval"]], {}, "no rows under any of the skills"),
        (LESSONS.assign(**dict.fromkeys(SEEN, "")), {}, "Nothing is coded"),
        (CHECKLIST.drop(columns="aids_irrelevant"), {}, "no column for 'irrelevant' of 'aids'"),
        (CHECKLIST.assign(aids_relevant="80%"), {}, "neither a tick nor a count"),
        (LESSONS, {"fit": "raters"}, "needs the levels"),
        (LESSONS, {"fit": "raters", "labels": LEVELS.replace({"low": "C"})}, "'C' is not a state"),
        (LESSONS, {"level": "talent"}, "no node 'talent'"),
    ],
)
def test_faults_are_named(table, options, message):
    with pytest.raises(InputError, match=message):
        run(table, **options)


def test_the_report_opens_with_the_levels_and_what_to_work_on(clean):
    steps, first = clean.tables["next_steps"], clean.tables["priorities"].iloc[0]
    counts = steps["next_step"].value_counts()
    assert first["teachers"] == counts[first["skill"]] == counts.max()
    assert first["gain"] == pytest.approx(
        steps["gain"][steps["next_step"] == first["skill"]].mean()
    )
    assert f"{first['skill']} ({counts.max()} teachers)" in clean.summary[0]
    assert f"high for {(steps['level'] == 'high').sum()}" in clean.summary[0]


@pytest.mark.filterwarnings("error")
def test_a_network_of_hundreds_of_nodes_runs_without_warnings():
    chain = [f"n{number}" for number in range(120)]
    rows = [("n0", "good, bad", "", "", 0.5, 0.5)]
    for parent, node in pairwise(chain):
        rows += [(node, "good, bad", parent, "good", 0.99, 0.01)]
        rows += [(node, "good, bad", parent, "bad", 0.01, 0.99)]
    columns = ["node", "states", "parents", "given", "probability 1", "probability 2"]
    lessons = pd.DataFrame({"teacher": list("aabb"), "n119": ["good", "good", "bad", "bad"]})
    result = textclust.competency(lessons, network=pd.DataFrame(rows, columns=columns))
    assert result.tables["next_steps"]["level"].tolist() == ["good", "bad"]
