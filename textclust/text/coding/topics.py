"""Topic names for groups of texts, chosen among the phrases that the texts use."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from scipy import sparse

from textclust.algorithms.distances import unit_rows
from textclust.text.coding.codebook import key_of
from textclust.text.coding.features import Space
from textclust.text.keyphrases import Candidate, candidates, says_something, usual_spellings
from textclust.text.themes import overlap
from textclust.text.tokens import Tokens, has_chinese

SHORTLIST = 60
"""For each group, so many phrases are compared with its meaning."""
COVERAGE, FREQUENCY = 0.25, 0.2
"""The powers of the share of a group's texts that use a phrase's words, and of its uses there."""
GENERAL = 0.12
"""A name loses half its merit if this share of the texts use its words outside its group."""
SECOND, KIN, SAME = 0.7, 0.3, 0.7
"""A single word is joined by one with this share of its merit and a likeness in this range."""


@dataclass(frozen=True)
class Topic:
    name: str
    merit: float
    """About 1 for a phrase that all the texts are about, and under 0.2 in a heap."""


def rank_topics(
    texts: Sequence[Tokens],
    members: np.ndarray,
    meanings: np.ndarray,
    space: Space,
    stop: Collection[str] = (),
) -> list[list[Topic]]:
    """Return the possible names of each group, best first.

    A good name is near the group's meaning, is made of words that many of its texts use, and has
    the form of a heading.

    Args:
        members: Whether each text is in each group.
        meanings: A unit row for each group.
        stop: The keys of words that no name may hold.
    """
    phrases, spellings, uses = _phrases(texts, members, stop)
    if not phrases:
        return [[] for _ in meanings]
    coverage, exclusiveness, elsewhere = _word_shares(texts, members, phrases)
    verbs = _verbs(texts)
    form = np.array([[_form(phrase, verbs)] for phrase in phrases])
    form = form * np.where([[_is_word(phrase)] for phrase in phrases], 0.4 + 0.3 * exclusiveness, 1)
    # `Teaching` is the subject of a whole study, not a theme in it.
    lexical = form / (1 + (elsewhere / GENERAL) ** 2) * coverage**COVERAGE * uses**FREQUENCY
    lexical /= members.sum(axis=0).clip(1) ** (FREQUENCY / 4)
    shortlist = np.unique(np.argsort(-lexical * exclusiveness**0.5, 0, kind="stable")[:SHORTLIST])
    vectors = space.rows([spellings[at] for at in shortlist]).meaning
    # Less what all phrases share, which is that they are no sentences.
    vectors = unit_rows(vectors - vectors.sum(axis=0) / (len(vectors) + 20))
    fit = (vectors @ meanings.T).clip(1e-3)
    merits = lexical[shortlist] * fit * (fit / fit.max(axis=1, keepdims=True))
    rankings = []
    for merit in merits.T:
        order = [at for at in np.argsort(-merit, kind="stable")[:SHORTLIST] if merit[at] > 0]
        topics = [Topic(spellings[shortlist[at]], float(merit[at])) for at in order]
        words = [rank for rank, at in enumerate(order) if _is_word(phrases[shortlist[at]])]
        likeness = vectors[order] @ vectors[order[:1]].T
        partners = [topics[rank] for rank in words[1:] if KIN < likeness[rank, 0] < SAME]
        rankings.append([*(_pairs(topics[0], partners) if 0 in words else ()), *topics])
    return rankings


def choose_topics(rankings: Sequence[Sequence[Topic]], taken: Collection[str] = ()) -> list[Topic]:
    """Give each group a name of its own. One that several want goes where it has most merit."""
    used, chosen = {*map(key_of, taken)}, dict[int, Topic]()
    offers = [(group, topic) for group, topics in enumerate(rankings) for topic in topics]
    for group, topic in sorted(offers, key=lambda offer: -offer[1].merit):
        if group not in chosen and key_of(topic.name) not in used:
            chosen[group] = Topic(_as_title(topic.name), topic.merit)
            used.add(key_of(topic.name))
    numbered = (f"Theme {number}" for number in range(1, len(used) + len(rankings) + 1))
    spare = (Topic(name, 0) for name in numbered if key_of(name) not in used)
    return [chosen.get(group) or next(spare) for group in range(len(rankings))]


def _phrases(
    texts: Sequence[Tokens], members: np.ndarray, stop: Collection[str]
) -> tuple[list[Candidate], list[str], np.ndarray]:
    """Return the phrases, their usual spellings, and how many texts of each group use them."""
    found: dict[str, Candidate] = {}
    rows: dict[str, list[int]] = {}
    spellings, whole = Counter[tuple[str, str]](), set()
    for row in np.flatnonzero(members.any(axis=1)).tolist():
        for key, phrase in candidates([texts[row]], stop).items():
            found.setdefault(key, phrase)
            rows.setdefault(key, []).append(row)
            spellings[key, phrase.spellings[0]] += 1
            whole |= {key} if phrase.alone else set()
    whole = {key for key in whole if key[0].isalnum()}
    keys = sorted(key for key in whole if len(found[key].words) < 4 and says_something(found[key]))
    keys = [key for key in keys if len(rows[key]) > 1] if len(keys) > 10 * SHORTLIST else keys
    for key, text in spellings:  # A heading is `Cloud services` rather than `Cloud service`.
        spellings[key, text] *= 4 if text.endswith("s") else 1
    spelling = usual_spellings(spellings)
    uses = np.array([members[rows[key]].sum(axis=0) for key in keys])
    # What only one text says may be a slip of the tongue.
    return [found[key] for key in keys], [spelling[key] for key in keys], uses - 0.95 * (uses == 1)


def _word_shares(
    texts: Sequence[Tokens], members: np.ndarray, phrases: Sequence[Candidate]
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return, by phrase and group, the share of the group's texts that use the phrase's words,
    and the share of the texts with those words that are in the group, both as geometric means.
    Last comes the share of all texts that use its most particular word outside the group."""
    index = {key: at for at, key in enumerate({w.key for p in phrases for w in p.words})}

    def incidence(items: Sequence[Tokens] | Sequence[Candidate]) -> sparse.csr_array:
        rows = [sorted({index[w.key] for w in item.words if w.key in index}) for item in items]
        columns, ends = [at for row in rows for at in row], np.cumsum([0, *map(len, rows)])
        return sparse.csr_array((np.ones(len(columns)), columns, ends), (len(rows), len(index)))

    in_texts, in_phrases = incidence(texts), incidence(phrases)
    counts = in_texts.T @ members.astype(float) + 0.01
    shares = counts / members.sum(axis=0).clip(1), counts / in_texts.sum(axis=0)[:, None]
    lengths = in_phrases.sum(axis=1)[:, None]
    coverage, exclusiveness = (np.exp(in_phrases @ np.log(share) / lengths) for share in shares)
    outside = (in_texts.sum(axis=0)[:, None] - counts) / len(texts)
    elsewhere = np.minimum.reduceat(outside[in_phrases.indices], in_phrases.indptr[:-1])
    return coverage, exclusiveness, elsewhere


def _is_word(phrase: Candidate) -> bool:
    spelling = phrase.spellings[0]
    return len(spelling) < 4 if has_chinese(spelling) else len(phrase.words) == 1


def _verbs(texts: Sequence[Tokens]) -> set[str]:
    """Return the words that mostly stand where a verb does, or often do and also take -ing."""
    uses = Counter(word.key for text in texts for word in text.words)
    pairs = (pair for text in texts for pair in pairwise(text.words))
    led = Counter(word.key for last, word in pairs if last.tag in "tp" or last.key == "not")
    is_active = {key: 2 * uses[key.removesuffix("e") + "ing"] > uses[key] for key in led}
    return {key for key in led if (10 if is_active[key] else 2) * led[key] > uses[key]}


def _form(phrase: Candidate, verbs: Collection[str]) -> float:
    """Return how well a phrase serves as a heading: best are two nouns."""
    tags = phrase.tags
    if has_chinese(phrase.spellings[0]):
        return 0.7 ** ((len(phrase.spellings[0]) > 6) + (tags[0] in "vc") + (tags[-1] in "vc") / 2)
    is_verbal = phrase.words[0].key in verbs
    return 0.8 ** ((len(tags) > 2) + 2 * (tags[0] in "AD") + (tags[0] == "G") + 2 * is_verbal)


def _pairs(first: Topic, partners: Sequence[Topic]) -> Iterator[Topic]:
    for other in partners:
        if other.merit >= SECOND * first.merit and not overlap(first.name, other.name):
            link = "与" if has_chinese(first.name) and has_chinese(other.name) else " and "
            yield Topic(first.name + link + other.name, first.merit)


def _as_title(name: str) -> str:
    name = name.replace(";", ",")  # Labels are joined by semicolons.
    if name.isupper() and len(name) > 5:
        return name.capitalize()
    return name[0].upper() + name[1:] if name.split()[0].islower() else name
