import numpy as np
import openpyxl
import pandas as pd
import pytest
from gensim.models import KeyedVectors
from sklearn.cluster import AgglomerativeClustering

import textclust
from textclust.errors import InputError


@pytest.fixture(scope="module")
def words(topics):
    return pd.DataFrame(
        [(w, t) for t, its in topics.items() for w in its], columns=["word", "label"]
    )


def names(result):
    return dict(zip(result.members["id"], result.members["name"], strict=True))


def test_a_benchmark_list_beats_bertopic(reference, models):
    lists = pd.read_csv(reference / "words" / "lists.csv", keep_default_na=False)
    peer = pd.read_csv(reference / "words" / "baseline_accuracy.csv", index_col="list")
    for name in ("en1", "zh1", "many_small"):
        words = lists.query("list == @name")[["word", "category"]]
        result = textclust.keywords(words, labels=words, stability=False)
        assert result.scores["accuracy"] > peer.at[name, "bertopic_defaults"] + 0.05


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("plain.txt", "the\nNone\nterm\n007\nsalt, pepper\n=1+1\n教学\nthe\n"),
        ("headed.csv", 'Keyword\nthe\nNone\nterm\n007\n"salt, pepper"\n=1+1\n教学\n'),
        (
            "wide.csv",
            "My list\n\nNo;Word\n1;the\n2;None\n3;term\n4;007\n5;salt, pepper\n6;=1+1\n7;教学\n",
        ),
    ],
)
def test_every_word_is_kept(name, text, write, planted):
    result = textclust.keywords(write(name, text), **planted)
    assert set(result.members["id"]) == {
        "the",
        "None",
        "term",
        "007",
        "salt, pepper",
        "=1+1",
        "教学",
    }


@pytest.mark.parametrize("count", [1, 2, 3])
def test_very_few_words(count, words, models):
    result = textclust.keywords(words.head(count))
    assert result.members["group"].tolist() == [1] * count


def test_more_themes_than_words_is_refused(words, planted):
    with pytest.raises(InputError, match="19 themes from 18 keywords"):
        textclust.keywords(words, k=19, **planted)


@pytest.mark.parametrize("kind", ["object", "vectors.txt", "vectors.bin"])
def test_own_vectors(kind, words, planted, tmp_path):
    table = KeyedVectors(4)
    table.add_vectors(list(words["word"]), np.array(planted["vectors"](words["word"])))
    table.save_word2vec_format(tmp_path / kind, binary=kind.endswith("bin"))
    source = {"vectors": table} if kind == "object" else {"word2vec": tmp_path / kind}
    more = pd.DataFrame({"word": [*words["word"], "Apple soups", "zebra"]})
    result = textclust.keywords(more, labels=words, stability=False, **source)
    members = result.members.set_index("id")
    assert result.scores["accuracy"] == 1
    assert members.at["Apple soups", "group"] == members.at["rice", "group"]
    assert members.at["zebra", "reason"] == "no vector is known for it"


def test_own_clusterer(words, planted):
    result = textclust.keywords(words, clusterer=AgglomerativeClustering(2), **planted)
    assert result.groups["size"].tolist() == [12, 6]


def test_a_codebook_stays_put_guides_the_rest_and_is_not_scored(words, planted, topics):
    codebook = pd.DataFrame(
        {"theme": ["Food", "Food", "food"], "keyword": ["apple", "Soups", "rice"]}
    )
    result = textclust.keywords(words, codebook=codebook, labels=words, **planted)
    assert {word for word, name in names(result).items() if name == "Food"} == set(topics["food"])
    assert result.scores["k"] == 3
    assert "3 labels guided the grouping, and so did not score it." in result.notes


def test_a_keyword_in_two_themes_is_refused(words, planted, write):
    with pytest.raises(InputError, match="'apple' is in both 'A' and 'B'"):
        textclust.keywords(words, codebook=write("c.csv", "apple,A\napple,B\n"), **planted)


def column(sheet, header):
    top = next(cell for row in sheet.iter_rows() for cell in row if cell.value == header)
    return [row[0] for row in sheet.iter_rows(top.row + 1, None, top.column, top.column)]


def test_a_corrected_workbook_comes_back_as_the_codebook(words, planted, topics, tmp_path):
    first = textclust.keywords(words, out=tmp_path, **planted)
    before = first.members.set_index("id")
    book = openpyxl.load_workbook(tmp_path / "report.xlsx")
    ids, numbers, titles = (column(book["Keywords"], h) for h in ("ID", "Group", "Group name"))
    for word, number, title in zip(ids, numbers, titles, strict=True):
        if word.value == "apple":
            number.value = int(before.at["piano", "group"])
        elif word.value == "bread":
            title.value = before.at["bus", "name"]
        elif word.value in topics["music"]:
            title.value = "Music"
    column(book["Themes"], "Name")[before.at["bus", "group"] - 1].value = "Travel"
    book.save(tmp_path / "corrected.xlsx")

    more = pd.DataFrame({"word": [*words["word"]]})
    after = names(textclust.keywords(more, codebook=tmp_path / "corrected.xlsx", **planted))
    assert after == {
        **dict.fromkeys(topics["food"], before.at["rice", "name"]),
        **dict.fromkeys([*topics["music"], "apple"], "Music"),
        **dict.fromkeys([*topics["travel"], "bread"], "Travel"),
    }


def test_a_corpus_tells_apart_words_that_no_model_knows():
    topics = {"a": ["blick", "dax", "fep", "wug"], "b": ["toma", "kiki", "zav", "pilk"]}
    random = np.random.default_rng(0)
    texts = [" ".join(random.choice(its, 3)) for its in topics.values() for _ in range(300)]
    words = pd.Series(topics).explode().reset_index().set_axis(["label", "word"], axis=1)
    corpus = pd.DataFrame({"text": texts})
    result = textclust.keywords(words, corpus=corpus, model="none", labels=words, k=2)
    assert result.scores["accuracy"] == 1


def test_no_model_needs_a_corpus(words):
    with pytest.raises(InputError, match="--corpus"):
        textclust.keywords(words, model="none")
