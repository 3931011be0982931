"""A latent class model as plain data, from which a new cohort is assigned."""

import json
from itertools import pairwise
from math import prod
from pathlib import Path
from typing import Annotated, Self

import numpy as np
import pandas as pd
from pydantic import BaseModel, ConfigDict, Field, ValidationError, model_validator

from textclust.algorithms.latent.em import softmax
from textclust.algorithms.latent.gaussian import Continuous
from textclust.algorithms.latent.layout import Layout
from textclust.algorithms.latent.model import Model
from textclust.algorithms.latent.patterns import Patterns, Standardiser
from textclust.analyses.cluster.scales import Scale
from textclust.errors import InputError
from textclust.result import PRIVATE
from textclust.scoring.latent import Classes, as_numbers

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


class SavedNumber(Part):
    """A covariate that is a number."""

    column: str
    slopes: list[float]
    """What one unit adds to each class's log-odds."""
    low: float
    high: float

    def log_odds(self, values: pd.Series) -> np.ndarray:
        return np.outer(values, self.slopes)


class SavedCategory(Part):
    """A covariate that is a category, or has only two values."""

    column: str
    logits: dict[str, list[float]] = Field(min_length=1)
    """What each answer adds to each class's log-odds."""

    def log_odds(self, values: pd.Series) -> np.ndarray:
        return pd.DataFrame(self.logits).T.reindex(values.astype(object)).to_numpy(float)


class Recipe(Part):
    """How the columns of a file become the indicators."""

    scales: list[Scale] = []
    words: dict[str, dict[str, int]] = {}
    """The numbers that ratings in words count as, by column."""
    cuts: dict[str, list[float]] = {}
    """The highest value of each level but the last, for numbers that were cut."""
    ends: dict[str, tuple[float, float]] = {}
    """The lowest and highest code of ratings that are indicators themselves."""
    boxes: dict[str, list[str]] = {}
    """The indicators that come from each column of ticked boxes."""


class SavedModel(Part):
    """The classes in the order of the report's groups."""

    format: int = FORMAT
    classes: list[SavedClass] = Field(min_length=1)
    categorical: list[SavedAnswers]
    continuous: list[SavedContinuous]
    recipe: Recipe
    covariates: list[SavedNumber | SavedCategory] = []
    """Those that were fitted together with the classes."""
    constants: list[float] = []
    """Each class's log-odds, to which the covariates add."""

    @classmethod
    def of(
        cls,
        classes: Classes,
        names: list[str],
        recipe: Recipe,
        covariates: pd.DataFrame,
        pooled: pd.DataFrame,
    ) -> Self:
        """Describe the best model. `pooled` has the `covariates` as they were fitted."""
        model, order = classes.best, classes.order
        units = Standardiser.of(classes.covariates.to_numpy(float))
        coefficients = units.in_original_units(model.coefficients)[order]
        slopes = pd.DataFrame(coefficients[:, 1:], columns=classes.covariates.columns)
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
            covariates=[
                _covariate(covariates[name], pooled[name], slopes, recipe) for name in pooled
            ],
            constants=coefficients[:, 0].tolist() if pooled.shape[1] else [],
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
        logits = [self.constants] if self.covariates else []
        for one in self.covariates:
            logits += one.logits.values() if isinstance(one, SavedCategory) else [one.slopes]
        if any(len(row) != k for row in logits):
            raise ValueError(f"each of {k} classes needs a constant and its covariates' logits")
        if not (self.categorical or self.continuous):
            raise ValueError("it has no indicators")
        return self

    @property
    def answers(self) -> dict[str, list[str]]:
        return {name: a for block in self.categorical for name, a in block.answers.items()}

    @property
    def shares(self) -> np.ndarray:
        return np.array([one.share for one in self.classes])

    def with_covariates(self, posteriors: np.ndarray, covariates: pd.DataFrame) -> np.ndarray:
        """Return the `posteriors` with each row's own prior, for the rows with every covariate."""
        if not self.covariates or covariates.shape[1] < len(self.covariates):
            return posteriors
        logits = sum(
            (one.log_odds(covariates[one.column]) for one in self.covariates),
            np.array(self.constants),
        )
        with np.errstate(divide="ignore"):
            informed = softmax((np.log(posteriors / self.shares) + logits).T)[0].T
        return np.where(np.isnan(logits), posteriors, informed)

    def posteriors(self, indicators: pd.DataFrame) -> np.ndarray:
        """Return rows x classes, from indicators that have the model's own categories."""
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


def _covariate(
    column: pd.Series, pooled: pd.Series, slopes: pd.DataFrame, recipe: Recipe
) -> SavedNumber | SavedCategory:
    name, known = str(column.name), pooled.notna()
    column, numbers = column[known], as_numbers(pooled[known].to_frame())
    if column.dtype.kind == "f":
        if column.nunique() > 2 or any(scale.name == name for scale in recipe.scales):
            low, high = column.min(), column.max()
            return SavedNumber(column=name, slopes=slopes[name].tolist(), low=low, high=high)
        # As codes, 1 and 2 cannot pass for 0 and 1.
        column = column.map("{:.15g}".format)
    logits = (numbers @ slopes[numbers.columns].T).groupby(column.astype("str")).first()
    return SavedCategory(column=name, logits=logits.T.to_dict("list"))
