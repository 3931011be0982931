import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from textclust.text.comments import comment_themes
from textclust.text.keyphrases import corpus_keywords, keyphrases
from textclust.text.masking import mask_contacts
from textclust.text.pseudonyms import Pseudonyms
from textclust.text.tagging import Tagger

TAGGER = Tagger()


def keywords_of(*texts, stop=()):
    return set(corpus_keywords([[TAGGER(text)] for text in texts], 50, stop, fewest=50))


def test_phrases_stay_whole_and_fillers_go():
    found = keywords_of(
        "Um, yeah, I mean, it's kind of the lesson planning, uh, you know [laughs]."
    )
    assert {"lesson planning"} <= found <= {"lesson planning", "lesson", "planning"}


def test_chinese_compounds_stay_whole_and_fillers_and_names_go():
    found = keywords_of("然后那个，就是说，王老师的教学反思，我觉得这样的话，和AI技术。")
    assert {"教学反思", "AI技术"} <= found <= {"教学反思", "AI技术", "教学", "反思", "AI", "技术"}


@pytest.mark.parametrize(
    "variants",
    [
        ("data set", "Datasets", "data-sets"),
        ("behaviour", "behaviors"),
        ("organisation", "Organizations"),
        ("child", "children"),
        ("policy", "policies"),
    ],
)
def test_variants_share_a_key(variants):
    assert len(set(map(TAGGER.key, variants))) == 1


def test_a_word_that_everybody_uses_ranks_first():
    texts = [[TAGGER(f"It is the workload, and the {word}.")] for word in ("bus", "gym", "choir")]
    assert corpus_keywords(texts, 10)[0] == "workload"


def test_a_stop_phrase_spares_its_words():
    assert keywords_of("the lesson plans and a lesson", stop={"lessonplan"}) == {"lesson"}


def test_a_dictionary_keeps_chinese_terms_whole():
    assert "学的课堂" in [word.key for word in Tagger(["学的课堂"])("这是学的课堂吗").words]


def test_keyphrases_of_a_short_text():
    text = "Peer assessment in large classes. We compare peer assessment with automatic grading."
    assert keyphrases([text], top=1) == [["Peer assessment"]]


@given(st.text(alphabet="ab 教学,.[]\n-'é9😀İ", max_size=40))
def test_tokens_are_in_order_and_within_the_text(text):
    tokens = TAGGER(text)
    edges = [edge for span in zip(tokens.starts, tokens.ends, strict=True) for edge in span]
    assert edges == sorted(edges)
    assert max(edges, default=0) <= len(text)
    assert len(tokens.tags) == len(tokens.words)


@pytest.mark.parametrize(
    "number",
    ["+44 20 7946 0958", "(555) 010-0199", "555.010.0199", "13800138000", "010-12345678"],
)
def test_contact_details_are_masked(number):
    assert (
        mask_contacts(f"电话{number}, or jo.o'neil+x@mail.example.org.")
        == "电话[phone], or [e-mail]."
    )


@pytest.mark.parametrize(
    "text",
    ["in 2019-2023", "on 2024-06-04", "04/06/2024", "1,250,000", "3.14159265", "10.15-12.00"],
)
def test_other_numbers_stay(text):
    assert mask_contacts(text) == text


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("MARIA LOPEZ and Maria's class", "P1 and P1's class"),
        ("maria_lopez_2.txt InterviewLopez", "P1_2.txt InterviewP1"),
        ("Will will come to Mariana.", "P2 will come to Mariana."),
        ("will.txt", "P2.txt"),
        ("High marks at Brackenfield High School", "High marks at School A"),
        ("我和王小明说", "我和丙说"),
    ],
)
def test_pseudonyms(text, expected):
    names = {
        "Maria Lopez": "P1",
        "Will": "P2",
        "Brackenfield High School": "School A",
        "王小明": "丙",
    }
    assert Pseudonyms(names)(text) == expected


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        ("José Núñez", "Jose Nunez, or NUNEZ", "X, or X"),
        ("Grace Hill", "GraceH.txt, GHill.txt", "XH.txt, GX.txt"),
        ("Zoe Muller", "Zoë and Müller", "X and X"),
        ("İpek Sørensen", "İpek, Ipek and Sorensen", "X, X and X"),
        ("Maria Lopez", "The Lopezes and Marias class", "The Xes and Xs class"),
        ("Mark Doe", "Marks matter. Does he give marks?", "Marks matter. Does he give marks?"),
        ("Thi Ha", "Well, This Has to do.", "Well, This Has to do."),
        ("Li Wu", "Li met Dr Wu.", "X met Dr X."),
        ("James O'Brien", "JamesOBrien_2.txt, OBrien, O’Brien", "X_2.txt, X, X"),
        ("Jürgen Müller", "Mueller and Juergen", "X and X"),
        ("Anne Marie Roe", "Ask Anne Marie.", "Ask X."),
        ("Li Wu", "wu_2.txt", "X_2.txt"),
        ("Ai He", "He uses AI, says Ms. He, as he can.", "He uses AI, says Ms. X, as he can."),
        ("Ai He", "He", "X"),
        ("University of Leeds", "Most Of us, of Leeds", "Most Of us, of X"),
        ("王小明", "请王老师和王校长说", "请X和X说"),
        ("王 芳", "王芳就是王老师", "X就是X"),
        ("于红", "对于老师，于老师说", "对于老师，X说"),
        ("欧阳娜娜", "欧阳老师叫娜娜", "X叫X"),
    ],
)
def test_a_name_is_found_as_people_say_and_type_it(name, text, expected):
    replace = Pseudonyms({name: "X"})
    assert replace(text) == expected == replace(expected)


def test_names_that_are_nearly_the_same_are_told_apart():
    replace = Pseudonyms({"Lan": "A1", "Lân": "A2", "王小明": "甲", "王芳": "乙"})
    assert replace("Lân, Lan, 王老师") == "A2, A1, [name]"


def test_keywords_hold_no_addresses_or_line_breaks():
    found = keywords_of("The lesson\nplan is at www.school.org/plans, or @plans.")
    assert {"lesson plan"} <= found <= {"lesson plan", "lesson", "plan"}


@pytest.mark.parametrize("model", [None, "none"])
def test_comments_fall_into_themes_whatever_their_order(model, models):
    frames = ["The {} was awful", "Awful {}", "I liked the {}", "Such a long {}", "The {}, sadly"]
    texts = [frame.format(topic) for topic in ("final exam", "chemistry lab") for frame in frames]
    found = comment_themes([*texts, "N/A", ""], model=model, k=2)
    assert found.labels[-2:].tolist() == [-1, -1]
    assert [found.keywords[label][0] for label in found.labels[:-2]] == [
        *["final exam"] * 5,
        *["chemistry lab"] * 5,
    ]
    assert np.array_equal(
        comment_themes(texts[::-1], model=model, k=2).labels[::-1], found.labels[:-2]
    )


def test_contacts_with_unusual_characters_are_masked():
    assert mask_contacts("555‑123‑4567, m_lopez@校园.cn") == "[phone], [e-mail]"
