"""Keywords to vectors: what a pretrained model knows of them, and how a corpus uses them."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from textclust.text.corpus import Corpus
from textclust.text.encoder import Encoder, encoder
from textclust.text.lexicon import is_english
from textclust.text.models import ENGLISH, LARGE_ENGLISH, MULTILINGUAL, NO_MODEL
from textclust.text.spaces import View, centred, joined
from textclust.text.tagging import Tagger
from textclust.text.tokens import has_chinese

FRAME = "{} is a kind of"
MIXED = 0.1
"""From this share of a second language on, the difference between the languages is removed."""
LONG_LIST = 3000
"""Up to so many keywords, the large English model takes no more than about ten seconds."""

# The weights of the other views, where the model's view of the keyword itself has 1.
KIND = 0.5
PART_OF_SPEECH = 0.2
SURROUNDINGS = 1.1
OWN_WORDS = 0.75
PASSAGES = 1.9
COMPANY = 1.2


def model_for(texts: Sequence[str]) -> str:
    """The English model is the better one for English, and useless for anything else."""
    is_foreign = np.mean([has_chinese(text) for text in texts]) > 0.02 or not is_english(texts)
    return MULTILINGUAL if is_foreign else ENGLISH


def model_for_keywords(keywords: Sequence[str], has_corpus: bool) -> str:
    """A bare list has only the model to go by, and so gets the larger one."""
    model = model_for(keywords)
    is_bare = model == ENGLISH and not has_corpus and len(keywords) <= LONG_LIST
    return LARGE_ENGLISH if is_bare else model


def languages_of(texts: Sequence[str]) -> np.ndarray | None:
    """Which texts are Chinese, if the languages are so mixed that they would form the groups."""
    chinese = np.array([has_chinese(text) for text in texts])
    return chinese if MIXED <= chinese.mean() <= 1 - MIXED else None


def keyword_vectors(
    keywords: Sequence[str],
    model: str | None = None,
    *,
    corpus: Corpus | None = None,
    tagger: Tagger | None = None,
    seed: int = 0,
) -> np.ndarray:
    """A unit row for each keyword, or zeros for one of which nothing is known."""
    model, tagger = model or model_for_keywords(keywords, corpus is not None), tagger or Tagger()
    if corpus is None:
        return joined([*_meanings(keywords, model), *_kinds(keywords, tagger)])
    if model == NO_MODEL:
        return joined(_learnt(keywords, corpus, tagger, seed))
    encode = encoder(model)
    if (languages := languages_of(keywords)) is not None:
        # A corpus never shows which words of two languages are alike, so only the model is used.
        meanings = joined(_meanings(keywords, model))
        return joined([(1, meanings), (COMPANY, centred(corpus.company(meanings), languages))])
    # gensim computes outside Python's lock, so it can share the cores with the model.
    with ThreadPoolExecutor(1) as pool:
        learnt = pool.submit(_learnt, keywords, corpus, tagger, seed)
        views = [(1, joined(_meanings(keywords, model))), _surroundings(keywords, corpus, encode)]
        return joined([*views, *learnt.result()])


def _is_chinese(keywords: Sequence[str]) -> bool:
    return bool(np.mean([has_chinese(keyword) for keyword in keywords]) > 1 - MIXED)


def _meanings(keywords: Sequence[str], model: str) -> list[View]:
    encode, languages = encoder(model), languages_of(keywords)
    views = [encode(keywords)]
    if _is_chinese(keywords):
        # The network blurs rare Chinese words, which their tokens alone still tell apart.
        views.append(encode.without_context(keywords))
    elif model != MULTILINGUAL:
        views.append(encode([FRAME.format(keyword) for keyword in keywords]))
    return [(1, centred(view, languages)) for view in views]


def _kinds(keywords: Sequence[str], tagger: Tagger) -> list[View]:
    """The model reads Chinese names and sayings literally. Ordinary terms have no kind."""
    if not _is_chinese(keywords):
        return []
    kinds = np.array([tagger.chinese.kind(keyword) for keyword in keywords])
    parts = np.array([tagger.chinese.listed_as(keyword) for keyword in keywords])
    return [
        (KIND, kinds[:, None] == np.setdiff1d(kinds, [""])),
        (PART_OF_SPEECH, parts[:, None] == np.unique(parts)),
    ]


def _surroundings(keywords: Sequence[str], corpus: Corpus, encode: Encoder) -> View:
    texts = corpus.surroundings(len(keywords))
    is_used = np.array([[bool(text)] for text in texts])
    return SURROUNDINGS, centred(encode.without_context(texts) * is_used)


def _learnt(keywords: Sequence[str], corpus: Corpus, tagger: Tagger, seed: int) -> list[View]:
    spelt, passages = corpus.vectors([tagger(keyword) for keyword in keywords], seed)
    return [(OWN_WORDS, centred(spelt)), (PASSAGES, centred(passages))]
