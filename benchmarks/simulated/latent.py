"""People in known latent classes, with indicators, covariates and outcomes."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

MEANS = np.array([[0, 0, 0, 0, 0, 0], [1, 1, 1, 1, 1, 1], [1, 1, 1, -1, -1, -1]]) * 1.2
CHANCES = np.array([[0.2] * 8, [0.8] * 8, [0.8] * 4 + [0.2] * 4])
LOGITS = np.array([[0, 0], [-0.4, 0.7], [-0.8, -0.5]])
"""Each class's constant, and its slope on a standard normal covariate."""
OUTCOMES = np.array([0.0, 1.0, 0.5])


@dataclass(frozen=True)
class Cohort:
    """Three classes that overlap: about one person in seven is likelier in another class."""

    classes: np.ndarray
    values: np.ndarray
    answers: np.ndarray
    covariate: np.ndarray
    outcome: np.ndarray


def priors(covariate: np.ndarray) -> np.ndarray:
    odds = np.exp(LOGITS[:, 0] + covariate[:, None] * LOGITS[:, 1])
    return odds / odds.sum(axis=1, keepdims=True)


def cohort(n: int, seed: int, missing: float = 0) -> Cohort:
    random = np.random.default_rng(seed)
    covariate = random.normal(size=n)
    classes = (random.random((n, 1)) > priors(covariate).cumsum(axis=1)[:, :2]).sum(axis=1)
    values = random.normal(MEANS[classes])
    answers = 1.0 * (random.random((n, CHANCES.shape[1])) < CHANCES[classes])
    for array in (values, answers):
        array[random.random(array.shape) < missing] = np.nan
    return Cohort(classes, values, answers, covariate, random.normal(OUTCOMES[classes]))


def profiles(n: int, columns: int, k: int, seed: int, spread: float = 1) -> np.ndarray:
    """Draw rows from classes with random shares, means and variances."""
    random = np.random.default_rng(seed)
    means, deviations = (
        random.normal(0, spread, (k, columns)),
        random.uniform(0.7, 1.3, (k, columns)),
    )
    classes = random.choice(k, n, p=random.dirichlet([5] * k))
    return random.normal(means[classes], deviations[classes])


def burnout_survey(n: int, seed: int) -> pd.DataFrame:
    """Draw five-point answers to three scales of four items. Each fourth item is reversed."""
    random = np.random.default_rng(seed)
    years = random.integers(1, 31, n)
    odds = np.exp(np.array([0, 0.3, -0.7]) + years[:, None] * np.array([0, -0.06, 0]))
    limits = (odds / odds.sum(axis=1, keepdims=True)).cumsum(axis=1)
    classes = (random.random((n, 1)) > limits[:, :2]).sum(axis=1)
    levels = np.array([[2.1, 3.9, 3.7], [4.0, 2.2, 2.9], [3.8, 3.9, 2.0]])
    traits = random.normal(levels[classes], 0.35)
    table = pd.DataFrame({"id": [f"T{number:04}" for number in range(1, n + 1)]})
    for scale, trait in zip(["exhaustion", "efficacy", "support"], traits.T, strict=True):
        for item in range(1, 5):
            answers = random.normal(trait, 0.7).round().clip(1, 5).astype(int)
            table[f"{scale}{item}"] = 6 - answers if item == 4 else answers
    return table.assign(
        years=years,
        school=random.choice(["primary", "secondary"], n),
        absence=random.normal(np.array([5, 9, 6])[classes], 2).round(1).clip(0),
        leaving=np.where(random.random(n) < np.array([0.1, 0.5, 0.25])[classes], "yes", "no"),
    )
