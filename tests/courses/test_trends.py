"""Trends and links are named on evidence, and not in noise."""

import numpy as np
import pandas as pd
import pytest
from scipy.stats import chi2_contingency

import textclust
from benchmarks.claims import evaluations, fall_is_named, is_trend, trajectories
from textclust.analyses.courses.figures import Measure
from textclust.analyses.courses.relations import relation_sentences, relations_of
from textclust.analyses.courses.trends import Lines, are_alike

pytestmark = pytest.mark.filterwarnings("error")


def test_noise_is_seldom_named_as_a_trend():
    names = [name for seed in range(12) for name in trajectories(evaluations(seed, 30)).names]
    assert np.mean([is_trend(name) for name in names]) <= 0.05


@pytest.mark.parametrize("seed", range(3))
def test_a_fall_in_a_third_of_the_courses_is_named(seed):
    found = trajectories(evaluations(seed, 30, people=30, fall=0.3, missing=0.05))
    assert fall_is_named(found)
    assert not any(name.startswith("Improving") for name in found.names)


def test_the_report_says_that_noise_is_noise():
    result = textclust.courses(evaluations(1, 30), answers="1..2", stability=False)
    groups = result.tables["trajectory_groups"]
    assert set(groups["finding"]) == {"The lines do not differ beyond chance"}
    assert groups["trajectory"].str.startswith("Within chance").all()
    assert any("only sort noise" in sentence for sentence in result.summary)


def test_a_slope_is_the_cochran_armitage_score():
    # 70, 50 and 30 of 100: (30 - 70) / sqrt(0.25 * 100 * 2).
    shares = np.array([[0.7, 0.5, 0.3]])
    lines = Lines.of(shares, np.arange(3.0), np.full((1, 3), 100.0))
    assert lines.slopes(shares) == (pytest.approx([-40 / 50**0.5]), 1)


@pytest.mark.parametrize("positive", [[20, 30, 25], [19, 32, 25]])
def test_lines_are_alike_by_the_chi_square_test(positive):
    counts = np.array(positive)
    p = chi2_contingency([counts, 50 - counts]).pvalue  # 0.14 and 0.03.
    assert are_alike(counts[:, None] / 50, np.full((3, 1), 50.0), Measure()) == (p >= 0.05)


@pytest.mark.parametrize(("years", "named"), [(2, False), (5, True)])
def test_without_counts_a_trend_needs_years_that_show_the_noise(years, named):
    shares = 0.8 + np.random.default_rng(0).normal(0, 0.02, (12, years))
    shares[:4] -= np.linspace(0, 0.3, years)
    index = pd.MultiIndex.from_product([list("ABCDEFGHIJKL"), range(2020, 2020 + years)])
    table = pd.DataFrame({"Par1": [f"{share:.0%}" for share in shares.ravel()]}, index)
    table = table.reset_index(names=["course", "year"])
    result = textclust.courses(table, k=2, min_people=1, stability=False)
    assert result.tables["trajectory_groups"]["trajectory"].map(is_trend).tolist() == [False, named]


def test_the_largest_of_many_chance_correlations_is_no_link(figures):
    random, courses = np.random.default_rng(4), [f"C{number}" for number in range(30)]
    index = pd.MultiIndex.from_product([courses, [f"Q{number}" for number in range(20)]])
    positive = random.binomial(40, 0.7, len(index))
    counts = pd.DataFrame({"year": 2024, "n1": 40 - positive, "n2": positive}, index)
    exams = pd.DataFrame({"course": courses, "avg_grade": random.normal(25, 1, 30), "students": 40})
    table = counts.reset_index(names=["course", "question"])
    links = relations_of(figures(table, exams=exams, answers="1..2"))
    # With 30 courses, one r is clear from 0.36, and the largest of 20 from 0.53.
    assert 0.37 < links["correlation"].abs().max() < 0.52
    assert "no clear link" in relation_sentences(links)[0]
