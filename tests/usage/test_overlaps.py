"""What two exports share counts once, and what only looks alike counts each time."""

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pandas.testing import assert_frame_equal

USER = "User full name"


@pytest.fixture(scope="module")
def whole(log):
    """In order of time, with rows that truly repeat."""
    rows = pd.concat([log, log[::7], log[::21]]).reset_index(drop=True)
    rows["Time"] = pd.to_datetime(rows["Time"], format="%d/%m/%y, %H:%M")
    return rows.sort_values("Time", ignore_index=True)


@pytest.fixture(scope="module")
def daily(whole):
    days = whole.assign(date=whole["Time"].dt.date).value_counts([USER, "date"])
    return days.reset_index(name="clicks").sort_values("date", ignore_index=True)


@settings(max_examples=4)
@given(st.integers(100, 250), st.integers(30, 150), st.permutations(range(3)))
def test_overlapping_exports_give_the_whole_log(whole, reading, start, shared, order):
    exports = [whole[: start + shared], whole[start:], whole[start - 50 : start + 200]]
    features, accounts = reading([exports[at] for at in order])
    assert_frame_equal(features, reading(whole)[0])
    assert features.iloc[:, 3:].sum().sum() == sum(a.used for a in accounts) == len(whole)


def test_an_export_of_one_component_adds_nothing(whole, reading):
    features, accounts = reading([whole, whole[whole["Component"] == "Forum"]])
    assert_frame_equal(features, reading(whole)[0])
    assert accounts[1].used == 0


def test_exports_of_two_groups_may_share_users(whole, reading):
    groups = [whole[whole[USER] < "Student 018"], whole[whole[USER] > "Student 012"]]
    assert_frame_equal(reading(groups)[0], reading(whole)[0])


def test_two_courses_keep_the_events_that_coincide(whole, reading):
    other = whole.assign(Time=whole["Time"] + pd.to_timedelta(whole.index % 5, "D"))
    assert_frame_equal(reading([whole, other])[0], reading(pd.concat([whole, other]))[0])


def test_of_a_day_that_one_export_cuts_short_the_fuller_count_is_kept(daily, reading):
    early = daily[:-20].copy()
    early.loc[early["date"] == early["date"].max(), "clicks"] = 1
    assert_frame_equal(reading([early, daily[20:]])[0], reading(daily)[0])


def test_days_of_submitting_are_no_export_of_the_days_of_logging_in(daily, reading):
    logins = daily[[USER, "date"]]
    assert reading([logins, logins[::3]])[0]["Events"].sum() == len(logins) + len(logins[::3])
