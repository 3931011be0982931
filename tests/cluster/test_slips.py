"""Tables as people keep them, where a wrong reading would go unnoticed."""

import numpy as np
import pandas as pd
import pytest

import textclust

RANDOM = np.random.default_rng(0)
KIND = np.arange(40) % 2
MARKS = pd.DataFrame(
    RANDOM.normal(40, 2, (40, 2)).round(1) + 30 * KIND[:, None], columns=["a", "b"]
)
NUMBERS = RANDOM.permutation(40) + 1


def cluster(table, **options):
    return textclust.cluster(table, **{"k": 2, "stability": False} | options)


@pytest.mark.parametrize("header", ["Roll No", "考号", "Matrikelnummer", "SID", "Badge no."])
def test_numeric_ids_are_ids(header):
    labels = pd.DataFrame({header: NUMBERS, "label": KIND})
    result = cluster(MARKS.assign(**{header: NUMBERS}), labels=labels)
    assert result.scores["accuracy"] == 1 and header not in result.tables["centres"]


def test_labels_never_meet_row_numbers_by_accident():
    labels = pd.DataFrame({"Who": NUMBERS, "label": KIND})
    with pytest.raises(textclust.InputError, match="Who=id"):
        cluster(MARKS.assign(Who=NUMBERS), labels=labels)
    repeated = MARKS.assign(**{"Student ID": NUMBERS}).iloc[[*range(40), 0]]
    with pytest.raises(textclust.InputError, match="used twice"):
        cluster(repeated)


@pytest.mark.parametrize(
    "foot",
    [
        "平均分,55,55",
        "Class average,55,55\nStd. Dev.,15,15",
        "Source: registry,,",
        ",{:.1f},{:.1f}",
    ],
)
def test_rows_below_the_table_are_no_members(tmp_path, foot):
    text = MARKS.rename_axis("id").to_csv() + foot.format(*MARKS.sum()) + "\n"
    (tmp_path / "a.csv").write_text(text, encoding="utf-8")
    assert cluster(tmp_path / "a.csv").groups["size"].tolist() == [20, 20]


def test_a_table_without_a_header_loses_no_row(tmp_path):
    MARKS.rename(index="S{}".format).to_csv(tmp_path / "a.csv", header=False)
    with pytest.raises(textclust.InputError, match="no header"):
        cluster(tmp_path / "a.csv")


def test_a_band_tells_repeated_headers_apart(tmp_path):
    rows = pd.concat([MARKS, MARKS], axis=1).rename_axis("id").to_csv()
    (tmp_path / "a.csv").write_text(",Term 1,,Term 2,\n" + rows)
    assert {"Term 1 a", "Term 2 b"} < set(cluster(tmp_path / "a.csv").tables["centres"])


def test_missing_codes_in_profiles():
    profiles = pd.DataFrame({"id": range(1, 41), "age": [999, -99, *range(38)]})
    with_codes = cluster(MARKS, profiles=profiles, missing=["999"])
    without = cluster(MARKS, profiles=profiles[2:])
    for name in set(without.tables) - {"import_log"}:
        pd.testing.assert_frame_equal(with_codes.tables[name], without.tables[name])


def test_one_group_by_request_is_no_finding():
    assert cluster(MARKS, k=1).scores["structure"] is None


def test_renaming_goes_by_the_users_own_group_names():
    table = MARKS.assign(group=[1] * 10 + [2] * 30)
    groups = textclust.score(table, groups="group", names={"1": "Mine"}).groups
    assert dict(zip(groups["name"], groups["size"], strict=True)) == {"2": 30, "Mine": 10}


@pytest.mark.parametrize("header", ["", "Subject"])
def test_rows_named_in_a_bare_first_column_find_their_labels(tmp_path, header):
    MARKS.set_axis(NUMBERS).to_csv(tmp_path / "marks.csv", index_label=header)
    labels = pd.DataFrame({"id": NUMBERS, "label": KIND})
    assert cluster(tmp_path / "marks.csv", labels=labels).scores["accuracy"] == 1


@pytest.mark.parametrize("index", [NUMBERS, range(40)])
def test_labels_by_an_unnamed_index_are_not_joined_by_position(index):
    with pytest.raises(textclust.InputError, match="go by another index"):
        cluster(MARKS.set_axis(index), labels=pd.DataFrame({"id": index, "label": KIND}))


def test_money_and_truth_values_are_numbers():
    table = pd.DataFrame({"fee": np.where(KIND, "$1,200.50", "$80"), "paid": KIND == 1})
    centres = cluster(table).tables["centres"]
    assert sorted(centres["fee"]) == [80, 1200.5] and centres["paid"].nunique() == 2


def test_a_last_row_called_max_is_left_out_only_if_it_holds_the_highest():
    named = MARKS.assign(id=[f"P{n}" for n in range(39)] + ["Max"])[["id", "a", "b"]]
    assert len(cluster(named).members) == 40
    named.loc[39, ["a", "b"]] = MARKS[:39].max()
    assert len(cluster(named).members) == 39


def test_a_gradebook_joins_by_both_names_and_shows_none():
    people = pd.DataFrame(
        {"First name": [*"AB"] * 20, "Last name": [f"L{n // 2}" for n in range(40)]}
    )
    marks = MARKS.assign(id=people["First name"] + " " + people["Last name"])
    profiles = people.assign(tutor=[f"t{kind}@example.org" for kind in KIND], passed=KIND)
    tables = cluster(marks, profiles=profiles).tables
    written = "".join(table.to_csv() for name, table in tables.items() if "profile" in name)
    assert "passed" in written and "@" not in written and "name" not in written
