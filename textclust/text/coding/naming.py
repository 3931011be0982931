"""Names for discovered themes, in the words of their own clauses."""

import re
from collections import Counter
from collections.abc import Sequence

from textclust.text.coding.clauses import words_in
from textclust.text.coding.codebook import key_of
from textclust.text.keyphrases import candidates, usual_spellings
from textclust.text.tagging import Tagger
from textclust.text.themes import name_from
from textclust.text.tokens import has_chinese

READ = 80
"""The clauses of each theme that are searched for phrases."""
KEYWORDS = 6
COVERED = 0.3
"""Where its two best phrases are in fewer of its clauses, a theme is rather named by a clause."""
MOSTLY = 0.5
SAYING = range(2, 9)
"""The number of words in a clause that can serve as a name."""
_TRIMMINGS = re.compile(r"(?i)^[^\w[]*(?:(?:and|but|so|also|or|because)\b[^\w[]*)?|[\s.!,。！]+$")


def named(
    themes: Sequence[Sequence[str]], taken: Sequence[str] = ()
) -> list[tuple[str, list[str]]]:
    """A name and keywords for each theme, given as its clauses with the most typical first.

    The name is the phrase that the clauses share, as in `Group project`. Where they say one thing
    in many words, it is the most typical short clause, as in `Never heard of it`.
    """
    themes = [its[:READ] for its in themes]
    tagger = Tagger(sample=[clause for its in themes for clause in its])
    within: list[Counter[str]] = [Counter() for _ in themes]
    spellings: Counter[tuple[str, str]] = Counter()
    for clauses, counts in zip(themes, within, strict=True):
        for clause in clauses:
            for key, phrase in candidates([tagger(clause)]).items():
                counts[key] += 1
                spellings[key, phrase.spellings[0]] += 1
    spelling, overall = usual_spellings(spellings), sum(within, Counter[str]())
    used = {key_of(name) for name in taken}
    found: list[tuple[str, list[str]]] = []
    for clauses, counts in zip(themes, within, strict=True):
        merit = {k: n * n / overall[k] * words_in(spelling[k]) ** 0.7 for k, n in counts.items()}
        keys = sorted(counts, key=lambda key: (counts[key] < 2, -merit[key], key))[:KEYWORDS]
        # A word that many themes share does not tell this one apart.
        own = [key for key in keys if counts[key] >= max(2, overall[key] / 4)]
        own = [key for key in own if 4 * counts[key] >= counts[own[0]]][:3]
        phrases, sayings = _from_phrases([spelling[key] for key in own]), _sayings(clauses)
        is_shared = sum(counts[key] for key in own[:2]) >= COVERED * len(clauses)
        # `Course` or `teacher` alone says little where it is used all over.
        if words_in(phrases) == 1 and counts[own[0]] < MOSTLY * overall[own[0]]:
            is_shared = False
        plain = [saying for saying in sayings[:4] if _is_plain(saying)]
        options = [*([] if is_shared else plain), phrases, *filter(_is_plain, sayings), *sayings]
        options = [_as_title(option) for option in options if option]
        options += (f"Theme {number}" for number in range(1, len(used) + 2))
        name = next(option for option in options if key_of(option) not in used)
        used.add(key_of(name))
        found.append((name, [spelling[key] for key in keys]))
    return found


def _from_phrases(phrases: Sequence[str]) -> str:
    two = re.split(", |、", name_from(phrases))[:2]
    return ("与" if all(map(has_chinese, two)) else " and ").join(two)


def _sayings(clauses: Sequence[str]) -> list[str]:
    bare = (_TRIMMINGS.sub("", clause) for clause in dict.fromkeys(clauses))
    starts = (c if len(c) < 50 else f"{c[:48].rsplit(' ', 1)[0]}…" for c in bare)
    # Labels are joined by semicolons.
    return [" ".join(re.sub("[;；]", ",", saying).split()) for saying in starts]


def _is_plain(saying: str) -> bool:
    """Short, whole, and without figures or masked names."""
    return words_in(saying) in SAYING and not re.search(r"[][()\d…,，]", saying)


def _as_title(name: str) -> str:
    return name.capitalize() if name.isupper() and len(name) > 5 else name[:1].upper() + name[1:]
