"""Latent class analysis as a scikit-learn estimator."""

from __future__ import annotations

import warnings
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, DensityMixin
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils import Tags, check_array, check_consistent_length, check_random_state
from sklearn.utils.validation import check_is_fitted, validate_data

from textclust.algorithms.latent.fitting import STARTS, bootstrap_p, fit
from textclust.algorithms.latent.layout import Layout, Pair
from textclust.algorithms.latent.patterns import Patterns, Standardiser


class LatentClasses(DensityMixin, BaseEstimator):
    """Classes within which categorical answers are independent, by maximum likelihood.

    Each distinct value of a column is an answer. `None`, NaN and, in `predict`, values that `fit`
    did not see are missing at random. Classes are numbered from the largest.

    Parameters
    ----------
    n_classes : the number of classes.
    ordered : columns, by position or name, whose sorted answers form a scale; `True` for all.
        A pandas categorical keeps its own order.
    direct_effects : pairs of columns that stay dependent within a class.
    common_effects : whether a direct effect is the same in all classes, as in Latent GOLD.
    n_init : random starts.
    random_state : their seed.

    Attributes
    ----------
    labels_, shares_ : each row's likeliest class, and each class's share.
    categories_, probabilities_ : for each column, its answers and their probabilities by class.
    coefficients_ : classes x (1 + covariates), the log-odds of each class against the first.
    log_likelihood_, bic_, aic_, g2_, chi_square_, n_parameters_, degrees_of_freedom_ : the fit.
    entropy_r2_, relative_entropy_ : Latent GOLD's and Mplus's measures of separation.
    indicator_r2_, bivariate_residuals_ : by column, and by pair of column positions.
    repeats_, n_finished_ : how many starts reached the best solution, of how many finished.
    identified_, converged_ : either being false also gives a warning.
    """

    def __init__(
        self,
        n_classes: int = 2,
        *,
        ordered: bool | Sequence[int | str] = False,
        direct_effects: Sequence[tuple[int | str, int | str]] = (),
        common_effects: bool = False,
        n_init: int = STARTS,
        random_state: int | np.random.RandomState | None = 0,
    ) -> None:
        self.n_classes = n_classes
        self.ordered = ordered
        self.direct_effects = direct_effects
        self.common_effects = common_effects
        self.n_init = n_init
        self.random_state = random_state

    def fit(
        self,
        X: ArrayLike,
        y: None = None,
        sample_weight: ArrayLike | None = None,
        covariates: ArrayLike | None = None,
    ) -> LatentClasses:
        """A weight is the number of people that a row stands for. Covariates are numbers."""
        if self.n_classes < 1 or self.n_init < 1:
            raise ValueError("n_classes and n_init must be at least 1.")
        answers = self._answers(X, reset=True)
        weights = _weights(sample_weight, len(answers))
        counted = answers[weights > 0]
        self.categories_ = [np.asarray(pd.factorize(c, sort=True)[1]) for _, c in counted.items()]
        if not all(map(len, self.categories_)):
            raise ValueError("A column holds no answers.")
        numbers = _covariates(covariates, answers)[weights > 0]
        self._standardiser = Standardiser.of(numbers)
        patterns = Patterns.of(
            self._layout(), self._codes(counted), weights[weights > 0], self._standardiser(numbers)
        )
        self._seed = check_random_state(self.random_state).randint(2**31 - 1)
        self.model_ = fit(patterns, self.n_classes, self._seed, self.n_init)
        self._publish()
        self.labels_ = self._evaluate(answers, covariates)[0].argmax(axis=1)
        return self

    def fit_predict(self, X: ArrayLike, y: None = None, **data: Any) -> np.ndarray:
        return self.fit(X, **data).labels_

    def predict_proba(self, X: ArrayLike, covariates: ArrayLike | None = None) -> np.ndarray:
        return self._evaluate(self._answers(X), covariates)[0]

    def predict(self, X: ArrayLike, covariates: ArrayLike | None = None) -> np.ndarray:
        return self.predict_proba(X, covariates).argmax(axis=1)

    def score_samples(self, X: ArrayLike, covariates: ArrayLike | None = None) -> np.ndarray:
        """The log-likelihood of each row."""
        return self._evaluate(self._answers(X), covariates)[1]

    def score(self, X: ArrayLike, y: None = None, covariates: ArrayLike | None = None) -> float:
        return float(self.score_samples(X, covariates).mean())

    def bootstrap_test(self, samples: int = 99) -> float:
        """The p-value of the bootstrap likelihood-ratio test against one class fewer."""
        check_is_fitted(self)
        if self.n_classes < 2:
            raise ValueError("The test needs at least 2 classes.")
        smaller = fit(self.model_.patterns, self.n_classes - 1, self._seed, self.n_init)
        return bootstrap_p(smaller, self.model_, samples, self._seed)

    @property
    def bivariate_residuals_(self) -> dict[Pair, float]:
        return self.model_.residuals

    def _answers(self, X: Any, reset: bool = False) -> pd.DataFrame:
        if not reset:
            check_is_fitted(self)
        if isinstance(X, pd.DataFrame) and X.size:
            return validate_data(self, X, reset=reset, skip_check_array=True)
        return pd.DataFrame(
            validate_data(self, X, reset=reset, dtype=None, ensure_all_finite=False)
        )

    def _codes(self, answers: pd.DataFrame) -> np.ndarray:
        columns = zip(self.categories_, answers.items(), strict=True)
        return np.column_stack([pd.Index(known).get_indexer(c) for known, (_, c) in columns])

    def _position(self, column: int | str) -> int:
        known = getattr(self, "feature_names_in_", ()) if isinstance(column, str) else None
        columns = list(range(self.n_features_in_) if known is None else known)
        if column not in columns:
            raise ValueError(f"There is no column {column!r}.")
        return columns.index(column)

    def _layout(self) -> Layout:
        ordered = range(self.n_features_in_) if self.ordered is True else self.ordered or ()
        return Layout(
            tuple(map(len, self.categories_)),
            frozenset(map(self._position, ordered)),
            tuple((self._position(a), self._position(b)) for a, b in self.direct_effects),
            self.common_effects,
        )

    def _evaluate(
        self, answers: pd.DataFrame, covariates: ArrayLike | None
    ) -> tuple[np.ndarray, np.ndarray]:
        numbers = _covariates(covariates, answers)
        if numbers.shape[1] != len(self._standardiser.means):
            raise ValueError(
                f"The model was fitted with {len(self._standardiser.means)} covariates."
            )
        patterns = Patterns.of(
            self.model_.layout, self._codes(answers), covariates=self._standardiser(numbers)
        )
        posteriors, logs = self.model_.evaluate(patterns)
        return posteriors.T[patterns.inverse], logs[patterns.inverse]

    def _publish(self) -> None:
        model = self.model_
        self.shares_, self.probabilities_ = model.shares, model.probabilities
        self.coefficients_ = self._standardiser.in_original_units(model.coefficients)
        self.log_likelihood_, self.bic_, self.aic_ = model.log_likelihood, model.bic, model.aic
        self.g2_, self.chi_square_ = model.goodness_of_fit
        self.n_parameters_, self.degrees_of_freedom_ = model.n_parameters, model.degrees_of_freedom
        self.entropy_r2_, self.relative_entropy_ = model.entropy_r2, model.relative_entropy
        self.indicator_r2_ = model.indicator_r2
        self.repeats_, self.n_finished_ = model.repeats, model.finished
        self.identified_, self.converged_ = model.identified, model.converged
        if not model.identified:
            warnings.warn(
                f"{model.k} classes are not identified by these {self.n_features_in_} indicators: "
                f"other values of the {model.n_parameters} parameters fit equally well. "
                "Use fewer classes or more indicators.",
                stacklevel=3,
            )
        elif not model.converged:
            warnings.warn(
                f"The fit of {model.k} classes was still rising, as it does with too many classes.",
                ConvergenceWarning,
                stacklevel=3,
            )

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.categorical = tags.input_tags.string = tags.input_tags.allow_nan = True
        return tags


def _weights(given: ArrayLike | None, n: int) -> np.ndarray:
    weights = np.ones(n) if given is None else check_array(given, ensure_2d=False, dtype=float)
    if weights.shape != (n,) or (weights < 0).any() or not weights.any():
        raise ValueError("There must be one weight per row, none negative and not all zero.")
    return weights


def _covariates(given: ArrayLike | None, answers: pd.DataFrame) -> np.ndarray:
    if given is None:
        return np.empty((len(answers), 0))
    check_consistent_length(given, answers)
    return check_array(given, ensure_2d=False, dtype=float).reshape(len(answers), -1)
