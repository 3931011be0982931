"""Latent class models for a range of k, and the choice among them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from textclust.algorithms.groups import UNASSIGNED, numbered_by_size
from textclust.algorithms.latent.fitting import bootstrap_p, fit, with_direct_effects
from textclust.algorithms.latent.gaussian import Continuous
from textclust.algorithms.latent.identification import identified
from textclust.algorithms.latent.layout import MISSING, MOST_CELLS, Layout
from textclust.algorithms.latent.model import Model
from textclust.algorithms.latent.patterns import Patterns, Standardiser
from textclust.algorithms.latent.three_step import ThreeStep
from textclust.algorithms.latent.uncertainty import Errors, Uncertainty
from textclust.errors import InputError
from textclust.progress import track
from textclust.wording import quoted

MOST_ANSWERS = 50
MOST_INDICATORS = 300
REFIT_STARTS = 6


@dataclass(frozen=True)
class Classes:
    """The models that were fitted. Arrays have a row per row of `answers`."""

    answers: pd.DataFrame
    """Categorical columns."""
    values: pd.DataFrame
    """Continuous columns."""
    models: dict[int, Model]
    weights: np.ndarray
    covariates: pd.DataFrame
    """As numbers: a category is a column of 0 and 1 for each value but the first."""
    p_values: dict[int, float]
    """Of the bootstrap test against one class fewer."""
    bootstrap: int
    found_effects: bool
    errors: Errors | None = None

    @cached_property
    def best(self) -> Model:
        """The model with the lowest BIC among those that the data can support."""
        models = self.models.values()
        return min(models, key=lambda m: (not m.identified, m.collapsed, m.overfitted, m.bic))

    @cached_property
    def answered(self) -> np.ndarray:
        return _answered(self.answers, self.values)

    @cached_property
    def uncertainty(self) -> Uncertainty:
        return Uncertainty(self.best, self.errors, self.weights * self.answered)

    @cached_property
    def three_step(self) -> ThreeStep:
        """With the classes in the order of the labels."""
        return ThreeStep.of(self.uncertainty, self.weights * self.answered, self.order)

    @property
    def codes(self) -> np.ndarray:
        """Each answer's position among its column's, or NaN."""
        codes = _codes(self.answers)
        return np.where(codes == MISSING, np.nan, codes)

    @cached_property
    def _likeliest(self) -> np.ndarray:
        return np.where(self.answered, self.best.posteriors.argmax(axis=1), UNASSIGNED)

    @cached_property
    def labels(self) -> np.ndarray:
        """From 0 by size, or `UNASSIGNED` for a row with no answer."""
        return numbered_by_size(self._likeliest)

    @property
    def confidence(self) -> np.ndarray:
        return np.where(self.labels == UNASSIGNED, np.nan, self.best.posteriors.max(axis=1))

    @cached_property
    def order(self) -> list[int]:
        """The best model's class for each label, then those that are nobody's likeliest."""
        used = dict(zip(self.labels.tolist(), self._likeliest.tolist(), strict=True))
        used.pop(UNASSIGNED, None)
        ordered = [used[label] for label in sorted(used)]
        return ordered + [c for c in range(self.best.k) if c not in ordered]

    def refit(self, rows: np.ndarray, seed: int) -> np.ndarray:
        weights = self.weights[rows] if self.weights[rows].any() else np.ones(len(rows))
        answers, covariates = self.answers.iloc[rows], self.covariates.iloc[rows]
        patterns = _patterns(self.best.layout, answers, self.values.iloc[rows], weights, covariates)
        return fit(patterns, self.best.k, seed, REFIT_STARTS).posteriors.argmax(axis=1)


def latent_classes(
    answers: pd.DataFrame,
    ks: Iterable[int],
    seed: int = 0,
    *,
    values: pd.DataFrame | None = None,
    free_variances: bool = False,
    errors: Errors | None = None,
    ordered: Sequence[str] = (),
    weights: np.ndarray | None = None,
    covariates: pd.DataFrame | None = None,
    direct_effects: Sequence[tuple[str, str]] = (),
    find_effects: bool = False,
    bootstrap: int = 0,
) -> Classes:
    """Fit a model for each k, up to the first that the answers cannot identify.

    Each distinct value of a column is an answer, in sorted order or that of its categories.
    `values` are continuous indicators. Covariates are numbers or categories, without gaps.
    """
    answers = answers.astype("category").apply(lambda column: column.cat.remove_unused_categories())
    weights = np.ones(len(answers)) if weights is None else np.asarray(weights, dtype=float)
    values = answers.iloc[:, :0] if values is None else values
    numbers = as_numbers(answers.iloc[:, :0] if covariates is None else covariates)
    if (width := answers.shape[1] + values.shape[1]) > MOST_INDICATORS:
        message = f"Latent classes take at most {MOST_INDICATORS} columns, not {width:,}."
        raise InputError(message, option="columns")
    layout = replace(
        _layout(answers, ordered, direct_effects),
        continuous=tuple(Continuous.of(column, weights) for column in values.to_numpy(float).T),
        free_variances=free_variances,
    )
    patterns = _patterns(layout, answers, values, weights, numbers)
    models: dict[int, Model] = {}
    for k in track(sorted(ks), "Fitting latent class models"):
        models[k] = fit(patterns, k, seed)
        if not identified(layout, k):
            break
    tested = [
        k for k, m in models.items() if bootstrap and k > 1 and m.identified and not m.collapsed
    ]
    p_values = {
        k: bootstrap_p(models.get(k - 1) or fit(patterns, k - 1, seed), models[k], bootstrap, seed)
        for k in track(tested, "Testing each model by bootstrap")
    }
    if find_effects:
        steps = track(models, "Looking for direct effects")
        models = {k: with_direct_effects(models[k]) for k in steps}
    return Classes(
        answers, values, models, weights, numbers, p_values, bootstrap, find_effects, errors
    )


def as_numbers(covariates: pd.DataFrame) -> pd.DataFrame:
    """Return a category as a column of 0 and 1 for each value but the first. Gaps stay."""
    if not covariates.shape[1]:
        return covariates
    numbers = pd.get_dummies(covariates, prefix_sep=": ", drop_first=True).astype(float)
    return numbers.mask(covariates.isna().any(axis=1), axis=0)


def _answered(answers: pd.DataFrame, values: pd.DataFrame) -> np.ndarray:
    return (answers.notna().any(axis=1) | values.notna().any(axis=1)).to_numpy()


def _codes(answers: pd.DataFrame) -> np.ndarray:
    codes = [column.cat.codes for _, column in answers.items()]
    return np.column_stack(codes) if codes else np.empty((len(answers), 0), dtype=int)


def _patterns(
    layout: Layout,
    answers: pd.DataFrame,
    values: pd.DataFrame,
    weights: np.ndarray,
    covariates: pd.DataFrame,
) -> Patterns:
    numbers = covariates.to_numpy(dtype=float)
    # A row without any answer is no evidence, so it must not count towards BIC's sample size.
    weights, scores = weights * _answered(answers, values), Standardiser.of(numbers)(numbers)
    return Patterns.of(layout, _codes(answers), weights, scores, values.to_numpy(float))


def _layout(
    answers: pd.DataFrame, ordered: Sequence[str], direct_effects: Sequence[tuple[str, str]]
) -> Layout:
    sizes = {name: len(column.cat.categories) for name, column in answers.items()}
    if unfit := [name for name, size in sizes.items() if not 1 <= size <= MOST_ANSWERS]:
        message = f"Latent classes need 1 to {MOST_ANSWERS} different answers in {quoted(unfit)}."
        raise InputError(message, option="columns")
    linked = [name for pair in direct_effects for name in pair]
    for option, names in {"ordered": ordered, "direct_effects": linked}.items():
        if unknown := [name for name in names if name not in sizes]:
            message = f"The answers that define the classes do not include {quoted(unknown)}."
            raise InputError(message, option=option)
    position = list(sizes).index
    pairs = tuple((position(a), position(b)) for a, b in direct_effects if a != b)
    layout = Layout(tuple(sizes.values()), frozenset(map(position, ordered)), pairs)
    if max(layout.block_sizes, default=0) > MOST_CELLS:
        message = f"The direct effects link more than {MOST_CELLS:,} combinations of answers."
        raise InputError(message, option="direct_effects")
    return layout
