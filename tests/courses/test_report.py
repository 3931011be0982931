"""What the files of a report hold, and what they must not."""

import re
import zipfile
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pytest

import textclust
from benchmarks.simulated.courses import example
from textclust.analyses.courses import front
from textclust.study.examples import write_templates

EXAMPLE = Path(__file__).parents[2] / "surveys" / "courses"


def evaluations(secret_answer):
    """Large classes, a class of four, and a question that only four of a large class answered."""
    rng, rows = np.random.default_rng(0), []
    for course in ("PHYS1", "PHYS2", "HIST1", "HIST2"):
        for year in (2021, 2022, 2023):
            for number in range(12):
                answers = rng.choice(["Agree", "Disagree", "Strongly agree"], 3).tolist()
                if course == "PHYS2":
                    answers[1] = secret_answer if number < 4 else ""
                text = (
                    f"Remark on {course} by s{number}90417 (ann@example.org)" if number == 3 else ""
                )
                rows.append((course, year, f"s{number}90417", *answers, text))
    small = (secret_answer, secret_answer, "Agree", f"Whispered {secret_answer}")
    rows += [("PHYS9", 2023, f"s{number}90417", *small) for number in range(4)]
    return pd.DataFrame(rows, columns=["course", "year", "student", "Q1", "Q2", "Q3", "comments"])


def exams(secret_grade):
    rows = [(f"s{n}90417", c, 2023, 18 + n) for c in ("PHYS1", "HIST1", "HIST2") for n in range(12)]
    rows += [(f"s{n}90417", "PHYS9", 2023, secret_grade + n % 2) for n in range(3)]
    # The pass rate rests on eight people, but the average grade on two.
    rows += [(f"s{n}90417", "PHYS2", 2023, secret_grade if n < 2 else "Failed") for n in range(8)]
    return pd.DataFrame(rows, columns=["student", "course", "year", "grade"])


def text_of_each_file(folder):
    """Every part of every workbook, chart caches and hidden sheets included."""
    texts = {}
    for path in sorted(folder.rglob("*.*")):
        name = path.relative_to(folder).as_posix()
        if path.suffix == ".xlsx":
            with zipfile.ZipFile(path) as book:
                parts = [part for part in book.namelist() if not part.startswith("docProps")]
                texts[name] = "".join(book.read(part).decode() for part in parts)
        else:
            texts[name] = path.read_text("utf-8")
    return texts


@pytest.fixture(scope="module")
def reports(tmp_path_factory):
    """Two reports on data that differs only in what must be hidden."""
    courses = ["PHYS1", "PHYS2", "PHYS9", "HIST1", "HIST2"]
    catalogue = pd.DataFrame({"course": courses, "programme": ["Physics"] * 3 + ["History"] * 2})
    paragraphs = pd.DataFrame({"question": ["Q1", "Q2", "Q3"], "paragraph": ["P", "P", "R"]})
    found = []
    for answer, grade in (("Strongly disagree", 19), ("Agree", 28)):
        out = tmp_path_factory.mktemp("report")
        result = textclust.courses(
            evaluations(answer),
            exams=exams(grade),
            catalogue=catalogue,
            paragraphs=paragraphs,
            out=out,
        )
        texts = text_of_each_file(out)
        # The hashes of the input files differ, of course.
        found.append((result, {n: re.sub("[0-9a-f]{64}", "", text) for n, text in texts.items()}))
    return found


def test_hidden_figures_leave_no_trace_in_any_file(reports):
    (result, first), (_, second) = reports
    assert {"report.xlsx", "report.html", "result.json", "programmes/Physics.xlsx"} <= set(first)
    outputs = [name for name in first if not name.startswith(".")]
    assert [name for name in outputs if first[name] != second[name]] == []
    hidden = result.tables["course_years"].set_index("course").loc["PHYS9"]
    assert hidden[["P", "R", "pass_rate", "avg_grade"]].isna().all()
    assert pd.isna(result.members.set_index("id").at["PHYS9 2023", "group"])


def test_no_file_has_a_hidden_comment_a_student_or_an_address(reports):
    _, texts = reports[0]
    assert "Remark on PHYS1 by [student] ([e-mail])" in texts["programmes/Physics.xlsx"]
    for secret in ("Whispered", "90417", "ann@"):
        holding = [name for name, text in texts.items() if secret in text]
        assert holding == ([] if secret == "Whispered" else ["private/masked.xlsx"])


def test_a_programmes_workbook_has_only_its_own_courses(reports):
    _, texts = reports[0]
    physics, history = texts["programmes/Physics.xlsx"], texts["programmes/History.xlsx"]
    assert all(word in physics and word not in history for word in ("PHYS", "Physics"))
    assert all(word in history and word not in physics for word in ("HIST", "History"))
    assert "All courses" in physics


def test_themes_do_not_carry_another_programmes_words():
    rooms = [f"The HIST1 seminar room {number} was cold and dark" for number in range(30)]
    rooms += [f"The seminar room {number} was cold and dark" for number in range(5)]
    exercises = [f"Weekly exercises on sheet {number} were useful" for number in range(15)]
    forms = pd.DataFrame({"course": ["HIST1"] * 30 + ["PHYS1"] * 20, "comments": rooms + exercises})
    forms = forms.assign(programme=forms["course"].str[0], Q1="Agree")
    result = textclust.courses(forms, model="none", stability=False)
    assert "hist1" in result.tables["themes"]["keywords"].sum().lower()
    physics = result.parts["programmes/P"].tables
    assert len(physics["comments"]) == physics["codings"]["id"].nunique() == 20
    assert not any("hist1" in table.to_csv().lower() for table in physics.values())


def test_one_student_with_many_forms_is_one_person(shares):
    forms = pd.DataFrame(
        {"course": "A", "student": list("aaabbb"), "teacher": list("xyzxyz"), "Q1": "Agree"}
    )
    assert shares(forms) == {}


def test_reliability_and_one_tick_throughout():
    steps = np.random.default_rng(0).integers(1, 6, (60, 3))
    steps[:20] = steps[:20, :1]
    forms = pd.DataFrame(steps, columns=["Q1", "Q2", "Q3"]).assign(course="A")
    paragraphs = pd.DataFrame({"question": ["Q1", "Q2", "Q3"], "paragraph": "P"})
    tables = textclust.courses(forms, answers="1..5", paragraphs=paragraphs).tables
    covariances = np.cov(steps.T)
    alpha = 3 * covariances[~np.eye(3, dtype=bool)].mean() * 3 / covariances.sum()
    assert tables["reliability"].at[0, "alpha"] == pytest.approx(alpha)
    uniform = 100 * np.mean([len(set(row)) == 1 for row in steps])
    assert tables["course_years"].at[0, "same_answer"] == pytest.approx(uniform)


def test_the_example_is_what_its_generator_makes_and_tells_its_story():
    tables = example()
    for name, table in tables.items():
        assert (EXAMPLE / f"{name}.csv").read_text("utf-8") == table.to_csv(
            index=False, lineterminator="\n"
        )
    result = textclust.courses(tables.pop("evaluations"), **tables, model="none", stability=False)
    assert dict(result.tables["flags"][["course", "kind"]].to_numpy()) == {
        **dict.fromkeys(["BIO205", "CS210", "ECO115"], "drop"),
        **dict.fromkeys(["BIO112", "BIO120"], "low"),
        **dict.fromkeys(["BIO214", "CS101"], "rise"),
    }
    assert result.scores["accuracy"] > 0.9
    biology = result.parts["programmes/Biology"].tables
    listed = biology["comments"]["theme"].dropna().str.split("; ").explode()
    assert biology["themes"]["comments"].sum() == len(listed) > 0
    assert set(biology["themes"]["quotation"]) <= set(biology["comments"]["text"])


def test_filled_in_templates_need_no_option(tmp_path):
    write_templates(tmp_path)
    question = "The course was well organised"
    rows = {
        "evaluations": [["01005", "2023/24", "Ann", 10, "Agree", "Neutral", "Disagree", "Fine"]]
        * 5,
        "paragraphs": [[question, "Organisation", "normal"]],
        "exams": [[f"s{n}", "01005", "2024-06-18", "27", "2022/23"] for n in range(5)],
        "catalogue": [["01005", "Calculus", "Physics", "3"]],
    }
    for name, filling in rows.items():
        book = openpyxl.load_workbook(tmp_path / f"{name}.xlsx")
        sheet = next(
            sheet for sheet in book if sheet["A1"].value in ("course", "question", "student")
        )
        for number, row in enumerate(filling, 2):
            for column, value in enumerate(row, 1):
                sheet.cell(number, column, value)
        book.save(tmp_path / f"{name}.xlsx")
    files = {name: tmp_path / f"{name}.xlsx" for name in rows}
    row = textclust.courses(files.pop("evaluations"), **files).tables["course_years"].iloc[0]
    columns = ["name", "year", "response_rate", "avg_grade", "avg_delay", "Organisation"]
    assert row[columns].tolist() == ["Calculus", 2023, 50, 27, 1, 100]


@pytest.mark.parametrize(("gap", "most"), [(0, 1), (0.4, 8)])
def test_best_and_worst_are_named_only_beyond_chance(figures, gap, most):
    def is_named(seed):
        agrees = np.random.default_rng(seed).random((150, 6)) < [0.8 - gap, *[0.8] * 5]
        forms = pd.DataFrame(np.where(agrees, "Agree", "Disagree")).add_prefix("Q")
        found = figures(forms.assign(course="A", year=2023))
        return ("“Q0” worst" if gap else " worst ") in front._standing(found, found)

    named = sum(map(is_named, range(8)))
    assert named == most if gap else named <= most
