from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import textclust
from benchmarks.simulated.cluster import students
from textclust.analyses import ANALYSES
from textclust.disclosure.gate import released
from textclust.report.json import bytes_of
from textclust.result import About, Attachment, Chart, Groups, Named, Result, Table

FRAME = pd.DataFrame({"kind": ["a", "b", "c"], "n": [5, 4, np.nan], "mean": [1.5, 2.5, 3.5]})
GROUPS = pd.DataFrame({"group": [1, 2], "name": ["A", "B"], "size": [5, 4], "profile": ["x", "y"]})
EMPTY = Result("cluster", "Title", pd.DataFrame(), GROUPS[:1])


def table(about):
    return Table("t", "T", FRAME, columns=list(FRAME), about=about)


def test_every_analysis_has_the_threshold():
    assert {its.model_fields["min_people"].default for its in ANALYSES.values()} == {5}


def test_what_is_undeclared_is_refused():
    with pytest.raises(ValueError, match=r"declare its columns \['mean'\]"):
        Table("t", "T", FRAME, columns=["kind", "n"], about=About.NOBODY)
    with pytest.raises(ValueError, match=r"declare its columns \['n'\]"):
        Chart("bar", "C", FRAME, "kind", ("mean",), about=About.NOBODY)
    with pytest.raises(TypeError, match="whom it is about"):
        table(None)
    for about in (Groups("people"), Groups({"n": 9}, keys=["kind"])):
        with pytest.raises(ValueError, match="lacks a count of people"):
            table(about)
    for content in (b"names", Attachment(b"means", Groups(9))):
        with pytest.raises(TypeError, match="must be in private/"):
            released(replace(EMPTY, attachments={"key.csv": content}), 5)


def test_small_and_uncounted_rows_go_from_tables_parts_and_attachments():
    inner = replace(EMPTY, tables=Named([table(Groups("n"))]))
    files = {"more.xlsx": table(Groups("n")), "private/all.xlsx": table(Groups("n"))}
    result = released(replace(inner, parts={"p/a": inner}, attachments=files), 5)
    shown = (
        result.tables["t"],
        result.parts["p/a"].tables["t"],
        result.attachments["more.xlsx"].value,
    )
    assert [frame["kind"].tolist() for frame in shown] == [["a"]] * 3
    assert len(result.attachments["private/all.xlsx"].value) == 3
    assert "fewer than 5 people" in result.tables.entries["t"].note
    assert len(result.attachments["private/T.xlsx"].value) == 3
    assert "private/" in result.summary[-1] and not released(EMPTY, 5).summary
    assert len(released(inner, 1).tables["t"]) == 3


def test_keys_stay_beside_a_hidden_figure():
    result = replace(EMPTY, groups=GROUPS, tables=Named([table(Groups("n", ("kind", "n")))]))
    result = released(result, 5)
    assert result.tables["t"].fillna(0).to_numpy().tolist() == [
        ["a", 5, 1.5],
        ["b", 4, 0],
        ["c", 0, 0],
    ]
    assert result.groups["profile"].isna().tolist() == [False, True]


def test_a_chart_loses_its_small_series_or_goes():
    charts = [
        Chart("bar", "C", FRAME, "kind", ("n", "mean"), about=Groups(people, keys=["kind"]))
        for people in ({"n": 5, "mean": 4}, 4)
    ]
    (chart,) = released(replace(EMPTY, charts=tuple(charts)), 5).charts
    assert (chart.y, list(chart.data)) == (("n",), ["kind", "n"])


@pytest.mark.parametrize("method", ["kmeans", "lca"])
def test_nothing_of_a_group_of_two_is_shown_or_in_a_total(method, tmp_path):
    def report(grade, far):
        rows = np.repeat([0, 10, far], [20, 20, 2])[:, None] + np.zeros(3)
        table = pd.DataFrame(rows, columns=[*"abc"]).assign(id=[f"S{n}" for n in range(42)])
        known = table[["id"]].assign(grade=[*range(40, 80), grade, grade])
        labels = table[["id"]].assign(label=[*"xy" * 20, *"xy"[grade % 2] * 2])
        options = {"method": method, "k": 3, "stability": False, "columns": [*"abc"]}
        return textclust.cluster(table, profiles=known, labels=labels, **options)

    first, _ = both = report(31, 40), report(12, 40 if method == "lca" else 50)
    assert first.groups["size"].tolist() == [20, 20, 2]
    for name in ("centres", "profile_details", "profile_tests", "confusion", "label_scores"):
        pd.testing.assert_frame_equal(*(its.tables[name].select_dtypes("number") for its in both))
    pd.testing.assert_frame_equal(*(its.charts[0].data.select_dtypes("number") for its in both))
    assert first.groups["profile"].isna().tolist() == [False, False, True]
    assert first.tables["centres"].iloc[2, 2:].isna().all()
    assert first.tables["profile_details"].iloc[0, 2:5].tolist() == [59.5, 49.5, 69.5]
    textclust.save(first, tmp_path)


def test_a_rare_label_is_not_named_and_a_few_labels_give_no_score():
    table = students(60)
    labels = table[["id"]].assign(label=["Expelled", *table["kind"][1:]])
    options = {"k": 4, "stability": False, "compare": True}
    assert b"Expelled" not in bytes_of(textclust.cluster(table, labels=labels, **options))
    assert textclust.cluster(table, labels=labels[:4], **options).scores["accuracy"] is None
