"""Latent class and latent profile analysis as scikit-learn estimators."""

from __future__ import annotations

import warnings
from collections.abc import Sequence
from typing import Any, Literal, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, DensityMixin
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils import Tags, check_array, check_consistent_length, check_random_state
from sklearn.utils.validation import check_is_fitted, validate_data

from textclust.algorithms.latent.fitting import STARTS, bootstrap_p, fit
from textclust.algorithms.latent.gaussian import Continuous
from textclust.algorithms.latent.layout import Layout, Pair
from textclust.algorithms.latent.patterns import Patterns, Standardiser
from textclust.algorithms.latent.three_step import ThreeStep
from textclust.algorithms.latent.uncertainty import Errors, Estimates, Uncertainty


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
    continuous : columns that are normal within a class, instead of answers; `True` for all.
    variances : whether those columns' variances are "equal" in all classes, or "free".
    n_init : random starts.
    random_state : their seed.

    Attributes
    ----------
    labels_, shares_ : each row's likeliest class, and each class's share.
    categories_, probabilities_ : for each column of answers, those and their chances by class.
    means_, variances_ : classes x continuous columns.
    coefficients_ : classes x (1 + covariates), the log-odds of each class against the first.
    log_likelihood_, bic_, aic_, g2_, chi_square_, n_parameters_, degrees_of_freedom_ : the fit.
    entropy_r2_, relative_entropy_ : Latent GOLD's and Mplus's measures of separation.
    indicator_r2_, bivariate_residuals_ : by column, and by pair of column positions.
    repeats_, n_finished_ : how many starts reached the best solution, of how many finished.
    identified_, converged_, collapsed_ : a warning is given if one of them is amiss.
    """

    def __init__(
        self,
        n_classes: int = 2,
        *,
        ordered: bool | Sequence[int | str] = False,
        direct_effects: Sequence[tuple[int | str, int | str]] = (),
        common_effects: bool = False,
        continuous: bool | Sequence[int | str] = False,
        variances: Literal["equal", "free"] = "equal",
        n_init: int = STARTS,
        random_state: int | np.random.RandomState | None = 0,
    ) -> None:
        self.n_classes = n_classes
        self.ordered = ordered
        self.direct_effects = direct_effects
        self.common_effects = common_effects
        self.continuous = continuous
        self.variances = variances
        self.n_init = n_init
        self.random_state = random_state

    def fit(
        self,
        X: ArrayLike,
        y: None = None,
        sample_weight: ArrayLike | None = None,
        covariates: ArrayLike | None = None,
    ) -> Self:
        """Fit the model. A weight is how many people a row stands for. Covariates are numbers."""
        if self.n_classes < 1 or self.n_init < 1:
            raise ValueError("n_classes and n_init must be at least 1.")
        if self.variances not in ("equal", "free"):
            raise ValueError(f"variances must be 'equal' or 'free', not {self.variances!r}.")
        answers = self._answers(X, reset=True)
        weights, answered = _weights(sample_weight, len(answers)), answers.notna().to_numpy()
        self._counted = (weights > 0) & answered.any(axis=1)
        counted = answers if self._counted.all() else answers[self._counted]
        self._weights = weights[self._counted]
        if not answered[self._counted].any(axis=0).all():
            raise ValueError("A column holds no answers.")
        self._continuous = self._positions(self.continuous)
        self._categorical = [i for i in range(answers.shape[1]) if i not in self._continuous]
        self.categories_ = [
            np.asarray(pd.factorize(counted.iloc[:, i], sort=True)[1]) for i in self._categorical
        ]
        self._covariates = _covariates(covariates, answers)[self._counted]
        self._standardiser = Standardiser.of(self._covariates)
        values, scores = self._values(counted), self._standardiser(self._covariates)
        layout = self._layout(values)
        patterns = Patterns.of(layout, self._codes(counted), self._weights, scores, values)
        self._seed = check_random_state(self.random_state).randint(2**31 - 1)
        self.model_ = fit(patterns, self.n_classes, self._seed, self.n_init)
        self._publish()
        if self._counted.all():
            self.labels_ = self.model_.posteriors.argmax(axis=1)
        else:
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

    def estimates(self, errors: Errors | None = None) -> pd.DataFrame:
        """Return a row per estimate, with its standard error and 95% interval.

        `kind` is share, probability, mean, sd or logit. A logit's `column` is 0 for the constant,
        and then counts the covariates. `errors` is "observed", "robust" or "outer-product".
        """
        check_is_fitted(self)
        found = Uncertainty(self.model_, errors, self._weights)
        names = getattr(self, "feature_names_in_", range(self.n_features_in_))
        parts = [_frame(found.shares, kind="share")]
        for at, (i, answers) in enumerate(zip(self._categorical, self.categories_, strict=True)):
            chances, cycled = found.probabilities(at), np.tile(answers, self.n_classes)
            parts.append(_frame(chances, kind="probability", column=names[i], answer=cycled))
        for at, i in enumerate(self._continuous):
            parts.append(_frame(found.means[:, at], kind="mean", column=names[i]))
            parts.append(_frame(found.deviations[:, at], kind="sd", column=names[i]))
        if self._covariates.size:
            parts.append(_logit_frame(found.logits(self._covariates)))
        keys = ["class", "kind", "column", "answer"]
        return pd.concat(parts, ignore_index=True).reindex(columns=[*keys, *found.shares.columns()])

    def outcome_means(self, outcome: ArrayLike) -> pd.DataFrame:
        """Return each class's mean of a variable of the fitted rows, with the BCH correction."""
        means, covariance = self._three_step().means(self._of_fitted_rows(outcome)[:, 0])
        return _frame(Estimates.normal(means, np.sqrt(np.diag(covariance))))

    def covariate_effects(self, covariates: ArrayLike) -> pd.DataFrame:
        """Regress the fixed classes on covariates of the fitted rows, with the ML correction."""
        return _logit_frame(self._three_step().logits(self._of_fitted_rows(covariates)))

    @property
    def bivariate_residuals_(self) -> dict[Pair, float]:
        columns = self._categorical + self._continuous
        return {(columns[a], columns[b]): value for (a, b), value in self.model_.residuals.items()}

    def _three_step(self) -> ThreeStep:
        check_is_fitted(self)
        return ThreeStep.of(Uncertainty(self.model_, None, self._weights), self._weights)

    def _of_fitted_rows(self, values: ArrayLike) -> np.ndarray:
        check_consistent_length(values, self._counted)
        array = check_array(values, ensure_2d=False, dtype=float, ensure_all_finite="allow-nan")
        return array.reshape(len(array), -1)[self._counted]

    def _answers(self, X: Any, reset: bool = False) -> pd.DataFrame:
        if not reset:
            check_is_fitted(self)
        if isinstance(X, pd.DataFrame) and X.size:
            return validate_data(self, X, reset=reset, skip_check_array=True)
        return pd.DataFrame(
            validate_data(self, X, reset=reset, dtype=None, ensure_all_finite=False)
        )

    def _codes(self, answers: pd.DataFrame) -> np.ndarray:
        columns = zip(self.categories_, self._categorical, strict=True)
        codes = [pd.Index(known).get_indexer(answers.iloc[:, i]) for known, i in columns]
        return np.column_stack([np.empty((len(answers), 0), dtype=int), *codes])

    def _values(self, answers: pd.DataFrame) -> np.ndarray:
        values = answers.take(self._continuous, axis=1).to_numpy(float, na_value=np.nan)
        if np.isinf(values).any():
            raise ValueError("A continuous column contains infinity.")
        return values

    def _positions(self, columns: bool | Sequence[int | str]) -> list[int]:
        if isinstance(columns, bool):
            return list(range(self.n_features_in_ * columns))
        return sorted(set(map(self._position, columns)))

    def _position(self, column: int | str) -> int:
        known = getattr(self, "feature_names_in_", ()) if isinstance(column, str) else None
        columns = list(range(self.n_features_in_) if known is None else known)
        if column not in columns:
            raise ValueError(f"There is no column {column!r}.")
        return columns.index(column)

    def _layout(self, values: np.ndarray) -> Layout:
        place = {column: at for at, column in enumerate(self._categorical)}
        pairs = [(self._position(a), self._position(b)) for a, b in self.direct_effects]
        if any(column not in place for pair in pairs for column in pair):
            raise ValueError("Direct effects can link only columns of answers.")
        return Layout(
            tuple(map(len, self.categories_)),
            frozenset(place[column] for column in self._positions(self.ordered) if column in place),
            tuple((place[a], place[b]) for a, b in pairs),
            self.common_effects,
            tuple(Continuous.of(column, self._weights) for column in values.T),
            self.variances == "free",
        )

    def _evaluate(
        self, answers: pd.DataFrame, covariates: ArrayLike | None
    ) -> tuple[np.ndarray, np.ndarray]:
        numbers = _covariates(covariates, answers)
        if numbers.shape[1] != len(self._standardiser.means):
            raise ValueError(
                f"The model was fitted with {len(self._standardiser.means)} covariates."
            )
        scores, values = self._standardiser(numbers), self._values(answers)
        patterns = Patterns.of(self.model_.layout, self._codes(answers), None, scores, values)
        posteriors, logs = self.model_.evaluate(patterns)
        return posteriors.T[patterns.inverse], logs[patterns.inverse]

    def _publish(self) -> None:
        model = self.model_
        self.shares_, self.probabilities_ = model.shares, model.probabilities
        self.means_, self.variances_ = model.means, model.variances
        self.coefficients_ = self._standardiser.in_original_units(model.coefficients)
        self.log_likelihood_, self.bic_, self.aic_ = model.log_likelihood, model.bic, model.aic
        self.g2_, self.chi_square_ = model.goodness_of_fit
        self.n_parameters_, self.degrees_of_freedom_ = model.n_parameters, model.degrees_of_freedom
        self.entropy_r2_, self.relative_entropy_ = model.entropy_r2, model.relative_entropy
        self.indicator_r2_ = model.indicator_r2[np.argsort(self._categorical + self._continuous)]
        self.repeats_, self.n_finished_ = model.repeats, model.finished
        self.identified_, self.converged_ = model.identified, model.converged
        self.collapsed_ = model.collapsed
        if model.collapsed:
            warnings.warn(
                f"With {model.k} classes, one collapsed onto a point from every start. Use fewer "
                "classes or equal variances, or treat columns with few values as answers.",
                ConvergenceWarning,
                stacklevel=3,
            )
        elif not model.identified:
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
        tags.input_tags.categorical = tags.input_tags.string = self.continuous is not True
        tags.input_tags.allow_nan = True
        return tags


class LatentProfiles(LatentClasses):
    """Classes within which continuous indicators are normal and independent.

    This is `LatentClasses` with every column continuous, and has its attributes and methods.
    NaN is missing at random.

    Parameters
    ----------
    n_classes : the number of classes.
    variances : "equal" in all classes (mclust's EEI), or "free" (VVI).
    n_init : random starts.
    random_state : their seed.
    """

    continuous, ordered, direct_effects, common_effects = True, False, (), False

    def __init__(
        self,
        n_classes: int = 2,
        variances: Literal["equal", "free"] = "equal",
        *,
        n_init: int = STARTS,
        random_state: int | np.random.RandomState | None = 0,
    ) -> None:
        self.n_classes = n_classes
        self.variances = variances
        self.n_init = n_init
        self.random_state = random_state


def _frame(estimates: Estimates, **keys: Any) -> pd.DataFrame:
    classes = np.indices(estimates.value.shape)[0].ravel()
    return pd.DataFrame({"class": classes, **keys, **estimates.columns()})


def _logit_frame(logits: Estimates) -> pd.DataFrame:
    frame = _frame(logits, kind="logit", column=np.indices(logits.value.shape)[1].ravel())
    return frame[frame["class"] > 0].reset_index(drop=True)


def _weights(values: ArrayLike | None, n: int) -> np.ndarray:
    weights = np.ones(n) if values is None else check_array(values, ensure_2d=False, dtype=float)
    if weights.shape != (n,) or (weights < 0).any() or not weights.any():
        raise ValueError("There must be one weight per row, none negative and not all zero.")
    return weights


def _covariates(values: ArrayLike | None, answers: pd.DataFrame) -> np.ndarray:
    if values is None:
        return np.empty((len(answers), 0))
    check_consistent_length(values, answers)
    return check_array(values, ensure_2d=False, dtype=float).reshape(len(answers), -1)
