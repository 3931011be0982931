"""Replacing all that the finders find, and keeping the list of it."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping
from copy import copy
from typing import NamedTuple

from textclust.text.masking.contacts import contacts, contacts_in_label
from textclust.text.masking.han import han_names, has_usual_surname
from textclust.text.masking.latin import LatinNames
from textclust.text.masking.listed import Listed, telling_parts
from textclust.text.masking.people import People
from textclust.text.masking.spans import Span, parts_of
from textclust.text.masking.words import Kind, is_distinctive, kind_of
from textclust.text.tokens import has_chinese


class Masked(NamedTuple):
    written: str
    replacement: str
    kind: str
    """`name`, `id`, `e-mail` or `phone`."""


class Masker:
    """Masks the names, ids and contact details in `texts`, and the same names wherever else.

    It reads all the texts first, so that a name which is plain in one is known in the others.

    Args:
        names: Names that the files give, each with its replacement, or "" to be given one.
        ids: Ids and logins that the files give, each with its replacement.
        keep: Names and terms that stay, unless they are among `names`.
        numbered: Whether each person gets a pseudonym, `[Person 1]`, or all get `[name]`.
        search: Whether to look for more than `names` and `ids`.
    """

    def __init__(
        self,
        texts: Iterable[str] = (),
        names: Mapping[str, str] | None = None,
        ids: Mapping[str, str] | None = None,
        keep: Collection[str] = (),
        numbered: bool = False,
        search: bool = True,
    ) -> None:
        self.masked: Counter[Masked] = Counter()
        """How often each thing was replaced by `mask`."""
        names = {name: new for name, new in (names or {}).items() if parts_of(name)}
        stated = {name: new for name, new in names.items() if new}
        self._search = search
        self._present: set[str] = set()
        self._listed = Listed(names, ids or ())
        self._id_masks = {one.casefold(): new for one, new in (ids or {}).items()}
        self._people = People(stated)
        # A pseudonym stands for itself, so that text which was treated before stays as it is.
        self._pseudonyms = _any_of({*stated.values()} - {*names})
        self._kept = _any_of(keep, re.IGNORECASE)
        distinct = list(dict.fromkeys(texts))
        self._latin = LatinNames(distinct if search else [])
        self._guesses = {text: list(self._guessed(text)) for text in distinct}
        seen = (
            written
            for text, spans in self._guesses.items()
            for span in spans
            if _travels(written := text[span.start : span.end], span)
        )
        self._seen = Listed(seen, sure=False)
        self._spans = {text: self._found(text) for text in distinct}
        self.key: dict[str, str] = {}
        """If `numbered`, each person's name and pseudonym."""
        if numbered:
            found = [
                (span.parts, " ".join(text[span.start : span.end].split()))
                for text, spans in self._spans.items()
                for span in spans
                if span.parts
            ]
            self.key = stated | self._people.number(
                {parts_of(name): name for name in sorted(names)}
            )
            self.key |= self._people.number(dict(sorted(found, reverse=True)))

    def without_pseudonyms(self, text: str) -> str:
        """With dots in their places, so that no keyword is made of one."""
        if self._pseudonyms is None:
            return text
        return self._pseudonyms.sub(lambda match: "." * len(match[0]), text)

    def mask(self, text: str, sender: str = "") -> str:
        """For prose, in which its sender's name is `[student]`. Adds to the counts in `masked`."""
        return self._replaced(text, self.spans(text), self.masked, sender)

    def among(self, texts: Iterable[str], labels: Iterable[str]) -> "Masker":
        """For one interview: of two Marias, `Maria` is the one who is named in full there."""
        named = [span for text in texts for span in self.spans(text)]
        named += (span for label in labels for span in self._listed.names(label, is_label=True))
        local = copy(self)
        local._present = {self._people.pseudonym("", span.parts) for span in named if span.parts}
        return local

    def spans(self, text: str) -> list[Span]:
        """What `mask` replaces, in order."""
        return self._spans[text] if text in self._spans else self._found(text)

    def known(self, text: str) -> str:
        """For keywords and headings, where context says nothing: no new name is guessed."""
        certain = [*(contacts(text) if self._search else ()), *self._listed.ids(text)]
        spans = self._settled(text, certain, self._listed.names(text), self._seen.names(text))
        return self._replaced(text, spans, Counter())

    def label(self, label: str) -> str:
        """For the name of a file or a speaker. A pseudonym has no brackets here."""
        certain = [*(contacts_in_label(label) if self._search else ()), *self._listed.ids(label)]
        listed = self._listed.names(label, is_label=True)
        spans = self._settled(label, certain, listed, self._seen.names(label))
        return re.sub(r"\[(Person \d+)\]", r"\1", self._replaced(label, spans, Counter()))

    def _guessed(self, text: str) -> Iterator[Span]:
        if self._search:
            spans = [*self._latin(text), *(han_names(text) if has_chinese(text) else ())]
            taken = [span[:2] for span in contacts_in_label(text)] if spans else []
            yield from _outside(spans, [*taken, *self._spared(text)]) if spans else ()

    def _found(self, text: str) -> list[Span]:
        guessed = self._guesses[text] if text in self._guesses else self._guessed(text)
        shaped = list(contacts(text)) if self._search else []
        addresses = [span for span in shaped if span.kind == "e-mail"]
        certain = [*addresses, *self._listed.ids(text), *shaped]
        return self._settled(
            text, certain, self._listed.names(text), [*guessed, *self._seen.names(text)]
        )

    def _spared(self, text: str) -> list[tuple[int, int]]:
        patterns = filter(None, (self._kept, self._pseudonyms))
        return [match.span() for pattern in patterns for match in pattern.finditer(text)]

    def _settled(
        self, text: str, certain: list[Span], listed: Iterable[Span], guessed: Iterable[Span]
    ) -> list[Span]:
        """In order and without overlaps. Names that overlap are one name."""
        listed, guessed = list(listed), list(guessed)
        if not (certain or listed or guessed):
            return []
        spared = self._spared(text)
        spans: list[Span] = []
        for span in certain:
            if span.kind == "e-mail" or not _is_within(span, spared):
                spans += _outside([span], [other[:2] for other in spans])
        # A kept name gives way to a listed one that is longer: Piaget stays, Ann Piaget goes.
        names = [span for span in listed if not _is_within(span, spared)] + _outside(
            guessed, spared
        )
        joined: list[Span] = []
        for span in sorted(
            _outside(names, [s[:2] for s in spans]), key=lambda s: (s.start, -s.end)
        ):
            if not joined or span.start >= joined[-1].end:
                joined.append(span)
            elif span.end > joined[-1].end:
                start = joined[-1].start
                joined[-1] = Span(start, span.end, "name", parts_of(text[start : span.end]))
        return sorted(spans + joined)

    def _replaced(
        self, text: str, spans: list[Span], tally: Counter[Masked], sender: str = ""
    ) -> str:
        pieces, reached, last = [], 0, ""
        for span in spans:
            written, between = text[span.start : span.end], text[reached : span.start]
            new = f"[{span.kind}]"
            if span.kind == "name" and sender and set(span.parts) <= _forms(sender):
                new = "[student]"
            elif span.kind == "name":
                new = self._people.pseudonym(written, span.parts, self._present)
            elif span.kind == "id":
                forms = (written.casefold(), *re.findall(r"[^\W_]+|$", written.casefold()))
                new = next(filter(None, map(self._id_masks.get, forms)), new)
            tally[Masked(" ".join(written.split()), new, span.kind)] += 1
            # Two parts of one name, as in `Anne Marie`, are one person.
            if not (span.kind == "name" and new == last and between in (" ", "-")):
                pieces += [between, new]
            reached, last = span.end, new
        return "".join(pieces) + text[reached:]


def _forms(name: str) -> set[str]:
    parts = parts_of(name)
    return {*parts, *(short for part in parts for short in telling_parts((part,)))}


def _travels(written: str, span: Span) -> bool:
    """Whether a name that was found once may be looked for everywhere."""
    if has_chinese(written):
        name = "".join(span.parts)
        return len(name) > 1 and has_usual_surname(name)
    is_whole = len(span.parts) > 1 or (
        is_distinctive(span.parts[0]) and kind_of(written) is not Kind.EITHER
    )
    return is_whole and not written.islower() and not written.isupper()


def _any_of(phrases: Iterable[str], flags: int = 0) -> re.Pattern[str] | None:
    longest_first = sorted(filter(str.strip, phrases), key=len, reverse=True)
    either = "|".join(r"\s+".join(map(re.escape, phrase.split())) for phrase in longest_first)
    return re.compile(rf"(?<![A-Za-z])(?:{either})(?![A-Za-z])", flags) if either else None


def _outside(spans: Iterable[Span], places: Collection[tuple[int, int]]) -> list[Span]:
    return [s for s in spans if not any(s.start < end and start < s.end for start, end in places)]


def _is_within(span: Span, places: Iterable[tuple[int, int]]) -> bool:
    return any(start <= span.start and span.end <= end for start, end in places)
