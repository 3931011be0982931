"""The first page, `--until`, the inactive and the quiet, against calculations in pandas."""

import re
from datetime import date

import numpy as np
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

import textclust
from benchmarks.simulated.usage import moodle_events, student
from textclust.errors import InputError

USER = "User full name"
QUICK = {"stability": False, "max_classes": 4}


def days_of(log):
    return pd.to_datetime(log["Time"], format="%d/%m/%y, %H:%M").dt.normalize()


@pytest.fixture(scope="module")
def course():
    """Ninety users, and six more on the class list. The quizzers' grades are lower."""
    log, kinds = moodle_events(range(1, 91), seed=1, activity=0.5)
    log = log.replace("Post created", "A file has been uploaded.")
    noise = np.random.default_rng(0).normal(0, 5, 96)
    grades = pd.DataFrame(
        {
            "name": map(student, range(1, 97)),
            "age": np.append(np.where(kinds == 1, 40, 20), [30] * 6) + noise[::-1] / 5,
            "final grade": np.append(np.where(kinds == 2, 50, 70), [20] * 6) + noise,
        }
    )
    result = textclust.usage(log, profiles=grades, show_names=True, **QUICK)
    return log, grades.set_index("name"), result, result.members.set_index("id")


def test_the_headline_is_the_gap_in_the_outcome(course):
    _, grades, result, members = course
    means = grades["final grade"].groupby(members["closest"]).mean()
    figures = re.findall(r"(\d+) in pattern (\d)", result.summary[0])
    assert result.summary[0].startswith("'final grade' averages")
    assert figures == [(f"{means[at]:.0f}", str(at)) for at in (means.idxmax(), means.idxmin())]
    assert f"{grades['final grade'][-6:].mean():.0f} among the inactive" in result.summary[0]
    assert "Quiz attempt submitted" in result.groups.set_index("group")["name"][means.idxmin()]
    overview = result.tables["overview"].set_index("pattern")["users"]
    assert {title.split(". ")[-1]: n for title, n in overview.items()} == dict(
        members["closest_name"].value_counts()
    )


def test_the_outcome_can_be_chosen_and_the_inactive_are_not_tested(course):
    log, grades, *_ = course
    level = grades.reset_index().assign(credits=[30, 31, 32] * 30 + [0, 1, 2, 3, 4, 5])
    result = textclust.usage(log, profiles=level, outcomes="Credits", **QUICK)
    assert result.summary[0] == "The patterns show no clear difference in 'credits'."
    with pytest.raises(InputError, match="no variable 'height'"):
        textclust.usage(log, profiles=level, outcomes="height", **QUICK)


def test_weeks_and_the_quiet(course):
    log, _, result, members = course
    days = days_of(log)
    active = pd.crosstab((days.max() - days).dt.days // 7, log[USER]) > 0
    shares = 100 * active.T.groupby(members["closest"]).mean().T[::-1]
    weeks = result.tables["weeks"].set_index("week_ending").sort_index(axis=1)
    assert weeks.to_numpy() == pytest.approx(shares.to_numpy(), abs=0.01)
    assert weeks.index[-1] == f"{days.max().day} {days.max():%b %Y}"

    quiet = result.attachments["private/gone-quiet.xlsx"].value.set_index("name")
    since = (days.max() - days.groupby(log[USER]).max()).dt.days
    assert dict(quiet["days_since"].dropna()) == dict(since[since >= 7])
    assert list(quiet.index[:6]) == [student(n) for n in range(91, 97)]


def test_no_class_passes_for_a_pattern(course):
    result = course[2]
    headers = [name for table in result.tables.values() for name in table]
    headers += [name for chart in result.charts for name in chart.y]
    assert "Class A" in headers
    assert not [name for name in headers if re.match(r"Class \d", name)]


def test_a_log_that_trails_off_does_not_make_everybody_quiet(log):
    late = pd.concat([log, log[:1].assign(Time="20/08/25, 10:00")])
    result = textclust.usage(late, **QUICK)
    assert 0 < len(result.attachments["private/gone-quiet.xlsx"].value) < 25
    assert len(result.tables["weeks"]) < 17
    assert "no later week has more than 1 user)" in " ".join(result.summary)


def test_a_log_that_declines_from_a_peak_is_read_to_its_end():
    weekly = [20, 100, 90, 60, 35, 24, 22, 20, 18, 15, 12]
    log = pd.DataFrame(
        (f"u{user}", pd.Timestamp("2025-01-06") + pd.Timedelta(weeks=week), action)
        for week, users in enumerate(weekly)
        for user in range(users)
        for action in ["view", "post", "quiz"][: 1 + user % 3]
    ).set_axis(["user", "time", "action"], axis=1)
    result = textclust.usage(log, **QUICK)
    assert "Gone quiet: 88 users, last seen before 11 Mar 2025." in " ".join(result.summary)


@pytest.mark.parametrize(
    ("form", "until"),
    [
        ("%d/%m/%y, %H:%M", "09/01/25"),
        ("%d/%m/%y, %H:%M", date(2025, 1, 9)),
        ("%d %b, %H:%M", "9 Jan"),
        ("%d %b, %H:%M", "2025-01-09"),
        (None, 0),
    ],
)
def test_until_reads_as_if_the_log_ended_there(log, reading, form, until):
    moments = pd.to_datetime(log["Time"], format="%d/%m/%y, %H:%M") - pd.Timedelta(days=100)
    day = (moments.dt.normalize() - pd.Timestamp("2025-01-09")).dt.days
    winter = log.assign(Time=moments.dt.strftime(form) if form else day)
    features, (account,) = reading(winter, until=until)
    assert_frame_equal(features, reading(winter[day <= 0])[0])
    assert account.used == (day <= 0).sum() < account.read


@pytest.mark.parametrize(
    ("until", "message"), [("soon", "not a date"), ("9 Mar", "no year"), ("2020-01-01", "--until")]
)
def test_a_wrong_until_is_named(log, reading, until, message):
    with pytest.raises(InputError, match=message):
        reading(log, until=until)


def test_a_class_list_may_be_names_alone(log, tmp_path):
    names = pd.DataFrame({"name": [*map(student, range(1, 31)), "Ines Vasquez"]})
    result = textclust.usage(log, profiles=names, skip_users=student(1), out=tmp_path, **QUICK)
    assert list(result.members["closest_name"]).count("Inactive") == 1
    assert "Vasquez" not in (tmp_path / "result.json").read_text("utf-8")
    assert "Ines Vasquez,,Inactive" in (tmp_path / "private/names-key.csv").read_text("utf-8")


def test_without_patterns_the_absent_are_still_listed(course):
    log, grades, *_ = course
    result = textclust.usage(log, profiles=grades.reset_index(), smallest=99, **QUICK)
    assert result.summary[0].startswith("No patterns were found")
    assert "Inactive: 6 people" in " ".join(result.summary)


def test_a_list_of_other_ids_makes_nobody_inactive(log):
    others = pd.DataFrame({"id": range(5000, 5030), "grade": range(30)})
    result = textclust.usage(log, profiles=others, **QUICK)
    assert len(result.members) == 30
    assert "30 ids matched none" in " ".join(result.notes)
