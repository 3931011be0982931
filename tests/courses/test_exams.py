import numpy as np
import pandas as pd
import pytest
from scipy import stats

import textclust
from textclust import InputError

EVALUATIONS = pd.DataFrame({"course": "01005", "year": [2022, 2023] * 5, "Q1": "Agree"})
FIGURES = ["pass_rate", "avg_grade", "avg_delay"]


@pytest.fixture
def results(figures):
    def work_out(exams, year=2023, **options):
        found = figures(EVALUATIONS, exams=exams, **({"min_people": 1} | options))
        return found.exams.loc["01005", year]

    return work_out


def marked(*grades, **columns):
    return pd.DataFrame({"course": 1005, "year": 2023, "grade": list(grades), **columns})


@pytest.mark.parametrize(
    ("grades", "options", "passes"),
    [
        ("18,27,30L,30 e lode,15,Respinto,Ritirato,assente,RIT,INSUFF", {}, [18, 27, 30, 30]),
        ("A+,B-,D,F,W,NC", {}, [4, 2.7, 1]),
        ("12,10,7,4,02,00,-3", {}, [12, 10, 7, 4, 2]),
        ("12,7,2,0,-3", {}, [12, 7, 2]),
        (
            "59,60,88.5,优秀,良好,中等,及格,不及格,缺考",
            {"pass_mark": 60},
            [60, 88.5, 95, 85, 75, 65],
        ),
        ("1.3,4.0,5.0", {"pass_mark": 4, "low_marks_best": True}, [1.3, 4]),
        ("1.3,2.0,4.0,5.0", {"pass_mark": 4, "grades": {"best": "1"}}, [1.3, 2, 4]),
        ("2,3,3.5,5.5", {"pass_mark": 4, "grades": {"best": "6"}}, [5.5]),
        ("A,D-,F", {}, [4, 0.7]),
        ("VG,G,U", {"grades": {"VG": "5", "G": "3", "U": "fail"}}, [5, 3]),
    ],
)
def test_grade_scales(results, grades, options, passes):
    grades = grades.split(",")
    found = results(marked(*grades), **options)
    assert found["avg_grade"] == pytest.approx(np.mean(passes))
    assert found["pass_rate"] == pytest.approx(100 * len(passes) / len(grades))


def test_a_pass_without_points_counts_only_in_the_pass_rate(results):
    assert results(marked("A", "S", "F", "S"))[FIGURES[:2]].tolist() == [75, 4]


def test_a_refused_mark_is_no_pass(results):
    exams = marked("30", "20", "", status=["Verbalizzato", "Rifiutato", "Assente"])
    assert results(exams)[FIGURES[:2]].tolist() == pytest.approx([100 / 3, 30])


def test_honours_after_many_numbers_are_not_lost(results, tmp_path):
    marked(*["20"] * 1500, "30L").to_csv(tmp_path / "exams.csv", index=False)
    assert results(tmp_path / "exams.csv")["avg_grade"] == pytest.approx(30030 / 1501)


@pytest.mark.parametrize(
    ("grades", "message"),
    [
        (["55", "70", "91"], "--pass-mark"),
        (["12", "18", "20"], "--pass-mark"),
        (["4", "7", "10"], "--pass-mark"),
        (["A", "B", "E"], "'E' in column 'grade'"),
        (["27"] * 20 + ["277"], "'277' in column 'grade'"),
        (["27", "2x"], "--grades '2x=pass'"),
    ],
)
def test_grades_that_settle_nothing(results, grades, message):
    with pytest.raises(InputError, match=message):
        results(marked(*grades))


def test_counts_per_grade(results):
    about = {"course": ["1005"], "year": 2023}
    danish = {"grade_12": 1, "grade_02": 3, "grade_minus_3": 1, "passed": 2, "absent": 1}
    assert results(pd.DataFrame(about | danish))[FIGURES[:2]].tolist() == [75, 4.5]
    with_totals = {"A": 2, "C+": 2, "F": 1, "Passed": 4}
    assert results(pd.DataFrame(about | with_totals))[FIGURES[:2]].tolist() == [80, 3.15]
    assert results(marked("A", "F", count=[3, 1]))[FIGURES[:2]].tolist() == [75, 4]


CAREERS = pd.DataFrame(
    [
        # The course is planned for the third semester.
        ("s1", "2024-01-20", "24", "2022/23"),  # on time
        ("s2", "2024-02-29", "Respinto", "2022/23"),
        ("s2", "2024-03-01", "18", "2022/23"),  # one late
        ("s3", "2024-08-31", "30", "2021/22"),  # three late
        ("s4", "2023-09-01", "28", "2023/24"),  # early
        ("s5", "2023-08-31", "21", "2021/22"),  # one late, in the year before
    ],
    columns=["student", "date", "grade", "cohort"],
).assign(course="01005")


@pytest.mark.parametrize(
    "plan", [{"semester": 3}, {"year of study": 2, "term": 1}, {"year": 2, "semester": "Autumn"}]
)
def test_grade_and_delay_by_hand(results, plan):
    catalogue = pd.DataFrame({"course": ["1005"], **plan})
    assert results(CAREERS, catalogue=catalogue)[FIGURES].tolist() == [80, 25, 1]
    assert results(CAREERS, 2022, catalogue=catalogue)[FIGURES].tolist() == [100, 21, 1]


def test_the_interval_of_a_mean_is_students(results):
    grades = [24, 18, 30, 28, 25, 22, 26, 23]
    expected = stats.ttest_1samp(grades, 0).confidence_interval()
    found = results(marked(*grades), pass_mark=18)
    assert found[["avg_grade_low", "avg_grade_high"]].tolist() == pytest.approx([*expected])


@pytest.mark.parametrize(
    ("grades", "options", "ends"),
    [
        ([60, 100, 100], {"pass_mark": 60}, [60, 100]),
        ([1, 1, 4], {"pass_mark": 4, "low_marks_best": True}, [1, 4]),
        (["D", "B", "B"], {}, [1, 4]),
    ],
)
def test_the_interval_of_a_mean_stays_among_the_passing_grades(results, grades, options, ends):
    found = results(marked(*grades), **options)
    assert found[["avg_grade_low", "avg_grade_high"]].tolist() == ends


def test_a_plan_of_only_two_terms_is_asked_about(results):
    catalogue = pd.DataFrame({"course": ["01005"], "semester": 1})
    with pytest.raises(InputError, match="--one-year-plan"):
        results(CAREERS, catalogue=catalogue)
    assert results(CAREERS, catalogue=catalogue, one_year_plan=True)["avg_delay"] == 2.5


def test_a_course_in_two_plans_needs_the_students_programme(results):
    catalogue = pd.DataFrame({"course": "01005", "semester": [3, 5], "programme": ["P", "Q"]})
    with pytest.raises(InputError, match="more than one semester"):
        results(CAREERS, catalogue=catalogue)
    exams = CAREERS.assign(programme=["P", "P", "P", "Q", "P", "P"])
    assert results(exams, catalogue=catalogue)["avg_delay"] == 0.5


def test_ready_delays_and_averages(results):
    assert results(marked("24", "28", "12", delay=[0, 3, 9]))["avg_delay"] == 1.5
    ready = pd.DataFrame(
        {"course": "01005", "year": 2023, "students": [10, 30], "avg_grade": [20, 24]}
    )
    assert results(ready)["avg_grade"] == 23


def test_resits_do_not_make_a_class_large_enough_to_show(results):
    exams = marked("Respinto", "Respinto", "Respinto", "24", "25", "26", student=list("aaaabc"))
    assert results(exams, min_people=5).isna().all()


def test_courses_in_one_file_only_are_listed():
    evaluations = pd.concat([EVALUATIONS, EVALUATIONS.assign(course="B")])
    exams = pd.concat([CAREERS, CAREERS.assign(course="C")])
    listed = textclust.courses(evaluations, exams=exams, stability=False).tables["unmatched"]
    assert listed.to_numpy().tolist() == [
        ["B", "evaluations", "exams"],
        ["C", "exams", "evaluations"],
    ]
    with pytest.raises(InputError, match="No course of the exams"):
        textclust.courses(evaluations, exams=CAREERS.assign(course="C"))


def test_marks_that_would_mostly_fail_are_asked_about(results):
    with pytest.raises(InputError, match="--grades best=1"):
        results(marked("1.3", "2.0", "3.0", "5.0"), pass_mark=4)


def test_words_beside_missing_marks_are_asked_about(results):
    exams = marked(*["A"] * 5, "", Zorp=["Aprovado"] * 5 + ["Trancado"])
    with pytest.raises(InputError, match="Zorp=status"):
        results(exams)
    told = {"read": {"Zorp": "status"}, "grades": {"Aprovado": "pass", "Trancado": "fail"}}
    assert results(exams, **told)["pass_rate"] == pytest.approx(100 * 5 / 6)
