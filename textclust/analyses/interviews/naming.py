"""Names for themes and subthemes that read as topics, in the speakers' own phrases."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np

from textclust.algorithms.density import db_kmeans
from textclust.algorithms.groups import UNASSIGNED
from textclust.analyses.interviews.corrections import OTHER
from textclust.analyses.interviews.grouping import Themes
from textclust.analyses.interviews.seeding import leanings
from textclust.analyses.interviews.vocabulary import Vocabulary
from textclust.text.coding.clauses import words_in
from textclust.text.coding.codebook import key_of
from textclust.text.tagging import Tagger
from textclust.text.themes import overlap, typicality
from textclust.text.tokens import has_chinese

PHRASE = 2.0
"""How much more a phrase says than a single word."""
COMMON = 0.2
"""A keyword with under this share of the commonest one's uses is too narrow for a name."""
SECOND = 0.4
"""A second keyword joins the name if it has this share of the first one's merit."""
SUBTHEME_KEYWORDS, MOST_SUBTHEMES = 10, 5


@dataclass(frozen=True)
class Subthemes:
    names: list[str]
    parents: np.ndarray
    """The theme of each."""
    ranked: list[np.ndarray]
    leaning: np.ndarray
    """By passage and subtheme, the weight of its keywords."""

    def of(self, passages: np.ndarray, themes: np.ndarray) -> np.ndarray:
        """For passages that have these themes, the subtheme, or -1 if no keyword shows it."""
        weights = self.leaning[passages] * (themes[:, None] == self.parents)
        return np.asarray(np.column_stack([np.zeros(len(themes)), weights]).argmax(axis=1) - 1)


def topic_names(
    ranked: Sequence[np.ndarray],
    vocabulary: Vocabulary,
    typical: np.ndarray,
    leaning: np.ndarray,
    fixed: Sequence[str],
    taken: Sequence[str] = (),
) -> list[str]:
    """For each group without a `fixed` name, the phrase or two that cover its passages best."""
    keywords, uses = vocabulary.keywords, vocabulary.incidence(within_others=True)
    shares = leaning / leaning.sum(axis=1, keepdims=True).clip(1e-9)
    own, everywhere = uses @ shares**2, uses.sum(axis=1).clip(1)
    key = cache(vocabulary.tagger.key)
    names, used = list(fixed), {*map(key_of, [*fixed, *taken, OTHER])}
    for group, its in enumerate(ranked):
        if names[group]:
            continue
        length = np.array([_fullness(keywords[at], vocabulary.tagger) for at in its], float)
        length[own[its, group] < COMMON * own[its, group].max()] = 1 / PHRASE
        merit = own[its, group] / everywhere[its] ** 0.3 * typical[its].clip(0.05) ** 2 * length
        order = np.argsort(-merit, kind="stable")
        best = [keywords[at] for at in its[order]]
        rest = [word for word in best[1:] if not overlap(word, best[0])]
        is_pair = rest and merit[order[best.index(rest[0])]] >= SECOND * merit[order[0]]
        is_pair = is_pair or words_in(best[0]) == 1
        said = {key(word): word for word in best}
        options = [*(_joined(best[0], word, said, key) for word in rest if is_pair), *best]
        options += (f"{best[0]} ({number})" for number in range(2, len(used) + 3))
        name = next(option for option in options if key_of(option) not in used).replace(";", ",")
        names[group] = name[0].upper() + name[1:] if name.split()[0].islower() else name
        used.add(key_of(name))
    return names


def subthemes(themes: Themes, vocabulary: Vocabulary, seed: int) -> Subthemes:
    """DB-Kmeans again, within each theme that has keywords enough for two."""
    labels, parents = np.full(len(themes.labels), UNASSIGNED), list[int]()
    for theme, its in enumerate(themes.ranked):
        if (count := min(len(its) // SUBTHEME_KEYWORDS, MOST_SUBTHEMES)) > 1:
            found = db_kmeans(themes.vectors[its], count, seed=seed)
            labels[its] = len(parents) + found
            parents += [theme] * (found.max() + 1)
    if not parents:
        return Subthemes([], np.empty(0, int), [], np.empty((vocabulary.incidence().shape[1], 0)))
    order, typical = np.concatenate(themes.ranked), typicality(themes.vectors, labels)
    ranked = [order[labels[order] == part] for part in range(len(parents))]
    leaning = leanings(vocabulary.incidence(), labels, typical)
    names = topic_names(ranked, vocabulary, typical, leaning, [""] * len(ranked), themes.names)
    return Subthemes(names, np.array(parents), ranked, leaning)


def _fullness(keyword: str, tagger: Tagger) -> float:
    """Most Chinese words are compounds already, but not all are nouns."""
    if has_chinese(keyword):
        is_noun = tagger.chinese.listed_as(keyword) in ("", "n", "nz", "vn", "l", "j")
        return PHRASE**0.5 if len(keyword) > 3 else 1 if is_noun else 1 / PHRASE**2
    return PHRASE if words_in(keyword) > 1 else 1


def _joined(one: str, other: str, said: dict[str, str], key: Callable[[str], str]) -> str:
    """`marking workload` if people say so, or else `marking and workload`."""
    gap, link = ("", "与") if has_chinese(one) and has_chinese(other) else (" ", " and ")
    return (
        said.get(key(one + gap + other)) or said.get(key(other + gap + one)) or one + link + other
    )
