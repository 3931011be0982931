"""Made-up answers, features and logs with known groups."""

import numpy as np


def latent_answers(n: int, indicators: int, k: int, seed: int, sharpness: float = 1) -> np.ndarray:
    """Three-level answers from a latent class model with random profiles."""
    random = np.random.default_rng(seed)
    profiles = random.dirichlet(np.full(3, 1 / sharpness), (k, indicators))
    classes = random.choice(k, n, p=random.dirichlet(np.full(k, 5)))
    return (random.random((n, indicators, 1)) > profiles[classes].cumsum(axis=2)[..., :2]).sum(2)
