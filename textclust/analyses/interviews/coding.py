"""Step 4: coding the passages by meaning, with the themes that were found or the user's own."""

from dataclasses import dataclass, replace

import numpy as np

from textclust.algorithms.distances import sample
from textclust.algorithms.groups import UNASSIGNED, indicators
from textclust.analyses.interviews import seeding
from textclust.analyses.interviews.corrections import OTHER
from textclust.analyses.interviews.grouping import Themes, arranged, find_themes, vectors_of
from textclust.analyses.interviews.guidance import Guidance
from textclust.analyses.interviews.material import Material
from textclust.analyses.interviews.naming import topic_names
from textclust.analyses.interviews.options import ThemeOptions
from textclust.analyses.interviews.small_talk import small_talk
from textclust.analyses.interviews.vocabulary import Vocabulary
from textclust.progress import announce
from textclust.text.coding.clauses import words_in
from textclust.text.coding.codebook import Code, key_of
from textclust.text.coding.coder import Coder, Codings
from textclust.text.coding.features import Space
from textclust.text.coding.fitting import Fitted, fit
from textclust.text.encoder import TOKENS_ALONE
from textclust.text.models import NO_MODEL
from textclust.text.vectors import model_for

SMALL_TALK = Code(OTHER, "Greetings, introductions and other small talk.")
LONG_CORPUS = 750_000
"""From so many bytes of speech, about 20 hours, the model's network would take most of the run."""
SEEDED = 1500
"""Found themes get their meaning from a sample of so many passages."""
FRAGMENT = 0.25
"""A passage with under this share of the usual number of words is no evidence of a found theme."""


@dataclass(frozen=True)
class Coding:
    themes: Themes
    fitted: Fitted
    codings: Codings
    """A row per passage, and a column for each of the coder's codes."""
    columns: np.ndarray
    """The column of each theme. Those that have no keywords come last."""
    is_other: np.ndarray
    """The passages that are small talk."""
    is_example: np.ndarray


def code_passages(
    material: Material, vocabulary: Vocabulary, guidance: Guidance, options: ThemeOptions
) -> Coding:
    texts = [passage.text for passage in material.passages]
    has_own = options.vectors is not None or material.word2vec is not None
    model = options.model or (NO_MODEL if has_own else None)
    themes, start = None, guidance.start
    if not guidance.sets_themes or material.codebook:
        is_quick = not model and not guidance.examples.codes
        is_quick &= sum(len(text.encode()) for text in texts) > LONG_CORPUS
        model = model or model_for(vocabulary.keywords) + TOKENS_ALONE * is_quick
        themes, start = _found(material, vocabulary, options, model)
    taught = _taught(guidance)
    fitted = fit(
        texts,
        codes=guidance.codes,
        examples=[(" ".join(texts[at] for at in its), names) for its, names in taught],
        start=start,
        model=model,
        seed=options.seed,
    )
    codings, codes = fitted.coder.code(texts), fitted.coder.codes
    is_chat = np.array([code == SMALL_TALK for code in codes])
    if is_chat.any():
        lengths = np.array([words_in(text) for text in texts])
        is_idle = (lengths < FRAGMENT * np.median(lengths)) | codings.given[:, is_chat].any(axis=1)
        is_held = np.array([bool(code.keywords) for code in codes]) & (codings.probabilities == 1)
        codings.given[is_idle[:, None] & ~is_chat & ~is_held] = False
    is_example, keys = np.zeros(len(texts), bool), [key_of(code.name) for code in codes]
    for passages, names in taught:  # The user has the last word on these.
        is_example[passages], own = True, np.isin(keys, [*map(key_of, names)])
        if len(passages) == 1:
            own |= [code.holds(texts[passages[0]]) for code in codes]
            codings.given[passages] = codings.probabilities[passages] = own
    if themes is None:
        themes = _by_codes(material, vocabulary, options, fitted.coder, codings.given & ~is_chat)
    columns = [fitted.coder.names.index(name) for name in themes.names]
    columns += [at for at in np.flatnonzero(~is_chat).tolist() if at not in columns]
    is_other = codings.given[:, is_chat].sum(axis=1) > codings.given[:, ~is_chat].sum(axis=1)
    return Coding(themes, fitted, codings, np.array(columns, int), is_other, is_example)


def _taught(guidance: Guidance) -> list[tuple[list[int], tuple[str, ...]]]:
    units, coded = guidance.units, guidance.examples.codes.items()
    return [(units.passages[unit], names) for (unit, _), names in coded] if units else []


def _found(
    material: Material, vocabulary: Vocabulary, options: ThemeOptions, model: str
) -> tuple[Themes, Coder]:
    """The groups of keywords without the strays and under their names, and a coder for them."""
    themes, keywords = find_themes(vocabulary, material, options), vocabulary.keywords
    announce("Finding what the themes mean")
    drawn = sample(len(material.passages), SEEDED, options.seed)
    pool = [material.passages[at].text for at in drawn]
    space, uses = Space.of(pool, model), vocabulary.incidence()
    texts = space.features(pool)
    chat = small_talk(texts, space)
    if not material.keywords:
        scores = chat.scores(texts)[:, 0]
        is_stray = seeding.strays(vocabulary, themes.labels, uses[:, drawn], scores, space)
        is_stray &= [
            word not in vocabulary.themes and word not in material.terms for word in keywords
        ]
        themes = themes.without(is_stray, vocabulary, keep_all=bool(options.k))
    leaning = seeding.leanings(uses, themes.labels, themes.typicality)
    telling = indicators(themes.labels) * themes.telling(vocabulary).clip(0.01)[:, None]
    scorer = seeding.seeded(texts, leaning[drawn], space.rows(keywords), telling, chat)
    given = set(vocabulary.themes.values())
    fixed = [name if name in given else "" for name in themes.names]
    names = topic_names(themes.ranked, vocabulary, themes.typicality, leaning, fixed)
    own = {name: [w for w, its in vocabulary.themes.items() if its == name] for name in given}
    codes = [Code(n, keywords=(*own[n],) if n in material.own_themes else ()) for n in names]
    return replace(themes, names=names), Coder(space, [*codes, SMALL_TALK], scorer)


def _by_codes(
    material: Material,
    vocabulary: Vocabulary,
    options: ThemeOptions,
    coder: Coder,
    given: np.ndarray,
) -> Themes:
    """Each keyword goes with the code whose passages use it most beyond chance."""
    uses = vocabulary.incidence()
    seen, expected = uses @ given, np.outer(uses.sum(axis=1), given.mean(axis=0))
    excess = (seen - expected) / np.sqrt(expected + 1)
    labels = np.where(excess.max(axis=1) > 0, excess.argmax(axis=1), UNASSIGNED)
    if (labels == UNASSIGNED).all():
        labels[:] = given.sum(axis=0).argmax()
    vectors, source = vectors_of(vocabulary, material, options)
    return arranged(vectors, labels, coder.names, vocabulary, None, source)
