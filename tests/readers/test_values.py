import datetime

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from textclust.codes import matching
from textclust.errors import InputError
from textclust.readers.tables import TableReader


def converted(kind, values, **conventions):
    reader = TableReader(**conventions)
    [sheet] = reader.sheets(pd.DataFrame({"id": range(len(values)), "x": values}))
    result = getattr(sheet, kind)("x").tolist()
    reader.log.raise_faults()
    return result


@pytest.mark.parametrize(
    ("texts", "numbers"),
    [
        (["62.5 %", "−3", "1e3", "０２", "'7"], [62.5, -3, 1000, 2, 7]),
        (["1,234", "2,5"], [1.234, 2.5]),
        (["1,234", "2.5"], [1234, 2.5]),
        (["1.234,5", "1 234,5", "1,234,567.5", "1'234"], [1234.5, 1234.5, 1234567.5, 1234]),
        (["1.234", "0,125"], None),
        (["1,234", "5"], None),
    ],
)
def test_numbers(texts, numbers):
    if numbers:
        assert converted("numbers", texts) == numbers
    else:
        with pytest.raises(InputError, match=r"cell B2: '1.234'.*--decimal"):
            converted("numbers", texts)


def test_the_user_settles_the_decimal_mark():
    assert converted("numbers", ["1,234"], decimal="comma") == [1.234]
    assert converted("numbers", ["1,234"], decimal="point") == [1234]


def test_another_column_settles_thousands_in_a_semicolon_file(tmp_path):
    (tmp_path / "a.csv").write_text("a;b\n1.234;2,5\n7;3,5\n")
    assert TableReader().sheets(tmp_path / "a.csv")[0].numbers("a").tolist() == [1234, 7]


def test_all_faults_come_at_once_however_late_they_are():
    with pytest.raises(InputError) as refusal:
        converted("numbers", ["1"] * 1500 + ["3a", "#DIV/0!"])
    assert "cell B1502: '3a' in column 'x' is not a number" in str(refusal.value)
    assert "cell B1503: '#DIV/0!' in column 'x' is a formula error" in str(refusal.value)


SPELLINGS = [
    *("%Y-%m-%d", "%d/%m/%Y", "%m/%d/%y", "%d.%m.%Y", "%d-%b-%y", "%B %d, %Y", "%A, %d %B %Y"),
    *("%Y/%m/%d", "%Y%m%d", "{0.year}年{0.month}月{0.day}日"),
]


@given(
    st.lists(st.datetimes(datetime.datetime(1990, 1, 1), datetime.datetime(2050, 1, 1))),
    st.sampled_from(SPELLINGS),
    st.sampled_from([" %H:%M:%S", ", %I:%M:%S %p", "T%H:%M:%S+01:00", " %I:%M:%S %p GMT+1"]),
)
def test_dates_in_any_spelling(moments, day, time):
    moments = [m.replace(microsecond=0) for m in [*moments, datetime.datetime(2002, 6, 25)]]
    texts = [(day.format(m) if "{" in day else m.strftime(day)) + m.strftime(time) for m in moments]
    assert converted("dates", texts) == moments


def test_one_value_settles_the_order_and_iso_dates_keep_theirs():
    days = converted("dates", ["04/06/2002", "25/06/2002", "2002-06-04", "37411", "4 giugno 2002"])
    assert [f"{day:%m-%d}" for day in days] == ["06-04", "06-25", "06-04", "06-04", "06-04"]


@pytest.mark.parametrize("texts", [["04/06/2002"], ["04/06/2002", "25/06/2002", "06/25/2002"]])
def test_an_open_order_is_asked_for(texts):
    with pytest.raises(InputError, match=r"cell B2: '04/06/2002'.*--dates") as refusal:
        converted("dates", texts)
    assert [fault.option for fault in refusal.value.faults] == ["dates"]


def test_the_user_settles_the_order():
    assert converted("dates", ["04/06/2002"], dates="month-first")[0].month == 4


def test_codes_join_despite_stripped_zeros_unless_two_would_be_one():
    assert matching(["1001", "b2"], ["01001", "B2"]) == {"1001": "01001", "b2": "B2"}
    assert matching(["1001"], ["01001", "001001"]) == {}
    assert matching(["01001", "1001"], ["1001", "7"]) == {"1001": "1001"}
