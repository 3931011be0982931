"""A class under five people stays hidden, however its files make it look larger."""

import pandas as pd
import pytest

import textclust
from textclust import InputError

LABELS = ["Strongly disagree", "Disagree", "Neutral", "Agree", "Strongly agree"]
LARGE = pd.DataFrame({"course": "B", "year": 2023, "Q1": LABELS * 2})
ONLY_LARGE = {("B", 2023, "Q1"): (40, 10)}


def beside_large(**columns):
    small = pd.DataFrame({"course": "A", "year": 2023, "Q1": LABELS[2:] * 2, **columns})
    own = {name: [f"{name[:2]}{n}@b.org" for n in range(10)] for name in columns}
    return small, LARGE.assign(**own)


@pytest.mark.parametrize(
    "layout",
    [
        lambda forms: forms,
        lambda forms: forms.melt(["course", "year", "teacher"], None, "question", "answer"),
        lambda forms: (
            pd.crosstab([forms["course"], forms["year"], forms["teacher"]], forms["Q1"])
            .reset_index()
            .assign(question="Q1")
        ),
    ],
)
def test_three_students_who_rate_two_teachers(shares, layout):
    small, _ = beside_large(teacher=[*"xxxyyy"])
    assert shares(layout(pd.concat([small, LARGE.assign(teacher=[*"xy"] * 5)]))) == ONLY_LARGE


@pytest.mark.parametrize("apart", [{"student": range(6)}, {"section": [*"111222"]}])
def test_six_students_of_two_teachers_are_shown(shares, apart):
    small, _ = beside_large(teacher=[*"xxxyyy"], **apart)
    assert shares(small) == {("A", 2023, "Q1"): (66.6667, 6)}


@pytest.mark.parametrize(
    "header",
    [
        "Numero di matricola",
        "What is your student ID?",
        "1、您的学号：",
        "Username",
        "Email Address",
    ],
)
def test_three_students_who_send_two_forms(shares, header):
    assert shares(pd.concat(beside_large(**{header: [*"abcabc"]}))) == ONLY_LARGE


def test_an_id_under_any_header_can_be_named(shares):
    assert shares(pd.concat(beside_large(badge=[*"abcabc"])), student="badge") == ONLY_LARGE


def test_a_teachers_address_is_not_the_senders(shares):
    assert shares(LARGE.assign(email="teacher@example.org")) == ONLY_LARGE


def test_a_class_is_no_larger_than_its_enrolment(shares):
    assert shares([beside_large(enrolled=3)[0], LARGE]) == ONLY_LARGE


def test_percentages_with_a_slip_are_not_counts(shares, saved):
    rows = ["A,Q1,33,67,3", "B,Q1,40,60,10", "C,Q1,40,50,20", "D,Q1,45,55,20"]
    file = saved("\n".join(["course,question,Disagree,Agree,responses", *rows]))
    with pytest.raises(InputError, match=r"C4.*does not add up to 100%"):
        shares(file)
    with pytest.raises(InputError, match="more than its responses"):
        shares(file, holds="counts")


@pytest.mark.parametrize("sign", ["%", ""])
def test_percentages_per_grade_rest_on_the_students(figures, saved, sign):
    rows = [f"A,2023,2,50{sign},0,50{sign}", f"B,2023,10,20{sign},60{sign},20{sign}"]
    exams = saved("\n".join(["course,year,students,A,B,F", *rows]), "exams.csv")
    found = figures([beside_large()[0], LARGE], exams=exams).exams
    assert found.loc["A"].isna().all(axis=None)
    assert found.loc[("B", 2023), ["pass_rate", "pass_rate_people", "avg_grade"]].tolist() == [
        80,
        10,
        3.25,
    ]


@pytest.mark.parametrize("catalogue", [None, pd.DataFrame({"course": ["B"], "programme": "Own"})])
def test_a_guest_does_not_give_a_course_to_their_programme(figures, catalogue):
    guests = 1 if catalogue is None else 5
    forms = LARGE.assign(programme=["Other"] * guests + ["Own"] * (10 - guests))
    assert figures(forms, catalogue=catalogue).courses["programmes"].tolist() == [("Own",)]


@pytest.mark.parametrize(
    "header",
    [
        *("Name", "Your name (optional)", "3. What is your name?", "Name (you may leave it blank)"),
        *("First and last name", "Student's name", "Nome e cognome", "学生姓名"),
    ],
)
def test_a_comment_loses_its_senders_name(header):
    names = ["Will Parker", "王小明", "Ann Lee", "Bo Kim", "Cy Roe"]
    said = ["I will say it was good. Will", "我是王小明，很好", "by ann lee", "Fine", "Kim helped"]
    forms = LARGE[:5].assign(**{header: names}, Comments=said)
    assert set(textclust.courses(forms, themes=False).tables["comments"]["text"]) == {
        "I will say it was good. [student]",
        "我是[student]，很好",
        "by [student]",
        "Fine",
        "[name] helped",
    }


def test_two_students_who_send_three_forms(shares):
    assert shares(pd.concat(beside_large(**{"University email": [*"ababab"]}))) == ONLY_LARGE


@pytest.mark.parametrize("header", ["ID", "Candidate", "Student name", "Email"])
def test_two_students_who_sit_three_times(figures, header):
    exams = pd.DataFrame({header: [*"ababab"], "course": "B", "year": 2023, "grade": [*"FFFFAB"]})
    assert figures(LARGE, exams=exams).exams.isna().all(axis=None)


@pytest.mark.parametrize("header", ["Instructor Last Name", "Name of the teacher", "Course tutor"])
def test_three_students_who_rate_two_teachers_are_hidden(figures, header):
    six = LARGE[:6].assign(course="A", **{header: ["Reed", "Stone"] * 3})
    shown = figures([six, LARGE.assign(course="B")]).offerings["shown"]
    assert shown.tolist() == [False, True]


@pytest.mark.parametrize("header", ["NetID", "SID", "Banner ID", "Student username"])
def test_three_students_who_send_two_forms_each_are_hidden(figures, header):
    six = LARGE[:6].assign(course="A", **{header: ["jq1", "ab2", "cd3"] * 2})
    shown = figures([six, LARGE.assign(course="B")]).offerings["shown"]
    assert shown.tolist() == [False, True]


def test_people_in_comments_are_listed_in_private_alone(tmp_path):
    said = ["Dr Strange was late", "Hope helped", "oluwaseun is kind", "Piaget!", "I am tvb77"]
    forms = LARGE[:5].assign(
        Teacher="Hope Lane", Email=[f"tvb7{n}@example.org" for n in range(5, 10)], Comments=said
    )
    result = textclust.courses(forms, keep_names="Piaget", out=tmp_path)
    assert set(result.tables["comments"]["text"]) == {
        *("Dr [name] was late", "[name] helped", "[name] is kind", "Piaget!", "I am [student]")
    }
    listed = result.attachments["private/masked.xlsx"].value
    assert set(listed["written"]) == {"Strange", "Hope", "oluwaseun", "tvb77"}
    assert "3 mentions of names and 1 id or login" in " ".join(result.summary)
    for name in ("result.json", "report.html", "study.toml"):
        assert "oluwaseun" not in (tmp_path / name).read_text("utf-8")


@pytest.mark.parametrize(
    ("listed", "owners"), [(None, ("Law",)), ("Law; Biology", ("Biology", "Law"))]
)
def test_only_the_catalogue_shares_a_course(figures, listed, owners):
    forms = pd.concat([LARGE] * 2).assign(programme=["Biology"] * 8 + ["Law"] * 6 + ["law"] * 6)
    catalogue = listed and pd.DataFrame({"course": ["B"], "programme": listed})
    assert figures(forms, catalogue=catalogue).courses["programmes"].tolist() == [owners]
