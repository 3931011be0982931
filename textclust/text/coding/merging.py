"""Merging themes. A text has a merged theme exactly when it has one of its parts."""

from collections.abc import Collection, Mapping, Sequence

import numpy as np

from textclust.errors import InputError
from textclust.text.coding.codebook import Code, key_of
from textclust.wording import quoted


def merged_name(name: str, merge: Mapping[str, str]) -> str:
    """Return the theme that this one ends up in. Themes in a circle all take one of their names."""
    targets, path = {key_of(theme): target for theme, target in merge.items()}, [name]
    while (target := targets.get(key_of(path[-1]))) is not None:
        if target in path[1:]:
            return min(path[path.index(target, 1) :])
        path.append(target)
    return path[-1]


def check_merges(merge: Mapping[str, str], names: Collection[str]) -> None:
    """Refuse to merge a theme that is not there, which would otherwise go unnoticed."""
    if unknown := [theme for theme in merge if key_of(theme) not in map(key_of, names)]:
        message = f"--merge names {quoted(unknown)}, but the themes are {quoted(names, 30)}."
        raise InputError(message, option="merge")


def columns_by_name(names: Sequence[str]) -> list[list[int]]:
    """Return the positions of each distinct name, in the order in which they first appear."""
    columns: dict[str, list[int]] = {}
    for column, name in enumerate(names):
        columns.setdefault(key_of(name), []).append(column)
    return list(columns.values())


def united(parts: Sequence[Code]) -> Code:
    return Code(
        parts[0].name,
        " ".join(filter(None, (part.definition for part in parts))),
        tuple(word for part in parts for word in part.keywords),
        tuple(example for part in parts for example in part.examples),
    )


def best_columns(scores: np.ndarray, names: Sequence[str]) -> np.ndarray:
    """Return, for each row and distinct name, its column with the highest score."""
    groups = map(np.array, columns_by_name(names))
    return np.column_stack([columns[scores[:, columns].argmax(axis=1)] for columns in groups])
