import pytest
from hypothesis import given
from hypothesis import strategies as st

from textclust.text.keyphrases import corpus_keywords, keyphrases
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


def test_keywords_hold_no_addresses_or_line_breaks():
    found = keywords_of("The lesson\nplan is at www.school.org/plans, or @plans.")
    assert {"lesson plan"} <= found <= {"lesson plan", "lesson", "plan"}
