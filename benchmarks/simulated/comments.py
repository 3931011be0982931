"""A made-up survey on why students miss lectures: the example of `comments`."""

from pathlib import Path

import numpy as np
import pandas as pd

FOLDER = Path(__file__).parents[2] / "surveys" / "comments"
WHY, HELP = "Why do you miss lectures?", "What would help you to attend?"
THEMES = {
    "Paid work": (
        "The student has a job or work shifts.",
        "My shifts at work clash with classes | I have to work to pay the rent | My employer "
        "changes my hours every week | I work late and cannot get up | I have a part-time job",
        "A bursary, so that I could work fewer hours | Free days that I can keep for my job",
    ),
    "Travel": (
        "The journey to campus is long, costly or unreliable.",
        "The commute takes two hours | Train tickets cost too much | The bus is often late or "
        "cancelled | I live a long way from campus | There is nowhere to park",
        "A cheaper bus pass | More parking on campus | A shuttle from the station",
    ),
    "Recordings": (
        "The student watches recorded lectures online instead.",
        "I watch the recordings instead | Everything is online anyway | I prefer videos that I "
        "can pause | The recorded version is easier to follow",
        "",
    ),
    "Dull lectures": (
        "Lectures are boring, or add nothing to the slides.",
        "The lecturer only reads the slides | Lectures are boring | I learn nothing by sitting "
        "there | Nobody asks us anything for two hours",
        "More discussion and fewer slides | Livelier lectures with real examples",
    ),
    "Health": (
        "Illness, anxiety or other problems of health.",
        "I was ill for several weeks | My anxiety is bad in crowded rooms | I have a chronic "
        "illness | I have been struggling with my mental health",
        "Shorter waits for counselling | More support for mental health",
    ),
    "Timetable": (
        "Classes are too early, too late or far apart in the timetable.",
        "Classes start too early in the morning | My timetable has five-hour gaps | Two of my "
        "classes are at the same time | Evening classes end too late",
        "Later starts in the morning | A timetable without long gaps",
    ),
}
ENDINGS = ("", " Please.", " That is all.", " It would matter a lot.", " Others say so too.")
OPENINGS = ("", "", "", "Honestly, ", "Mostly because ", "This term ")


def survey(count: int = 240, seed: int = 0) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The export, and each respondent's true themes. Commuters mention travel more."""
    random, rows, labels = np.random.default_rng(seed), [], []

    def said(themes, part):
        pools = (THEMES[theme][part].split(" | ") for theme in themes if THEMES[theme][part])
        return " ".join(f"{random.choice(pool)}." for pool in pools)

    for number in range(1, count + 1):
        commutes = random.random() < 0.4
        odds = np.array([3, 7 if commutes else 1, 2.5, 2, 1, 2])
        own = random.choice([*THEMES], random.choice([1, 1, 2]), False, odds / odds.sum()).tolist()
        own = own if random.random() > 0.06 else []
        why, opening = said(own, 1) or "No comment", random.choice(OPENINGS) if own else ""
        why = opening + (why[0].lower() + why[1:] if opening and why[1] != " " else why)
        wish = said(own[:1], 2) if random.random() < 0.6 else random.choice(["", "n/a"])
        wish += random.choice(ENDINGS) if wish.endswith(".") else ""
        home = "Off campus" if commutes else "On campus"
        rows.append((f"r{number}", random.integers(1, 4), home, why, wish))
        labels.append((f"r{number}", ";".join(own)))
    columns = ["respondent", "Year of study", "Where do you live?", WHY, HELP]
    return pd.DataFrame(rows, columns=columns), pd.DataFrame(labels, columns=["id", "label"])


def example() -> dict[str, pd.DataFrame]:
    answers, labels = survey()
    codebook = pd.DataFrame({"theme": [*THEMES], "definition": [its[0] for its in THEMES.values()]})
    return {"survey": answers, "labels": labels, "codebook": codebook}


if __name__ == "__main__":
    for name, frame in example().items():
        frame.to_csv(FOLDER / f"{name}.csv", index=False, lineterminator="\n")
