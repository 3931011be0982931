"""Results by class: flags, reasons, and what subtraction must not give back."""

import numpy as np
import pandas as pd
import pytest

import textclust
from benchmarks.simulated.courses import with_low_classes
from textclust import InputError
from textclust.analyses.courses.classes import classes_of
from textclust.analyses.courses.figures import figures_of
from textclust.analyses.courses.flags import flags_of
from textclust.analyses.courses.inputs import read
from textclust.analyses.courses.options import CoursesOptions
from textclust.readers.tables import TableReader

QUICK = {"stability": False, "k": 1, "themes": False}


def worked_out(files, **given):
    options = CoursesOptions(files=files, **given)
    inputs = read(options, TableReader())
    figures = figures_of(inputs, options.min_people)
    classes = classes_of(inputs.evaluations.answers, figures, options.min_people)
    return figures, classes, flags_of(figures, options, classes)


def forms(*classes):
    """Each class is its course, term, teacher, and how many agree and disagree."""
    rows = [
        (*place, answer)
        for *place, agree, disagree in classes
        for answer in ["Agree"] * agree + ["Disagree"] * disagree
    ]
    return pd.DataFrame(rows, columns=["course", "term", "teacher", "Q1"])


@pytest.mark.parametrize("seed", range(3))
def test_six_low_classes_are_found_among_800(seed):
    evaluations, planted = with_low_classes(seed)
    _, classes, flags = worked_out(evaluations)
    named = classes.roster.loc[flags["class"].dropna(), ["course", "section"]]
    assert planted <= set(map(tuple, named.to_numpy()))
    assert len(set(flags["course"]) - {course for course, _ in planted}) <= 1


@pytest.mark.parametrize(
    ("autumn", "spring", "said"),
    [
        (20, 90, "Only one of its 2 classes fell; they range from 20% to 90%. The last term recov"),
        (90, 20, "Only one of its 2 classes fell; they range from 20% to 90%. The teachers chang"),
        (40, 50, "Both classes fell (40% to 50%)."),
    ],
)
def test_a_fall_says_which_classes_fell(autumn, spring, said):
    evaluations = forms(
        ("A", "Fall 2022", "Reed", 90, 10),
        ("A", "Spring 2024", "Reed", spring, 100 - spring),
        ("A", "Fall 2023", "Stone", autumn, 100 - autumn),
    )
    flags = worked_out(evaluations)[2]
    assert said in flags.loc[flags["kind"] == "drop", "reason"].item()
    assert (flags["kind"] == "class").sum() == (abs(autumn - spring) > 20)


def test_a_small_class_is_counted_in_with_the_next_and_names_stay_private():
    evaluations = forms(
        ("A", "Fall 2023", "Reed", 30, 10),
        ("A", "Fall 2023", "Stone", 6, 2),
        ("A", "Fall 2023", "Vale", 0, 2),
    )
    result = textclust.courses(evaluations.assign(section=evaluations["teacher"]), **QUICK)
    classes = result.tables["classes"]
    assert classes["Q1"].fillna(-1).tolist() == [75, -1, -1, 60]
    assert classes["responses"].fillna(-1).tolist() == [40, -1, -1, 10]
    assert classes["teacher"].iloc[-1] == "Several teachers"
    assert not any(name in classes.to_csv() for name in ("Reed", "Stone", "Vale"))
    named = result.attachments["private/teachers.xlsx"].value
    assert named["teacher_name"].tolist() == ["Reed", "Stone", "Vale", ""]


@pytest.mark.parametrize("seed", range(5))
def test_a_course_less_its_classes_is_nobody_or_enough(seed):
    random = np.random.default_rng(seed)
    evaluations = pd.DataFrame(
        {
            "course": random.choice([*"ABCDEFGH"], 300),
            "section": random.choice([*"1234"], 300, p=[0.5, 0.25, 0.15, 0.1]),
            "Q1": random.choice(["Agree", "Disagree"], 300),
            "Q2": random.choice(["Agree", "Disagree", ""], 300),
        }
    )
    figures, classes, _ = worked_out(evaluations)
    by = ["course", "question"]
    shown = classes.questions.groupby(by)["people"].sum()
    rest = figures.questions.set_index(by)["people"].sub(shown, fill_value=0)
    assert classes.questions["people"].min() >= 5
    assert (rest > 0).any()
    assert ((rest == 0) | (rest >= 5)).all()


def test_three_students_in_two_small_classes_are_not_six():
    evaluations = forms(*(("A", "Fall 2023", teacher, 3, 0) for teacher in "xy"))
    large = forms(("A", "Fall 2023", "z", 0, 20))
    assert worked_out(pd.concat([evaluations, large]))[1].questions["people"].tolist() == [26]


def by_campus(*cells):
    rows = [(course, campus, "Agree") for course, campus, people in cells for _ in range(people)]
    evaluations = pd.DataFrame(rows, columns=["course", "campus", "Q1"])
    evaluations.loc[::4, "Q1"] = "Disagree"
    found = textclust.courses(evaluations, by="campus", **QUICK).tables["breakdowns"]
    return found.set_index("value"), evaluations


def test_a_breakdown_has_the_figures_of_each_value():
    found, rows = by_campus(("A", "North", 20), ("A", "South", 9), ("B", "South", 14))
    expected = 100 * (rows["Q1"] == "Agree").groupby(rows["campus"]).mean()
    assert found["percent_positive"].to_dict() == pytest.approx(expected.to_dict())


@pytest.mark.parametrize(
    ("cells", "shown"),
    [
        ([("A", "North", 20), ("A", "South", 9), ("A", "Isle", 2)], ["North"]),
        # North less the course A would be two students.
        ([("A", "North", 20), ("B", "North", 2), ("B", "South", 20)], []),
        # One student may have answered in six courses.
        ([(c, v, n) for c in "ABCDEF" for v, n in [("N", 9), ("S", 6), ("Isle", 1)]], ["N"]),
    ],
)
def test_a_breakdown_gives_back_no_few(cells, shown):
    assert by_campus(*cells)[0].index.tolist() == shown


@pytest.mark.parametrize(("by", "cause"), [("teacher", "by people"), ("campsu", "no column")])
def test_a_breakdown_by_people_or_by_nothing_is_refused(by, cause):
    with pytest.raises(InputError, match=cause):
        textclust.courses(forms(("A", "Fall 2023", "Reed", 6, 2)), by=by)


def test_a_handout_has_its_own_class_alone(tmp_path):
    evaluations = forms(
        ("A", "Fall 2022", "Reed", 9, 1),
        ("A", "Fall 2023", "Reed", 15, 5),
        ("A", "Spring 2024", "Reed", 9, 11),
        ("A", "Fall 2023", "Stone", 6, 2),
        ("A", "Fall 2023", "Vale", 0, 2),
    )
    said = {"Reed": "<b>wombat</b> talks", "Stone": "numbat talks", "Vale": "quokka talks"}
    evaluations["comments"] = evaluations["teacher"].map(said)
    result = textclust.courses(evaluations, handouts="teacher", out=tmp_path, **QUICK)
    pages = {path.stem: path.read_text("utf-8") for path in tmp_path.glob("private/handouts/*")}
    assert set(pages) == {"A, Teacher 1"}
    assert "&lt;b&gt;wombat" in pages["A, Teacher 1"]
    # With Stone's comments known, the rest of the course's would be the small class's.
    assert not any(word in page for word in ("numbat", "quokka") for page in pages.values())
    own = result.handouts["A, Teacher 1"]
    assert own.tables["ratings"][["percent_positive", "whole_course"]].iloc[0].tolist() == [60, 60]
    assert own.tables["years"]["yours"].tolist() == [90, 60]
    assert own.charts[0].data[["Negative", "Positive"]].iloc[0].tolist() == [40, 60]
    assert len(textclust.courses(evaluations, handouts="class", **QUICK).handouts) == 2


def rated_by_students(seed):
    """Students rate several of a course's teachers, some of whom have very few."""
    random = np.random.default_rng(seed)
    rows = pd.DataFrame(
        {
            "student": [f"S{n}" for n in random.integers(60, size=400)],
            "course": random.choice([*"ABCD"], 400, p=[0.6, 0.25, 0.1, 0.05]),
            "term": random.choice(["Fall 2023", "Spring 2024"], 400),
            "teacher": [f"Dr {chr(96 + min(n, 26))}" for n in random.geometric(0.3, 400)],
        }
    ).drop_duplicates(ignore_index=True)
    agrees = random.random(len(rows)) < np.where(rows["course"] == "A", 0.8, 0.3)
    age = 2 + 2 * (rows["student"].str[1:].astype(int) % 2)
    return rows.assign(age=age, **{"Was it good?": np.where(agrees, 5, 1)}), agrees


@pytest.mark.parametrize(("seed", "has_ids"), [(0, True), (1, True), (2, False)])
def test_a_teachers_figure_holds_no_other_teachers_forms(seed, has_ids):
    rows, agrees = rated_by_students(seed)
    evaluations = rows.drop(columns=["age"] if has_ids else ["age", "student"])
    result = textclust.courses(evaluations, answers="1..5", handouts="teacher", **QUICK)
    named = result.attachments["private/teachers.xlsx"].value.dropna(subset="Was it good?")
    assert (named["teacher"] == "Several teachers").any()
    for _, row in named[named["teacher_name"] != ""].iterrows():
        taught = (rows["course"] == row["course"]) & (rows["teacher"] == row["teacher_name"])
        if pd.isna(row["note"]):
            taught &= rows["term"].str.startswith(row["term"][:4].title())
        assert row["responses"] == taught.sum()
        assert row["Was it good?"] == pytest.approx(100 * agrees[taught].mean())
    assert result.handouts
    for name, handout in result.handouts.items():
        teacher = handout.summary[0].split(" · ")[0]
        taught = (rows["course"] == name[0]) & (rows["teacher"] == teacher)
        if "left out" not in " ".join(handout.summary):
            yours = handout.tables["ratings"]["percent_positive"].item()
            assert yours == pytest.approx(100 * agrees[taught].mean())


def test_a_low_pool_is_not_flagged_as_one_teachers():
    classes = [("Reed", 90, 10), ("Stone", 2, 28), ("Vale", 0, 2)]
    flags = worked_out(forms(*(("A", "Fall 2023", *one) for one in classes)))[2]
    reason = flags.loc[flags["kind"] == "class", "reason"].item()
    assert reason.startswith("In 2 classes of several teachers in 2023/24")
    assert "Teacher" not in reason


def test_overall_figures_count_forms_and_their_intervals_people():
    rows, agrees = rated_by_students(0)
    result = textclust.courses(rows, answers="1..5", by="age", **QUICK)
    overall, parts = result.tables["benchmarks"].iloc[0], result.tables["breakdowns"]
    assert overall["percent_positive"] == pytest.approx(100 * agrees.mean())
    assert overall["responses"] == parts["responses"].sum() == len(rows)
    assert f"with {len(rows)} responses" in " ".join(result.summary)
    expected = 100 * pd.Series(agrees).groupby(rows["age"]).mean()
    assert parts["percent_positive"].tolist() == pytest.approx(expected.tolist())
    people = len(rows.drop_duplicates(["course", "student"]))
    margin = 196 * np.sqrt(agrees.mean() * (1 - agrees.mean()) / people)
    assert overall["high"] - overall["low"] > 1.9 * margin
