"""Exams without evaluations: passing stands in for a positive answer, and all else follows."""

import pandas as pd

from textclust.analyses.courses.options import CoursesOptions
from textclust.errors import InputError
from textclust.readers.evaluations.forms import class_sizes
from textclust.readers.evaluations.model import Batch, Tally
from textclust.readers.offerings import KEY

PASSED = "Passed"


def passes_as_answers(exams: pd.DataFrame, options: CoursesOptions) -> Batch:
    """Turn attempts into answers to one question. A student who sat several is one person."""
    if asked := next((name for name in ("by", "handouts") if getattr(options, name)), None):
        raise InputError(f"--{asked} needs a file of evaluations.", option=asked)
    exams = exams[exams["passed"].notna()]
    if exams.empty:
        raise InputError(
            "Without evaluations the report is about who passed, and the exams do not show that."
            " Add grades or a pass rate, or give a file of evaluations.",
            option="exams",
        )
    again = exams.duplicated([*KEY, "student"]) & (exams["student"] != "")
    attempts, people = exams["count"].fillna(1), exams["count"].mask(again, 0)
    totals = {"answers": attempts, "positive": attempts * exams["passed"], "people": people}
    blank = ("term", "section", "teacher", "questionnaire", "name", "student", "respondent")
    rows = exams[[*KEY, "programme"]].assign(
        **dict.fromkeys(blank, ""),
        enrolled=float("nan"),
        term_order=float("nan"),
        turn=0,
        responses=people,
    )
    sizes = class_sizes(rows.assign(answers=people), PASSED)
    return Batch(rows, tallies=[Tally(PASSED, pd.DataFrame(totals))], classes=[sizes])
