"""The columns of a new cohort, coded as they were when a saved model was fitted."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from textclust.analyses.cluster.indicators import as_ticks
from textclust.analyses.cluster.rows import StackedSheets
from textclust.analyses.cluster.saved import SavedCategory, SavedModel
from textclust.errors import InputError
from textclust.readers.scales import spelling
from textclust.wording import counted, quoted

FEW_UNKNOWN = 0.05
"""With a larger share of unknown answers, a column is coded differently."""


def columns_for(model: SavedModel) -> list[str]:
    """Return the columns that a file needs for a saved model, apart from those of boxes."""
    recipe = model.recipe
    derived = {scale.name for scale in recipe.scales}.union(*recipe.boxes.values())
    indicators = [*model.answers, *(one.column for one in model.continuous)]
    items = [item for scale in recipe.scales for item in scale.items]
    return list(dict.fromkeys([*(name for name in indicators if name not in derived), *items]))


def read_cohort(
    rows: StackedSheets, model: SavedModel, item_range: tuple[float, float] | None
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Return a saved model's indicators, coded as when it was fitted, and its scales' items."""
    _check_ends(rows, model, item_range)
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
            ticked = as_ticks(ticks.get(column + box.removeprefix(name), none))
            table[box] = ticked.cat.set_categories(model.answers[box])
    frame = pd.DataFrame(table)
    items = frame[list(dict.fromkeys(item for scale in recipe.scales for item in scale.items))]
    for scale in recipe.scales:
        frame[scale.name] = scale.scores(items)
    return frame[[*model.answers, *(one.column for one in model.continuous)]], items


def read_predictors(rows: StackedSheets, model: SavedModel, items: pd.DataFrame) -> pd.DataFrame:
    """Return those of the model's own covariates that the file has."""
    table = {scale.name: scale.scores(items) for scale in model.recipe.scales}
    found = {}
    for covariate in model.covariates:
        name, column = covariate.column, rows.sheets[0].named(covariate.column)
        if name in table:
            found[name] = table[name]
        elif column and isinstance(covariate, SavedCategory):
            found[name] = _known_answers(rows, column, list(covariate.logits))
        elif column and not isinstance(covariate, SavedCategory):
            found[name] = _numbers(rows, column, {})
            middle, low, high = found[name].median(), covariate.low, covariate.high
            if max(low - middle, middle - high) > high - low:
                raise InputError(
                    f"Most values of '{column}' lie far from the saved model's, which run from "
                    f"{low:g} to {high:g}. Is it in other units?",
                    option="saved_model",
                )
    return pd.DataFrame(found)


def _check_ends(rows: StackedSheets, model: SavedModel, stated: tuple[float, float] | None) -> None:
    """Refuse ratings off the model's scale: one step beyond it can mean that all are shifted."""
    recipe, ratings = model.recipe, dict[tuple[float, float], list[str]]()
    ends = {item: (scale.low, scale.high) for scale in recipe.scales for item in scale.items}
    for name, pair in (recipe.ends | ends).items():
        if rows.is_numeric(column := rows.named(name, "saved_model")):
            ratings.setdefault(pair, []).append(column)
    for (low, high), columns in ratings.items():
        is_widened = stated and stated[0] <= low and high <= stated[1]
        least, most = stated if stated and is_widened else (low, high)
        table = pd.DataFrame({column: rows.numbers(column) for column in columns})
        outside = (table < least) | (table > most)
        cause = (
            f"is outside the answers of the saved model, which run from {low:g} to {high:g}; here "
            f"they run from {table.min().min():g} to {table.max().max():g}. If they are coded "
            "differently, recode them. List a code for no answer in --missing. If the model's "
            "cohort only left an end of the scale unused, give the true ends with --item-range"
        )
        first = str(outside.any().idxmax())
        rows.refuse(first, outside[first], cause, "saved_model")
    rows.sheets[0].log.raise_faults()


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
