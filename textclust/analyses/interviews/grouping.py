"""Steps 2 and 3: keywords to vectors, and vectors to named themes."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace

import numpy as np

from textclust.algorithms.density import MOST_GROUPS, db_kmeans
from textclust.algorithms.groups import UNASSIGNED, numbered_by_size
from textclust.algorithms.spreading import guided_groups
from textclust.analyses.interviews.corrections import OTHER
from textclust.analyses.interviews.material import Material
from textclust.analyses.interviews.options import ThemeOptions
from textclust.analyses.interviews.vocabulary import Vocabulary
from textclust.errors import InputError
from textclust.progress import announce
from textclust.text.coding.codebook import key_of
from textclust.text.coding.merging import merged_name
from textclust.text.models import NO_MODEL
from textclust.text.own_vectors import load_word2vec, own_vectors
from textclust.text.themes import name_from, typicality
from textclust.text.vectors import keyword_vectors, languages_of, model_for_keywords
from textclust.wording import counted

THEME_KEYWORDS = 30
"""Extracted keywords get a theme for every so many, at least: larger groups read as heaps."""
Refit = Callable[[np.ndarray, int], np.ndarray]


@dataclass(frozen=True)
class Themes:
    vectors: np.ndarray
    labels: np.ndarray
    names: list[str]
    ranked: list[np.ndarray]
    """Each theme's keywords, the most telling first."""
    typicality: np.ndarray
    refit: Refit | None
    source: str
    """Where the vectors came from, in words."""
    is_other: np.ndarray
    """The keywords that were set aside."""

    def telling(self, vocabulary: Vocabulary) -> np.ndarray:
        return _telling(self.typicality, vocabulary)

    def without(self, is_other: np.ndarray, vocabulary: Vocabulary, keep_all: bool) -> "Themes":
        """With more keywords set aside. If `keep_all`, never all those of a theme."""
        if keep_all:
            is_other = is_other & np.isin(self.labels, self.labels[~is_other])
        labels = np.where(is_other, UNASSIGNED, self.labels)
        if labels.max() < 0:
            return self
        rest = arranged(self.vectors, labels, self.names, vocabulary, self.refit, self.source)
        return replace(rest, is_other=self.is_other | is_other)

    def merged(self, merge: Mapping[str, str], vocabulary: Vocabulary) -> "Themes":
        """Return the themes with each of these joined to another."""
        if not merge:
            return self
        names = [merged_name(name, merge) for name in self.names]
        keys = [key_of(name) for name in names]
        labels = np.array([*map(keys.index, keys), UNASSIGNED])[self.labels]
        joined = arranged(self.vectors, labels, names, vocabulary, self.refit, self.source)
        return replace(joined, is_other=self.is_other)


def find_themes(vocabulary: Vocabulary, material: Material, options: ThemeOptions) -> Themes:
    vectors, source = vectors_of(vocabulary, material, options)
    named = [vocabulary.themes.get(word, "") for word in vocabulary.keywords]
    is_other = np.array([key_of(name) == key_of(OTHER) for name in named])
    is_other &= vocabulary.corpus is not None and not is_other.all()
    user_names = sorted(
        {name for name, other in zip(named, is_other, strict=True) if not other} - {""}
    )
    known = np.array(
        [user_names.index(name) if name in user_names else UNASSIGNED for name in named]
    )
    _check(options.k, len(user_names), int(vectors[~is_other].any(axis=1).sum()))

    announce("Finding the themes")
    is_free = not (material.keywords or user_names or options.eps or options.dimensions)
    fewest = min(len(vectors) // THEME_KEYWORDS, MOST_GROUPS) if is_free else 0
    found = np.full(len(known), UNASSIGNED)
    kept = ~is_other
    found[kept] = _labels(vectors[kept], known[kept], options, options.k, options.seed)
    if not options.k and options.clusterer is None and found.max() + 1 < fewest:
        found[kept] = _labels(vectors[kept], known[kept], options, fewest, options.seed)

    def refit(rows: np.ndarray, seed: int) -> np.ndarray:
        """Without the codebook, which would make any theme look stable."""
        unknown = np.full(len(rows), UNASSIGNED)
        return _labels(vectors[rows], unknown, options, len(np.unique(found[found >= 0])), seed)

    return replace(
        arranged(vectors, found, user_names, vocabulary, refit, source), is_other=is_other
    )


def arranged(
    vectors: np.ndarray,
    found: np.ndarray,
    user_names: list[str],
    vocabulary: Vocabulary,
    refit: Refit | None,
    source: str,
) -> Themes:
    """Groups in order of size. Those past the `user_names` are named by their keywords."""
    labels = numbered_by_size(found)
    typical = typicality(vectors, labels)
    order = np.argsort(-_telling(typical, vocabulary), kind="stable")
    ranked = [order[labels[order] == theme] for theme in range(labels.max() + 1)]
    names = [
        user_names[found[group[0]]]
        if found[group[0]] < len(user_names)
        else name_from([vocabulary.keywords[at] for at in group])
        for group in ranked
    ]
    none = np.zeros(len(labels), bool)
    return Themes(vectors, labels, names, ranked, typical, refit, source, none)


def _telling(typical: np.ndarray, vocabulary: Vocabulary) -> np.ndarray:
    return np.asarray(typical * np.log(2 + vocabulary.uses(within_others=False)))


def vectors_of(
    vocabulary: Vocabulary, material: Material, options: ThemeOptions
) -> tuple[np.ndarray, str]:
    keywords, corpus = vocabulary.keywords, vocabulary.corpus
    if options.vectors is not None:
        return own_vectors(keywords, options.vectors, vocabulary.tagger), "the user's own vectors"
    if material.word2vec:
        vectors = own_vectors(keywords, load_word2vec(material.word2vec), vocabulary.tagger)
        return vectors, f"the word vectors in {material.privacy.name(material.word2vec.name)}"
    model = options.model or model_for_keywords(keywords, corpus is not None)
    sources = [] if model == NO_MODEL else [f"the sentence model {shown(model)}"]
    if corpus and sources and languages_of(keywords) is not None:
        sources.append("the mean vector of the keywords that they are used with")
    elif corpus:
        sources.append("skip-gram vectors trained on the texts (Mikolov et al., 2013)")
    vectors = keyword_vectors(
        keywords, model, corpus=corpus, tagger=vocabulary.tagger, seed=options.seed
    )
    return vectors, ", joined with ".join(sources)


def shown(model: str) -> str:
    """A name on the hub, but not the folders above a local model."""
    parts = model.replace("\\", "/").rstrip("/").split("/")
    return model if len(parts) == 2 and parts[0].isascii() and parts[0][:1].isalnum() else parts[-1]


def _check(k: int | None, user_themes: int, usable: int) -> None:
    if not usable:
        raise InputError(
            "None of the keywords has a vector: the texts are too short to learn from, or the"
            " vectors are for other words.",
            option="model",
        )
    if k and k > usable:
        raise InputError(f"--k asks for {k} themes from {counted(usable, 'keyword')}.", option="k")
    if k and k < user_themes:
        raise InputError(
            f"--k asks for {k} themes, but the codebook has {user_themes}.", option="k"
        )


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
