"""Steps 4 and 5: the classes that are large enough, and the levels that most of each one has."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from textclust.algorithms.latent.model import Model


class Theme(NamedTuple):
    """A feature lies in one level or in two adjacent ones. All are numbered from 0."""

    feature: int
    low: int
    high: int

    def holds(self, levels: np.ndarray) -> np.ndarray:
        return (levels[:, self.feature] >= self.low) & (levels[:, self.feature] <= self.high)

    def excludes(self, other: "Theme") -> bool:
        return self.feature == other.feature and (self.high < other.low or other.high < self.low)


@dataclass(frozen=True)
class UserClass:
    k: int
    """The number of classes in its model."""
    users: int
    kept: bool
    themes: tuple[Theme, ...]


def themed_classes(models: Iterable[Model], levels: np.ndarray, share: float) -> list[UserClass]:
    """The classes of each model, largest first. `share` runs from 0 to 1."""
    classes = []
    for model in models:
        labels = model.posteriors.argmax(axis=1)
        sizes = np.bincount(labels, minlength=model.k)
        for label in np.argsort(-sizes, kind="stable"):
            kept = bool(sizes[label] > len(levels) / max(10, model.k))
            columns = levels[labels == label].T if kept else ()
            found = (
                theme_of(at, one, model.layout.sizes[at], share) for at, one in enumerate(columns)
            )
            classes.append(UserClass(model.k, int(sizes[label]), kept, tuple(filter(None, found))))
    return classes


def theme_of(feature: int, levels: np.ndarray, size: int, share: float) -> Theme | None:
    counts = np.bincount(levels[levels >= 0], minlength=size)
    for width in range(1, min(size, 3)):
        held = np.convolve(counts, np.ones(width), "valid")
        if held.max() > share * len(levels) + 1e-9:
            return Theme(feature, int(held.argmax()), int(held.argmax()) + width - 1)
    return None
