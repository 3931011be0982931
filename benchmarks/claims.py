"""How often a report claims what is not there, and how far chance decides its groups."""

from collections import Counter
from itertools import combinations

import numpy as np
import pandas as pd
from sklearn.metrics import adjusted_rand_score

from benchmarks.classrooms import stains, views
from benchmarks.harness import reference, show
from benchmarks.simulated.courses import EXAMPLE
from textclust.algorithms.density import db_kmeans
from textclust.analyses.classrooms.ensembles import k_means_ensemble, k_votes, pooled_k
from textclust.analyses.courses.figures import figures_of
from textclust.analyses.courses.inputs import read
from textclust.analyses.courses.options import CoursesOptions
from textclust.analyses.courses.trajectories import trajectories_of
from textclust.readers.tables import TableReader
from textclust.scoring.vote import elected
from textclust.text.encoder import encoder
from textclust.text.models import ENGLISH
from textclust.text.spaces import centred

STUDIES = 100
FIRST_SEED = 1000
"""Past the seeds that the tests use, and that any setting was chosen on."""
ROUNDING = 0.05
"""About the mean distance between a text's 8-bit unit vectors on Linux and on Windows."""
NOISE = {
    "60 courses, 5 years, 12 people": {},
    "12 courses, 3 years, 8 people": {"courses": 12, "years": 3, "people": 8},
    "30 courses, 2 years": {"courses": 30, "years": 2},
    "courses at different levels, a fifth of the years missing": {"spread": 0.1, "missing": 0.2},
    "40 people, and cohorts that differ by 8 points": {"people": 40, "wobble": 0.08},
}
FALLS = {
    "30 points, 12 people": {"fall": 0.3},
    "20 points, 12 people": {"fall": 0.2},
    "20 points, 30 people": {"fall": 0.2, "people": 30},
    "20 points, 30 people, courses at different levels": {"fall": 0.2, "people": 30, "spread": 0.1},
    "30 points, 30 people, 12 courses": {"fall": 0.3, "people": 30, "courses": 12},
}


def evaluations(seed, courses=60, years=5, people=12, fall=0, spread=0, wobble=0, missing=0):
    """Counts of one question. The first third of the courses fall evenly by `fall`."""
    random = np.random.default_rng(seed)
    chances = random.normal(0.72, spread, (courses, 1)) + random.normal(0, wobble, (courses, years))
    chances[: courses // 3] -= np.linspace(0, fall, years)
    sizes = 5 + random.poisson(people - 5, chances.shape)
    positive = random.binomial(sizes, chances.clip(0.02, 0.98))
    index = pd.MultiIndex.from_product(
        [[f"C{number:03}" for number in range(courses)], range(2020, 2020 + years)],
        names=["course", "year"],
    )
    counts = {"question": "Teaching", "n1": (sizes - positive).ravel(), "n2": positive.ravel()}
    return pd.DataFrame(counts, index).reset_index()[random.random(len(index)) >= missing]


def trajectories(table):
    options = CoursesOptions(files=table, answers="1..2", stability=False)
    return trajectories_of(figures_of(read(options, TableReader()), 5), options)[0]


def is_trend(name):
    return name.startswith(("Improving", "Falling"))


def changes(found):
    """Each group's last median less its first. Ten points of it would name a trend by size."""
    return np.array([line.dropna().iloc[[0, -1]] @ [-1, 1] for _, line in found.medians.iterrows()])


def holds_the_fallen(found, groups):
    """Whether most of the courses that fell are in these groups."""
    return np.isin(found.labels[: len(found.labels) // 3], np.flatnonzero(groups)).mean() > 0.5


def fall_is_named(found):
    return holds_the_fallen(found, [name.startswith("Falling") for name in found.names])


def trends(studies=STUDIES):
    seeds = range(FIRST_SEED, FIRST_SEED + studies)
    for kind, design in NOISE.items():
        found = [trajectories(evaluations(seed, **design)) for seed in seeds]
        named = [is_trend(name) for one in found for name in one.names]
        by_size = np.concatenate([abs(changes(one)) >= 0.1 for one in found])
        show(
            f"Groups named as trends in noise: {kind}",
            f"{sum(named)} of {len(named)} ({np.mean(named):.1%})",
            f"By size alone: {by_size.mean():.0%}",
            "at most 5%",
        )
    for kind, design in FALLS.items():
        found = [trajectories(evaluations(seed, **design)) for seed in seeds]
        show(
            f"A fall in a third of the courses is named: {kind}",
            f"{sum(map(fall_is_named, found))} of {studies}",
            f"By size alone: {sum(holds_the_fallen(one, changes(one) <= -0.1) for one in found)}",
        )


def lowest_ari(groupings):
    return min(adjusted_rand_score(*pair) for pair in combinations(groupings, 2))


def styles(studies=20, seeds=10):
    """The second figure shows what is left of chance in the vote, whose own seed is fixed."""
    lowest, redrawn = [], 0
    for draw in range(100, 100 + studies):
        rows = views(stains().sample(250, random_state=draw))
        ks = [elected(pooled_k(k_votes(rows, seed))) for seed in range(seeds)]
        lowest.append(lowest_ari(k_means_ensemble(rows, ks[0], s).labels for s in range(seeds)))
        redrawn += len(set(ks)) == 1
    measure = f"Lowest ARI across {seeds} seeds, in {studies} samples of 250 COPUS sessions"
    show(measure, f"{min(lowest):.2f} (median {np.median(lowest):.2f})", target="0.8")
    show("Of those, samples whose k holds if the vote is redrawn too", f"{redrawn} of {studies}")


def theme_counts(vectors, draws):
    """The numbers of themes found when each vector is moved as far as rounding moves it."""
    size = ROUNDING / np.sqrt(vectors.shape[1])
    noises = np.random.default_rng(FIRST_SEED).normal(0, size, (draws, *vectors.shape))
    return Counter(int(db_kmeans(centred(vectors + noise)).max()) + 1 for noise in noises)


def demo_comments():
    return sorted(set(pd.read_csv(EXAMPLE / "evaluations.csv")["comments"].dropna()))


def themes(samples=20, draws=10):
    found = theme_counts(centred(encoder(ENGLISH)(demo_comments())), 100)
    show("Themes in the demo's comments, in 100 draws of rounding noise", str(dict(found)))
    reviews = pd.read_csv(reference("comments/edurabsa/reviews.csv"))["text"].drop_duplicates()
    same = 0
    for draw in range(samples):
        texts = list(reviews.sample(50 + 15 * draw, random_state=FIRST_SEED + draw))
        same += max(theme_counts(centred(encoder(ENGLISH)(texts)), draws).values())
    measure = f"Draws of that noise that give the usual k, in {samples} sets of real reviews"
    show(measure, f"{same} of {samples * draws}")


def main():
    trends()
    styles()
    themes()


if __name__ == "__main__":
    main()
