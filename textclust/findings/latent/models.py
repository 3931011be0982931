"""The table of fit, the choice among latent class models, and the methods paragraph."""

import numpy as np
import pandas as pd

from textclust.algorithms.latent.model import Model
from textclust.algorithms.latent.uncertainty import MOST_PARAMETERS
from textclust.findings.latent.profiles import (
    REMARK,
    chances_table,
    estimates_table,
    profile_charts,
    shares_table,
)
from textclust.findings.latent.traits import head_counts
from textclust.findings.naming import titles
from textclust.result import About, Chart, Column, Result, Score, Table, alike
from textclust.scoring.latent import Classes
from textclust.wording import counted, in_full, listed

PAIRS_SHOWN = 100
CLOSE_BIC = 2
"""A smaller difference is odds of under 3 to 1."""
ERRORS = {
    "observed": "the observed information",
    "robust": "the sandwich estimator",
    "outer-product": "the outer product of the scores",
}
REFERENCES = (
    "Goodman, L. A. (1974). Exploratory latent structure analysis using both identifiable and "
    "unidentifiable models. Biometrika, 61(2), 215-231.",
)


def with_models(
    result: Result, classes: Classes, people: np.ndarray | None = None, min_people: int = 1
) -> Result:
    """Add the models' fit and the best one's profiles.

    Where the result's groups are `classes.labels`, give the `people` that each row stands for.
    Without them, the report must list each member's answers, from which the classes follow.
    """
    best, are_groups = classes.best, people is not None
    names = [f"Class {number}" for number in range(1, best.k + 1)]
    headers = list(names)
    if are_groups:
        names[: len(result.groups)] = result.groups["name"]
        headers[: len(result.groups)] = titles(result.groups)
    models = models_table(classes)
    tables = [models, _residuals(classes)]
    if classes.answers.shape[1]:
        tables.append(chances_table(classes, headers, people))
    if people is not None:
        sizes = head_counts(classes, people)
        tables += [shares_table(classes, names, sizes), estimates_table(classes, people)]
    charts = profile_charts(classes, headers, people, min_people)
    of = f"the best-fitting latent class model ({counted(best.k, 'class', 'classes')})"
    return result.extended(
        summary=[_choice(classes), *_collapses(classes)] if are_groups else [],
        scores=[
            Score("log_likelihood", best.log_likelihood, f"Of {of}.", "Log-likelihood"),
            Score("bic", best.bic, f"Of {of}. Lower is better on the same data.", "BIC"),
        ],
        tables=tables,
        charts=[*charts, *_choice_chart(models.value)],
        notes=_cautions(classes),
        methods=_methods(classes, are_groups),
        references=REFERENCES if best.layout.sizes else (),
    )


def models_table(classes: Classes) -> Table:
    frame = pd.DataFrame([_model_row(classes, model) for model in classes.models.values()])
    note = (
        "The lowest BIC marks the best balance of fit and simplicity. Entropy near 1 means that "
        "members fall clearly into one class. A residual well above 1 marks a pair of columns "
        "that the classes do not explain. A solution that only one start reached may not be the "
        "best there is."
    )
    if classes.best.layout.continuous:
        frame = frame.drop(columns=["g2", "chi_square", "df"])
    else:
        note += " G² and chi-square use the rows with every answer."
    if not frame["direct_effects"].any():
        frame = frame.drop(columns="direct_effects")
    labels = {
        "k": "Classes",
        "log_likelihood": "Log-likelihood",
        "bic": "BIC",
        "sabic": "Adjusted BIC",
        "aic": "AIC",
        "lowest_posterior": "Lowest average probability",
        "g2": "G²",
        "chi_square": "Chi-square",
        "df": "Degrees of freedom",
        "entropy_r2": "Entropy R² (Latent GOLD)",
        "relative_entropy": "Relative entropy (Mplus)",
        "repeats": "Starts that reached it",
        "finished": "Starts finished",
    }
    columns: list[Column | str] = [
        *(REMARK, "parameters", "largest_residual", "direct_effects"),
        *alike(labels),
        Column("smallest_class", format="percent"),
        Column("bootstrap_p", "Bootstrap p against one class fewer", "p"),
    ]
    frame = frame if classes.bootstrap else frame.drop(columns="bootstrap_p")
    return Table(
        "models",
        "Latent class models",
        frame,
        note,
        columns=columns,
        about=About.NOBODY,
        reader="checks",
    )


def _model_row(classes: Classes, model: Model) -> dict[str, object]:
    remarks = {
        "best": model is classes.best and len(classes.models) > 1,
        "not identified": not model.identified,
        "more parameters than rows": model.overfitted,
        "a class collapsed": model.collapsed,
        "not converged": not model.converged,
    }
    g2, chi_square = (value if np.isfinite(value) else np.nan for value in model.goodness_of_fit)
    return {
        "k": model.k,
        "remark": ", ".join(remark for remark, holds in remarks.items() if holds),
        "bic": model.bic,
        "sabic": model.sabic,
        "aic": model.aic,
        "log_likelihood": model.log_likelihood,
        "parameters": model.n_parameters,
        "g2": g2,
        "chi_square": chi_square,
        "df": model.degrees_of_freedom,
        "bootstrap_p": classes.p_values.get(model.k, np.nan),
        "entropy_r2": model.entropy_r2,
        "relative_entropy": model.relative_entropy,
        "smallest_class": 100 * model.shares.min(),
        "lowest_posterior": np.nan_to_num(model.average_posteriors).min(),
        "largest_residual": max(model.residuals.values(), default=np.nan),
        "repeats": model.repeats,
        "finished": model.finished,
        "direct_effects": "; ".join(_effects(classes, model)),
    }


def _effects(classes: Classes, model: Model) -> list[str]:
    names = classes.answers.columns
    return [f"{names[a]} + {names[b]}" for a, b in model.layout.direct_effects]


def _residuals(classes: Classes) -> Table:
    best, names = classes.best, [*classes.answers, *classes.values]
    linked = {frozenset(pair) for pair in best.layout.direct_effects}
    worst = sorted(best.residuals.items(), key=lambda item: -round(item[1], 6))[:PAIRS_SHOWN]
    rows = [(names[a], names[b], value, "yes" * ({a, b} in linked)) for (a, b), value in worst]
    columns = ["first", "second", "residual", "direct_effect"]
    return Table(
        "residuals",
        "Bivariate residuals",
        pd.DataFrame(rows, columns=columns),
        f"Pearson's chi-square over its degrees of freedom, for up to {PAIRS_SHOWN} pairs that the "
        "best model fits worst. Values a little above 1 arise by chance; one far above the rest "
        "calls for a direct effect or another class."
        + " For two continuous indicators, it is n times their squared correlation within classes."
        * (classes.values.shape[1] > 1),
        columns=columns,
        about=About.NOBODY,
        reader="checks",
    )


def _choice_chart(models: pd.DataFrame) -> list[Chart]:
    data = models[["k", "bic", "aic"]].set_axis(["Classes", "BIC", "AIC"], axis=1)
    title, y = "Choosing the number of classes", ("BIC", "AIC")
    chart = Chart(
        "line",
        title,
        data,
        "Classes",
        y,
        x_title="Classes",
        y_title="Lower is better",
        about=About.NOBODY,
    )
    return [chart] if len(models) > 1 else []


def _choice(classes: Classes) -> str:
    best, ks = classes.best, list(classes.models)
    model = f"model with {counted(best.k, 'class', 'classes')}"
    if not best.identified:
        return f"The {model} is not identified: quite different classes would fit equally well."
    if best.collapsed:
        return (
            f"The {model} should not be relied on: from every start, a class collapsed onto a "
            "single value. Try fewer classes, or equal variances."
        )
    if len(ks) == 1:
        return f"The {model} has a BIC of {best.bic:,.1f}."
    rivals = (
        m for m in classes.models.values() if m is not best and m.identified and not m.collapsed
    )
    close = [other.k for other in rivals if other.bic - best.bic < CLOSE_BIC]
    tie = f", but hardly better than with {listed(close, last='or')}" if close else ""
    return f"Of those with {ks[0]} to {ks[-1]} classes, the {model} fits best (lowest BIC){tie}."


def _collapses(classes: Classes) -> list[str]:
    """Speak of collapsed models only where one would have been chosen."""
    best = classes.best
    passed = [k for k, model in classes.models.items() if model.collapsed and model.bic < best.bic]
    advice = "Try equal variances" if best.layout.free_variances else "Try --method lca"
    sentence = (
        f"The models with {listed(passed)} classes were passed over, because a class collapsed "
        f"onto a single value, such as the top of a scale. {advice}."
    )
    return [sentence] if passed else []


def _cautions(classes: Classes) -> list[str]:
    best, last = classes.best, max(classes.models)
    cautions = {
        f"A model with over {MOST_PARAMETERS:,} parameters gets no standard errors.": (
            best.n_parameters > MOST_PARAMETERS
        ),
        f"The answers cannot identify a model with {last} classes, so no larger one was fitted.": (
            not classes.models[last].identified
        ),
        "Only one start reached the best latent class solution: another seed may improve on it.": (
            best.repeats == 1 < best.finished
        ),
        "The best latent class model was still improving when fitting stopped.": not best.converged,
        "BIC was still falling at the largest model, so more classes may fit better.": (
            best.k == last and len(classes.models) > 1
        ),
    }
    return [caution for caution, holds in cautions.items() if holds]


def _methods(classes: Classes, has_errors: bool) -> list[str]:
    best, ks = classes.best, list(classes.models)
    ordered = [classes.answers.columns[i] for i in sorted(best.layout.ordered)]
    effects = _effects(classes, best)
    kind, source = ("class", " (Goodman, 1974)") if best.layout.sizes else ("profile", "")
    starts = f", the best of {best.starts} random starts" if best.starts > 1 else ""
    fitted = f"fitted by maximum likelihood (EM{starts})"
    variances = "of its own in each class" if best.layout.free_variances else "equal in all classes"
    gaps = classes.answers.isna().any(axis=None) or classes.values.isna().any(axis=None)
    sentences = {
        f"Latent {kind} models{source} with {ks[0]} to {ks[-1]} classes were {fitted} and "
        f"compared by BIC, which chose {best.k}.": len(ks) > 1,
        f"A latent {kind} model{source} with {counted(best.k, 'class', 'classes')}, a number set "
        f"in advance, was {fitted}.": len(ks) == 1,
        f"Within a class, {in_full(classes.values)} were taken as normal and uncorrelated, each "
        f"with a variance {variances}.": best.layout.continuous,
        f"Standard errors came from {ERRORS[classes.uncertainty.errors]}.": has_errors,
        f"Adjacent-category logits were used for {in_full(ordered)}.": ordered,
        "Missing answers were taken as missing at random.": gaps,
        "Rows were weighted, and the weights' sum is the sample size in BIC.": (
            classes.weights != 1
        ).any(),
        "Direct effects were added, largest bivariate residual first, while BIC improved.": (
            classes.found_effects
        ),
        f"The best model has class-specific direct effects for {in_full(effects)}.": effects,
        f"{'Each' if len(ks) > 1 else 'The'} model was tested against one with a class fewer by "
        "a parametric bootstrap of the likelihood ratio "
        f"({counted(classes.bootstrap, 'sample')}).": classes.p_values,
    }
    return [sentence for sentence, holds in sentences.items() if holds]
