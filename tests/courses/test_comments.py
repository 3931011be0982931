"""Topics and tones in the comments of course evaluations."""

import pandas as pd
import pytest

import textclust
from textclust.analyses.courses import comment_tables
from textclust.report.style import series_colours

KIND = "The teacher was kind and patient with us in week {}."
HEAVY = "There was far too much homework in week {}."


@pytest.fixture(scope="module")
def forms():
    """In its second year, A is rated worse and most of its comments are on the workload."""
    rows = []
    for course in "AB":
        for year in (2022, 2023):
            for n in range(40):
                is_sour = (course, year) == ("A", 2023) and n < 30
                said = (HEAVY if is_sour else KIND).format(n % 10)
                rows.append((course, year, "Disagree" if is_sour else "Agree", said))
    return pd.DataFrame(rows, columns=["course", "year", "Q1", "comments"])


def test_a_flag_says_what_is_complained_of_and_all_comments_count(forms, models, monkeypatch):
    monkeypatch.setattr(comment_tables, "MOST_LISTED", 100)
    result = textclust.courses(forms, stability=False)
    tables = result.tables
    [chart] = [chart for chart in result.charts if "Complaints" in chart.y]
    answers = next(chart for chart in result.charts if "Negative" in chart.y)
    assert series_colours(chart)["Complaints"] == series_colours(answers)["Negative"]
    assert series_colours(chart)["Praise"] == series_colours(answers)["Positive"]
    [reason] = tables["flags"]["reason"]
    assert "more than before of workload (30 of 40, from 0 of 40)" in reason
    counts = tables["course_themes"].set_index(["course", "year", "question", "theme"])
    assert counts.loc[("A", 2023, "comments", "Workload"), "complaints"] == 30
    assert counts.loc[("B", 2022, "comments", "Staff"), "praise"] == 40
    assert set(tables["comments"]["year"]) == {2023}
    assert tables["codings"]["id"].nunique() == len(forms)


def test_comments_on_no_topic_get_themes_of_their_own(forms, models):
    foods = ["soup", "rice", "pasta", "salad", "bread", "cake", "tea", "pizza", "fish", "curry"]
    said = [f"{how} {food} in the canteen" for food in foods for how in ("Vegan", "They sell")]
    forms = forms.assign(comments=[*said, *forms["comments"][20:]])
    codings = textclust.courses(forms, stability=False).tables["codings"]
    canteen = codings[codings["clause"].str.contains("canteen")]
    assert canteen["theme"].str.contains("(?i)canteen|vegan").sum() >= 10
