"""The coder: it gives codes to any number of texts, a batch at a time."""

import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import pandas as pd

from textclust.errors import InputError
from textclust.progress import listening, track
from textclust.text.coding.codebook import Code
from textclust.text.coding.empty import says_nothing
from textclust.text.coding.features import Features, Space
from textclust.text.coding.merging import best_columns, columns_by_name, merged_name, united
from textclust.text.coding.scorer import Scorer, Weights
from textclust.text.coding.tones import TONES, tones_of
from textclust.text.models import ENGLISH, MULTILINGUAL
from textclust.text.vectors import model_for

BATCH = 1000
ON_TOPIC = 0.6
"""A clause is on a code's topic from this share of the best clause's score."""


@dataclass(frozen=True)
class Codings:
    """Each array has a row per text and a column per code."""

    assigned: np.ndarray
    probabilities: np.ndarray
    clauses: np.ndarray
    """The clause that shows the code best."""
    tones: np.ndarray
    """Positions in `TONES`, or -1 where tone is not judged."""

    def __getitem__(self, where: np.ndarray | tuple[slice, np.ndarray]) -> "Codings":
        return Codings(*(values[where] for values in vars(self).values()))

    def frame(self, names: Sequence[str]) -> pd.DataFrame:
        """A row per text and code given: the `text`'s position, `theme`, `probability`, `clause`,
        and `tone` if it is judged. A text's likeliest code comes first."""
        texts, codes = at = np.nonzero(self.assigned)
        frame = pd.DataFrame(
            {
                "text": texts,
                "theme": pd.array(np.array(names, object)[codes], "str"),
                "probability": self.probabilities[at].astype(float).round(3),
                "clause": pd.array(self.clauses[at], "str"),
            }
        )
        if (self.tones >= 0).any():
            frame["tone"] = pd.array(np.array([*TONES, None])[self.tones[at]], "str")
        return frame.sort_values(
            ["text", "probability"], ascending=[True, False], ignore_index=True
        )


@dataclass(frozen=True, repr=False, eq=False)
class Coder:
    """Codes texts to one standard. Get one from a report with `Coder.load("coder.json")`."""

    space: Space
    codes: Sequence[Code]
    """Those of `scorer`, and then those of `spare`."""
    scorer: Scorer
    spare: Scorer | None = None
    """Themes for the texts that get none of the other codes."""
    tone: Weights | None = None
    parts: Sequence[Code] = ()
    """If some are merged: the code of each of the scorers' columns, under its merged name."""

    @property
    def names(self) -> list[str]:
        return [code.name for code in self.codes]

    def __repr__(self) -> str:
        return f"Coder({', '.join(self.names)})"

    @staticmethod
    def load(source: str | os.PathLike[str] | bytes) -> "Coder":
        """From a saved file, or its content."""
        from textclust.text.coding.storage import loads

        return loads(source if isinstance(source, bytes) else Path(source).read_bytes())

    def predict(self, texts: str | Iterable[str]) -> pd.DataFrame:
        """A row per text and theme given, with the text's position, or its label in a Series, as
        `id`. Names in the texts are not masked here."""
        series = pd.Series(
            texts if isinstance(texts, pd.Series | str) else list(texts), dtype=object
        )
        frame = self.code(series.fillna("").astype(str).tolist()).frame(self.names)
        return frame.assign(text=series.index[frame["text"]]).rename(columns={"text": "id"})

    def renamed(self, names: Sequence[str]) -> "Coder":
        new = dict(zip(self.names, names, strict=True))
        codes, parts = (
            [replace(code, name=new[code.name]) for code in old] for old in (self.codes, self.parts)
        )
        return replace(self, codes=codes, parts=parts)

    def merged(self, merge: Mapping[str, str]) -> "Coder":
        """Return a coder with each of these themes joined to another, and those of one name."""
        parts = [
            replace(code, name=merged_name(code.name, merge)) for code in self.unmerged().codes
        ]
        groups = columns_by_name([part.name for part in parts])
        names = {column: parts[columns[0]].name for columns in groups for column in columns}
        parts = [replace(part, name=names[column]) for column, part in enumerate(parts)]
        codes = [united([parts[column] for column in columns]) for columns in groups]
        return replace(self, codes=codes, parts=parts if len(codes) < len(parts) else ())

    def unmerged(self) -> "Coder":
        """Return a coder with a code for each column, where merged ones share a name."""
        return replace(self, codes=self.parts or self.codes, parts=())

    def code(self, texts: Sequence[str]) -> Codings:
        distinct = sorted(set(texts)) or [""]
        if self.space.model == ENGLISH and model_for(distinct) != ENGLISH:
            raise InputError(
                "This coder reads only English, and these texts are not all English. Make one"
                f" with --model {MULTILINGUAL}.",
                option="model",
            )
        self.space.vectors([" "])  # Any download shows its progress before the batches mute it.
        parts = []
        for start in track(range(0, len(distinct), BATCH), "Coding the texts"):
            with listening(lambda *_: None):
                parts.append(vars(self._batch(distinct[start : start + BATCH])).values())
        row_of = {text: row for row, text in enumerate(distinct)}
        rows = np.array([row_of[text] for text in texts], int)
        return Codings(*map(np.concatenate, zip(*parts, strict=True)))[rows]

    def _batch(self, texts: Sequence[str]) -> Codings:
        if self.parts:
            apart = self.unmerged()._batch(texts)
            best = best_columns(apart.assigned + apart.probabilities, self.unmerged().names)
            return Codings(*(np.take_along_axis(array, best, 1) for array in vars(apart).values()))
        features = self.space.features(texts)
        scorers = [self.scorer, *filter(None, [self.spare])]
        chances = np.hstack([scorer.probabilities(features) for scorer in scorers])
        chances[[says_nothing(text) for text in texts]] = 0
        weights = np.hstack([part.weights.clause + part.weights.whole for part in scorers])
        evidence = features.clauses @ weights
        clauses = features.wording[_best_rows(evidence, features)]
        for column, code in enumerate(self.codes):
            for row in (
                row for row, text in enumerate(texts) if code.keywords and code.holds(text)
            ):
                wording = features.wording[features.owners == row]
                chances[row, column] = 1
                clauses[row, column] = next(filter(code.holds, wording), texts[row])
        assigned = chances >= np.concatenate([scorer.cuts for scorer in scorers])
        main = len(self.scorer.cuts)
        is_placed = assigned[:, :main].any(axis=1)
        assigned[is_placed, main:], chances[is_placed, main:] = False, 0
        tones = np.full(assigned.shape, -1)
        if self.tone:
            best = features.best(evidence)[features.owners]
            on_topic = (evidence >= np.minimum(ON_TOPIC * best, best)) * np.maximum(evidence, 1e-3)
            tones = tones_of(self.tone, features, on_topic)
        return Codings(assigned, chances.astype(np.float32), clauses, tones.astype(np.int8))


def _best_rows(values: np.ndarray, texts: Features) -> np.ndarray:
    """For each text and column, the row of its first clause with the highest value."""
    is_best = values == texts.best(values)[texts.owners]
    rows = np.where(is_best, np.arange(len(values))[:, None], len(values))
    return np.minimum.reduceat(rows, texts.starts)
