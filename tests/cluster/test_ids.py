"""Which column is the id, and what other files are joined on."""

import numpy as np
import pandas as pd
import pytest

import textclust
from textclust import InputError

NUMBERS = np.random.default_rng(0).permutation(np.arange(1, 21))
ANSWERS = pd.DataFrame({"q1": NUMBERS // 11 * 10 + NUMBERS % 3, "q2": NUMBERS // 11 * 10})
NAMES = [f"Anna Ross{letter}" for letter in "abcdefghijklmnopqrst"]
GRADES = pd.DataFrame({"Participant number": range(1, 21), "grade": [18] * 10 + [30] * 10})


def grouped(table, **options):
    return textclust.cluster(table, k=2, stability=False, **options)


def text_of(result):
    tables = [result.members, *(result.tables[name] for name in result.tables)]
    return " ".join([*result.summary, *result.notes, *(table.to_csv() for table in tables)])


def test_a_survey_tools_own_numbers_give_way_to_those_it_asked_for():
    export = pd.DataFrame({"ID": range(1, 21), "Start time": "x", "Completion time": "y"})
    export = export.assign(**{"Participant number": NUMBERS}, **ANSWERS)
    groups = grouped(export, profiles=GRADES).members.set_index("id")["group"]
    assert groups[:10].nunique() == groups[10:].nunique() == 1


def test_a_shared_column_is_not_joined_to_other_ids():
    table = ANSWERS.assign(id=range(1, 21), **{"Participant number": NUMBERS})
    with pytest.raises(InputError, match='--id "Participant number"'):
        grouped(table, profiles=GRADES)


def test_a_student_number_that_was_asked_for_is_no_feature():
    result = grouped(ANSWERS.assign(**{"What is your student number?": NUMBERS + 2_000_000}))
    assert result.members["id"].tolist() == [str(2_000_001 + n) for n in range(20)]
    assert "feature: q1, q2" in result.tables["import_log"]["detail"].tolist()


def test_students_names_are_ids_only_when_asked_for():
    table = ANSWERS.assign(Student=NAMES)
    assert "Anna" not in text_of(grouped(table))
    assert grouped(table, id="Student").members["id"].tolist() == NAMES


def test_profiles_that_match_nothing_are_not_quoted():
    profiles = pd.DataFrame({"Email": [f"anna{n}@uni.edu" for n in range(20)], "grade": NUMBERS})
    text = text_of(grouped(ANSWERS, profiles=profiles))
    assert "20 ids matched none" in text
    assert "anna" not in text


def test_row_numbers_and_further_ids_are_not_tested():
    profiles = GRADES.assign(**{"No.": range(20), "ID number": range(500, 520)})
    result = grouped(ANSWERS.assign(**{"Participant number": NUMBERS}), profiles=profiles)
    assert "variable: grade" in result.tables["import_log"]["detail"].tolist()
