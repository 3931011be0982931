"""Word lists, codebooks and lists of names, as people type them."""

import pytest

from textclust.analyses.interviews.material import read_material
from textclust.analyses.interviews.options import InterviewsOptions
from textclust.errors import InputError
from textclust.readers.tables import TableReader


@pytest.fixture
def material(tmp_path):
    def read(option, text, name="list.csv"):
        (tmp_path / "P1.txt").write_text("Maria Lopez likes the rubric.")
        (tmp_path / name).write_text(text, "utf-8")
        options = InterviewsOptions(files=tmp_path / "P1.txt", **{option: tmp_path / name})
        reader = TableReader()
        found = read_material(options, reader, "files", "keywords")
        reader.log.raise_faults()
        return found

    return read


@pytest.mark.parametrize(
    "text",
    [
        "Pseudonym,Participant\nAnn,Maria Lopez",
        "Code,Student\nAnn,Maria Lopez",
        "Participant,Code\nMaria Lopez,Ann",
        "Name,Surname,Pseudonym\nMaria,Lopez,Ann",
        "Maria Lopez,Ann",
    ],
)
def test_the_names_are_found_in_any_column(material, text):
    assert material("pseudonyms", text).passages[0].text == "Ann likes the rubric."


@pytest.mark.parametrize(
    "text",
    [
        '"","x"\n"1","exam"\n"2","quiz"\n"3","wifi"',
        "Rank,Token,Frequency\n1,exam,9\n2,quiz,8\n3,wifi,7",
        "id,concept\n1,exam\n2,quiz\n3,wifi",
    ],
)
def test_row_numbers_are_not_the_keywords(material, text):
    assert material("keywords", text).keywords == ["exam", "quiz", "wifi"]


def test_keywords_on_one_line(material):
    assert material("keywords", "exam, quiz, wifi", "list.txt").keywords == ["exam", "quiz", "wifi"]


def test_an_everyday_word_does_not_make_a_header(material):
    found = material("synonyms", "laptop: tablet\nteam, group, crew")
    assert found.synonyms == {"tablet": "laptop", "group": "team", "crew": "team"}
    assert material("stopwords", "wifi, name\n- desks").stop_words == ["wifi", "name", "desks"]


@pytest.mark.parametrize(
    "text", ['Theme,Keywords\nA,"exam, quiz"\nB,wifi', "Theme,Code\nA,exam\nA,quiz\nB,wifi"]
)
def test_a_codebook_with_the_theme_first(material, text):
    assert material("codebook", text).codebook == {"exam": "A", "quiz": "A", "wifi": "B"}


@pytest.mark.parametrize(
    ("option", "text", "message"),
    [
        ("codebook", "Tests,Tools,Home\nexam,wifi,parents", "which column holds the themes"),
        ("synonyms", "burden -> workload", "has no variant"),
    ],
)
def test_a_list_that_cannot_be_read_is_refused(material, option, text, message):
    with pytest.raises(InputError, match=message):
        material(option, text)


def test_a_word_after_an_empty_line_is_no_header(material):
    words = material("keywords", "rubric\nessay\n\nterm\n4. exam", "list.txt").keywords
    assert words == ["essay", "exam", "rubric", "term"]


@pytest.mark.parametrize(
    "text", ["keyword,variant,remarks\nlaptop,tablet,checked", "variant,keyword\ntablet,laptop"]
)
def test_synonyms_under_a_header(material, text):
    assert material("synonyms", text).synonyms == {"tablet": "laptop"}
