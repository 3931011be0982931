"""Which phrases say what a text, or a whole corpus, is about."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from math import sqrt

from textclust.text.tagging import Tagger
from textclust.text.tokens import Tokens, Word, has_chinese, word_list

VAGUE = word_list("english_vague") | word_list("chinese_vague")
LONGEST = 4
EVERYDAY = 7.0
"""The rarity below which a word says nothing: about once in a thousand words."""
_RUN = re.compile(r"D?[NAGnavSc]+")
_PHRASE = re.compile(
    r"D?[NAG]*N|D?[NAG]*[NA]G|G"  # English
    r"|[NAGnavc][NAGnavSc]*[nvS]|[NAGnavSc]*[nav][Nc]|cc|n"  # Chinese, with any Latin letters
)


@dataclass(slots=True)
class Candidate:
    """A phrase in one text."""

    words: tuple[Word, ...]
    tags: str
    first: int
    """The fewest words that come before it in a passage."""
    spellings: list[str] = field(default_factory=list)
    alone: int = 0
    """Its uses that are not within a longer phrase."""
    before: set[str] = field(default_factory=set)
    after: set[str] = field(default_factory=set)

    @property
    def uses(self) -> int:
        """A piece of a longer term always has the same word beside it, and so counts once."""
        return min(len(self.before), len(self.after))

    @property
    def weight(self) -> float:
        """Higher for a rare, repeated, whole phrase of two words or so that comes early."""
        rarity = sum(max(word.rarity - EVERYDAY, 0.3) for word in self.words)
        early = 1 + 3 / (1 + self.first / 10)
        if not has_chinese(self.spellings[0]):
            shape = (0.4, 1, 0.9, 0.7)[len(self.words) - 1] * (1 if self.alone else 0.15)
            shape *= 0.5 if self.tags[0] in "DG" else 1
            return shape * rarity * sqrt(self.uses * early)
        shape = (1, 1, 0.35, 0.1)[len(self.words) - 1] * (1 if self.alone else 0.5)
        shape *= 0.7 ** ((self.tags[0] == "v") + (self.tags[-1] == "v"))
        shape *= 0.6 ** sum(word.key in VAGUE for word in self.words)
        shape *= 0.6 if len("".join(word.key for word in self.words)) == 2 else 1
        return shape * rarity**0.3 * self.uses**0.8 * early


def candidates(passages: Iterable[Tokens], stop: Collection[str] = ()) -> dict[str, Candidate]:
    """The noun phrases and compounds of one text, by key. `stop` has keys that none may hold."""
    found: dict[str, Candidate] = {}
    offset = 0
    for tokens in passages:
        for start, end, before, after in _phrases(tokens, stop):
            words = tokens.words[start:end]
            key = "".join([word.key for word in words])
            if key in VAGUE:
                continue
            if key not in found:
                found[key] = Candidate(words, tokens.tags[start:end], start)
            phrase = found[key]
            if (start, tokens.tags[start:end], words) < (phrase.first, phrase.tags, phrase.words):
                phrase.first, phrase.tags, phrase.words = start, tokens.tags[start:end], words
            phrase.spellings.append(tokens.text[slice(*tokens.span(start, end))].replace("\n", " "))
            phrase.alone += not before and not after
            phrase.before.add(before or str(offset + start))
            phrase.after.add(after or str(offset + start))
        offset += len(tokens.words)
    return found


def _phrases(tokens: Tokens, stop: Collection[str]) -> Iterator[tuple[int, int, str, str]]:
    """Each phrase's place, and the words beside it that could make it longer."""
    words = tokens.words
    tags = _without(tokens, stop) if stop else tokens.tags
    for run in _RUN.finditer(tags):
        first, last = run.start(), run.start() + len(run[0].rstrip("Aa"))
        for start in range(first, last):
            for end in range(start + 1, min(start + LONGEST, last) + 1):
                if _PHRASE.fullmatch(tags, start, end):
                    before = words[start - 1].key if start > first else ""
                    yield start, end, before, words[end].key if end < last else ""


def _without(tokens: Tokens, stop: Collection[str]) -> str:
    """The tags, with stop words and stop phrases marked as such."""
    tags = list(tokens.tags)
    for run in _RUN.finditer(tokens.tags):
        for start in range(*run.span()):
            key = ""
            for end in range(start, min(start + LONGEST, run.end())):
                key += tokens.words[end].key
                if key in stop:
                    tags[start : end + 1] = "x" * (end + 1 - start)
    return "".join(tags)


def keyphrases(texts: Sequence[str], top: int = 10) -> list[list[str]]:
    """The best phrases of each text, best first."""
    tagger = Tagger(sample=texts[:200])
    ranked = (
        sorted(candidates([tagger(text)]).values(), key=lambda c: -c.weight) for text in texts
    )
    return [[phrase.spellings[0] for phrase in phrases[:top]] for phrases in ranked]


def corpus_keywords(
    texts: Iterable[Sequence[Tokens]], top: int, stop: Collection[str] = (), fewest: int = 0
) -> list[str]:
    """The `top` phrases of many texts, each given as its passages. Best first.

    Weights add up over texts, so a phrase that everybody uses ranks high. Phrases used only once
    are taken only as far as needed to reach `fewest`.
    """
    weights: Counter[str] = Counter()
    uses: Counter[str] = Counter()
    spellings: Counter[tuple[str, str]] = Counter()
    for passages in texts:
        for key, phrase in candidates(passages, stop).items():
            if says_something(phrase):
                weights[key] += round(1000 * phrase.weight)  # Whole numbers add up in any order.
                uses[key] += phrase.uses
                spellings.update((key, spelling) for spelling in phrase.spellings)
    ranked = sorted(weights, key=lambda key: (uses[key] < 2, -weights[key], key))
    repeated = sum(count >= 2 for count in uses.values())
    usual = usual_spellings(spellings)
    return [usual[key] for key in _in_turn(ranked, uses)[: min(top, max(repeated, fewest))]]


def _in_turn(ranked: list[str], uses: Counter[str]) -> list[str]:
    """Weights do not compare across languages, so each gets its share of the places."""
    places: dict[str, float] = {}
    for chinese in (False, True):
        keys = [key for key in ranked if has_chinese(key) == chinese]
        total = sum(uses[key] for key in keys)
        places |= {key: rank / total for rank, key in enumerate(keys)}
    return sorted(ranked, key=lambda key: (uses[key] < 2, places[key]))


def usual_spellings(counts: Counter[tuple[str, str]]) -> dict[str, str]:
    """From counts of key and spelling to each key's commonest spelling, in a tie the lower case."""
    ranked = sorted(counts, key=lambda pair: (-counts[pair], pair[1].swapcase()))
    return dict(reversed(ranked))


def says_something(phrase: Candidate) -> bool:
    """Speech repeats itself (`the model model`) and is full of `other problems`."""
    keys = [word.key for word in phrase.words]
    return len(set(keys)) == len(keys) and any(
        (word.key not in VAGUE and tag not in "AaDv") or word.rarity > 10.5
        for word, tag in zip(phrase.words, phrase.tags, strict=True)
    )
