"""Tables whose structure is known: continuums of many shapes, and groups with gaps between them."""

from collections.abc import Callable

import numpy as np

Random = np.random.Generator
ROWS, COLUMNS = 300, 6


def correlated(random: Random, loading: float) -> np.ndarray:
    """Standard normal columns that share one factor."""
    own = random.normal(size=(ROWS, COLUMNS))
    return loading * random.normal(size=(ROWS, 1)) + np.sqrt(1 - loading**2) * own


def counts(random: Random) -> np.ndarray:
    """Users whose counts all follow one level of activity, from mostly zeros to hundreds."""
    activity = random.lognormal(random.uniform(-0.5, 2.5), random.uniform(0.7, 1.6), (ROWS, 1))
    return random.poisson(activity * random.lognormal(0, 0.7, COLUMNS)).astype(float)


def ratings(random: Random, points: int = 5) -> np.ndarray:
    """Answers that follow one opinion, and often pile up at the ends of the scale."""
    opinions = correlated(random, random.uniform(0.6, 0.92)) + random.uniform(0, 0.6)
    return np.digitize(opinions, np.linspace(-1.5, 1.5, points + 1)[1:-1]).astype(float)


def separated(random: Random, k: int, apart: float = 6) -> tuple[np.ndarray, np.ndarray]:
    """Normal groups of unequal size, the two nearest being `apart` standard deviations apart."""
    centres = random.normal(size=(k, COLUMNS))
    gaps = np.linalg.norm(centres[:, None] - centres, axis=2)[np.triu_indices(k, 1)]
    labels = random.choice(k, ROWS, p=random.dirichlet(np.full(k, 10)))
    return centres[labels] * apart / gaps.min() + random.normal(size=(ROWS, COLUMNS)), labels


CONTINUUMS: dict[str, Callable[[Random], np.ndarray]] = {
    "normal": lambda random: correlated(random, random.uniform(0, 0.9)),
    "skewed": lambda random: np.exp(correlated(random, random.uniform(0, 0.9))),
    "uniform": lambda random: random.random((ROWS, COLUMNS)) * random.uniform(1, 3, COLUMNS),
    "counts": counts,
    "log counts": lambda random: np.log1p(counts(random)),
    "ratings": ratings,
    "yes or no": lambda random: ratings(random, 2),
}
