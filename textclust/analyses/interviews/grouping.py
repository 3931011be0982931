"""Steps 2 and 3: keywords to vectors, and vectors to named themes."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from textclust.algorithms.density import db_kmeans
from textclust.algorithms.groups import UNASSIGNED, numbered_by_size
from textclust.algorithms.spreading import guided_groups
from textclust.analyses.interviews.material import Material
from textclust.analyses.interviews.options import ThemeOptions
from textclust.analyses.interviews.vocabulary import Vocabulary
from textclust.errors import InputError
from textclust.progress import announce
from textclust.text.models import NO_MODEL
from textclust.text.own_vectors import load_word2vec, own_vectors
from textclust.text.themes import name_from, typicality
from textclust.text.vectors import keyword_vectors, languages_of, model_for_keywords
from textclust.wording import counted


@dataclass(frozen=True)
class Themes:
    vectors: np.ndarray
    labels: np.ndarray
    names: list[str]
    ranked: list[np.ndarray]
    """Each theme's keywords, the most telling first."""
    typicality: np.ndarray
    refit: Callable[[np.ndarray, int], np.ndarray]
    source: str
    """Where the vectors came from, in words."""


def find_themes(vocabulary: Vocabulary, material: Material, options: ThemeOptions) -> Themes:
    vectors, source = _vectors(vocabulary, material, options)
    given = sorted(set(vocabulary.themes.values()))
    number = {word: given.index(theme) for word, theme in vocabulary.themes.items()}
    known = np.array([number.get(word, UNASSIGNED) for word in vocabulary.keywords])
    _check(options.k, len(given), int(vectors.any(axis=1).sum()))

    announce("Finding the themes")
    found = _labels(vectors, known, options, options.k, options.seed)
    labels = numbered_by_size(found)
    typical = typicality(vectors, labels)
    order = np.argsort(-typical * np.log(2 + vocabulary.uses(within_others=False)), kind="stable")
    ranked = [order[labels[order] == theme] for theme in range(labels.max() + 1)]
    names = [
        given[found[its[0]]]
        if found[its[0]] < len(given)
        else name_from([vocabulary.keywords[at] for at in its])
        for its in ranked
    ]

    def refit(rows: np.ndarray, seed: int) -> np.ndarray:
        """Without the codebook, which would make any theme look stable."""
        return _labels(vectors[rows], np.full(len(rows), UNASSIGNED), options, len(names), seed)

    return Themes(vectors, labels, names, ranked, typical, refit, source)


def _vectors(
    vocabulary: Vocabulary, material: Material, options: ThemeOptions
) -> tuple[np.ndarray, str]:
    keywords, corpus = vocabulary.keywords, vocabulary.corpus
    if options.vectors is not None:
        return own_vectors(keywords, options.vectors, vocabulary.tagger), "the user's own vectors"
    if material.word2vec:
        vectors = own_vectors(keywords, load_word2vec(material.word2vec), vocabulary.tagger)
        return vectors, f"the word vectors in {material.privacy.name(material.word2vec.name)}"
    model = options.model or model_for_keywords(keywords, corpus is not None)
    sources = [] if model == NO_MODEL else [f"the sentence model {_shown(model)}"]
    if corpus and sources and languages_of(keywords) is not None:
        sources.append("the mean vector of the keywords that they are used with")
    elif corpus:
        sources.append("skip-gram vectors trained on the texts (Mikolov et al., 2013)")
    vectors = keyword_vectors(
        keywords, model, corpus=corpus, tagger=vocabulary.tagger, seed=options.seed
    )
    return vectors, ", joined with ".join(sources)


def _shown(model: str) -> str:
    """A name on the hub, but not the folders above a local model."""
    parts = model.replace("\\", "/").rstrip("/").split("/")
    return model if len(parts) == 2 and parts[0].isascii() and parts[0][:1].isalnum() else parts[-1]


def _check(k: int | None, given: int, usable: int) -> None:
    if not usable:
        raise InputError(
            "None of the keywords has a vector: the texts are too short to learn from, or the"
            " vectors are for other words.",
            option="model",
        )
    if k and k > usable:
        raise InputError(f"--k asks for {k} themes from {counted(usable, 'keyword')}.", option="k")
    if k and k < given:
        raise InputError(f"--k asks for {k} themes, but the codebook has {given}.", option="k")


def _labels(
    vectors: np.ndarray, known: np.ndarray, options: ThemeOptions, k: int | None, seed: int
) -> np.ndarray:
    """A codebook's themes keep their numbers. A keyword without a vector has a theme only there."""
    labels = known.copy()
    usable = vectors.any(axis=1) | (known != UNASSIGNED)
    if (known[usable] != UNASSIGNED).all() and (not k or k <= known.max() + 1):
        return labels
    if not usable.any():
        return labels
    rows = vectors[usable]
    if options.clusterer is not None:
        from sklearn.base import clone

        found = np.asarray(clone(options.clusterer, safe=False).fit_predict(rows))
    else:
        settings = {name: getattr(options, name) for name in ("eps", "min_samples", "dimensions")}
        found = db_kmeans(rows, k, seed=seed, **settings)
    labels[usable] = guided_groups(rows, known[usable], found, seed) if known.max() >= 0 else found
    return labels
