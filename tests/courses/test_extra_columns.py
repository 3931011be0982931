"""A further column that an office's file happens to have changes no figure."""

import pandas as pd
import pytest

LABELS = ["Strongly disagree", "Disagree", "Neutral", "Agree", "Strongly agree"]
FORMS = pd.DataFrame({"course": "21005", "year": 2023, "Q1": LABELS * 2})
COUNTS = pd.DataFrame(
    {"course": "21005", "year": 2023, "question": ["Q1", "Q2"], "Disagree": 6, "Agree": 4}
)
ATTEMPTS = pd.DataFrame({"ID": range(10), "course": "21005", "year": 2023, "grade": [*"AABBF"] * 2})
PER_GRADE = pd.DataFrame([{"course": "21005", "year": 2023, "A": 4, "B": 4, "F": 2}])


@pytest.mark.parametrize(
    ("table", "columns"),
    [
        (FORMS, {"department": ["Biology", "Chemistry"] * 5}),
        (FORMS, {"teacher": [*"xy"] * 5, "email": ["x@a.org", "y@a.org"] * 5}),
        (FORMS, {"id": 7}),
        (FORMS, {"Number of ECTS credits": 5}),
        (COUNTS, {"section": ["Teaching", "Overall"]}),
        (COUNTS, {"question no": [1, 2]}),
        (COUNTS, {"registered": 30}),
    ],
)
def test_in_evaluations(figures, shares, table, columns):
    assert shares(table.assign(**columns)) == shares(table)
    assert figures(table.assign(**columns)).offerings["responses"].tolist() == [10]


@pytest.mark.parametrize(
    ("table", "columns"),
    [
        (ATTEMPTS, {"total": range(60, 70)}),
        (ATTEMPTS, {"student status": ["Active", "Withdrawn"] * 5}),
        (ATTEMPTS, {"status": (["Completed"] * 4 + ["Failed"]) * 2}),
        (ATTEMPTS, {"result": ["Distinction", "Merit", "Pass", "Pass", "Resit"] * 2}),
        (PER_GRADE, {"GPA": 3}),
        (PER_GRADE, {"Average grade": 2.8, "students": 10}),
    ],
)
def test_in_exams(figures, table, columns):
    found = figures(FORMS, exams=table.assign(**columns)).exams.iloc[0]
    assert found[["pass_rate", "pass_rate_people", "avg_grade"]].tolist() == [80, 10, 3.5]


def test_in_the_catalogue_and_the_paragraphs(figures):
    catalogue = {
        "course": ["21005"],
        "subject": "Biology",
        "name": "Cells",
        "semester": "Full year",
    }
    paragraphs = {"question code": ["Q1"], "question text": "It was clear", "paragraph": "P"}
    found = figures(FORMS, catalogue=pd.DataFrame(catalogue), paragraphs=pd.DataFrame(paragraphs))
    assert found.courses["name"].tolist() == ["Cells"]
    assert found.by_paragraph["P"].tolist() == [0.4]
