"""Which person a name means, and the pseudonym of each."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from hashlib import sha256
from itertools import count

from textclust.text.masking.listed import Name, telling_parts
from textclust.text.masking.spans import parts_of

ANYONE = "[name]"


class People:
    """`Maria`, `Ms Lopez` and `Maria Lopez` are one person, unless there are two Marias."""

    def __init__(self, listed: Mapping[str, str]) -> None:
        self._exact = {name.lower(): new for name, new in listed.items()}
        self._wholes: dict[str, str] = {}
        self._bearers: dict[str, list[tuple[set[str], str]]] = defaultdict(list)
        self._numbers = count(1)
        self._taken = {new.strip("[]") for new in listed.values()}
        self._known: dict[Name, set[str]] = {}
        for name, pseudonym in listed.items():
            self._add(parts_of(name), pseudonym)

    def number(self, names: Mapping[Name, str]) -> dict[str, str]:
        """Give a pseudonym to each who has none, and return those by the name as written.

        Fuller names go first, so that their parts find them. A number tells nothing of a name.
        """

        def order(name: Name) -> tuple[int, int, bytes]:
            parts = telling_parts(name)
            return -len(parts), -len(name), sha256(" ".join(name).encode()).digest()

        numbers = {}
        for name in sorted(names, key=order):
            if not self._meant(name):
                free = (f"Person {n}" for n in self._numbers if f"Person {n}" not in self._taken)
                numbers[names[name]] = f"[{next(free)}]"
                self._add(name, numbers[names[name]])
        return numbers

    def pseudonym(self, written: str, name: Name, present: Iterable[str] = ()) -> str:
        # Two names may differ in their accents alone.
        if exact := self._exact.get(written.lower()):
            return exact
        meant = self._meant(name)
        meant = meant.intersection(present) or meant
        return next(iter(meant)) if len(meant) == 1 else ANYONE

    def _add(self, name: Name, pseudonym: str) -> None:
        self._known.clear()
        self._wholes.setdefault("".join(name), pseudonym)
        parts = set(telling_parts(name))
        for part in parts:
            self._bearers[part].append((parts, pseudonym))

    def _meant(self, name: Name) -> set[str]:
        if name not in self._known:
            self._known[name] = self._look_up(name)
        return self._known[name]

    def _look_up(self, name: Name) -> set[str]:
        if (whole := "".join(name)) in self._wholes:
            return {self._wholes[whole]}
        parts = {whole} if whole in self._bearers else set(telling_parts(name))
        bearers = [bearer for part in parts for bearer in self._bearers.get(part, ())]
        return {new for name_parts, new in bearers if parts <= name_parts} or {
            new for name_parts, new in bearers if name_parts <= parts
        }
