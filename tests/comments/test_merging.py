import pytest

import textclust
from textclust.study.examples import copy_example
from textclust.text.coding.merging import merged_name


def ids_by_theme(result):
    return result.tables["codings"].groupby("theme")["id"].agg(set).to_dict()


def test_chains_and_circles_end_in_one_theme():
    merge = {"a": "b", "b": "c", "x": "y", "y": "x", "w": "x"}
    assert [merged_name(name, merge) for name in "Abcwxyz"] == [*"cccxxxz"]


@pytest.mark.parametrize(
    ("analysis", "files"), [("comments", "survey.csv"), ("interviews", "transcripts")]
)
def test_a_merged_theme_has_the_texts_of_both(models, tmp_path, analysis, files):
    files, run = copy_example(analysis, tmp_path).parent / files, getattr(textclust, analysis)
    before = ids_by_theme(first := run(files, k=5, stability=False))
    kept, _, gone = first.groups["name"][:3]
    result = run(files, k=5, stability=False, merge={gone: kept}, names={kept: "Both"})
    before["Both"] = before.pop(kept) | before.pop(gone)
    assert ids_by_theme(result) == before and len(result.groups) == 4
    assert not result.tables["codings"].duplicated(["id", "question", "theme"]).any()
    (tmp_path / "coder.json").write_bytes(result.attachments["coder.json"])
    assert ids_by_theme(run(files, coder=tmp_path / "coder.json", stability=False)) == before


def test_examples_of_either_theme_teach_the_merged_one(models, tmp_path):
    folder = copy_example("comments", tmp_path).parent
    first = textclust.comments(folder / "survey.csv", codebook=folder / "codebook.csv")
    labels = first.tables["to_check"][["id", "question", "label"]].drop_duplicates("id")
    assert {"Travel", "Paid work"} <= {*labels["label"]}
    options = {"codebook": folder / "codebook.csv", "merge": {"Travel": "Paid work"}}
    result = textclust.comments(folder / "survey.csv", examples=labels, **options)
    either = labels["id"][labels["label"].str.contains("Travel|Paid work", na=False)]
    assert ids_by_theme(result)["Paid work"] >= {*either} and "Travel" not in ids_by_theme(result)
    agreement = result.tables["agreement"].set_index("theme")["texts"]
    assert "Travel" not in agreement and agreement["Paid work"] == len(either)


def test_keywords_are_merged_and_an_unknown_theme_is_refused(models, tmp_path):
    words = copy_example("keywords", tmp_path).parent / "keywords.csv"
    groups = textclust.keywords(words, k=4, stability=False).groups
    merge = {groups["name"][3]: groups["name"][0]}
    merged = textclust.keywords(words, k=4, stability=False, merge=merge).groups
    assert merged["size"].tolist() == [groups["size"][[0, 3]].sum(), *groups["size"][1:3]]
    with pytest.raises(textclust.InputError, match="'Nothing', but the themes are"):
        textclust.keywords(words, k=4, merge={"Nothing": "More"})


def test_beside_a_merge_names_do_not_go_by_number(models, tmp_path):
    survey = copy_example("comments", tmp_path).parent / "survey.csv"
    first, second = textclust.comments(survey, k=5).groups["name"][:2]
    with pytest.raises(textclust.InputError, match="by name"):
        textclust.comments(survey, k=5, merge={first: second}, names={"3": "Mine"})
