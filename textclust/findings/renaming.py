"""The user's own names for groups, which stay with their group when a study is repeated.

A name is given by a group's number, and numbers change with the data. So the run that first applies
a name marks the group, and later runs look for the group with that mark. A mark is made of digests,
so that a study file spells out no ids.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from hashlib import blake2b

import numpy as np

from textclust.errors import InputError
from textclust.findings.grouping import Grouping
from textclust.options import Options
from textclust.result import Result
from textclust.wording import counted, listed

SAMPLED = 48
"""The members in a mark: those with the lowest digests, which is the same sample in any run."""
OVERLAP = 0.7
"""The Jaccard overlap from which a group is still the same one."""


@dataclass(frozen=True)
class Renaming:
    """The groups' names, after the user's were applied."""

    names: list[str]
    marks: dict[str, str]
    """For the option `named`."""
    changes: list[str]
    """A sentence for each name that is not at the number it was given by."""


def renaming(grouping: Grouping, options: Options) -> Renaming:
    """Return the groups' names with the user's, which go by a group's number or its found name."""
    chosen, marks = options.names, options.named
    names, ids = list(grouping.names), np.array(grouping.ids, dtype=object)
    chosen = {key.strip(): name.strip() for key, name in chosen.items() if name.strip()}
    if not chosen:
        return Renaming(names, {}, [])
    # A name that needs the group's number to tell it apart says nothing of which group it is.
    telling = ["" if name.endswith(f" ({at})") else name for at, name in enumerate(names, 1)]
    present = [_mark(name, ids[grouping.labels == at]) for at, name in enumerate(telling)]
    places = {str(number): at for at, number in enumerate(grouping.numbers)}
    places |= {name: at for at, name in enumerate(names)}
    kept, changes, taken = {}, [], set()
    # A name given just now comes before one that follows its group.
    for key, name in sorted(chosen.items(), key=lambda pair: _tag(*pair) in marks):
        tag = _tag(key, name)
        if tag not in marks and key not in places:
            raise InputError(
                f"--names renames group '{key}', but the analysis found "
                f"{counted(len(names), 'group')}: {listed(sorted(grouping.numbers)) or 'none'}.",
                option="names",
            )
        if tag not in marks and key not in grouping.names and getattr(options, "merge", None):
            raise InputError(
                f"--merge changes the themes' numbers, so give --names by name and not as {key}.",
                option="names",
            )
        at = _successor(marks[tag], present) if tag in marks else places[key]
        kept[tag] = marks.get(tag) or present[places[key]]
        if at is None or at in taken:
            changes.append(
                f"The name '{name}' no longer fits any of the {grouping.group_noun}, and was not "
                "used. To use it again, give it by a group's present name."
            )
            continue
        names[at] = name
        taken.add(at)
        if at != places.get(key):
            changes.append(
                f"The name '{name}' was given to '{key}', and has followed that group to number "
                f"{grouping.numbers[at]}."
            )
    return Renaming(names, kept, changes)


def marks_in(earlier: Result) -> dict[str, str]:
    """Return the marks of a saved result. One without them still shows who bore each name."""
    members, chosen = earlier.members, earlier.provenance.get("options", {}).get("names", {})
    return earlier.provenance.get("named") or {
        _tag(key, name): _mark("", members["id"][members["name"] == name.strip()])
        for key, name in chosen.items()
    }


def _digest(text: str) -> str:
    return blake2b(text.encode(), digest_size=4).hexdigest()


def _tag(key: str, name: str) -> str:
    return _digest(f"{key.strip()}={name.strip()}")


def _mark(found_name: str, ids: Iterable[str]) -> str:
    return " ".join([found_name and _digest(found_name), *sorted(set(map(_digest, ids)))[:SAMPLED]])


def _successor(mark: str, present: list[str]) -> int | None:
    """The group that the analysis calls the same, or else the one with much the same members."""
    if not present:
        return None
    name, _, members = mark.partition(" ")
    names, _, samples = zip(*(other.partition(" ") for other in present), strict=True)
    if name and names.count(name) == 1:
        return names.index(name)
    overlaps = [_overlap(set(members.split()), set(sample.split())) for sample in samples]
    return int(np.argmax(overlaps)) if max(overlaps) >= OVERLAP else None


def _overlap(first: set[str], second: set[str]) -> float:
    """Jaccard's overlap of two groups, estimated from the lowest digests of each."""
    either = sorted(first | second)[:SAMPLED]
    return len((first & second).intersection(either)) / max(len(either), 1)
