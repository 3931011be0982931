"""Step 5: from coded passages to counts and quotations."""

import re
from dataclasses import dataclass

import numpy as np
import pandas as pd

from textclust.analyses.interviews.coding import Coding
from textclust.analyses.interviews.material import Material
from textclust.analyses.interviews.naming import Subthemes
from textclust.analyses.interviews.passages import SHORTEST, Passage
from textclust.text.corpus import Corpus

QUOTATIONS = 5
CONTEXTS = 3
CONTEXT_BYTES = 70
SURE = 0.9
"""One passage shows that an interview raises a theme only from this probability."""
_HESITATION = re.compile(r"(?i)\b(?:u[hm]+|erm?|you know|i mean|(\w+),? \1)\b|\?|？|嗯|呃|那个|\[")
_LEANING = re.compile(
    r"[a-z]|(And|But|Or|Because|Which|Then|That|Th[eo]se|They|It|He|She|Yes|Yeah|No|Sure|Okay)\b"
    r"|[他她它这那但而也还]|所以|然后|因为|就是"
)
"""Openings that depend on what came before."""


@dataclass(frozen=True)
class Evidence:
    coded: pd.DataFrame
    """A row per `passage` and `theme` given, with `subtheme`, `interview` and `probability`."""
    counts: np.ndarray
    """Coded passages by interview and theme."""
    raised: np.ndarray
    """By interview and theme: two passages, a sure one, or one of the few that it has."""


def evidence_of(material: Material, coding: Coding, parts: Subthemes) -> Evidence:
    passages, themes = np.nonzero(coding.codings.assigned[:, coding.columns])
    chances = coding.codings.probabilities[passages, coding.columns[themes]].astype(float)
    interviews = np.array([passage.interview for passage in material.passages])
    subthemes = np.array([*parts.names, None], object)[parts.of(passages, themes)]
    coded = pd.DataFrame(
        {
            "passage": passages,
            "theme": themes,
            "subtheme": pd.array(subthemes, "str"),
            "interview": interviews[passages],
            "probability": chances.round(3),
        }
    )
    counts, sure = np.zeros((2, len(material.interviews), len(coding.columns)), dtype=int)
    np.add.at(counts, (coded["interview"], themes), 1)
    np.add.at(sure, (coded["interview"], themes), chances >= SURE)
    is_much = 4 * counts >= np.bincount(interviews)[:, None]
    return Evidence(coded, counts, (counts > 1) | (sure > 0) | is_much)


def quotations(evidence: Evidence, material: Material) -> pd.DataFrame:
    """Each theme's best passages: clear, whole, fluent, and from different interviews."""
    best = evidence.coded.sort_values("probability", ascending=False, kind="stable")
    best = best.groupby("theme").head(40 * QUOTATIONS)
    texts = [material.passages[at].text for at in best["passage"]]
    merit = best["probability"] ** 2 * np.array([_quotability(text) for text in texts])
    best = best.assign(text=texts, merit=merit).sort_values("merit", ascending=False, kind="stable")
    # A passage is quoted once, unless a theme has no other.
    best = best[~best.duplicated("text") | ~best.duplicated("theme")]
    best = best.assign(repeat=best.groupby(["theme", "interview"]).cumcount())
    best = best.sort_values(["theme", "repeat"], kind="stable").groupby("theme").head(QUOTATIONS)
    chosen = [material.passages[at] for at in best["passage"]]
    frame = pd.DataFrame(
        {
            "group": best["theme"].to_numpy() + 1,
            "quotation": pd.array([passage.text.replace("\n", " ") for passage in chosen], "str"),
            "id": pd.array([material.ids[at] for at in best["passage"]], "str"),
        }
    )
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
    flaws = len(_HESITATION.findall(text)) + 2 * bool(_LEANING.match(text))
    flaws += 2 * (not text.rstrip("\"'”’)").endswith((".", "!", "。", "！")))
    return min(len(text.encode()) / (0.7 * SHORTEST), 1) ** 2 * 0.8**flaws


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
        (interview.name, interview.file, passage.speaker or None, passage.place)
        for passage in passages
        for interview in [material.interviews[passage.interview]]
    ]
    frame = pd.DataFrame(rows, columns=["interview", "file", "speaker", "position"], dtype="str")
    is_file = all(interview.file.startswith(interview.name) for interview in material.interviews)
    return frame.drop(columns="interview") if is_file else frame
