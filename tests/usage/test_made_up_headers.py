"""A header that we have never met may cost a question, but cannot change a user's features."""

import numpy as np
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

import textclust
from textclust.errors import InputError

USER, MADE_UP = "User full name", "Zorp"
MOODLE = {"Time": "time", USER: "user", "Component": "component", "Event name": "event"}
ROLES = MOODLE | {
    **dict.fromkeys(["user", "id_student", "sender", "First name"], "user"),
    **dict.fromkeys(["timestamp", "date", "clock time"], "time"),
    **dict.fromkeys(["action", "id_site", "category"], "event"),
    **dict.fromkeys(["posts", "visits", "effort"], "feature"),
    **{"Date": "day", "Surname": "surname", "sum_click": "count", "receiver": "receiver"},
    "activity_type": "kind",
}
LAYOUTS = ["moodle", "moved", "short", "nameless", "events", "split", "daily", "posts"]
LAYOUTS += ["kinds", "features"]


@pytest.fixture(scope="module")
def inputs(log):
    """For each layout: the option that takes it, its table, and the other options."""
    random = np.random.default_rng(0)
    moments = pd.to_datetime(log["Time"], format="%d/%m/%y, %H:%M")
    number = log[USER].str[-3:].astype(int)
    sites, components = pd.factorize(log["Component"])
    days = (moments - moments.min()).dt.days
    daily = pd.DataFrame({"id_student": 20_000 + number, "id_site": 7000 + sites, "date": days})
    daily = daily.value_counts(sort=False).reset_index(name="sum_click")
    events = {"user": "s" + number.astype(str), "timestamp": moments.map(pd.Timestamp.timestamp)}
    split = {
        "Date": moments.dt.date,
        "Time": moments.dt.time,
        "First name": np.array(["Ann", "Bo", "Cy", "Di", "Ed", "Flo"])[number % 6],
        "Surname": np.array(["Lee", "Kim", "Roy", "Wu", "Diaz", "Berg"])[number // 6],
    }
    posts = {"sender": number, "receiver": random.permutation(number), "timestamp": moments}
    logs = {
        "moodle": log,
        "moved": log[log.columns[[2, 0, 1, 3, 5, 4, 6, 8, 7]]],
        "short": log[[*MOODLE, "Origin"]],
        "nameless": log.assign(**{USER: "-"}),
        "events": pd.DataFrame(events | {"action": log["Event name"]}),
        "split": pd.DataFrame(split | {"action": log["Event name"]}),
        "daily": daily,
        "posts": pd.DataFrame(posts | {"category": log["Component"]}),
    }
    kinds = {"week": sites[:7] % 2, "id_site": 7000 + np.arange(7), "activity_type": components}
    features = {
        "posts": random.poisson(3, 30),
        "user": random.permutation(30) + 500,
        "visits": random.poisson(9, 30),
        "effort": random.choice(["low", "medium", "high"], 30),
    }
    return {name: ("files", table, {}) for name, table in logs.items()} | {
        "kinds": ("kinds", pd.DataFrame(kinds), {"files": daily}),
        "features": ("features", pd.DataFrame(features), {}),
    }


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_made_up_header_gives_the_same_features_or_a_question(inputs, reading, layout):
    option, table, others = inputs[layout]
    expected = reading(**{option: table}, **others)[0]
    for column in table:
        given = {option: table.rename(columns={column: MADE_UP}), **others}
        try:
            found = reading(**given)[0]
        except InputError as stop:
            (fault,) = stop.faults
            header, _, role = fault.answer.rpartition("=")
            assert header.endswith(MADE_UP) and f"'{MADE_UP}'" in fault.message, column
            assert role == ROLES[column], column
            found = reading(**given, read={header: role})[0]
        assert_frame_equal(found.rename(columns={MADE_UP: column}), expected, obj=column)


@pytest.mark.parametrize("layout", LAYOUTS)
def test_harmless_columns_bring_no_question(inputs, reading, layout):
    option, table, others = inputs[layout]
    rows = np.arange(len(table))
    extra = {"Blank": "", "Site": "main", "Line": rows + 1, "Token": [f"x{n:x}f" for n in rows]}
    if option == "files":
        user = next(
            c for c in ("Description", *table) if ROLES.get(c, "user") == "user" and c in table
        )
        own = pd.factorize(table[user])[0]
        extra |= {"Campus": np.where(own % 2, "north", "south"), "Age": 18 + own % 9}
    expected = reading(**{option: table}, **others)[0]
    assert_frame_equal(reading(**{option: table.assign(**extra)}, **others)[0], expected)


def test_moodle_needs_no_known_header_at_all(log, clean, reading):
    assert_frame_equal(reading(log.set_axis([f"Zorp {c}" for c in "abcdefghi"], axis=1))[0], clean)


def test_a_weak_header_does_not_stand_in_for_an_unknown_one(inputs, reading):
    events = inputs["events"][1]
    for column, weak in {"user": "teacher", "action": "type"}.items():
        table = events.rename(columns={column: MADE_UP})
        with pytest.raises(InputError, match=MADE_UP):
            reading(table.assign(**{weak: np.where(table.index % 2, "Ann Lee", "Bo Kim")}))


def test_a_first_row_of_data_is_no_header(log, reading, tmp_path):
    log.to_csv(tmp_path / "log.csv", index=False, header=False)
    with pytest.raises(InputError, match="no header"):
        reading(tmp_path / "log.csv")


def test_the_study_repeats_the_run_and_its_plan_names_nobody(inputs, tmp_path):
    table = inputs["short"][1].rename(columns={"Event name": MADE_UP})
    table["Kind"] = np.where(table[USER] < "Student 015", "early", "late")
    (folder := tmp_path / "logs").mkdir()
    table.to_csv(folder / "student_004.csv", index=False)
    options = {"read": {MADE_UP: "event"}, "labels": "Kind", "stability": False, "max_classes": 4}
    first = textclust.usage(folder, out=tmp_path / "out", **options)
    assert "closest_accuracy" in first.scores
    study = (tmp_path / "out/study.toml").read_text("utf-8")
    assert "student_0" not in study.lower().replace(" ", "_")
    assert_frame_equal(textclust.run(tmp_path / "out/study.toml").members, first.members)
    again = textclust.usage(folder, plan=first.study["plan"], stability=False, max_classes=4)
    assert_frame_equal(again.members, first.members)
