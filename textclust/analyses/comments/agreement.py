"""How far the coding agrees with people's: on the examples, cross-validated, and on labels."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from textclust.analyses.comments.guidance import Coded
from textclust.analyses.comments.options import CommentsOptions
from textclust.analyses.comments.outcome import Outcome
from textclust.result import About, Column, Groups, Result, Score, Table, alike
from textclust.scoring.codes import by_code, kappas
from textclust.text.coding.codebook import key_of
from textclust.text.coding.fitting import FEWEST_CHECKED
from textclust.wording import counted, quoted

GOOD = 0.6
READINGS = {
    "accuracy": ("Accuracy", "The share of texts with exactly the codes that people gave."),
    "recall": ("Recall", "The share of a code's texts that got it, averaged over codes."),
    "f1": ("F1", "Balances missed and wrong codes, averaged over codes; 1 is perfect."),
    "kappa": ("Kappa", "Cohen's kappa, averaged over codes: 1 is perfect, 0 is chance."),
}


def with_agreement(
    result: Result, outcome: Outcome, labels: Coded, options: CommentsOptions
) -> Result:
    if checks := outcome.fitted.checks:
        result = _with_checks(result, outcome.names, *checks)
    elif outcome.answers["is_example"].any():
        sentence = f"It takes {FEWEST_CHECKED} checked answers to measure the agreement with you."
        result = result.extended(summary=[sentence], last=True)
    units = labels.answers(outcome.survey)
    # What the coder learnt from would flatter it.
    is_taught = outcome.answers["is_example"].to_numpy()[units["answer"]]
    fresh = units[~units["unit"].isin(units["unit"][is_taught])]
    assigned = (
        pd.DataFrame(outcome.codings.assigned[fresh["answer"]])
        .groupby(fresh["unit"].to_numpy())
        .any()
    )
    every = [*labels.codes.values()]
    codes = [every[unit] for unit in assigned.index]
    if len(codes) >= options.min_people and any(codes):
        return _with_labels(result, outcome, assigned.to_numpy(), codes, int(is_taught.sum()))
    reason = "no labels were given"
    if labels.codes:
        reason = f"under {options.min_people} answers have a label and are not among the examples"
        result = result.extended(summary=[f"Nothing was scored: {reason}."], last=True)
    absent = [
        Score(n, None, f"Not applicable: {reason}.", title) for n, (title, _) in READINGS.items()
    ]
    return result.extended(scores=absent)


def _with_checks(
    result: Result, names: Sequence[str], assigned: np.ndarray, truth: np.ndarray
) -> Result:
    frame = by_code(assigned, truth).assign(theme=names[: truth.shape[1]]).query("texts > 0")
    kappa, weak = float(frame["kappa"].mean()), frame["theme"][frame["kappa"] < GOOD]
    sentence = (
        f"On the {counted(len(truth), 'answer')} that you coded, cross-validated, kappa is"
        f" {kappa:.2f}, where 1 is perfect and 0 is chance."
    )
    if len(weak):
        sentence += f" It is under {GOOD} for {quoted(weak, 4)}: check more answers to raise it."
    note = (
        "Each of your answers was coded without having been learnt from. With under about ten"
        " texts, a theme's figures are very rough."
    )
    reading = "Mean kappa on your examples, each coded without having been learnt from."
    return result.extended(
        summary=[sentence],
        scores=[Score("examples_kappa", kappa, reading, "Kappa, cross-validated")],
        tables=[_table("agreement", "Agreement with you", frame, note, About.MEMBERS)],
    )


def _with_labels(
    result: Result,
    outcome: Outcome,
    assigned: np.ndarray,
    codes: Sequence[Sequence[str]],
    taught: int,
) -> Result:
    labels = dict(sorted((key_of(name), name) for entry in codes for name in entry))
    keys = [set(map(key_of, entry)) for entry in codes]
    truth = np.array([[key in entry for key in labels] for entry in keys])
    column_of = {key_of(name): at for at, name in enumerate(outcome.names)}
    by_name = np.array([column_of.get(key, -1) for key in labels])
    # The user's own themes mean what they say. Only without any such match is the best fit taken.
    is_found = len(outcome.fitted.found) == len(column_of)
    by_fit = is_found or (by_name < 0).all()
    columns = kappas(assigned, truth).argmax(axis=0) if by_fit else by_name
    paired = assigned[:, columns] & (columns >= 0)
    frame = by_code(paired, truth)
    frame = frame.assign(label=[*labels.values()], theme=np.array([*outcome.names, None])[columns])
    is_exact = (paired == truth).all(axis=1)
    if not by_fit:  # A theme that people never used is wrong wherever it was given.
        is_exact &= ~np.delete(assigned, columns[columns >= 0], axis=1).any(axis=1)
    figures = {"accuracy": is_exact.mean(), **frame[["recall", "f1", "kappa"]].mean()}
    how = (
        "each against the theme that fits it best, which flatters" if by_fit else "matched by name"
    )
    sentence = (
        f"Against the given codes for {counted(len(truth), 'text')}, {how}, kappa is"
        f" {figures['kappa']:.2f} and F1 {figures['f1']:.2f}, where 1 is perfect."
    )
    if unmatched := int((columns < 0).sum()):
        sentence += f" Scored as missed: {counted(unmatched, 'code')} that no theme is named for."
    if taught:
        sentence += f" Not scored: {counted(taught, 'example')}."
    note = "Precision is the share of a theme's texts that have the label, and recall the reverse."
    about = Groups("texts")
    return result.extended(
        summary=[sentence],
        scores=[Score(n, float(figures[n]), text, entry) for n, (entry, text) in READINGS.items()],
        tables=[_table("label_scores", "Scores by label", frame, note, about)],
        methods=[f"Codes were scored against people's by Cohen's kappa, {how}."],
    )


def _table(name: str, title: str, frame: pd.DataFrame, note: str, about: About | Groups) -> Table:
    figures = {"kappa": "", "precision": "", "recall": "", "f1": "F1"}
    columns = [c for c in ("label", "theme", "texts", *figures) if c in frame]
    declared: list[Column | str] = [*alike(figures, shading=(0.0, 1.0)), *columns]
    frame = frame[columns].reset_index(drop=True)
    return Table(name, title, frame, note, columns=declared, about=about)
