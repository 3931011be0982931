"""One set of answers in every layout gives one result."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import textclust
from textclust import InputError

LABELS = ["Strongly disagree", "Disagree", "Neutral", "Agree", "Strongly agree"]
KEYS = ["course", "year", "question"]


def forms_of(seed):
    rng = np.random.default_rng(seed)
    classes = [(course, year) for course in ("01005", "02100") for year in (2022, 2023)]
    forms = pd.DataFrame(np.repeat(np.array(classes, object), 20, axis=0), columns=KEYS[:2])
    return forms.assign(Q1=rng.choice(LABELS, len(forms)), Q2=rng.choice(LABELS, len(forms)))


def long_of(forms):
    numbered = forms.assign(respondent=range(len(forms)))
    return numbered.melt([*KEYS[:2], "respondent"], var_name="question", value_name="answer")


def counts_of(forms):
    counts = long_of(forms).groupby([*KEYS, "answer"]).size().unstack(fill_value=0)
    return counts.reindex(columns=LABELS, fill_value=0)


def positive_of(forms):
    return 5 * counts_of(forms)[LABELS[3:]].sum(axis=1)


def by_hand(forms):
    return {key: (percent, 20) for key, percent in positive_of(forms).items()}


NUMBERED = {"answers": "1..5"}
LAYOUTS = {
    "a row per respondent": (lambda f: f, {}),
    "numbers": (lambda f: f.replace(dict(zip(LABELS, "12345", strict=True))), NUMBERED),
    "a row per answer": (long_of, {}),
    "a row per answer, anonymous": (lambda f: long_of(f).drop(columns="respondent"), {}),
    "a count per answer": (lambda f: counts_of(f).stack().rename("count").reset_index(), {}),
    "counts": (lambda f: counts_of(f).reset_index(), {}),
    "counts, best first, with a total": (
        lambda f: counts_of(f)[LABELS[::-1]].assign(Total=20, **{"N/A": 2}).reset_index(),
        {},
    ),
    "numbered counts": (
        lambda f: counts_of(f).set_axis(["n1", "n2", "n3", "n4", "n5"], axis=1).reset_index(),
        NUMBERED,
    ),
    "counts by term": (
        lambda f: pd.concat(
            counts_of(f[turn::2]).assign(term=turn + 1) for turn in (0, 1)
        ).reset_index(),
        {},
    ),
    "percentages per answer": (
        lambda f: (5 * counts_of(f)).map("{:.1f} %".format).assign(responses=20).reset_index(),
        {},
    ),
    "percentages without signs": (
        lambda f: (5 * counts_of(f)).assign(responses=20).reset_index(),
        {},
    ),
    "fractions per answer": (lambda f: (counts_of(f) / 20).assign(n=20).reset_index(), {}),
    "percent positive by question": (
        lambda f: positive_of(f).rename("% positive").reset_index().assign(responses=20),
        {},
    ),
    "percent positive by class": (
        lambda f: positive_of(f).map("{}%".format).unstack().assign(responses=20).reset_index(),
        {},
    ),
}


@pytest.mark.parametrize("layout", LAYOUTS)
@settings(max_examples=2, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(seed=st.integers(0, 1000))
def test_every_layout_gives_the_same_figures(shares, layout, seed):
    forms, (arranged, options) = forms_of(seed), LAYOUTS[layout]
    assert shares(arranged(forms).sample(frac=1, random_state=seed), **options) == by_hand(forms)


def test_a_row_per_answer_is_worth_as_much_as_the_forms(figures):
    forms, paragraphs = forms_of(1), pd.DataFrame({"question": ["Q1", "Q2"], "paragraph": "P"})
    wide, long = (figures(table, paragraphs=paragraphs) for table in (forms, long_of(forms)))
    pd.testing.assert_frame_equal(wide.paragraphs, long.paragraphs)


def test_course_and_year_from_file_names(shares, tmp_path):
    forms = forms_of(2)
    for (course, year), own in forms.groupby(KEYS[:2]):
        moodle = own[["Q1", "Q2"]].rename_axis("Response number")
        moodle.to_csv(tmp_path / f"{course}_{year}-{year - 1999}.csv")
    assert shares(tmp_path) == by_hand(forms)


@pytest.mark.parametrize(("name", "key"), [("all.xlsx", "year"), ("all.xlsx", "course")])
def test_course_or_year_from_sheet_names(shares, tmp_path, name, key):
    forms = forms_of(3)
    with pd.ExcelWriter(tmp_path / name) as book:
        for value, own in forms.groupby(key):
            own.drop(columns=key).to_excel(book, sheet_name=str(value), index=False)
    assert shares(tmp_path / name) == by_hand(forms)


def test_course_and_year_from_options(shares):
    found = shares(pd.DataFrame({"Q1": LABELS}), for_course="X1", for_year="Spring 2024")
    assert found == {("X1", 2023, "Q1"): (40, 5)}


def test_codes_join_when_one_file_lost_its_zeros(shares):
    forms = forms_of(4)
    stripped = forms[forms["year"] == 2023].astype({"course": int})
    assert shares([stripped, forms[forms["year"] == 2022]]) == by_hand(forms)


def test_codes_that_differ_only_by_zeros_stay_two(shares):
    forms = pd.DataFrame({"course": ["01"] * 5 + ["1"] * 5, "year": 2023, "Q1": LABELS * 2})
    assert {course for course, _, _ in shares(forms)} == {"01", "1"}


def test_a_year_beside_a_season_is_asked_about(shares):
    forms = pd.DataFrame({"course": "A", "year": 2014, "term": "Spring", "Q1": LABELS})
    with pytest.raises(InputError, match="--years calendar"):
        shares(forms)
    assert [*shares(forms, years="calendar")] == [("A", 2013, "Q1")]
    assert [*shares(forms, years="academic")] == [("A", 2014, "Q1")]
    assert [*shares(forms.assign(term="Spring 2014"))] == [("A", 2013, "Q1")]


def test_sections_are_pooled_by_their_responses(figures, saved):
    found = figures(
        saved("""
        Instructor,Course,Term,Enroll,Evals Made,Rcmnd Class,Study Hrs/wk,Avg Grade Received
        Ann,CSE 8,FA07,20,10,50.0 %,4.5,B (3.00)
        Bob,CSE 8,WI08,60,30,90.0 %,6.1,A (4.00)
        """)
    )
    assert found.by_paragraph.to_dict() == {"Rcmnd Class": {("CSE 8", 2007): 0.8}}
    assert found.offerings[["responses", "response_rate"]].to_numpy().tolist() == [[40, 50]]
    assert found.exams["avg_grade"].tolist() == [3.75]


MEANS = "course;year;forms returned;Clarity;Help\nA;2023;10;4,2;3,5\nA;2023;30;3,8;2,5"


def test_means_are_reported_as_means(saved):
    result = textclust.courses(saved(MEANS), answers="1..5")
    assert result.tables["course_years"].loc[0, ["Clarity", "Help"]].tolist() == [3.9, 2.75]
    assert "percent_positive" not in result.tables["paragraphs"]
    assert not any("positive" in sentence or "rescaled" in sentence for sentence in result.summary)


def test_means_from_another_scale_are_said_to_be_rescaled(saved):
    path = saved("course,year,responses,Clarity\nA,2022,30,2.5\nA,2023,30,3.5")
    result = textclust.courses(path, answers="1..5", answers_in={"2022/23": "1..4"}, holds="means")
    assert result.tables["course_years"]["Clarity"].tolist() == [3, 3.5]
    assert "'Clarity' in 2022/23 were rescaled from 1..4 to 1..5" in " ".join(result.summary)


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        (MEANS, {}, "--answers 1..5"),
        (MEANS, {"answers": "1..4"}, "'4,2' in column 'Clarity' is not between 1 and 4"),
        ("course,Q1\nA,62.5%\nB,70%", {}, "--min-people 1"),
        ("course,responses,Q1\nA,9,55\nB,12,70", {}, "--holds percentages"),
        ("course,question,Disagree,Agree\nA,Q1,40,60\nB,Q1,33,67", {}, "--holds counts"),
        ("course,question,n1,n2,n3\nA,Q1,4,6,1", {}, "run from 1 to 3. Bare numbers"),
        ("course,question,n1,n2,n3\nA,Q1,4,6,1", {"answers": "1..2"}, "'n3' counts an answer"),
        ("course,question,Disagree,Meh,Agree\nA,Q1,4,6,1", {}, "'Meh' (6) stands beside"),
        ("course,question,Disagree,Agree\nA,Q1,4,2.5\nB,Q1,3,9", {}, "not a number of people"),
        ("course,question,Agree,Strongly agree\nA,Q1,4,6", {}, "only positive answers"),
        ("course,repeat,clarity\nA,1,4\nA,2,5", {"answers": "1..5"}, "repeat=rating"),
        ("Unit taught,Q1\nMaths,Agree\nLaw,Agree", {}, "Unit taught=course"),
        ("course,Wave,Q1\nA,2022,Agree\nA,2023,Agree", {}, "Wave=year"),
        ("course,term,Q1\nA,F24,Agree", {}, "--terms F=spring"),
        ("course,year,Q1\nA,2023,Agree\nA,soon,Agree", {}, "'soon' in column 'year'"),
        ("course,Q1\nA,Agree\nA,Agree\n,Agree\n,Agree", {}, "no course"),
        ("course,Q1\nA,Yay\nA,Nay\nA,Yay", {}, "'Q1' are 'Nay' and 'Yay'"),
        ("course,Q1\nA,Agree", {"course": "module"}, "no column 'module'"),
        ("course,Q1\nA,N/A", {"questions": ["Q1"]}, "no answers"),
    ],
)
def test_doubts_are_messages(shares, saved, text, options, message):
    with pytest.raises(InputError) as raised:
        shares(saved(text), **options)
    assert message in str(raised.value)


def test_the_summary_names_a_question_that_is_not_counted():
    forms = pd.DataFrame({"course": "A", "Q1": LABELS, "Q2": ["Yay", "Yay", "Nay", "Nay", "Nay"]})
    assert textclust.courses(forms).summary[-1].startswith("Not used: 'Q2'.")


def test_enrolment_counts_once_however_it_is_spread(figures):
    forms = pd.DataFrame({"course": "A", "enrolled": [20, None, 20, 20, 20], "Q1": LABELS})
    assert figures([forms[:2], forms[2:]]).offerings["response_rate"].tolist() == [25]


def test_a_misspelt_question_is_a_fault_and_a_retired_one_is_not(shares):
    forms = pd.DataFrame({"course": "A", "The aims were clear": LABELS, "Q2": "Agree"})
    listed = pd.DataFrame({"question": ["The aims where clear", "Q2"], "paragraph": "P"})
    with pytest.raises(InputError, match="'The aims were clear'"):
        shares(forms, paragraphs=listed)
    same = {"The aims were clear": "same as:The aims where clear"}
    assert shares(forms, paragraphs=listed, read=same) == {("A", 0, "P"): (70, 5)}
    assert shares(forms[["course", "Q2"]], paragraphs=listed) == {("A", 0, "P"): (100, 5)}


EXPORTS = {
    "Google Forms": (
        "Timestamp,Email Address,Course,Rate the course [Clarity],Any comments?",
        "2024/03/20 3:08:44 PM GMT+1,ann{n}@example.org,A,{label},",
        {},
    ),
    "Microsoft Forms": (
        "ID,Start time,Completion time,Email,Name,Course,Clarity",
        "{n},3/20/24 10:00:00,3/20/24 10:02:00,anonymous,Ann,A,{n}",
        NUMBERED,
    ),
    "EvaSys": (
        "Teilbereich;Anrede;Titel;Vorname;Nachname;Lehrveranstaltung;Kennung;Raum/Ort;Studiengang;"
        "LV-Art;Teilnehmer;Sekundärdozenten;Periode;Bogen;Clarity",
        "Physik;Frau;Dr.;Ann;Groß;Mechanik;A;H1;Physik;1;5;;WS23/24;{n};{n}",
        NUMBERED,
    ),
    "Wenjuanxing": (
        "序号,提交答卷时间,所用时间,来源,来源详情,来自IP,1、课程名称,2、年级,3、Clarity",
        "{n},2024/3/20 10:00:00,35秒,微信,N/A,192.0.2.1,A,2,{n}",
        NUMBERED,
    ),
}


@pytest.mark.parametrize("tool", EXPORTS)
def test_metadata_is_never_a_question(shares, saved, tool):
    header, row, options = EXPORTS[tool]
    rows = [row.format(n=n, label=label) for n, label in enumerate(LABELS, 1)]
    (((course, year, question), figure),) = shares(
        saved("\n".join([header, *rows])), **options
    ).items()
    assert (course, year, question.removeprefix("3、"), figure) == ("A", 2023, "Clarity", (40, 5))
