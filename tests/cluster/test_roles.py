"""Columns of a plain table that are not what they look like."""

import numpy as np
import pandas as pd
import pytest

import textclust
from textclust import InputError

RNG = np.random.default_rng(0)
TABLE = pd.DataFrame({"id": range(1, 41), "hours": RNG.normal(9, 2, 40).round(1)})
QUICK = {"k": 2, "stability": False}


def test_ticked_boxes_are_no_decimals():
    table = TABLE.assign(Q3=["1,2", "2,3", "1,3", "2"] * 10)
    with pytest.raises(InputError, match="Q3=boxes"):
        textclust.cluster(table)
    result = textclust.cluster(table, read={"Q3": "boxes", "hours": "ignore"}, k=4, stability=False)
    assert result.groups["size"].tolist() == [10] * 4
    assert all(f"Q3: {box}" in " ".join(result.methods) for box in "123")


def test_files_with_columns_of_their_own_are_not_pooled():
    other = TABLE.assign(id=TABLE["id"] + 40).rename(columns={"hours": "time spent"})
    with pytest.raises(InputError, match=r"share no column.*time spent=feature:hours"):
        textclust.cluster([TABLE, other])
    joined = textclust.cluster([TABLE, other], read={"time spent": "feature:hours"}, **QUICK)
    groups = joined.members["group"].tolist()
    assert groups[:40] == groups[40:]


@pytest.mark.parametrize("header", ["label", "truth"])
def test_labels_in_the_table_itself_are_not_the_groups(tmp_path, header):
    groups, truth = ["a"] * 20 + ["b"] * 20, ["x"] * 17 + ["y"] * 20 + ["x"] * 3
    TABLE.assign(group=groups, **{header: truth}).to_csv(tmp_path / "a.csv", index=False)
    for labels in (tmp_path / "a.csv", header):
        assert textclust.score(tmp_path / "a.csv", labels=labels).scores["accuracy"] == 34 / 40


def test_a_column_of_labels_is_not_grouped_by():
    table = TABLE.assign(truth=[0, 1] * 20)
    result = textclust.cluster(table, labels="truth", **QUICK)
    alone = textclust.cluster(TABLE, labels=table[["id", "truth"]], **QUICK)
    assert result.scores["accuracy"] == alone.scores["accuracy"] < 0.8
