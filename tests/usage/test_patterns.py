import itertools
import json
import re

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pandas.testing import assert_frame_equal

import textclust
from benchmarks.simulated.usage import one_activity_level, planted_levels, recovery
from textclust.algorithms.latent.levels import cuts, levelled
from textclust.analyses.usage.identities import shown_ids
from textclust.analyses.usage.itemsets import frequent_itemsets
from textclust.analyses.usage.themes import Theme, theme_of
from textclust.errors import InputError

QUICK = {"stability": False, "max_classes": 5}
PLANTED = planted_levels(200, seed=0)[0]


@pytest.mark.parametrize(
    ("values", "expected"),
    [
        ([0, 1, 1, 50], [0, 1]),
        (range(1, 11), [4, 7]),
        ([1, 2, 3, 4, 5, 6, 7, 8, 1000], [3, 6]),
        ([0] * 10 + [1, 2, 3, 4, 5, 1000], [0, 3]),
        ([5, 5, np.nan], []),
    ],
)
def test_cuts(values, expected):
    assert cuts(np.array(values)) == expected


def test_levels_are_named_by_what_they_hold():
    levels = levelled(pd.Series([0, 2, 5, 9.00001, 9.00002, np.nan]), [0, 5, 7, 9.00001])
    assert list(levels.cat.categories) == ["0", "2 to 5", "9.00001", "9.00002"]
    assert list(levels.cat.codes) == [0, 1, 1, 2, 3, -1]


@pytest.mark.parametrize(
    ("counts", "levels"),
    [
        ([71, 29, 0], (0, 0)),
        ([70, 20, 10], (0, 1)),
        ([20, 55, 25], (1, 2)),
        ([40, 30, 30], None),
        ([60, 40], None),
    ],
)
def test_a_theme_holds_over_70_percent_and_never_every_level(counts, levels):
    theme = theme_of(0, np.repeat(range(len(counts)), counts), len(counts), 0.7)
    assert (theme and theme[1:]) == levels


@given(st.lists(st.lists(st.integers(0, 2), min_size=4, max_size=4), min_size=1, max_size=8))
def test_itemsets_match_a_search_of_all_combinations(rows):
    classes = [[Theme(at, level, level) for at, level in enumerate(row)] for row in rows]
    found = frequent_itemsets(classes, np.array(rows), ["role"] * 4, least_classes=2, least_users=1)
    subsets = [c for its in classes for n in range(1, 5) for c in itertools.combinations(its, n)]
    expected = {subset: subsets.count(subset) for subset in subsets if subsets.count(subset) >= 2}
    assert {tuple(found.themes_of(one)): one.size for one in found.found} == expected


@pytest.mark.parametrize(("seed", "features"), [(100, 9), (101, 9), (102, 30)])
def test_planted_patterns_are_recovered(seed, features):
    table, truth = planted_levels(661, seed, features)
    result = textclust.usage(features=table, stability=False)
    purity, closest = recovery(result.members, truth)
    assert (result.scores["k"], purity >= 0.97, closest >= 0.95) == (3, True, True)
    assert result.scores["structure"] == "distinct"
    assert result.groups["share"].between(15, 30).all()
    matched = result.members.dropna(subset="group")
    assert (matched["group"] == matched["closest"]).all()
    assert result.members["closest"].notna().all()


@pytest.mark.parametrize("shares", [(0.5, 0.5), (0.6, 0.22, 0.18), (0.2,) * 5])
def test_clear_classes_of_other_sizes_than_the_papers(shares):
    random = np.random.default_rng(0)
    truth = random.choice(len(shares), 500, p=shares)
    levels = random.integers(3, size=(len(shares), 12))[truth]
    noisy = np.where(
        random.random(levels.shape) < 0.05, random.integers(3, size=levels.shape), levels
    )
    table = pd.DataFrame(noisy).add_prefix("f").rename_axis("user")
    result = textclust.usage(features=table, stability=False, max_classes=8)
    assert result.scores["k"] == len(shares)
    assert min(recovery(result.members, truth)) >= 0.97


@pytest.mark.parametrize("seed", range(2))
def test_counts_that_follow_one_level_of_activity_are_a_continuum(seed):
    result = textclust.usage(features=one_activity_level(661, seed), **QUICK)
    assert result.scores["structure"] == "continuum"


def test_so_are_users_who_only_visit_more_or_less_often():
    random = np.random.default_rng(0)
    users = np.repeat(range(900), random.poisson(random.lognormal(1, 1.2, 900)))
    times = 1_700_000_000 + random.integers(90 * 86_400, size=len(users))
    events = pd.DataFrame(
        {"user": users, "time": times, "event": random.choice(list("abcd"), len(users))}
    )
    assert textclust.usage(events, **QUICK).scores["structure"] == "continuum"


@settings(max_examples=1)
@given(st.integers(1, 1000))
def test_the_order_of_rows_changes_nothing(log, seed):
    for option, rows in {"files": log, "features": PLANTED}.items():
        first, second = (
            textclust.usage(**{option: table}, max_classes=4, stability=option == "features")
            for table in (rows, rows.sample(frac=1, random_state=seed))
        )
        assert_frame_equal(first.members, second.members)
        assert dict(first.scores) == dict(second.scores)


def test_cuts_roles_and_k_can_be_set():
    table = one_activity_level(200, 0)
    result = textclust.usage(
        features=table, cuts={"count_0": [1, 10]}, roles={"COUNT 1": "writing"}, k=2, **QUICK
    )
    levels = result.tables["levels"].set_index("feature")
    assert list(levels.loc["count 0", "users"]) == list(
        np.histogram(table["count 0"], [0, 2, 11, 1e9])[0]
    )
    assert set(levels.loc["count 1", "role"]) == {"writing"}
    assert result.scores["k"] == 2


def test_a_study_file_defines_features_and_its_copy_repeats_the_run(log, tmp_path):
    log.to_csv(tmp_path / "log.csv", index=False)
    (tmp_path / "study.toml").write_text(
        """analysis = "usage"
        files = ["log.csv"]
        stability = false
        define.posts = { events = ["Post created"], role = "authoring" }
        define.users = { events = ["File", "Page"] }
        define.quiz_days = { measure = "days", events = ["Quiz attempt*"] }
        cuts.posts = [0]""",
        "utf-8",
    )
    first = textclust.run(tmp_path / "study.toml", tmp_path / "report")
    levels = first.tables["levels"].set_index("feature")
    assert list(levels.loc["posts", "values"]) == ["0", "1 or more"]
    assert set(levels["role"]) == {"authoring", "navigation", "presence"}
    assert_frame_equal(textclust.run(tmp_path / "report/study.toml").members, first.members)


@pytest.mark.parametrize(
    ("options", "rule"),
    [({"smallest": 99}, "holds 99% to"), ({"support": 100}, "shared by 100% of the classes")],
)
def test_the_rule_that_stopped_every_pattern_is_named(options, rule, tmp_path):
    result = textclust.usage(features=PLANTED, out=tmp_path, **options, **QUICK)
    assert result.members[["group", "closest"]].isna().all(axis=None)
    assert rule in " ".join(result.summary)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    "table",
    [
        PLANTED[:20],
        PLANTED[["f1", "f2"]],
        PLANTED.assign(same=1, empty=np.nan, words="text"),
        PLANTED.mask(np.random.default_rng(0).random(PLANTED.shape) < 0.2),
        PLANTED.map(["low", "medium", "high"].__getitem__),
    ],
)
def test_odd_tables_give_a_closest_pattern_for_everyone(table):
    assert textclust.usage(features=table, max_classes=6).members["closest"].count() == len(table)


@pytest.mark.parametrize(
    ("table", "message"),
    [
        (PLANTED * 0, "on which users differ"),
        (pd.concat([PLANTED, PLANTED[:1]]), "more than one row"),
    ],
)
def test_tables_without_patterns_are_refused(table, message):
    with pytest.raises(InputError, match=message):
        textclust.usage(features=table)


@pytest.mark.parametrize(
    ("kind", "users", "shown"),
    [
        ("", ["007", "s1024", "user_17", "Ann Lee"], ["007", "s1024", "user_17", "U1"]),
        ("", ["a@b.org", "王芳", "ann", "U1"], ["UU1", "UU2", "UU3", "U1"]),
        ("personal", ["Ann2", "42"], ["U1", "42"]),
        ("id", ["RpsflRsQ", "Ann Lee"], ["RpsflRsQ", "U1"]),
    ],
)
def test_plain_ids_are_kept(kind, users, shown):
    assert list(shown_ids(pd.Index(users), [kind])) == shown


def test_logins_under_an_id_header_are_names():
    logins = pd.Index(["jsmith", "alee", "jsmith2", "bkim", "cdiaz", "dwu"])
    assert list(shown_ids(logins, ["id"])) == [f"U{n}" for n in range(1, 7)]


@pytest.mark.parametrize("options", [{"user": "Description"}, {"event": "Event context"}])
def test_names_do_not_come_in_by_the_side(log, tmp_path, options):
    """Through unmatched profiles, a profile's values, an event's name or a file's."""
    grades = pd.DataFrame({"name": [f"Student {n:03}" for n in range(1, 40)], "grade": range(39)})
    file = tmp_path / "log.csv"
    if "event" in options:
        grades["tutor"] = ["Student 001", "Student 002", "Student 003"] * 13
        file, options = tmp_path / "student_004.csv", {**options, "skip_users": "Student 001"}
    log.assign(**{"Event context": "User: Student 001"}).to_csv(file, index=False)
    textclust.usage(file, profiles=grades, out=tmp_path / "out", **options, **QUICK)
    text = (tmp_path / "out" / "result.json").read_text("utf-8")
    assert not re.search("(?i)student.0", text)
    assert ("% Skipped user 1" in text) == ("event" in options)


def test_a_log_without_events_says_so(log):
    notes = textclust.usage(log[["Time", "User full name"]], **QUICK).notes
    assert "name it with --event" in " ".join(notes)


def test_names_are_only_in_the_key(log, tmp_path):
    named = log.replace({"Student 001": "=Student 001"})
    grades = pd.DataFrame({"name": [f"Student {n:03}" for n in range(2, 40)], "grade": range(38)})
    options = {"profiles": grades, "skip_users": "Student 002", **QUICK}
    result = textclust.usage(named, out=tmp_path, **options)
    sheets = pd.read_excel(
        tmp_path / "report.xlsx", sheet_name=None, header=None, engine="openpyxl"
    )
    texts = [sheet.to_csv() for sheet in sheets.values()]
    texts += [
        (tmp_path / n).read_text("utf-8")
        for n in ("study.toml", "report.html", "result.json", "features.csv")
    ]
    assert not any("Student 0" in text for text in texts)
    assert "features" in json.loads(texts[-2])["tables"]

    key = pd.read_csv(tmp_path / "private/names-key.csv").set_index("id")["name"]
    assert "'=Student 001" in set(key)
    shown = textclust.usage(named, show_names=True, **options).members.set_index("id")
    assert list(shown["closest"][key[result.members["id"]].str.lstrip("'")]) == list(
        result.members["closest"]
    )


@pytest.mark.parametrize(
    ("file", "events", "users"),
    [
        ("moodle_dublin/Course_Activity_Obfuscated.csv", 19_296, 113),
        ("educator_mooc/posts.csv", 2_529, None),
        ("oulad/studentVle.csv", 13_905, 364),
        ("xapi/statements.jsonl.gz", 4_000, None),
    ],
)
def test_real_logs(reference, file, events, users):
    result = textclust.usage(reference / "logs" / file, stability=False)
    assert list(result.tables["import_log"]["rows"][:2]) == [events, events]
    assert users in (None, len(result.members))
    assert result.scores["k"] >= 2
