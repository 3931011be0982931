"""Keywords to vectors: what a pretrained model knows of them, joined with how a corpus uses them."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from textclust.text.corpus import Corpus
from textclust.text.lexicon import is_english
from textclust.text.models import ENGLISH, MULTILINGUAL, NO_MODEL
from textclust.text.spaces import View, centred, joined
from textclust.text.tagging import Tagger
from textclust.text.tokens import has_chinese

FRAME = "{} is a kind of"
MIXED = 0.15
"""From this share of a second language on, the difference between the languages is removed."""
W = dict(frame=1.0, static=1.0, kind=0.3, own=0.5, ctx=1.2, sctx=0.7)


def model_for(texts: Sequence[str]) -> str:
    """The English model is the better one for English, and useless for anything else."""
    is_foreign = np.mean([has_chinese(text) for text in texts]) > 0.02 or not is_english(texts)
    return MULTILINGUAL if is_foreign else ENGLISH


def keyword_vectors(
    keywords: Sequence[str],
    model: str | None = None,
    *,
    corpus: Corpus | None = None,
    tagger: Tagger | None = None,
    seed: int = 0,
) -> np.ndarray:
    """A unit row for each keyword, or zeros for one of which nothing is known."""
    model, tagger = model or model_for(keywords), tagger or Tagger()
    if corpus is None:
        return joined(_meanings(keywords, model, tagger))
    languages = languages_of(keywords)
    tagged = [tagger(keyword) for keyword in keywords]
    # Both gensim and the encoder compute outside Python's lock, so they can share the cores.
    with ThreadPoolExecutor(1) as pool:
        learning = pool.submit(corpus.vectors, tagged, seed)
        views = []
        if model != NO_MODEL:
            from textclust.text.encoder import encoder

            around = encoder(model).without_context(corpus.surroundings(len(keywords)))
            around[np.setdiff1d(np.arange(len(keywords)), corpus.mentions["keyword"])] = 0
            meanings = joined(_meanings(keywords, model, tagger))
            views = [(1.0, meanings), (W["sctx"], centred(around, languages))]
        own, passages = learning.result()
    return joined(
        [*views, (W["own"], centred(own, languages)), (W["ctx"], centred(passages, languages))]
    )


def languages_of(texts: Sequence[str]) -> np.ndarray | None:
    """Which texts are Chinese, if the languages are so mixed that they would form the groups."""
    chinese = np.array([has_chinese(text) for text in texts])
    return chinese if MIXED <= chinese.mean() <= 1 - MIXED else None


def _meanings(keywords: Sequence[str], model: str, tagger: Tagger) -> list[View]:
    from textclust.text.encoder import encoder

    encode, languages = encoder(model), languages_of(keywords)
    views = [(1.0, centred(encode(keywords), languages))]
    if np.mean([has_chinese(keyword) for keyword in keywords]) > 1 - MIXED:
        # The network blurs rare Chinese words, names and sayings; their parts and tags do not.
        kinds = np.array([tagger.chinese.kind(keyword) or "" for keyword in keywords])
        views.append((W["static"], centred(encode.without_context(keywords))))
        views.append((W["kind"], kinds[:, None] == np.setdiff1d(kinds, [""])))
    elif model != MULTILINGUAL:
        framed = encode([FRAME.format(keyword) for keyword in keywords])
        views.append((W["frame"], centred(framed, languages)))
    return views
