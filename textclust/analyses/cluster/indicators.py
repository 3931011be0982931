"""The columns of a latent class model: indicators, weights, covariates and outcomes."""

from collections import Counter

import pandas as pd

from textclust.algorithms.latent.levels import cuts, levelled
from textclust.analyses.cluster.options import ClusterOptions
from textclust.analyses.cluster.ratings import on_known_scale
from textclust.analyses.cluster.rows import MOST_ANSWERS, StackedSheets
from textclust.analyses.cluster.table import in_order
from textclust.errors import InputError
from textclust.wording import flag

TICKS = ("no", "yes")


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
        values |= {box: as_ticks(ticked) for box, ticked in ticks.items()}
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


def shared_ends(indicators: pd.DataFrame) -> dict[str, tuple[float, float]]:
    """Return the lowest and highest code of the columns that are ratings on one scale.

    They have few values, and the same ends as another column. A lone column may be a count.
    """
    ends = {}
    for name, column in indicators.items():
        codes = pd.to_numeric(pd.Series(column.dropna().unique(), dtype=object), errors="coerce")
        if 1 < len(codes) <= MOST_ANSWERS and codes.notna().all():
            ends[str(name)] = (float(codes.min()), float(codes.max()))
    uses = Counter(ends.values())
    return {name: pair for name, pair in ends.items() if uses[pair] > 1}


def as_ticks(ticks: pd.Series) -> pd.Series:
    """Return a box's 0 and 1 as the answers no and yes."""
    return ticks.map(dict(enumerate(TICKS))).astype("category")
