"""Usage patterns: how well planted ones are found, and a large log beside pandas."""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd

import textclust
from benchmarks.harness import TEXTCLUST, process, show
from benchmarks.simulated.usage import one_activity_level, planted_levels, recovery, write_large_log

USER, TIME, KIND = "User full name", "Time", ["Component", "Event name"]
SEEDS = range(200, 220)


def features_in_pandas(path: str, tuned: bool) -> pd.DataFrame:
    """The same features as ours. Tuned, it reads only the columns that they need."""
    log = pd.read_csv(path, usecols=[USER, TIME, *KIND] if tuned else None)
    log[TIME] = pd.to_datetime(log[TIME], format="%d/%m/%y, %H:%M")
    log = log.sort_values([USER, TIME])
    log["begins"] = ~(log.groupby(USER)[TIME].diff() <= pd.Timedelta(minutes=30))
    log["day"] = log[TIME].dt.normalize()
    users = log.groupby(USER)
    timing = users.agg(sessions=("begins", "sum"), days=("day", "nunique"))
    timing["span"] = (users["day"].max() - users["day"].min()).dt.days
    counts = log.groupby([USER, *KIND]).size().unstack(KIND, fill_value=0)
    return pd.concat([timing, counts], axis=1)


def planted() -> None:
    found = []
    for seed in SEEDS:
        table, truth = planted_levels(661, seed)
        found.append(recovery(textclust.usage(features=table, stability=False).members, truth))
    measures = {"purity of the least pure group": 0.97, "closest is right": 0.95}
    for (measure, target), (_, values) in zip(
        measures.items(), pd.DataFrame(found).items(), strict=True
    ):
        figures = f"mean {values.mean():.1%}, worst {values.min():.1%}"
        show(f"Usage, {len(SEEDS)} planted sets: {measure}", figures, "", f"{target:.0%}")


def continuum() -> None:
    tables = (one_activity_level(661, seed) for seed in SEEDS)
    verdicts = [textclust.usage(features=t, stability=False).scores["structure"] for t in tables]
    figure = f"{verdicts.count('distinct')} of {len(SEEDS)}"
    show("Usage, one level of activity: called distinct", figure, "", "5% at most")


def large_log() -> None:
    with TemporaryDirectory() as folder:
        log = Path(folder) / "log.csv"
        events = write_large_log(log)
        ours = process([*TEXTCLUST, "usage", log, "--out", Path(folder) / "report"])
        features, plain, tuned = (
            process([sys.executable, "-m", "benchmarks.usage", how, log])
            for how in ("ours", "plain", "tuned")
        )
    show(
        f"Usage, {events / 1e6:.1f} million Moodle events of 50,000 users",
        f"whole report {ours.seconds:.1f} s, {ours.megabytes:,.0f} MB; "
        f"features only {features.seconds:.1f} s",
        f"pandas, features only: {plain.seconds:.1f} s, {plain.megabytes:,.0f} MB; "
        f"reading four columns only: {tuned.seconds:.1f} s, {tuned.megabytes:,.0f} MB",
        "no slower, under 1,500 MB",
    )


def main() -> None:
    planted()
    continuum()
    large_log()


if __name__ == "__main__":
    if sys.argv[1:2] == ["ours"]:
        # Imported here, so that pandas' runs do not pay for it.
        from textclust.analyses.usage import analysis

        analysis.read(analysis.UsageOptions(files=sys.argv[2]), analysis.TableReader())
    elif sys.argv[1:]:
        features_in_pandas(sys.argv[2], tuned=sys.argv[1] == "tuned")
    else:
        main()
