"""How well two observers of one session agree: Cohen's kappa over its intervals and codes."""

from itertools import combinations

import numpy as np
import pandas as pd
from sklearn.metrics import cohen_kappa_score

from textclust.analyses.classrooms.styles import label
from textclust.result import About, Column, Result, Score, Table
from textclust.wording import counted

GOOD = 0.8
READING = f"1 is perfect and 0 is chance; observers are usually trained to above {GOOD}."


def kappa(first: np.ndarray, second: np.ndarray) -> tuple[float, float]:
    """Percent agreement and kappa of two sets of ticks. Kappa is NaN if neither ever varies."""
    both = ~np.isnan(first + second)
    first, second = first[both] > 0, second[both] > 0
    if not both.any():
        return np.nan, np.nan
    varies = 0 < first.sum() + second.sum() < 2 * len(first)
    return 100 * (first == second).mean(), cohen_kappa_score(first, second) if varies else np.nan


def with_observer_agreement(result: Result, codes: pd.DataFrame) -> Result:
    """Add the kappas of the sessions that several observers coded, if there are any."""
    ticks = codes.drop(index=0, level="interval", errors="ignore")
    observers = ticks.index.droplevel("interval").unique().to_frame(index=False)
    pairs = {}
    for session, names in observers[observers.duplicated("session", keep=False)].groupby("session"):
        for one, other in combinations(names["observer"], 2):
            pairs[session, one, other] = ticks.loc[session, one].align(
                ticks.loc[session, other], "inner"
            )
    if not pairs:
        return result
    first, second = (np.vstack([pair[side] for pair in pairs.values()]) for side in (0, 1))
    by_pair = pd.DataFrame(
        [(*who, len(a), *kappa(a.to_numpy(), b.to_numpy())) for who, (a, b) in pairs.items()],
        columns=["session", "observer", "other_observer", "intervals", "agreement", "kappa"],
    )
    by_code = pd.DataFrame(
        [(label(code), *kappa(first[:, at], second[:, at])) for at, code in enumerate(ticks)],
        columns=["code", "agreement", "kappa"],
    )
    overall = float(kappa(first, second)[1])
    if np.isnan(overall):
        return result
    sessions, weak = (
        counted(by_pair["session"].nunique(), "session"),
        (by_pair["kappa"] < GOOD).sum(),
    )
    return result.extended(
        summary=[
            f"In the {sessions} coded twice, the observers agree at a kappa of {overall:.2f}"
            + (f"; {counted(weak, 'pair')} fell below {GOOD}." if weak else ".")
        ],
        scores=[Score("kappa", overall, f"Agreement of observers: {READING}", "Cohen's kappa")],
        tables=[
            Table(
                name,
                title,
                table,
                f"Kappa: {READING}",
                columns=[Column("agreement", format="percent"), *table],
                about=About.MEMBERS,
                reader="checks",
            )
            for name, title, table in [
                ("observers", "Observers, by session", by_pair),
                ("observers_by_code", "Observers, by code", by_code),
            ]
        ],
        methods=[
            f"For {sessions} with several observers, their percentages were averaged and Cohen's "
            "kappa was computed over all intervals and codes."
        ],
    )
