"""Staff, system accounts and voided statements are left out, and no student with them."""

import json

import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

import textclust
from textclust.errors import InputError

USER = "User full name"
ACTS = [
    ("Tess Teacher", 90, "Log report viewed", "viewed the log report for the course with id '7'."),
    ("Tess Teacher", 90, "Course viewed", "viewed the course with id '7'."),
    ("Tom Tutor", 91, "The submission has been graded.", "has graded the submission '3'."),
    ("Site Robot", 92, "User enrolled in course", "enrolled the user with id '4'."),
    ("Student 001", 1, "User graded", "updated the grade with id '5' for the user with id '1'."),
    ("Student 002", 2, "User enrolled in course", "enrolled the user with id '2'."),
    ("Student 003", 3, "Grade user report viewed", "viewed the user report in the gradebook."),
]


@pytest.fixture(scope="module")
def mixed(log):
    rows = [
        {**log.iloc[0], USER: name, "Event name": event}
        | {"Description": f"The user with id '{number}' {act}"}
        for name, number, event, act in ACTS
    ]
    return pd.concat([log, pd.DataFrame(rows)], ignore_index=True)


@pytest.mark.parametrize("form", ["english", "translated", "nameless", "no descriptions"])
def test_staff_are_known_by_what_they_do(mixed, reading, form):
    translated = mixed.assign(**{"Event name": mixed["Event name"].str[::-1]})
    table = {
        "english": mixed,
        "translated": translated,
        "nameless": translated.assign(**{USER: "-"}),
        "no descriptions": mixed.drop(columns="Description"),
    }[form]
    features, (account,) = reading(table)
    assert (len(features), account.read - account.used) == (30, 4)
    assert len(reading(table, keep_staff=True)[0]) == 33


def test_the_summary_counts_them_and_the_plan_has_the_rule(mixed, reading):
    result = textclust.usage(mixed, stability=False, max_classes=4)
    assert "3 staff or system accounts" in " ".join(result.summary)
    (plan,) = result.study["plan"]
    plan["settings"] |= {"staff": "log report|it's", "system": ""}
    assert len(reading(mixed, plan=[plan])[0]) == 32
    plan["settings"]["staff"] = "("
    with pytest.raises(InputError, match="rule for staff"):
        reading(mixed, plan=[plan])


def test_on_a_platform_for_teachers_all_are_kept(log, reading):
    assert len(reading(log.replace("Course viewed", "Course module created"))[0]) == 30


def test_a_voided_statement_and_its_voiding_are_left_out(log, reading, tmp_path):
    def statement(number, user, verb, target="https://example.org/page"):
        return {
            "id": f"id-{number}",
            "actor": {"name": user},
            "verb": {"id": f"http://adlnet.gov/expapi/verbs/{verb}"},
            "object": {"id": target},
            "timestamp": f"2025-03-{1 + number % 28:02}T09:05:00Z",
        }

    kept = [statement(n, user, "completed") for n, user in enumerate(log[USER])]
    void = [statement(-1, "Student 001", "completed"), statement(-2, "admin", "voided", "id--1")]
    (tmp_path / "kept.json").write_text(json.dumps(kept), "utf-8")
    page = {"statements": kept + void, "more": "/statements?more=1"}
    (tmp_path / "page.json").write_text(json.dumps(page), "utf-8")
    features, (account,) = reading(tmp_path / "page.json")
    assert_frame_equal(features, reading(tmp_path / "kept.json")[0])
    assert account.read - account.used == 2
    result = textclust.usage(tmp_path / "page.json", stability=False, max_classes=4)
    assert "one page" in " ".join(result.notes)
