"""Topics and tones that are learnt from the example sentences in a preset's file."""

import re
import tomllib
from dataclasses import dataclass
from importlib.resources import files

import numpy as np

from textclust.text.coding.codebook import Code
from textclust.text.coding.features import FeatureMatrix, Space
from textclust.text.coding.scorer import Scorer, Weights

RIDGE, LETTERS = 2.0, 1.5
CUT, GAIN = 0.33, 10
CONTEXT = 0.3
"""The weight of the whole text, beside its best clause."""


@dataclass(frozen=True)
class Preset:
    codes: list[Code]
    none: tuple[str, ...]
    """Sentences that are on none of the topics."""
    tones: dict[str, tuple[str, ...]]

    @classmethod
    def named(cls, name: str) -> "Preset":
        text = (files(__package__) / f"{name}.toml").read_text("utf-8")
        content = tomllib.loads(text)
        codes = [
            Code(topic, entry["definition"], examples=_sentences(entry["examples"]))
            for topic, entry in content["topics"].items()
        ]
        tones = {tone: _sentences(entry) for tone, entry in content["tones"].items()}
        return cls(codes, _sentences(content["none"]), tones)

    @property
    def sentences(self) -> list[str]:
        return [*(sentence for code in self.codes for sentence in code.examples), *self.none]

    def scorer(self, space: Space) -> Scorer:
        sizes = [*(len(code.examples) for code in self.codes), len(self.none)]
        topics = np.repeat(np.eye(len(sizes)), sizes, axis=0)[:, :-1]
        clause, bias = _ridge(space.rows(self.sentences), topics)
        return Scorer.above(Weights(clause, CONTEXT * clause, bias), CUT, 0, GAIN)

    def tone(self, space: Space) -> Weights:
        """A clause's score runs from about -1 for a complaint to 1 for praise."""
        values = {"positive": 1.0, "negative": -1.0, "neutral": 0.0}
        sentences = [sentence for examples in self.tones.values() for sentence in examples]
        tones = np.array(
            [[values[tone]] for tone, examples in self.tones.items() for _ in examples]
        )
        clause, bias = _ridge(space.rows(sentences), tones)
        return Weights(clause, 0 * clause, bias)


def _sentences(text: str) -> tuple[str, ...]:
    return tuple(filter(None, map(str.strip, re.split(r"[|\n]", text))))


def _ridge(rows: FeatureMatrix, targets: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Weights, and a bias. The kernel's constant stands for the latter."""
    amounts = np.linalg.solve(rows.kernel(LETTERS) + RIDGE * np.eye(len(targets)) + 1, targets)
    return rows.weights(amounts, LETTERS), amounts.sum(axis=0)
