"""Agreement between two codings of the same texts, where a text can have any number of codes.

A coding is an array of booleans with a row per text and a column per code.
"""

import numpy as np
import pandas as pd


def kappas(given: np.ndarray, truth: np.ndarray) -> np.ndarray:
    """Cohen's kappa of each given code (rows) with each true one; 0 where neither ever varies."""
    both = given.T.astype(float) @ truth / len(truth)
    ours, theirs = given.mean(axis=0)[:, None], truth.mean(axis=0)
    return np.asarray(
        2 * (both - ours * theirs) / np.maximum(ours + theirs - 2 * ours * theirs, 1e-12)
    )


def by_code(given: np.ndarray, truth: np.ndarray) -> pd.DataFrame:
    """For codes in one order: each one's true `texts`, `kappa`, `precision`, `recall`, `f1`."""
    both, ours, theirs = (pd.Series(its.sum(axis=0)) for its in (given & truth, given, truth))
    return pd.DataFrame(
        {
            "texts": theirs,
            "kappa": np.diag(kappas(given, truth)),
            "precision": both / ours,
            "recall": both / theirs,
            "f1": 2 * both / (ours + theirs),
        }
    )
