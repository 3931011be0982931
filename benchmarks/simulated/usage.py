"""Made-up answers, features and logs with known groups."""

from collections.abc import Iterable
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow.csv


def latent_answers(n: int, indicators: int, k: int, seed: int, sharpness: float = 1) -> np.ndarray:
    """Three-level answers from a latent class model with random profiles."""
    random = np.random.default_rng(seed)
    profiles = random.dirichlet(np.full(3, 1 / sharpness), (k, indicators))
    classes = random.choice(k, n, p=random.dirichlet(np.full(k, 5)))
    return (random.random((n, indicators, 1)) > profiles[classes].cumsum(axis=2)[..., :2]).sum(2)


def planted_levels(n: int, seed: int, features: int = 9) -> tuple[pd.DataFrame, np.ndarray]:
    """Three patterns of levels with 10% noise. A fifth of users are random and labelled -1."""
    random = np.random.default_rng(seed)
    patterns = random.integers(3, size=(3, features))
    while min((patterns != np.roll(patterns, 1, axis=0)).sum(axis=1)) < features // 2:
        patterns = random.integers(3, size=(3, features))
    truth = random.choice([-1, 0, 1, 2], n, p=[0.2, *[0.8 / 3] * 3])
    slips = (random.random((n, features)) < 0.1) * random.integers(1, 3, (n, features))
    levels = (patterns[truth] + slips) % 3
    levels[truth < 0] = random.integers(3, size=((truth < 0).sum(), features))
    frame = pd.DataFrame(levels, columns=[f"f{i}" for i in range(1, features + 1)])
    return frame.rename_axis("user"), truth


def recovery(members: pd.DataFrame, truth: np.ndarray) -> tuple[float, float]:
    """The purity of the least pure group, and the share of planted users whose closest is right."""
    truth = truth[members["id"].astype(int)]
    table = pd.crosstab(members["group"], truth)
    right = members["closest"].map(table.idxmax(axis=1)) == truth
    return (table.max(axis=1) / table.sum(axis=1)).min(), right[truth >= 0].mean()


def one_activity_level(n: int, seed: int, features: int = 9) -> pd.DataFrame:
    """Counts that all follow how active each user is, and nothing else."""
    random = np.random.default_rng(seed)
    rates = np.outer(random.lognormal(0, 1, n), random.uniform(0.5, 15, features))
    return pd.DataFrame(random.poisson(rates)).add_prefix("count ").rename_axis("user")


# Moodle's component and event, and how often each kind of user does it in a session.
EVENTS = {
    ("System", "Course viewed"): (1.0, 1.0, 1.0),
    ("File", "Course module viewed"): (3.0, 0.3, 0.5),
    ("Page", "Course module viewed"): (1.5, 0.1, 0.2),
    ("Forum", "Discussion viewed"): (0.15, 2.5, 0.1),
    ("Forum", "Post created"): (0.01, 0.8, 0.01),
    ("Quiz", "Quiz attempt submitted"): (0.1, 0.03, 3.0),
    ("Assignment", "A submission has been submitted."): (0.25, 0.2, 0.1),
    ("User report", "Grade user report viewed"): (0.03, 0.05, 1.5),
}
KINDS = {"Steady readers": 22, "Discussers": 16, "Last-minute quizzers": 6}
"""Each kind of user, with its usual number of sessions."""
TERM_DAYS = 84


def moodle_events(users: range, seed: int, activity: float = 1) -> tuple[pd.DataFrame, np.ndarray]:
    """A log in Moodle's layout, and each user's kind. A tenth mix the kinds and are labelled -1."""
    random = np.random.default_rng([seed, users.start])
    n = len(users)
    truth = random.choice([0, 1, 2, -1], n, p=[0.36, 0.29, 0.25, 0.1])
    blend = np.where(truth[:, None] < 0, random.dirichlet([1, 1, 1], n), np.eye(3)[truth])
    usual = blend @ list(KINDS.values()) * activity * random.lognormal(0, 0.15, n)
    owner = np.repeat(np.arange(n), 1 + random.poisson(usual))
    first_day = (TERM_DAYS - 14) * blend[owner, 2]
    hour = 24 * random.integers(first_day, TERM_DAYS) + random.uniform(8, 22, len(owner))
    counts = random.poisson(blend[owner] @ np.array(list(EVENTS.values())).T)
    session, event = np.divmod(np.repeat(np.arange(counts.size), counts.ravel()), len(EVENTS))
    minute = (60 * hour[session] + random.uniform(0, 25, len(session))).astype(int)
    newest_first = np.argsort(-minute, kind="stable")
    minute, event, user = minute[newest_first], event[newest_first], owner[session][newest_first]
    minutes, which = np.unique(minute, return_inverse=True)
    moments = pd.Timestamp("2025-02-03") + pd.to_timedelta(minutes, "min")

    def pick(texts: Iterable[str], positions: np.ndarray) -> pd.Index:
        return pd.Index(list(texts)).take(positions)

    columns = {
        "Time": pick(moments.strftime("%d/%m/%y, %H:%M"), which),
        "User full name": pick(map(student, users), user),
        "Affected user": "-",
        "Event context": "Course: Statistics 1",
        "Component": pick((component for component, _ in EVENTS), event),
        "Event name": pick((name for _, name in EVENTS), event),
        "Description": pick((f"The user with id '{u}' acted in course '7'." for u in users), user),
        "Origin": "web",
        "IP address": "192.0.2.1",
    }
    return pd.DataFrame(columns), truth


def student(number: int) -> str:
    return f"Student {number:03}"


def write_large_log(path: Path, users: int = 50_000, events: int = 10_000_000) -> int:
    """About `events` rows, made a thousand users at a time. Returns their number."""
    activity, rows = events / users / 92, 0
    with path.open("wb") as file:
        for first in range(0, users, 1000):
            log, _ = moodle_events(range(first, min(first + 1000, users)), 0, activity)
            options = pyarrow.csv.WriteOptions(include_header=not first)
            pyarrow.csv.write_csv(pyarrow.table(log), file, options)
            rows += len(log)
    return rows


def main() -> None:
    folder = Path(__file__).parents[2] / "surveys" / "usage"
    users = range(1, 181)
    log, truth = moodle_events(users, seed=0, activity=0.7)
    log = log.drop(columns=["Affected user", "Event context", "Description", "IP address"])
    log.to_csv(folder / "log.csv", index=False, lineterminator="\n")
    random = np.random.default_rng(0)
    people = pd.DataFrame({"student": map(student, users), "label": np.array([*KINDS, ""])[truth]})
    people[truth >= 0].to_csv(folder / "labels.csv", index=False, lineterminator="\n")
    grade = random.normal(np.array([74, 70, 58, 66])[truth], 10).clip(0, 100).round().astype(int)
    works = random.random(len(users)) < np.array([0.2, 0.25, 0.65, 0.3])[truth]
    people[["student"]].assign(
        final_grade=grade,
        has_a_job=np.where(works, "yes", "no"),
        campus=random.choice(["north", "south"], len(users)),
    ).to_csv(folder / "students.csv", index=False, lineterminator="\n")


if __name__ == "__main__":
    main()
