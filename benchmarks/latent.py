"""Latent classes beside StepMix, which is so slow that only --full gives each set all 13 models."""

import sys
import time
import warnings
from collections.abc import Callable, Sequence

import numpy as np

from benchmarks.harness import show, timed
from benchmarks.simulated.usage import latent_answers, one_activity_level
from textclust.algorithms.latent import LatentClasses
from textclust.algorithms.latent.levels import cuts

ALL = range(3, 16)
SOME = (3, 7, 12)


def ours(answers: np.ndarray, k: int) -> float:
    return LatentClasses(k).fit(answers).log_likelihood_


def stepmix(answers: np.ndarray, k: int, starts: int = 20, steps: int = 1000) -> float:
    from stepmix import StepMix

    model = StepMix(
        k,
        measurement="categorical",
        n_init=starts,
        max_iter=steps,
        random_state=0,
        verbose=0,
        progress_bar=0,
    )
    with warnings.catch_warnings(action="ignore"):
        return model.fit(answers).score(answers) * len(answers)


def sweep(
    fit: Callable[[np.ndarray, int], float], answers: np.ndarray, ks: Sequence[int]
) -> tuple[float, float]:
    """Seconds, and the summed log-likelihood."""
    start = time.perf_counter()
    total = sum(fit(answers, k) for k in ks)
    return time.perf_counter() - start, total


def main() -> None:
    counts = one_activity_level(661, seed=12).to_numpy().T
    data_sets = {
        "5 classes": latent_answers(661, 9, 5, seed=10),
        "8 faint classes": latent_answers(661, 9, 8, seed=11, sharpness=0.5),
        "a continuum": np.column_stack([np.searchsorted(cuts(c), c) for c in counts]),
    }
    for number, (name, answers) in enumerate(data_sets.items()):
        ks = ALL if "--full" in sys.argv or not number else SOME
        (seconds, total), (theirs, their_total) = (sweep(f, answers, ks) for f in (ours, stepmix))
        show(
            f"Latent classes, 661 x 9 with {name}, k = {'3 to 15' if ks == ALL else '3, 7, 12'}",
            f"{seconds:.2f} s ({theirs / seconds:.0f}x), summed log-likelihood {total:,.1f}",
            f"StepMix, 20 starts: {theirs:.1f} s, {their_total:,.1f}",
            "60x, no lower",
        )

    large = latent_answers(100_000, 30, 6, seed=13)
    seconds, total = sweep(ours, large, [6])
    theirs, their_total = sweep(
        lambda answers, k: stepmix(answers, k, starts=1, steps=50), large, [6]
    )
    show(
        "Latent classes, 100,000 x 30, k = 6",
        f"{seconds:.1f} s with 32 starts, log-likelihood {total:,.0f}",
        f"StepMix, 1 start of 50 steps at most: {theirs:.1f} s, {their_total:,.0f}",
    )
    seconds = timed(lambda: ours(large, 15))
    show("Latent classes, 100,000 x 30, k = 15 where 6 are real", f"{seconds:.0f} s")


if __name__ == "__main__":
    main()
