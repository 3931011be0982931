"""A latent class model as plain data, from which a new cohort is assigned."""

import json
from itertools import pairwise
from math import prod
from pathlib import Path
from typing import Annotated, Self

import numpy as np
import pandas as pd
from pydantic import BaseModel, ConfigDict, Field, ValidationError, model_validator

from textclust.algorithms.latent.gaussian import Continuous
from textclust.algorithms.latent.layout import Layout
from textclust.algorithms.latent.model import Model
from textclust.algorithms.latent.patterns import Patterns
from textclust.analyses.cluster.scales import Scale
from textclust.errors import InputError
from textclust.result import PRIVATE
from textclust.scoring.latent import Classes

FORMAT = 1
FILE = f"{PRIVATE}model.json"
"""It holds the figures of small classes and rare answers too."""
Chance = Annotated[float, Field(ge=0, le=1)]


class Part(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)


class SavedClass(Part):
    name: str
    share: Annotated[Chance, Field(gt=0)]


class SavedAnswers(Part):
    """One column of answers, or several that direct effects link."""

    answers: dict[str, Annotated[list[str], Field(min_length=1)]] = Field(min_length=1)
    probabilities: list[list[Chance]]
    """Classes x combinations of answers, of which the last column's change fastest."""


class SavedContinuous(Part):
    column: str
    means: list[float]
    deviations: list[Annotated[float, Field(gt=0)]]


class Recipe(Part):
    """How the columns of a file become the indicators."""

    scales: list[Scale] = []
    words: dict[str, dict[str, int]] = {}
    """The numbers that ratings in words count as, by column."""
    cuts: dict[str, list[float]] = {}
    """The highest value of each level but the last, for numbers that were cut."""
    boxes: dict[str, list[str]] = {}
    """The indicators that come from each column of ticked boxes."""


class SavedModel(Part):
    """The classes in the order of the report's groups. Covariates play no part in assigning."""

    format: int = FORMAT
    classes: list[SavedClass] = Field(min_length=1)
    categorical: list[SavedAnswers]
    continuous: list[SavedContinuous]
    recipe: Recipe

    @classmethod
    def of(cls, classes: Classes, names: list[str], recipe: Recipe) -> Self:
        model, order = classes.best, classes.order
        names = names + [f"Class {number}" for number in range(len(names) + 1, model.k + 1)]
        shares, deviations = model.shares[order].clip(max=1), np.sqrt(model.variances)
        answers = [(name, [*map(str, c.cat.categories)]) for name, c in classes.answers.items()]
        return cls(
            classes=[SavedClass(name=n, share=s) for n, s in zip(names, shares, strict=True)],
            categorical=[
                SavedAnswers(
                    answers=dict(answers[i] for i in block.indicators),
                    probabilities=np.exp(
                        model.parameters[order, block.columns].clip(max=0)
                    ).tolist(),
                )
                for block in model.layout.blocks
            ],
            continuous=[
                SavedContinuous(
                    column=name,
                    means=model.means[order, at].tolist(),
                    deviations=deviations[order, at].tolist(),
                )
                for at, name in enumerate(classes.values)
            ],
            recipe=recipe,
        )

    @classmethod
    def read(cls, path: Path) -> Self:
        """Open a model's file, and check that its parts fit together."""
        try:
            content = json.loads(path.read_bytes())
            if content["format"] > FORMAT:
                message = f"{path.name} is in a newer format. Upgrade textclust to read it."
                raise InputError(message, option="saved_model")
            return cls.model_validate(content)
        except InputError:
            raise
        except (ValueError, KeyError, TypeError) as error:
            cause = ""
            if isinstance(error, ValidationError):
                first = error.errors()[0]
                cause = f" ({' '.join([*map(str, first['loc']), first['msg']])})"
            raise InputError(
                f"{path.name} is not a model that textclust saved{cause}. Give the {FILE} of a "
                "report on latent classes.",
                option="saved_model",
            ) from error

    @model_validator(mode="after")
    def _check_shapes(self) -> Self:
        k = len(self.classes)
        for block in self.categorical:
            cells = prod(map(len, block.answers.values()))
            if [len(row) for row in block.probabilities] != [cells] * k:
                raise ValueError(f"each of {k} classes needs {cells} probabilities")
            if not np.allclose(np.sum(block.probabilities, axis=1), 1, atol=0.02):
                raise ValueError("a class's probabilities must add up to 1")
        if any(len(c.means) != k or len(c.deviations) != k for c in self.continuous):
            raise ValueError(f"each of {k} classes needs a mean and a deviation")
        if not (self.categorical or self.continuous):
            raise ValueError("it has no indicators")
        return self

    @property
    def answers(self) -> dict[str, list[str]]:
        return {name: a for block in self.categorical for name, a in block.answers.items()}

    @property
    def shares(self) -> np.ndarray:
        return np.array([one.share for one in self.classes])

    def posteriors(self, indicators: pd.DataFrame) -> np.ndarray:
        """Return rows x classes. Categorical columns must have the model's own categories."""
        position, k = list(self.answers).index, len(self.classes)
        means = np.array([c.means for c in self.continuous]).reshape(-1, k).T
        deviations = np.array([c.deviations for c in self.continuous]).reshape(-1, k).T
        layout = Layout(
            tuple(map(len, self.answers.values())),
            direct_effects=tuple(
                pair
                for block in self.categorical
                for pair in pairwise(map(position, block.answers))
            ),
            continuous=tuple(map(Continuous, means[0], deviations[0])),
        )
        parameters = [
            *(np.log(np.maximum(block.probabilities, 1e-300)) for block in self.categorical),
            (means - layout.centres) / layout.spreads,
            2 * np.log(deviations / layout.spreads),
            np.log(self.shares)[:, None],
        ]
        codes = np.array([indicators[name].cat.codes for name in self.answers], dtype=int)
        values = indicators[[c.column for c in self.continuous]].to_numpy(float)
        patterns = Patterns.of(layout, codes.reshape(-1, len(values)).T, values=values)
        return Model(patterns, np.hstack(parameters), 1, 1, 1, converged=True).posteriors
