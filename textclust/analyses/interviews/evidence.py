"""Step 4: from themes back to what people said."""

import re
from dataclasses import dataclass

import numpy as np
import pandas as pd

from textclust.analyses.interviews.grouping import Themes
from textclust.analyses.interviews.material import Material
from textclust.analyses.interviews.passages import SHORTEST, Passage
from textclust.text.corpus import Corpus

QUOTATIONS = 5
CONTEXTS = 3
CONTEXT_BYTES = 70
_HESITATION = re.compile(r"(?i)\b(?:u[hm]+|erm?|you know|i mean|(\w+),? \1)\b|\?|？|嗯|呃|那个|\[")


@dataclass(frozen=True)
class Evidence:
    coded: pd.DataFrame
    """A row for each `passage` and `theme` that it is about, with `interview` and `merit`."""
    counts: np.ndarray
    """Coded passages by interview and theme."""


def code_passages(material: Material, corpus: Corpus, themes: Themes) -> Evidence:
    """A passage is about its weightiest theme, and any other of which it has two keywords."""
    uses = corpus.mentions[~corpus.mentions["within"]].drop_duplicates(["passage", "keyword"])
    uses = uses[themes.labels[uses["keyword"]] >= 0]
    spread = uses.groupby("keyword")["passage"].transform("size")
    weight = np.log1p(len(material.passages) / spread) * themes.typicality[uses["keyword"]].clip(
        0.05
    )
    uses = uses.assign(theme=themes.labels[uses["keyword"]], weight=weight)
    coded = uses.groupby(["passage", "theme"])["weight"].agg(["sum", "size"]).reset_index()
    within = coded.groupby("passage")["sum"]
    coded["merit"] = coded["sum"] ** 2 / within.transform("sum")
    coded = coded[(coded["sum"] == within.transform("max")) | (coded["size"] > 1)]
    interviews = np.array([passage.interview for passage in material.passages])
    coded = coded.assign(interview=interviews[coded["passage"]])
    counts = np.zeros((len(material.interviews), len(themes.names)), dtype=int)
    np.add.at(counts, (coded["interview"], coded["theme"]), 1)
    return Evidence(coded[["passage", "theme", "interview", "merit"]], counts)


def quotations(evidence: Evidence, material: Material) -> pd.DataFrame:
    """Each theme's best passages: full of its keywords, fluent, and from different interviews."""
    best = evidence.coded.sort_values("merit", ascending=False, kind="stable")
    best = best.groupby("theme").head(40 * QUOTATIONS)
    texts = [material.passages[at].text for at in best["passage"]]
    best = best.assign(text=texts, merit=best["merit"] * [_quotability(text) for text in texts])
    best = best.sort_values("merit", ascending=False, kind="stable").drop_duplicates("text")
    best = best.assign(repeat=best.groupby(["theme", "interview"]).cumcount())
    best = best.sort_values(["theme", "repeat"], kind="stable").groupby("theme").head(QUOTATIONS)
    chosen = [material.passages[at] for at in best["passage"]]
    quoted = [passage.text.replace("\n", " ") for passage in chosen]
    frame = pd.DataFrame({"group": best["theme"].to_numpy() + 1, "quotation": quoted})
    return frame.join(_sources(chosen, material))


def contexts(corpus: Corpus, material: Material, keywords: list[str]) -> pd.DataFrame:
    """A few uses of each keyword with the words around it, from different interviews."""
    uses = corpus.mentions
    interviews = np.array([passage.interview for passage in material.passages])
    uses = uses.assign(interview=interviews[uses["passage"]], shuffled=uses["passage"] * 7919 % 101)
    uses = uses.sort_values(["within", "shuffled"], kind="stable")
    uses = uses.assign(repeat=uses.groupby(["keyword", "interview"]).cumcount())
    uses = uses.sort_values(["keyword", "repeat"], kind="stable").groupby("keyword").head(CONTEXTS)
    chosen = [material.passages[at] for at in uses["passage"]]
    rows = [
        (keywords[keyword], _around(passage.text, start, end))
        for passage, keyword, start, end in zip(
            chosen, uses["keyword"], uses["start"], uses["end"], strict=True
        )
    ]
    return pd.DataFrame(rows, columns=["keyword", "context"]).join(_sources(chosen, material))


def _quotability(text: str) -> float:
    return min(len(text.encode()) / SHORTEST, 1) ** 2 * 0.8 ** len(_HESITATION.findall(text))


def _around(text: str, start: int, end: int) -> str:
    before = text[:start].encode()[-CONTEXT_BYTES:].decode(errors="ignore")
    after = text[end:].encode()[:CONTEXT_BYTES].decode(errors="ignore")
    if len(before) < start:
        before = "…" + re.sub(r"^[A-Za-z'’]* ?", "", before)
    if len(after) < len(text) - end:
        after = re.sub(r" [A-Za-z'’]*$", "", after) + "…"
    return f"{before}«{text[start:end]}»{after}".replace("\n", " ")


def _sources(passages: list[Passage], material: Material) -> pd.DataFrame:
    """The interview's name is shown where it is not simply the file's."""
    rows = [
        (its.name, its.file, passage.speaker or None, passage.place)
        for passage in passages
        for its in [material.interviews[passage.interview]]
    ]
    frame = pd.DataFrame(rows, columns=["interview", "file", "speaker", "position"], dtype="str")
    is_file = all(its.file.startswith(its.name) for its in material.interviews)
    return frame.drop(columns="interview") if is_file else frame
