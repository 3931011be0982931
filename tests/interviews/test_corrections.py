"""Each way of correcting a report takes effect, or is reported."""

import openpyxl
import pandas as pd
import pytest

import textclust
from textclust.errors import InputError


@pytest.fixture(scope="module")
def words(topics):
    return pd.DataFrame({"word": [word for its in topics.values() for word in its]})


@pytest.fixture(scope="module")
def first(words, planted, tmp_path_factory):
    out = tmp_path_factory.mktemp("first")
    return textclust.keywords(words, out=out, **planted), out / "report.xlsx"


@pytest.fixture
def rerun(first, words, planted, tmp_path):
    def rerun(*changes):
        """A change is a sheet, a header, a theme's number and the value for its cell."""
        book = openpyxl.load_workbook(first[1])
        for sheet, header, number, value in changes:
            top = next(c for row in book[sheet].iter_rows() for c in row if c.value == header)
            book[sheet].cell(top.row + number, top.column).value = value
        book.save(tmp_path / "corrected.xlsx")
        result = textclust.keywords(words, codebook=tmp_path / "corrected.xlsx", **planted)
        now = result.members.set_index("id")["name"]
        before = first[0].members.groupby("group")["id"]
        return [", ".join(now[its].unique()) for _, its in before], " ".join(result.summary)

    return rerun


@pytest.fixture(scope="module")
def names(first):
    return first[0].groups["name"].tolist()


@pytest.mark.parametrize("sheet", ["Summary", "Themes"])
def test_a_rename_on_either_list(sheet, rerun, names):
    after, summary = rerun((sheet, "Name", 2, "Mine"))
    assert after == [names[0], "Mine", names[2]]
    assert f"'{names[1]}' is now 'Mine'" in summary


@pytest.mark.parametrize("sheet", ["Summary", "Themes"])
@pytest.mark.parametrize(("one", "other"), [(2, 3), (3, 2)])
@pytest.mark.parametrize("header", ["Group", "Name"])
def test_themes_merge_in_either_direction(sheet, one, other, header, rerun, names):
    after, _ = rerun((sheet, header, one, other if header == "Group" else names[other - 1]))
    assert after == [names[0], names[other - 1], names[other - 1]]


@pytest.mark.parametrize("header", ["Group", "Name"])
def test_a_merge_into_a_theme_that_is_renamed(header, rerun, names):
    merge = ("Themes", header, 1, 2 if header == "Group" else names[1])
    assert rerun(merge, ("Summary", "Name", 2, "Both"))[0] == ["Both", "Both", names[2]]


def test_names_can_be_swapped(rerun, names):
    after, _ = rerun(("Themes", "Name", 1, names[1]), ("Themes", "Name", 2, names[0]))
    assert after == [names[1], names[0], names[2]]


def test_swapped_numbers_and_deleted_rows_are_reported(rerun, names):
    blanked = [("Themes", header, 3, None) for header in ("Group", "Name", "What sets it apart")]
    after, summary = rerun(("Themes", "Group", 1, 2), ("Themes", "Group", 2, 1), *blanked)
    assert after == names
    assert "had no effect: the new number of" in summary
    assert f"had no effect: deleting '{names[2]}'" in summary


def test_two_new_names_for_one_theme_are_refused(rerun):
    with pytest.raises(InputError, match="both as 'A' and as 'B'"):
        rerun(("Summary", "Name", 1, "A"), ("Themes", "Name", 1, "B"))
