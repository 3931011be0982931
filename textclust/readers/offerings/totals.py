"""Rows that add up other rows. Read as data, they would count people twice."""

import re

import pandas as pd

from textclust.readers.offerings import KEY
from textclust.readers.scales import spelling
from textclust.readers.sheet import Sheet

REASON = "total row"
_TOTAL = re.compile(
    r"(?:\S+ ){0,3}(?:(?:sub ?-?)?totals?|average|mean|overall)|combined|gesamt|summe"
    r"|(?:all|tutti|tutte)(?: (?:courses|modules|sections|classes|terms|teachers|instructors"
    r"|groups|questions|students|years|programmes|programs|i corsi|gli insegnamenti))?"
    r"|totale(?: \D+)?|media (?:di |del )?(?:ateneo|dipartimento|cds|corso|generale)\D*"
    r"|\D{0,4}(?:合计|总计|小计|汇总|平均[值分]?)|全部"
)


def is_total(text: str) -> bool:
    return bool(_TOTAL.fullmatch(spelling(text)))


def leave_out_totals(sheet: Sheet, column: str | None) -> None:
    """For a column in which a total is never data, unless there is nothing else."""
    values = sheet.distinct(column) if column else []
    if column and len(summed := list(filter(is_total, values))) < len(values):
        sheet.leave_out(sheet.cells[column].isin(summed), REASON)


def without_subtotals(sheet: Sheet, rows: pd.DataFrame) -> pd.DataFrame:
    """For counts and averages: a section called `All`, beside other sections of its course."""
    for column in sheet.plan.having("section", "term", "teacher", "programme"):
        totals = sheet.cells[column].isin(list(filter(is_total, sheet.distinct(column))))
        if totals.any():
            only = totals.groupby([rows[key] for key in KEY]).transform("all")
            sheet.leave_out(totals & ~only.reindex(totals.index), REASON)
    return rows.loc[sheet.cells.index]
