"""The columns of a latent class model: indicators, weights, covariates and outcomes."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from textclust.algorithms.latent.levels import cuts, levelled
from textclust.analyses.cluster.options import ClusterOptions
from textclust.analyses.cluster.ratings import on_known_scale
from textclust.analyses.cluster.rows import StackedSheets
from textclust.analyses.cluster.saved import SavedModel
from textclust.analyses.cluster.scales import check_range
from textclust.analyses.cluster.table import in_order
from textclust.errors import InputError
from textclust.readers.scales import spelling
from textclust.wording import counted, flag, quoted

TICKS = ("no", "yes")
FEW_UNKNOWN = 0.05
"""With a larger share of unknown answers, a column is coded differently."""


def read_indicators(
    rows: StackedSheets, columns: list[str], options: ClusterOptions
) -> tuple[pd.DataFrame, dict[str, list[float]], dict[str, list[str]]]:
    """Return continuous columns as floats and the others as categories, which are ordered if they
    are ratings; then the cuts and the boxes for a `Recipe`."""
    ordered = [rows.named(name, "ordered") for name in options.ordered]
    for column in ordered:
        if not (rows.is_numeric(column) or rows.places(column)):
            raise InputError(
                f"{rows.title}: the answers in '{column}' have no known order. Code them as "
                f"numbers, or leave the column out of {flag('ordered')}.",
                option="ordered",
            )
    values, limits, boxes, nominal = {}, {}, {}, rows.having("category")
    for column in columns:
        is_amount = column not in nominal and (rows.is_numeric(column) or rows.steps(column))
        answers = None if is_amount and rows.is_measured(column) else rows.answers(column)
        is_rating = is_amount and answers is not None and len(answers.cat.categories) > 2
        if answers is None and column in ordered:
            limits[column] = cuts(numbers := rows.numbers(column))
            values[column] = levelled(numbers, limits[column])
        elif answers is None or (is_rating and options.method == "lpa" and column not in ordered):
            values[column] = rows.numbers(column)
        else:
            # Numbers written into words give an order, but not which end is high.
            is_graded = is_rating and (
                rows.is_numeric(column) or on_known_scale({*answers.dropna()})
            )
            values[column] = answers.cat.as_ordered() if is_graded else answers
    for column in rows.having("boxes"):
        ticks = rows.boxes(column)
        values |= {box: _ticked(ticked) for box, ticked in ticks.items()}
        boxes[column] = list(ticks)
    return pd.DataFrame(values).dropna(axis=1, how="all"), limits, boxes


def read_weights(rows: StackedSheets) -> pd.DataFrame:
    if not (column := rows.column("weight")):
        return pd.DataFrame()
    weights = rows.numbers(column)
    rows.refuse(column, ~(weights >= 0), "is not a weight of 0 or more", "weights")
    if not (weights > 0).any():
        raise InputError(f"{rows.title} has no weight above 0 in '{column}'.", option="weights")
    return pd.DataFrame({column: weights})


def read_variables(rows: StackedSheets, role: str, options: ClusterOptions) -> pd.DataFrame:
    """Read the covariates or the outcomes, as numbers or as categories."""
    variables, option = {}, f"{role}s"
    for column in in_order(rows, getattr(options, option), role):
        if not (rows.is_numeric(column) or rows.has_set_answers(column)):
            message = f"{rows.title}: '{column}' has too many categories for {flag(option)}."
            raise InputError(message, option=option)
        variables[column] = (
            rows.numbers(column) if rows.is_numeric(column) else rows.answers(column)
        )
        if variables[column].nunique() < 2:
            message = f"{rows.title}: '{column}' does not vary, so {flag(option)} cannot use it."
            raise InputError(message, option=option)
    return pd.DataFrame(variables)


def columns_for(model: SavedModel) -> list[str]:
    """Return the columns that a file needs for a saved model, apart from those of boxes."""
    recipe = model.recipe
    derived = {scale.name for scale in recipe.scales}.union(*recipe.boxes.values())
    indicators = [*model.answers, *(one.column for one in model.continuous)]
    items = [item for scale in recipe.scales for item in scale.items]
    return list(dict.fromkeys([*(name for name in indicators if name not in derived), *items]))


def read_cohort(rows: StackedSheets, model: SavedModel) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Return a saved model's indicators, coded as when it was fitted, and its scales' items."""
    recipe, table = model.recipe, {}
    for name in columns_for(model):
        column = rows.named(name, "saved_model")
        if name in recipe.cuts:
            levels = pd.cut(rows.numbers(column), [-np.inf, *recipe.cuts[name], np.inf])
            table[name] = levels.cat.rename_categories(model.answers[name])
        elif name in model.answers:
            table[name] = _known_answers(rows, column, model.answers[name])
        else:
            table[name] = _numbers(rows, column, recipe.words.get(name, {}))
    for name, boxes in recipe.boxes.items():
        column = rows.named(name, "saved_model")
        ticks, none = rows.boxes(column), rows.categories(column).map(lambda _: 0, "ignore")
        for box in (box for box in boxes if box in model.answers):
            ticked = _ticked(ticks.get(column + box.removeprefix(name), none))
            table[box] = ticked.cat.set_categories(model.answers[box])
    frame = pd.DataFrame(table)
    items = frame[list(dict.fromkeys(item for scale in recipe.scales for item in scale.items))]
    for scale in recipe.scales:
        check_range(rows, scale, items, is_saved=True)
        frame[scale.name] = scale.scores(items)
    return frame[[*model.answers, *(one.column for one in model.continuous)]], items


def _ticked(ticks: pd.Series) -> pd.Series:
    return ticks.map(dict(enumerate(TICKS))).astype("category")


def _known_answers(rows: StackedSheets, column: str, known: list[str]) -> pd.Series:
    answers = rows.answers(column).astype("str")
    found = _matched(rows, column, answers, {answer: answer for answer in known})
    return pd.Series(pd.Categorical(found, known))


def _numbers(rows: StackedSheets, column: str, words: Mapping[str, int]) -> pd.Series:
    if rows.is_numeric(column) or rows.categories(column).isna().all():
        return rows.numbers(column)
    return _matched(rows, column, rows.answers(column).astype("str"), words).astype(float)


def _matched(
    rows: StackedSheets, column: str, answers: pd.Series, known: Mapping[str, object]
) -> pd.Series:
    """Look the answers up in any spelling. A few that the model never saw count as missing."""
    by_spelling = {spelling(answer): value for answer, value in known.items()}
    found = answers.map(lambda answer: by_spelling.get(spelling(answer)), na_action="ignore")
    unknown = answers.notna() & found.isna()
    if 0 < unknown.sum() <= FEW_UNKNOWN * answers.count():
        count = counted(int(unknown.sum()), "answer")
        note = f"In '{column}', {count} that the saved model never saw counted as missing."
        rows.sheets[0].log.note(rows.title, note)
        return found
    cause = (
        f"is not among the saved model's answers, which are {quoted(known) or 'numbers'}. Recode "
        "it, or list it in --missing"
    )
    rows.refuse(column, unknown, cause, "missing")
    return found
