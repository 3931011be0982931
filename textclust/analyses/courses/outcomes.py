"""Step 2: the pass rate, the average grade and the average delay of each course and year."""

import pandas as pd

from textclust.analyses.courses import evidence
from textclust.readers.offerings import KEY

OUTCOMES = {"pass_rate": "pass rate", "avg_grade": "average grade", "avg_delay": "average delay"}


def outcomes_of(rows: pd.DataFrame, min_people: int) -> pd.DataFrame:
    """The pass rate is over attempts; the grade and the delay are over passes.

    Each is dropped by itself where it rests on too few people.
    """
    columns: dict[str, pd.Series] = {}
    for name, column in {
        "pass_rate": "passed",
        "avg_grade": "points",
        "avg_delay": "delay",
    }.items():
        found = _mean_of(rows[rows[column].notna() & (rows["count"] != 0)], column)
        found = found[~(found["people"] < min_people)]
        if name == "pass_rate":
            values = [
                100 * v for v in (found["mean"], *evidence.wilson(found["mean"], found["people"]))
            ]
        else:
            margin = evidence.mean_margin(found["variance"], found["people"])
            low, high = found["mean"] - margin, found["mean"] + margin
            if column == "points":
                # The user's own grades may be worth more than the scale's best.
                high = high.clip(upper=max(rows["top"].max(), rows[column].max()))
            values = [found["mean"], low.clip(lower=min(rows[column].min(), 0)), high]
        columns |= dict(zip((name, f"{name}_low", f"{name}_high"), values, strict=True))
        columns[f"{name}_people"] = found["people"]
    return pd.DataFrame(columns).astype(float).round(10)


def _mean_of(rows: pd.DataFrame, column: str) -> pd.DataFrame:
    """A student who sat several times is one person."""
    weight, value = rows["count"].fillna(1), rows[column]
    again = rows.duplicated([*KEY, "student"]) & (rows["student"] != "")
    terms = {"weight": weight, "sum": weight * value, "squares": weight * value**2}
    terms |= {"people": rows["count"].mask(again, 0), "averaged": rows["averaged"].astype(int)}
    sums = pd.DataFrame(terms).groupby([rows[key] for key in KEY]).sum(min_count=1)
    mean = sums["sum"] / sums["weight"]
    variance = (sums["squares"] - mean * sums["sum"]).clip(lower=0) / (sums["weight"] - 1)
    return sums.assign(mean=mean, variance=variance.where(sums["averaged"] == 0))
