"""Themes against labelled word lists, keyphrases against indexers', and speed against BERTopic."""

import random
import re
import tempfile
from collections.abc import Iterator
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd
from nltk.stem import PorterStemmer

import textclust
from benchmarks.harness import PEER_PYTHON, TEXTCLUST, process, reference, show
from textclust.text.keyphrases import keyphrases
from textclust.text.lexicon import penn_tags

TWELVE = [f"{language}{number}" for language in ("en", "zh") for number in range(1, 7)]
FRESH_SEEDS = range(100, 108)
"""Draws that no setting was chosen on."""
BERTOPIC = """
import sys
from pathlib import Path
from bertopic import BERTopic

texts = [path.read_text("utf-8").split() for path in sorted(Path(sys.argv[1]).iterdir())]
passages = [" ".join(words[at : at + 150]) for words in texts for at in range(0, len(words), 150)]
model = BERTopic()
model.fit_transform(passages)
model.get_topic_info().to_csv(sys.argv[2])
"""


def table(path: str) -> pd.DataFrame:
    return pd.read_csv(reference(path), keep_default_na=False)


def accuracy(words: pd.DataFrame, **options: object) -> float:
    words = words[["word", "category"]]
    return textclust.keywords(words, labels=words, stability=False, **options).scores["accuracy"]


def guided_accuracy(words: pd.DataFrame) -> float:
    """The share of the other words in the right theme, when ten of each theme are known."""
    themes = words.sample(frac=1, random_state=0).groupby("category")
    known = pd.concat(its.head(min(10, len(its) // 2)) for _, its in themes)
    result = textclust.keywords(words[["word"]], codebook=known, stability=False)
    rest = words.drop(known.index)
    return float(
        (rest["word"].map(result.members.set_index("id")["name"]) == rest["category"]).mean()
    )


def draws(path: str) -> Iterator[pd.DataFrame]:
    """Four to eleven categories of unequal size, like the fixed lists."""
    words = table(path)
    for seed in FRESH_SEEDS:
        chance = np.random.default_rng(seed)
        categories = chance.choice(
            words["category"].unique(), chance.integers(4, 12), replace=False
        )
        sizes = chance.integers(200, 700) * chance.dirichlet(np.full(len(categories), 3))
        shuffled = words.sample(frac=1, random_state=seed)
        yield pd.concat(
            shuffled[shuffled["category"] == category].head(max(int(size), 10))
            for category, size in zip(categories, sizes, strict=True)
        )


def papers() -> pd.DataFrame:
    found = table("keyphrases/csl/papers.csv")
    return found.assign(text=found["title"] + "。" + found["abstract"])


def themes() -> None:
    lists = dict(list(table("words/lists.csv").groupby("list")))
    peer = table("words/baseline_accuracy.csv").set_index("list")["bertopic_defaults"]
    ours = pd.Series({name: accuracy(lists[name]) for name in TWELVE})
    halves = f"English {ours[:6].mean():.3f}, Chinese {ours[6:].mean():.3f}"
    stored = f"BERTopic {peer[TWELVE].mean():.3f} (stored)"
    show(
        "Accuracy on twelve word lists, k unknown", f"{ours.mean():.3f} ({halves})", stored, "0.72"
    )
    corpora = {
        "many_small": (),
        "reviews": table("comments/edurabsa/reviews.csv")[["text"]],
        "abstracts": papers()[["text"]],
    }
    for (name, corpus), target in zip(corpora.items(), ("0.60", "0.50", "0.50"), strict=True):
        found = accuracy(lists[name], corpus=corpus)
        show(f"Accuracy on `{name}`", f"{found:.3f}", f"BERTopic {peer[name]:.3f} (stored)", target)
    for language, path in (("English", "words/battig.csv"), ("Chinese", "words/thuocl.csv")):
        found = np.mean([accuracy(words) for words in draws(path)])
        show(f"Accuracy on {len(FRESH_SEEDS)} fresh {language} lists", f"{found:.3f}")
    guided = np.mean([guided_accuracy(lists[name]) for name in TWELVE])
    show("Accuracy of the other words, ten known per theme", f"{guided:.3f}", target="0.75")


def passages() -> None:
    texts, book = table("coded/scrum/texts.csv"), reference("coded/scrum/codebook.csv")
    said, labels = texts[["id", "text"]], texts[["id", "codes"]].rename(columns={"codes": "label"})
    ways: dict[str, dict[str, object]] = {
        "no codebook": {},
        "definitions": {"codebook": book},
        "50 examples": {"codebook": book, "examples": labels.sample(50, random_state=0)},
    }
    for way, given in ways.items():
        ours = textclust.interviews(said, interview="id", labels=labels, stability=False, **given)
        peer = textclust.comments(said, labels=labels, **given).scores["kappa"]
        kappa = f"{ours.scores['kappa']:.3f}"
        show(f"Kappa on `scrum` as interviews, {way}", kappa, f"`comments` {peer:.3f}")


def f1_at_ten(texts: pd.DataFrame) -> float:
    """Mean over texts, after stemming, against all keywords whether or not the text holds them."""
    stem = cache(PorterStemmer().stem)

    def stemmed(phrases: list[str]) -> set[str]:
        return {" ".join(map(stem, re.findall(r"\w+", phrase.lower()))) for phrase in phrases}

    ours = map(stemmed, keyphrases(list(texts["text"])))
    theirs = (stemmed(keywords.split(";")) for keywords in texts["keywords"])
    pairs = zip(ours, theirs, strict=True)
    return float(np.mean([2 * len(one & other) / (len(one) + len(other)) for one, other in pairs]))


def phrases() -> None:
    inspec = f1_at_ten(table("keyphrases/inspec/test.csv"))
    show("Keyphrase F1@10 on Inspec", f"{inspec:.3f}", target="0.37")
    csl = f1_at_ten(papers().query("split == 'test'"))
    show("Keyphrase F1@10 on CSL (test half)", f"{csl:.3f}", target="0.22")


def write_texts(folder: Path, copies: int) -> Path:
    """The transcripts cut in 100. Further hundreds are cut from their turns shuffled."""
    paths = sorted(reference("transcripts/practitioners_en").iterdir())
    lines = [line for path in paths for line in path.read_text("utf-8").split("\n") if line.strip()]
    folder.mkdir()
    for copy in range(copies):
        for part, rows in enumerate(np.array_split(range(len(lines)), 100)):
            text = "\n\n".join(lines[row] for row in rows)
            (folder / f"{copy}-{part}.txt").write_text(text, "utf-8")
        random.Random(copy).shuffle(lines)
    return folder


def write_words(path: Path, count: int) -> Path:
    nouns = [word for word, tag in penn_tags().items() if tag[:2] == "NN" and word.islower()]
    path.write_text("\n".join(random.Random(0).sample(nouns, count)), "utf-8")
    return path


def speed(scratch: Path) -> None:
    def run(analysis: str, source: Path):
        return process([*TEXTCLUST, analysis, source, "--out", scratch / f"{source.stem}-report"])

    hundred = write_texts(scratch / "hundred", 1)
    ours = min((run("interviews", hundred) for _ in range(2)), key=lambda one: one.seconds)
    # Twice, like ours: its first run also compiles its libraries.
    theirs = [PEER_PYTHON, "-c", BERTOPIC, hundred, scratch / "topics.csv"]
    peer = min((process(theirs) for _ in range(2)), key=lambda one: one.seconds)
    show(
        "100 long texts, files to report",
        f"{ours.seconds:.1f} s, {ours.megabytes:.0f} MB ({peer.seconds / ours.seconds:.1f}x)",
        f"BERTopic {peer.seconds:.1f} s, {peer.megabytes:.0f} MB",
        "10x, under 1 GB",
    )
    large = run("interviews", write_texts(scratch / "thousand", 10))
    show("1,000 long texts", f"{large.seconds:.1f} s, {large.megabytes:.0f} MB", target="linear")
    for count in (2_000, 20_000):
        one = run("keywords", write_words(scratch / f"{count}.txt", count))
        show(f"{count:,} keywords", f"{one.seconds:.1f} s, {one.megabytes:.0f} MB", target="linear")


def main() -> None:
    themes()
    passages()
    phrases()
    with tempfile.TemporaryDirectory() as scratch:
        speed(Path(scratch))


if __name__ == "__main__":
    main()
