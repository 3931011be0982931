"""Open answers against people's codes, the preset against labelled reviews, and speed."""

import random
import tempfile
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import cohen_kappa_score

import textclust
from benchmarks.harness import PEER_PYTHON, TEXTCLUST, process, reference, show
from textclust.scoring.codes import kappas
from textclust.text.coding import features
from textclust.text.coding.clauses import clauses_of
from textclust.text.encoder import encoder
from textclust.text.vectors import model_for

FIRST = ("anes", "proctor_n3", "scrum", "ta")
"""The sets that chose the first settings. Later changes were compared on all seven."""
OTHERS = ("proctor_q5", "sight", "asap")
EXAMPLES, DRAWS = 50, 5
BERTOPIC = """
import sys
import pandas as pd
from bertopic import BERTopic

texts = pd.read_csv(sys.argv[1], keep_default_na=False)["text"].tolist()
language = "multilingual" if "asap" in sys.argv[1] else "english"
pd.Series(BERTopic(language=language).fit_transform(texts)[0]).to_csv(sys.argv[2], index=False)
"""


def table(path: str) -> pd.DataFrame:
    return pd.read_csv(reference(path), keep_default_na=False, dtype=str)


@cache
def remembering(model: str):
    """An encoder that reads each clause once, for the many runs on one set."""
    known: dict[str, np.ndarray] = {}

    def encode(texts):
        if new := [text for text in texts if text not in known]:
            known.update(zip(new, encoder(model)(new), strict=True))
        return np.array([known[text] for text in texts])

    return encode


class CodedSet:
    def __init__(self, name: str) -> None:
        self.name, self.texts = name, table(f"coded/{name}/texts.csv")
        self.codebook = table(f"coded/{name}/codebook.csv")
        codes = self.texts["codes"].str.get_dummies(";")
        self.truth = codes[self.codebook["theme"]].to_numpy(bool)

    def ours(self, **options: object) -> pd.DataFrame:
        """Through the whole analysis, masking included."""
        codings = textclust.comments(self.texts[["id", "text"]], **options).tables["codings"]
        return pd.crosstab(codings["id"], codings["theme"]).reindex(self.texts["id"]) > 0

    def kappa(self, given: np.ndarray, rows: np.ndarray | slice = slice(None)) -> float:
        pairs = zip(given[rows].T, self.truth[rows].T, strict=True)
        return float(np.nanmean([cohen_kappa_score(*pair, labels=[0, 1]) for pair in pairs]))

    def by_name(self, **options: object) -> np.ndarray:
        given = self.ours(codebook=self.codebook, **options)
        return given.reindex(columns=self.codebook["theme"], fill_value=False).to_numpy()

    def best_fit(self, given: pd.DataFrame) -> float:
        return self.kappa(given.to_numpy()[:, kappas(given.to_numpy(), self.truth).argmax(axis=0)])

    def found(self) -> tuple[float, float]:
        with tempfile.TemporaryDirectory() as scratch:
            topics = Path(scratch, "topics.csv")
            process(
                [PEER_PYTHON, "-c", BERTOPIC, reference(f"coded/{self.name}/texts.csv"), topics]
            )
            theirs = pd.get_dummies(pd.read_csv(topics)["0"])
        return self.best_fit(self.ours()), self.best_fit(theirs)

    def defined(self) -> tuple[float, float]:
        if not self.codebook["definition"].any():
            return np.nan, np.nan
        texts = self.texts["text"].tolist()
        encode = remembering(model_for(texts))
        codes = encode((self.codebook["theme"] + ": " + self.codebook["definition"]).tolist())
        likeness = encode(texts) @ codes.T / np.linalg.norm(codes, axis=1)
        return self.kappa(self.by_name()), self.kappa(likeness == likeness.max(1, keepdims=True))

    def taught(self) -> tuple[float, float]:
        vectorizer = TfidfVectorizer(analyzer="char_wb", ngram_range=(2, 5), sublinear_tf=True)
        letters, scores = vectorizer.fit_transform(self.texts["text"]), []
        # Other draws than those that the settings were chosen on.
        for seed in range(100, 100 + DRAWS):
            order = np.random.default_rng(seed).permutation(len(self.texts))
            seen, rest = order[:EXAMPLES], order[EXAMPLES:]
            examples = self.texts.iloc[seen][["id", "codes"]].rename(columns={"codes": "label"})
            theirs = np.zeros_like(self.truth)
            for code, truth in enumerate(self.truth[seen].T):
                if truth.any() and not truth.all():
                    model = LogisticRegression(class_weight="balanced")
                    odds = model.fit(letters[seen], truth).decision_function(letters)
                    # As often as in the examples: at a probability of a half it gives few codes.
                    theirs[:, code] = odds >= np.quantile(odds, 1 - truth.mean())
            scores.append(
                [self.kappa(its, rest) for its in (self.by_name(examples=examples), theirs)]
            )
        return tuple(np.mean(scores, axis=0))


def agreement(measures: tuple[str, ...] = ("found", "defined", "taught")) -> None:
    rows = {
        "found": ("no codebook", "BERTopic", "0.43"),
        "defined": ("definitions", "Nearest definition", "0.40"),
        "taught": (f"{EXAMPLES} examples", "TF-IDF and logistic regression", "0.53"),
    }
    sets = [CodedSet(name) for name in (*FIRST, *OTHERS)]
    for measure in measures:
        given, peer, target = rows[measure]
        ours, theirs = pd.DataFrame({one.name: getattr(one, measure)() for one in sets}).to_numpy()
        each = ", ".join(f"{one.name} {kappa:.2f}" for one, kappa in zip(sets, ours, strict=True))
        halves = [np.nanmean(half) for half in np.split(ours, [len(FIRST)])]
        show(
            f"Kappa with {given}",
            f"{np.nanmean(ours):.3f} (first four {halves[0]:.3f}, others {halves[1]:.3f}; {each})",
            f"{peer} {np.nanmean(theirs):.3f}",
            target,
        )


def preset() -> None:
    """The preset's cut was chosen on these reviews."""
    gold, reviews = table("comments/edurabsa/topics.csv"), table("comments/edurabsa/reviews.csv")
    reviews = reviews[reviews["id"].isin(gold["id"])][["id", "text"]]
    gold = gold[gold["topic"] != ""].rename(columns={"topic": "theme"})
    ours = textclust.comments(reviews, preset="courses").tables["codings"]
    ours = ours[ours["theme"].isin(gold["theme"])]
    both = ours.merge(gold, on=["id", "theme"])
    everything = 2 * len(gold) / (len(gold) + len(reviews) * gold["theme"].nunique())
    f1 = 2 * len(both) / (len(ours) + len(gold))
    show("Micro-F1 of the preset's topics", f"{f1:.3f}", f"Every topic {everything:.3f}", "0.65")
    plain = both[both["tone_y"].isin(["positive", "negative"])]
    right, usual = (
        (plain["tone_x"] == plain["tone_y"]).mean(),
        (plain["tone_y"] == "positive").mean(),
    )
    show("Tones that are right", f"{right:.1%}", f"Always positive {usual:.1%}", "85%")


def write_comments(path: Path, count: int) -> Path:
    """Two clauses of the reviews each, spliced at a word so that hardly any clause repeats."""
    texts, chance = table("comments/edurabsa/reviews.csv")["text"], random.Random(0)
    clauses = [clause.split() for text in texts for clause in clauses_of(text)]

    def spliced() -> str:
        one, other = chance.sample(clauses, 2)
        return " ".join([*one[: len(one) // 2 + 1], *other[len(other) // 2 :]]).rstrip(".") + "."

    pd.DataFrame({"text": [f"{spliced()} {spliced()}" for _ in range(count)]}).to_csv(
        path, index=False
    )
    return path


def speed(scratch: Path) -> None:
    reviews = reference("comments/edurabsa/reviews.csv")
    commands = (
        [*TEXTCLUST, "comments", reviews, "--out", scratch / "reviews"],
        [PEER_PYTHON, "-c", BERTOPIC, reviews, scratch / "topics.csv"],
    )
    ours, peer = (min((process(c) for _ in range(2)), key=lambda r: r.seconds) for c in commands)
    show(
        "2,500 reviews, command to report",
        f"{ours.seconds:.1f} s, {ours.megabytes:.0f} MB ({peer.seconds / ours.seconds:.1f}x)",
        f"BERTopic's fit {peer.seconds:.1f} s, {peer.megabytes:.0f} MB",
        "2.5x",
    )
    for count in (10_000, 100_000):
        source = write_comments(scratch / f"{count}.csv", count)
        run = process([*TEXTCLUST, "comments", source, "--out", scratch / str(count)])
        figures = f"{run.seconds:.0f} s, {run.megabytes:.0f} MB"
        show(f"{count:,} comments", figures, target="linear, under 2 GB")


def main() -> None:
    features.encoder = remembering
    agreement()
    preset()
    with tempfile.TemporaryDirectory() as scratch:
        speed(Path(scratch))


if __name__ == "__main__":
    main()
