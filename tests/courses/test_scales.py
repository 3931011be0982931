import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from textclust import InputError
from textclust.readers.exams.grades import grading_of, number_in
from textclust.readers.scales import KNOWN_SCALES, declared
from textclust.readers.terms import Calendar, UnknownTermError


def survey(*answers, question="Q1"):
    return pd.DataFrame({"course": "A", "year": 2023, question: list(answers)})


@pytest.mark.parametrize(
    ("labels", "positive"),
    [
        ("disagree,slightly disagree,slightly agree,agree", 2),
        ("STRONGLY DISAGREE,Disagree,Neither agree nor disagree,agree,Strongly Agree", 2),
        (
            "Strongly disagree,Disagree,Somewhat disagree,Neutral,Somewhat"
            " agree,Agree,Strongly agree",
            3,
        ),
        ("1 - Strongly agree,2 - Agree,3 - Neutral,4 - Disagree", 2),
        ("Very dissatisfied (1),Dissatisfied (2),Satisfied (3)", 1),
        ("Poor,Fair,Good,Very good,Excellent", 3),
        ("Decisamente no,Più no che sì,Piu' si' che no,DECISAMENTE SI", 2),
        ("非常不同意,不同意,不太同意,一般,比较同意,同意,非常同意", 3),
        ("比較不同意,不確定,比較同意", 1),
        ("不满意,一般,满意,非常满意", 2),
        ("A.非常满意,B.满意,C.一般,D.不满意,E.非常不满意", 2),
        ("Far too little,Too little,About right,Too much", 1),
    ],
)
def test_known_scales_need_no_option(shares, labels, positive):
    labels = labels.split(",")
    # Each answer has a count of its own, so that no two can be swapped unnoticed.
    answers = [label for at, label in enumerate(labels) for _ in range(5 * 2**at)]
    good = [label for label in labels if KNOWN_POSITIVE & {label.split(".")[-1].casefold()}]
    assert len(good) == positive
    expected = 100 * sum(answer in good for answer in answers) / len(answers)
    assert shares(survey(*answers)) == {("A", 2023, "Q1"): (round(expected, 4), len(answers))}


KNOWN_POSITIVE = {
    *("slightly agree", "agree", "strongly agree", "somewhat agree", "1 - strongly agree"),
    *("2 - agree", "satisfied (3)", "good", "very good", "excellent", "piu' si' che no"),
    *(
        "decisamente si",
        "比较同意",
        "比較同意",
        "同意",
        "非常同意",
        "满意",
        "非常满意",
        "about right",
    ),
}


@pytest.mark.parametrize(
    ("answers", "options", "percent"),
    [
        ([1, 2, 3, 4, 4], {"answers": "1..5"}, 40),
        ([1, 2, 2, 3, 5], {"answers": "5..1"}, 60),
        ([1, 2, 3, 4, 4], {"answers": "1..4"}, 60),
        ([-2, -2, -1, 0, 2], {"answers": "-2..2"}, 20),
        ([1, 2, 3, 4, 5, -1, -2, -99, "N/A", "", "non so", "不适用"], {"answers": "1..5"}, 40),
        ([1, 2, 3, 4, 5, 9], {"answers": "1..5", "missing": ["9"]}, 40),
        ([0, 6, 7, 8, 10], {"answers": "0..10", "positive_from": "8"}, 40),
        (["None", "None", "Some", "Lots", "lots"], {"answers": "None, Some, Lots"}, 40),
        (["1 = awful", "2", "3", "4", "5 = superb"], {"answers": "1..5"}, 40),
    ],
)
def test_the_users_scale(shares, answers, options, percent):
    assert shares(survey(*answers), **options) == {("A", 2023, "Q1"): (percent, 5)}


@pytest.mark.parametrize(("direction", "percent"), [("", 10), ("Reversed", 60), ("middle", 30)])
def test_direction(shares, direction, percent):
    paragraphs = pd.DataFrame({"question": ["q1"], "paragraph": ["P"], "direction": [direction]})
    found = shares(survey(1, 1, 1, 1, 2, 2, 3, 3, 3, 5), answers="1..5", paragraphs=paragraphs)
    assert found == {("A", 2023, "P"): (percent, 10)}


def test_an_even_scale_has_no_middle(shares):
    paragraphs = pd.DataFrame({"question": ["Q1"], "paragraph": ["P"], "direction": ["middle"]})
    with pytest.raises(InputError, match="no middle answer"):
        shares(survey(1, 2, 3, 4, 4), answers="1..4", paragraphs=paragraphs)


def test_a_question_may_have_its_own_scale(shares):
    paragraphs = pd.DataFrame(
        {"question": ["Q1", "Q2"], "paragraph": "P", "answers": ["", "0..10"]}
    )
    both = survey(4, 4, 4, 4, 1).assign(Q2=[4, 4, 4, 9, 9])
    assert shares(both, answers="1..5", paragraphs=paragraphs) == {("A", 2023, "P"): (60, 5)}


def test_bare_numbers_ask_for_their_scale(shares):
    with pytest.raises(InputError, match=r"from 1 to 4\..*--answers 1\.\.5") as raised:
        shares(survey(1, 2, 4, 4))
    assert raised.value.faults[0].option == "answers"


def test_all_unknown_answers_are_named_at_once(shares, saved):
    path = saved("course,Q1,Q2,Q3\nA,Agree,3,1\nA,Agre,3a,2\nA,Disagree,4,7\nA,Agree,#DIV/0!,2")
    with pytest.raises(InputError) as raised:
        shares(path, answers="1..5")
    for place in ("cell B3: 'Agre'", "cell C3: '3a'", "cell D4: '7'", "cell C5: '#DIV/0!'"):
        assert f"evaluations.csv, {place}" in str(raised.value)


@pytest.mark.parametrize("answers", ["1..1", "good", "a,a", "1..1000000000", "bad..good", "a,,b"])
def test_what_is_no_scale(answers):
    with pytest.raises(InputError, match="not an answer scale"):
        declared(answers)


@pytest.mark.parametrize(
    ("label", "year"),
    [
        *{"2001/2002": 2001, "2011/12": 2011, "A.A. 2007/2008": 2007, "1999-00": 1999}.items(),
        *{"2023-2024-1": 2023, "2023-2024学年第一学期": 2023, "2024年春季学期": 2023}.items(),
        *{
            "Fall 2013": 2013,
            "Spring 2014": 2013,
            "2014 spring": 2013,
            "Spring 2013/14": 2013,
        }.items(),
        *{"FA07": 2007, "WI08": 2007, "SP2002": 2001, "WS10/11": 2010, "SS18": 2017}.items(),
        *{"23/24": 2023, "202324": 2023, "2023": 2023, "AY 2022–23": 2022}.items(),
    ],
)
def test_years(label, year):
    assert Calendar.of().term(label).year == year


def test_term_codes_need_the_users_word():
    with pytest.raises(UnknownTermError):
        Calendar.of().term("F24")
    danish = Calendar.of(codes={"F": "spring", "E": "autumn"})
    assert [danish.term(code).year for code in ("E23", "F24")] == [2023, 2023]


@pytest.mark.parametrize(
    ("name", "year", "rest"),
    [
        ("MATH101_2023-24", 2023, "MATH101"),
        ("Spring 2024 CS2010", 2023, "CS2010"),
        ("biology 2022", 2022, "biology"),
        ("CS2010", None, "CS2010"),
        ("export 2024-03-04", None, "export 2024-03-04"),
        ("export 2011-12-05", None, "export 2011-12-05"),
    ],
)
def test_years_in_names(name, year, rest):
    term, remainder = Calendar.of().in_name(name)
    assert (term.year, remainder) == (year, rest)


def test_dates_fall_in_terms():
    days = pd.Series(pd.to_datetime(["2023-08-31", "2023-09-01", "2024-02-29", "2024-03-01"]))
    years, terms = Calendar.of().dated(days)
    assert (years.tolist(), terms.tolist()) == ([2022, 2023, 2023, 2023], [2, 1, 1, 2])
    years, terms = Calendar.of("10-01,01-10,04-15").dated(days)
    assert (years.tolist(), terms.tolist()) == ([2022, 2022, 2023, 2023], [3, 3, 2, 2])


@given(st.text() | st.text("0123456789 -/.()=SPfall年学期²١lode,%"))
def test_no_text_breaks_the_parsers(text):
    calendar = Calendar.of()
    assert len(calendar.in_name(text)[1]) <= len(text)
    try:
        assert calendar.term(text).year is None or calendar.term(text).year > 0
    except ValueError as error:
        assert type(error) in (ValueError, UnknownTermError)
    assert all(scale.code(text) in (None, *range(len(scale.answers))) for scale in KNOWN_SCALES)
    mark = grading_of({"30": 1}, {}).mark(text)
    assert mark is None or number_in(text) is None or mark.points == number_in(text)
