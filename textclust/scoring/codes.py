"""Agreement between two codings of the same texts, where a text can have any number of codes.

A coding is an array of booleans with a row per text and a column per code.
"""

import numpy as np
import pandas as pd


def kappas(predicted: np.ndarray, truth: np.ndarray) -> np.ndarray:
    """Return Cohen's kappa of each predicted code (rows) with each true one; 0 if constant."""
    both = predicted.T.astype(float) @ truth / len(truth)
    positives, actual = predicted.mean(axis=0)[:, None], truth.mean(axis=0)
    return np.asarray(
        2
        * (both - positives * actual)
        / np.maximum(positives + actual - 2 * positives * actual, 1e-12)
    )


def by_code(predicted: np.ndarray, truth: np.ndarray) -> pd.DataFrame:
    """For codes in one order: each one's true `texts`, `kappa`, `precision`, `recall`, `f1`."""
    both, positives, actual = (
        pd.Series(coding.sum(axis=0)) for coding in (predicted & truth, predicted, truth)
    )
    return pd.DataFrame(
        {
            "texts": actual,
            "kappa": np.diag(kappas(predicted, truth)),
            "precision": both / positives,
            "recall": both / actual,
            "f1": 2 * both / (positives + actual),
        }
    )
