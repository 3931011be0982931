"""What a report shows of latent class models."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from textclust.algorithms.latent.model import Model
from textclust.algorithms.latent.patterns import Standardiser
from textclust.result import About, Chart, Column, Groups, Result, Score, Table, alike, verbatim
from textclust.scoring.latent import Classes
from textclust.wording import counted, listed

PAIRS_SHOWN = 100
CLOSE_BIC = 2
"""A smaller difference is odds of under 3 to 1."""
REFERENCES = (
    "Goodman, L. A. (1974). Exploratory latent structure analysis using both identifiable and "
    "unidentifiable models. Biometrika, 61(2), 215-231.",
)


def with_models(result: Result, classes: Classes, people: np.ndarray | None = None) -> Result:
    """Add the diagnostics.

    Where the result's groups are `classes.labels`, give the `people` that each row stands for.
    Without them, the report must list each member's answers, from which the classes follow.
    """
    best, are_groups = classes.best, people is not None
    names = [f"Class {number}" for number in range(1, best.k + 1)]
    if are_groups:
        given = zip(result.groups["group"], result.groups["name"], strict=True)
        names[: len(result.groups)] = [f"{number}. {name}" for number, name in given]
    models = models_table(classes)
    about: About | Groups = About.MEMBERS
    if people is not None:
        sizes = np.bincount(classes.labels + 1, people, best.k + 1)[1:]
        about = Groups(dict(zip(names, sizes, strict=True)), keys=("indicator", "answer", "r2"))
    tables = [models, _profiles(classes, names, about), _residuals(classes)]
    if people is not None and classes.covariates.shape[1] and best.k > 1:
        tables.append(_covariates(classes, names, people, sizes))
    of = f"the best-fitting latent class model ({counted(best.k, 'class', 'classes')})"
    return result.extended(
        summary=[_choice(classes)] if are_groups else [],
        scores=[
            Score("log_likelihood", best.log_likelihood, f"Of {of}.", "Log-likelihood"),
            Score("bic", best.bic, f"Of {of}. Lower is better on the same data.", "BIC"),
        ],
        tables=tables,
        charts=[_profile_chart(classes, names, about, are_groups), *_choice_chart(models.value)],
        notes=_cautions(classes),
        methods=_methods(classes),
        references=REFERENCES,
    )


def models_table(classes: Classes) -> Table:
    frame = pd.DataFrame([_model_row(classes, model) for model in classes.models.values()])
    note = (
        "The lowest BIC marks the best balance of fit and simplicity. Entropy near 1 means that "
        "members fall clearly into one class. A residual well above 1 marks a pair of columns "
        "that the classes do not explain. A solution that only one start reached may not be the "
        "best there is. G² and chi-square use the rows with every answer."
    )
    labels = {
        "k": "Classes",
        "log_likelihood": "Log-likelihood",
        "bic": "BIC",
        "aic": "AIC",
        "g2": "G²",
        "chi_square": "Chi-square",
        "df": "Degrees of freedom",
        "entropy_r2": "Entropy R² (Latent GOLD)",
        "relative_entropy": "Relative entropy (Mplus)",
        "repeats": "Starts that reached it",
        "finished": "Starts finished",
    }
    columns: list[Column | str] = [
        *("remark", "parameters", "largest_residual", "direct_effects"),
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
        "not converged": not model.converged,
    }
    g2, chi_square = (value if np.isfinite(value) else np.nan for value in model.goodness_of_fit)
    return {
        "k": model.k,
        "remark": ", ".join(remark for remark, holds in remarks.items() if holds),
        "bic": model.bic,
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
        "largest_residual": max(model.residuals.values(), default=np.nan),
        "repeats": model.repeats,
        "finished": model.finished,
        "direct_effects": "; ".join(_effects(classes, model)),
    }


def _effects(classes: Classes, model: Model) -> list[str]:
    names = classes.answers.columns
    return [f"{names[a]} + {names[b]}" for a, b in model.layout.direct_effects]


def _profiles(classes: Classes, names: Sequence[str], about: About | Groups) -> Table:
    best, order = classes.best, classes.order
    rows = [["Share of members", "", np.nan, *100 * best.shares[order]]]
    for i, (name, column) in enumerate(classes.answers.items()):
        for a, answer in enumerate(column.cat.categories):
            r2 = np.nan if a else best.indicator_r2[i]
            rows.append([name, str(answer), r2, *100 * best.probabilities[i][order, a]])
    return Table(
        "class_profiles",
        "Class profiles",
        pd.DataFrame(rows, columns=["indicator", "answer", "r2", *names]),
        "The chance of each answer in each class of the best model. R² is the share of an "
        "indicator's variation that the classes explain: near 0, it does not tell them apart.",
        columns=[
            *("indicator", "answer", Column("r2", "R²")),
            *alike(verbatim(names), "percent", (0, 100)),
        ],
        about=about,
    )


def _residuals(classes: Classes) -> Table:
    best, names = classes.best, classes.answers.columns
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
        "calls for a direct effect or another class.",
        columns=columns,
        about=About.NOBODY,
        reader="checks",
    )


def _covariates(
    classes: Classes, names: Sequence[str], people: np.ndarray, sizes: np.ndarray
) -> Table:
    units = Standardiser.of(classes.covariates.to_numpy())
    logits = units.in_original_units(classes.best.coefficients)[classes.order]
    frame = pd.DataFrame((logits[1:] - logits[0]).T, columns=list(names[1:]))
    frame.insert(0, "covariate", ["Constant", *classes.covariates])
    note = f"What one unit more adds to the log-odds of each class against '{names[0]}'."
    # A category's effect rests on those who are in it, or on the rest if they are fewer.
    unusual = [people[its != its.mode()[0]].sum() for _, its in classes.covariates.items()]
    behind = np.array([people.sum(), *unusual])
    pairs = {
        name: np.minimum(behind, min(sizes[0], n)) for name, n in zip(names, sizes, strict=True)
    }
    return Table(
        "covariates",
        "Covariates",
        frame,
        note,
        columns=["covariate", *alike(verbatim(names))],
        about=Groups(pairs | {"covariate": behind}),
    )


def _profile_chart(
    classes: Classes, names: Sequence[str], about: About | Groups, front: bool
) -> Chart:
    """A scale is drawn as its mean, like Latent GOLD's profile plot; other answers one by one."""
    rows = []
    for i, (name, column) in enumerate(classes.answers.items()):
        given, answers = 100 * classes.best.probabilities[i][classes.order], column.cat.categories
        if column.cat.ordered or i in classes.best.layout.ordered:
            rows.append([name, *given @ np.linspace(0, 1, len(answers))])
        else:
            shown = range(len(answers) == 2, len(answers))
            rows += [[f"{name}: {answers[a]}", *given[:, a]] for a in shown]
    return Chart(
        "line" if len(rows) <= 15 and len(names) <= 8 else "heatmap",
        "Profile of each latent class",
        pd.DataFrame(rows, columns=["indicator", *names]),
        "indicator",
        tuple(names),
        limits=(0, 100),
        note="For an answer, its chance in percent. For a scale, its mean from 0 (all at the "
        "lowest level) to 100 (all at the highest).",
        front=front,
        about=about,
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
    if len(ks) == 1:
        return f"The {model} has a BIC of {best.bic:,.1f}."
    rivals = (other for other in classes.models.values() if other is not best and other.identified)
    close = [other.k for other in rivals if other.bic - best.bic < CLOSE_BIC]
    tie = f", but hardly better than with {listed(close, last='or')}" if close else ""
    return f"Of those with {ks[0]} to {ks[-1]} classes, the {model} fits best (lowest BIC){tie}."


def _cautions(classes: Classes) -> list[str]:
    best, last = classes.best, max(classes.models)
    cautions = {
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


def _methods(classes: Classes) -> list[str]:
    best, ks = classes.best, list(classes.models)
    span = f"{ks[0]} to {ks[-1]}" if len(ks) > 1 else ks[0]
    ordered = [classes.answers.columns[i] for i in sorted(best.layout.ordered)]
    effects = _effects(classes, best)
    sentences = {
        f"Latent class models (Goodman, 1974) with {span} classes were fitted by maximum "
        f"likelihood (EM, the best of {best.starts} random starts) and compared by BIC.": True,
        f"Adjacent-category logits were used for {listed(ordered)}.": ordered,
        "Missing answers were taken as missing at random.": classes.answers.isna().any(axis=None),
        "Rows were weighted as frequencies.": (classes.weights != 1).any(),
        f"Class membership was regressed on {listed(classes.covariates)}.": classes.covariates.size,
        "Direct effects were added, largest bivariate residual first, while BIC improved.": (
            classes.found_effects
        ),
        f"The best model has class-specific direct effects for {listed(effects)}.": effects,
        f"Each model was tested against one with a class fewer by a parametric bootstrap of the "
        f"likelihood ratio ({counted(classes.bootstrap, 'sample')}).": classes.p_values,
    }
    return [sentence for sentence, holds in sentences.items() if holds]
