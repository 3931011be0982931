"""The tables that list every passage: by theme, and in the order of speaking."""

import numpy as np
import pandas as pd

from textclust.analyses.interviews.coding import Coding
from textclust.analyses.interviews.corrections import OTHER
from textclust.analyses.interviews.evidence import Evidence
from textclust.analyses.interviews.material import Material
from textclust.analyses.interviews.naming import Subthemes
from textclust.result import About, Column, Table

PASSAGE = Column("id", link="passages")
THEME = Column("theme", link="codings")
SHOWN_KEYWORDS = 8


def listings(
    evidence: Evidence, coding: Coding, material: Material, names: list[str]
) -> list[Table]:
    frame = pd.DataFrame(
        [
            (code, material.interviews[p.interview].name, p.speaker, p.place, p.question, p.text)
            for code, p in zip(material.ids, material.passages, strict=True)
        ],
        columns=["id", "interview", "speaker", "position", "question", "passage"],
        dtype="str",
    ).replace("", None)
    coded = evidence.coded.sort_values(["theme", "probability"], ascending=[True, False])
    coded = coded.assign(theme=pd.array(np.array(names, object)[coded["theme"]], "str"))
    codings = frame.loc[coded["passage"]].reset_index(drop=True)
    codings = codings.join(coded[["theme", "subtheme", "probability"]].reset_index(drop=True))
    columns = ["theme", "subtheme", "probability", "passage", "speaker", "position", "question"]

    labels = [OTHER * bool(is_other) for is_other in coding.is_other]
    for at, theme in zip(coded["passage"], coded["theme"], strict=True):
        labels[at] += f"; {theme}" if labels[at] else theme
    order = np.lexsort(np.array([(p.start, p.interview) for p in material.passages]).T)
    frame = frame.assign(
        label=labels, checked=np.where(coding.is_example, "x", ""), suggested=labels
    )
    frame = frame.iloc[order].reset_index(drop=True)
    # A question stands once, above its answer.
    asked = frame.pop("question")
    frame.insert(4, "prompt", asked.mask(asked == asked.shift()))
    return [
        Table(
            "codings",
            "Coded passages",
            codings[["id", *columns]],
            "A row per passage and theme, the clearest first. Probabilities are rough until you "
            "give examples. The ID leads to the passage's place among Passages.",
            columns=[PASSAGE, *columns],
            about=About.MEMBERS,
            sections="theme",
        ),
        Table(
            "passages",
            "Passages",
            frame,
            "All that was said, in order. Correct Label: join themes with ; and leave it empty for "
            "none. Where it is right, put an x under Checked. Save a copy, and run again with that "
            "as --examples.",
            columns=[Column("prompt", "In reply to"), *frame],
            about=About.MEMBERS,
            sections="interview" if len(frame) > 2 * len(material.interviews) else "",
        ),
    ]


def subtheme_table(
    parts: Subthemes, evidence: Evidence, names: list[str], keywords: list[str]
) -> list[Table]:
    counts = evidence.coded["subtheme"].value_counts()
    rows = [
        (
            names[above],
            name,
            counts.get(name, 0),
            ", ".join(keywords[at] for at in group[:SHOWN_KEYWORDS]),
        )
        for name, above, group in zip(parts.names, parts.parents, parts.ranked, strict=True)
    ]
    frame = pd.DataFrame(rows, columns=["theme", "subtheme", "passages", "keywords"])
    note = "The parts of each large theme. A passage is in the one whose keywords weigh most in it."
    table = Table(
        "subthemes", "Subthemes", frame, note, columns=[THEME, *frame], about=About.NOBODY
    )
    return [table] if rows else []
