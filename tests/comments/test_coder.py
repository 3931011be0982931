"""The coder of texts, without files or reports."""

import json

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn import metrics

from benchmarks.simulated.comments import THEMES, WHY, survey
from textclust import Coder, InputError
from textclust.scoring.codes import by_code
from textclust.text.coding import coder, fitting
from textclust.text.coding.clauses import clauses_of
from textclust.text.coding.codebook import Code
from textclust.text.coding.empty import says_nothing
from textclust.text.coding.fitting import fit
from textclust.text.coding.storage import dumps

ANSWERS, LABELS = survey(120)
TEXTS = ANSWERS[WHY].tolist()
EXAMPLES = [(t, its.split(";")) for t, its in zip(TEXTS, LABELS["label"], strict=True) if its]
CODES = [Code(name, its[0]) for name, its in THEMES.items()]


def themes_of(coder, text):
    return set(coder.predict([text])["theme"])


@given(st.text(alphabet="ab .,!;\n好。，", max_size=200))
def test_clauses_lose_no_word(text):
    clauses = clauses_of(text)
    assert clauses
    assert [*filter(str.isalnum, "".join(clauses))] == [*filter(str.isalnum, text)]


def test_clauses_end_where_a_point_does():
    text = "Dr. Lee is kind but the exams, sadly, are far too long. Week 1: it crashed"
    assert clauses_of(text) == [
        "Dr. Lee is kind",
        "but the exams",
        "sadly, are far too long.",
        "Week 1: it crashed",
    ]
    assert clauses_of("老师讲得很清楚，但是作业太多了") == ["老师讲得很清楚", "但是作业太多了"]


def test_no_comment_is_told_from_a_short_answer():
    assert all(map(says_nothing, ["N/A", "-", "No comment.", "Nothing to add, thanks", "暂无建议"]))
    assert not any(map(says_nothing, ["No feedback was given", "Not aware", "Thanks", "没有时间"]))


@pytest.mark.parametrize(
    ("keyword", "holds", "lacks"),
    [
        ("trust", "I TRUSTED them", "distrust"),
        ("open book", "an open-book exam", "open the book"),
        ("library", "both libraries", "librarian"),
        ("C++", "we used c++.", "we used C"),
        ("motivat*", "no motivation", "demotivated"),
        ("作业", "的作业太多", "作文"),
        ("PPT", "照着ppt念", "pptx"),
    ],
)
def test_keywords_are_whole_words_in_any_form(keyword, holds, lacks):
    code = Code("x", keywords=(keyword,))
    assert code.holds(holds)
    assert not code.holds(lacks)


def test_a_keyword_is_never_outvoted():
    codes = [*CODES, Code("Pets", keywords=("cat",))]
    text = "The bus is often late or cancelled. The commute takes two hours, says my cat."
    found = fit(TEXTS, codes=codes, model="none").coder.predict([text]).set_index("theme")
    assert found.loc["Pets", ["probability", "clause"]].tolist() == [1, "says my cat."]


def test_neither_order_nor_batches_change_a_code(monkeypatch):
    monkeypatch.setattr(fitting, "FITTED", 80)
    one = fit(TEXTS, model="none").coder.predict(pd.Series(TEXTS))
    monkeypatch.setattr(coder, "BATCH", 7)
    other = fit(TEXTS[::-1], model="none").coder.predict(pd.Series(TEXTS))
    pd.testing.assert_frame_equal(one, other, atol=2e-3)


def test_definitions_code_by_meaning_and_an_absent_theme_stays_absent(models):
    made = fit(TEXTS, codes=[*CODES, Code("Volcanoes", "Lava and eruptions")]).coder
    assert themes_of(made, "My boss keeps giving me extra shifts") == {"Paid work"}
    assert themes_of(made, "I have depression. The commute is so long.") == {"Health", "Travel"}
    assert "Volcanoes" not in set(made.predict(TEXTS)["theme"])


def test_cross_validation_finds_nothing_in_shuffled_codes():
    distinct = list(dict(EXAMPLES).items())
    texts, labels = zip(*distinct, strict=True)
    shuffled = [labels[at] for at in np.random.default_rng(0).permutation(len(labels))]
    real, noise = (
        by_code(*fit(TEXTS, examples=its, model="none").checks)["kappa"].mean()
        for its in (distinct, [*zip(texts, shuffled, strict=True)])
    )
    assert real > 0.6
    assert abs(noise) < 0.15


@given(st.integers(0, 1000))
def test_scores_are_those_of_scikit_learn(seed):
    ours, theirs = np.random.default_rng(seed).random((2, 60, 2)) < 0.4
    found = by_code(ours, theirs)
    assert found["kappa"][1] == pytest.approx(metrics.cohen_kappa_score(ours[:, 1], theirs[:, 1]))
    assert found["f1"].mean() == pytest.approx(metrics.f1_score(theirs, ours, average="macro"))
    assert found["recall"][0] == pytest.approx(metrics.recall_score(theirs[:, 0], ours[:, 0]))


@pytest.mark.parametrize("how", [{}, {"examples": EXAMPLES}, {"preset": "courses"}])
def test_a_saved_coder_codes_the_same(how):
    made = fit(TEXTS, model="none", **how).coder
    pd.testing.assert_frame_equal(
        Coder.load(dumps(made)).predict(TEXTS), made.predict(TEXTS), atol=2e-3
    )
    assert made.predict([]).empty
    assert made.predict([None, "n/a"]).empty


def test_a_damaged_or_newer_coder_is_refused():
    saved = json.loads(dumps(fit(TEXTS, codes=CODES, model="none").coder))
    for content in (b"\x80\x04", b"[]", json.dumps(saved | {"codes": []}).encode()):
        with pytest.raises(InputError, match="damaged"):
            Coder.load(content)
    with pytest.raises(InputError, match="newer"):
        Coder.load(json.dumps(saved | {"format": 2}).encode())


def test_the_preset_gives_each_topic_its_own_tone_in_both_languages(models):
    texts = [
        "The lecturer made every idea clear, but we were buried under homework every week.",
        "老师上课讲得特别明白，但是每周的作业实在太多了。",
    ]
    found = fit(texts, preset="courses").coder.predict(texts).set_index(["id", "theme"])["tone"]
    for text in (0, 1):
        assert (found[text, "Teaching"], found[text, "Workload"]) == ("positive", "negative")
