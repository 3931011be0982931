"""Evaluations that are already counted: a column of counts or percentages for each answer."""

import pandas as pd

from textclust.readers.evaluations.answers import ratings_in
from textclust.readers.evaluations.forms import class_sizes, tally_of
from textclust.readers.evaluations.model import Batch, Survey
from textclust.readers.scales import means_no_answer
from textclust.readers.sheet import Sheet

ROUNDING = 0.035
"""How far from the whole a row of rounded percentages may add up."""


def counts_per_answer(sheet: Sheet, rows: pd.DataFrame, survey: Survey) -> Batch:
    labels = {column: sheet.plan.detail(column) for column in sheet.plan.having("count")}
    holds, stated = sheet.plan.settings["holds"], sheet.column("responses")
    sheet.recognised(f"{holds} per answer")
    responses = sheet.counts(stated)
    unanswered = [
        c
        for c, label in labels.items()
        if label[0] != "-" and means_no_answer(label, survey.missing)
    ]
    counts = people_per_column(sheet, responses if stated else 1, unanswered).drop(
        columns=unanswered
    )
    cause = (
        "starts a row that adds up to more than its responses. Correct it or, if these are"
        " percentages, give --holds percentages"
    )
    sheet.refuse(next(iter(labels)), counts.sum(axis=1).round(6) > responses, cause, "holds")
    known = holds == "counts" or bool(stated)
    tallies, classes = [], []
    for rating in ratings_in(sheet, survey):
        assert rating.scale
        index = rating.sheet.cells.index
        own_counts, own_rows = counts.loc[index], rows.loc[index]
        codes = {column: rating.scale.code(labels[column]) for column in counts}
        for column in (c for c in codes if codes[c] is None and not means_no_answer(labels[c])):
            cause = f"counts an answer that is not on the scale ({rating.scale.name})"
            sheet.refuse(column, own_counts[column] > 0, cause, "answers")
        by_code = own_counts.T.groupby(codes).sum().T.rename(columns=int)
        people = by_code.sum(axis=1).to_numpy() * (1 if known else float("nan"))
        tallies.append(tally_of(rating.name, rating.scale, by_code, people))
        answers = responses if stated else own_counts.sum(axis=1)
        classes.append(
            class_sizes(own_rows.assign(answers=answers if known else float("nan")), rating.name)
        )
    return Batch(rows.loc[sheet.cells.index], classes=classes, tallies=tallies)


def people_per_column(
    sheet: Sheet, people: pd.Series | int, unanswered: list[str] | None = None
) -> pd.DataFrame:
    """The columns with the role `count`. Percentages become their share of the people."""
    columns = sheet.plan.having("count")
    if sheet.plan.settings["holds"] != "percentages":
        return pd.DataFrame({column: sheet.counts(column) for column in columns}).fillna(0)
    values = pd.DataFrame({column: sheet.numbers(column) for column in columns}).fillna(0)
    totals, answered = values.sum(axis=1), values.drop(columns=unanswered or []).sum(axis=1)
    whole = 1 if totals.max() <= 2 else 100
    # Some tools give percentages of all forms, others of those that answered.
    fits = [(total / whole - 1).abs() <= ROUNDING for total in (totals, answered)]
    wrong = ((totals > 0) & ~fits[0] & ~fits[1]) | (values < 0).any(axis=1)
    sheet.refuse(columns[0], wrong, "starts a row that does not add up to 100%", "holds")
    return values.div(totals, axis=0).mul(people, axis=0).fillna(0)
