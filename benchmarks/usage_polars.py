"""The features of a Moodle log in Polars, in a file of its own so that it imports nothing else."""

import sys

import polars as pl

USER, KIND = "User full name", ["Component", "Event name"]


def features(path: str) -> pl.DataFrame:
    """Return sessions, active days, span and counts by user, from one scan of four columns."""
    time, day = pl.col("Time"), pl.col("Time").dt.date()
    log = pl.scan_csv(path).select(USER, *KIND, time.str.to_datetime("%d/%m/%y, %H:%M"))
    timing = log.group_by(USER).agg(
        sessions=(time.sort().diff() > pl.duration(minutes=30)).sum() + 1,
        days=day.n_unique(),
        span=(day.max() - day.min()).dt.total_days(),
    )
    timing, counts = pl.collect_all([timing, log.group_by(USER, *KIND).len()], engine="streaming")
    return timing.join(counts.pivot(KIND, index=USER, values="len").fill_null(0), on=USER)


if __name__ == "__main__":
    print(*features(sys.argv[1]).drop(USER).sum().row(0))
