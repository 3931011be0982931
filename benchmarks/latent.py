"""Latent classes and profiles: speed beside StepMix and scikit-learn, and coverage of intervals.

Name `classes`, `profiles` or `coverage` to run one part. StepMix is so slow that only --full gives
each set of answers all 13 models.
"""

import sys
import time
import warnings
from collections.abc import Callable, Sequence
from functools import partial

import numpy as np
import pandas as pd
from scipy.optimize import linear_sum_assignment
from sklearn.mixture import GaussianMixture

from benchmarks.harness import show, timed
from benchmarks.simulated import latent as simulated
from benchmarks.simulated.usage import latent_answers, one_activity_level
from textclust.algorithms import LatentClasses, LatentProfiles
from textclust.algorithms.latent.levels import cuts

ALL = range(3, 16)
SOME = (3, 7, 12)
SAMPLES = 500


def ours(answers: np.ndarray, k: int) -> float:
    return LatentClasses(k).fit(answers).log_likelihood_


def stepmix(
    answers: np.ndarray,
    k: int,
    starts: int = 20,
    steps: int = 1000,
    measurement: str = "categorical",
) -> float:
    from stepmix import StepMix

    model = StepMix(
        k,
        measurement=measurement,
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
    """Return the CPU seconds and the summed log-likelihood."""
    start = time.process_time()
    total = sum(fit(answers, k) for k in ks)
    return time.process_time() - start, total


def classes() -> None:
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


def profiles() -> None:
    """Time free variances, the one model that all three programs have."""

    def our_fit(rows: np.ndarray, k: int) -> float:
        return LatentProfiles(k, "free", n_init=20).fit(rows).log_likelihood_

    def mixture(rows: np.ndarray, k: int) -> float:
        model = GaussianMixture(k, covariance_type="diag", n_init=20, random_state=0)
        return model.fit(rows).score(rows) * len(rows)

    peers = {
        "GaussianMixture": (mixture, "4x"),
        "StepMix": (partial(stepmix, measurement="gaussian_diag"), "25x"),
    }
    data_sets = {
        "4 classes": simulated.profiles(1000, 8, 4, seed=20),
        "3 faint classes": simulated.profiles(1000, 8, 3, seed=21, spread=0.6),
        "5 classes far apart": simulated.profiles(1000, 8, 5, seed=22, spread=2),
    }
    for name, rows in data_sets.items():
        seconds, total = min(sweep(our_fit, rows, range(2, 7)) for _ in range(3))
        for peer, (fit, target) in peers.items():
            repeats = 3 if fit is mixture else 1
            theirs, their_total = min(sweep(fit, rows, range(2, 7)) for _ in range(repeats))
            show(
                f"Latent profiles, 1,000 x 8 with {name}, k = 2 to 6",
                f"{seconds:.3f} s ({theirs / seconds:.1f}x), summed log-likelihood {total:,.1f}",
                f"{peer}, 20 starts: {theirs:.2f} s, {their_total:,.1f}",
                f"{target}, no lower",
            )


def covered(kind: str, seed: int) -> pd.DataFrame:
    """Fit one simulated cohort, and set each estimate beside its true value."""
    people = simulated.cohort(1000, seed, missing=0.05)
    if kind == "answers":
        rows, model = people.answers, LatentClasses(3)
    else:
        rows, model = people.values, LatentProfiles(3, kind)

    def matched(labels: np.ndarray) -> np.ndarray:
        return linear_sum_assignment(pd.crosstab(labels, people.classes), maximize=True)[1]

    def slopes(frame: pd.DataFrame, true: np.ndarray, name: str) -> pd.DataFrame:
        truth = simulated.LOGITS[true[1:], 1] - simulated.LOGITS[true[0], 1]
        return frame[(frame["kind"] == "logit") & (frame["column"] == 1)].assign(
            kind=name, truth=truth
        )

    true = matched(model.fit_predict(rows))
    found = model.estimates().query("answer != 0")
    shares = simulated.priors(np.random.default_rng(0).normal(size=200_000)).mean(axis=0)
    truths = {
        "share": shares[true],
        "probability": simulated.CHANCES[true].T.ravel(),
        "mean": simulated.MEANS[true].T.ravel(),
        "sd": 1,
    }
    parts = [part.assign(truth=truths[name]) for name, part in found.groupby("kind")]
    outcomes = model.outcome_means(people.outcome)
    plain = pd.Series(people.outcome).groupby(model.labels_).mean().to_numpy()
    parts.append(outcomes.assign(kind="outcome", truth=simulated.OUTCOMES[true], plain=plain))
    parts.append(slopes(model.covariate_effects(people.covariate), true, "three-step logit"))
    true = matched(model.fit_predict(rows, covariates=people.covariate))
    return pd.concat([*parts, slopes(model.estimates(), true, "logit")])


def coverage() -> None:
    for kind in ("answers", "equal", "free"):
        found = pd.concat([covered(kind, seed) for seed in range(SAMPLES)], ignore_index=True)
        inside = found["truth"].between(found["low"], found["high"]).groupby(found["kind"]).mean()
        means = found[found["kind"] == "outcome"].groupby("truth")[["estimate", "plain"]].mean()
        gap, model = (
            means.loc[1] - means.loc[0],
            "answers" if kind == "answers" else f"{kind} variances",
        )
        show(
            f"Coverage of 95% intervals, {model}, {SAMPLES} samples of 1,000",
            ", ".join(f"{name} {share:.1%}" for name, share in inside.items()),
            target="92 to 98%",
        )
        show(
            f"A true gap of 1 in an outcome, {model}",
            f"{gap['estimate']:.3f}",
            f"By likeliest class: {gap['plain']:.3f}",
            "within 0.05",
        )


def main() -> None:
    parts = [classes, profiles, coverage]
    for part in [part for part in parts if part.__name__ in sys.argv] or parts:
        part()


if __name__ == "__main__":
    main()
