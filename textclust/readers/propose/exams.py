"""Rules for exam results: a grade in each row, a column for each grade, or ready figures."""

import re
from itertools import permutations, product

import numpy as np

from textclust.plan import IGNORE
from textclust.readers.exams import READY, grades
from textclust.readers.propose import counted, offerings, years
from textclust.readers.propose.draft import Draft
from textclust.readers.propose.evidence import Column, first, grouped, kinds
from textclust.readers.propose.offerings import classes_of, names_things, spread
from textclust.readers.scales import spelling
from textclust.wording import quoted


def propose(draft: Draft) -> None:
    """`hints` are the evaluations' courses."""
    for role in ("section", "programme", "teacher", "part"):
        draft.take(role, names_things)
    draft.take("student", names_things)
    if (cohort := draft.take("cohort")) and cohort.is_date:
        draft.give(cohort, "cohort:dates")
    offerings.propose_course(draft, known=draft.hints or frozenset())
    years.propose_year(draft, dates_first=True)
    for role in READY:
        draft.take(role, lambda column: column.share(r".*\d.*") > 0.5)
    _ask_about_rates(draft)
    is_repeated = 3 * kinds(classes_of(draft)) <= len(draft.origin)
    letters = draft.open(lambda c: _may_be_marks(c) and not c.is_numeric and c.distinct > 4)
    is_by_row = draft.take("grade") or (is_repeated and letters and not draft.open(_counts_a_grade))
    if is_by_row or not (_grade_columns(draft) or draft.having(*READY)):
        _grade_in_each_row(draft)
    else:
        _class_in_each_row(draft)
    years.propose_from_names(draft)
    is_graded = any(c.header not in draft.doubted for c in draft.having("grade", *READY))
    is_listed = draft.column("course") and is_graded
    draft.log.recognised |= bool(is_listed or draft.having("count")[1:])
    draft.close(classes_of(draft))


def _ask_about_rates(draft: Draft) -> None:
    """A figure that is one count's share of another is a rate of passes or of failures."""
    counts = draft.open(lambda c: counted.may_count(c) and not grades.is_grade(_grade_of(c)))
    if draft.column("grade") or draft.called("grade") or len(draft.origin) < 4 or len(counts) > 8:
        return
    rates = draft.having(*READY[2:]) or draft.open(lambda column: column.is_figure)
    for rate, (part, whole) in product(rates, permutations(counts, 2)):
        share = rate.numbers / (100 if np.nanmax(rate.numbers) > 1 else 1)
        if (abs(part.numbers / np.fmax(whole.numbers, 1) - share) < 0.006).mean() > 0.9:
            draft.give(draft.column("students") or whole, "students")
            likely, other = READY[2:] if np.nanmean(share) > 0.5 else READY[:1:-1]
            if not draft.having(*READY[2:]):
                draft.doubt(rate, likely, f"is '{part.header}' out of '{whole.header}'", other)
            return


def _is_worded(column: Column) -> bool:
    """Whether the values are outcomes in words, such as `Absent`."""
    known = column.share(lambda text: len(text.encode()) > 2 and spelling(text) in grades.OUTCOMES)
    return known > 0 and known + column.share(lambda text: spelling(text) in grades.ORDINARY) >= 0.5


def _may_be_marks(column: Column) -> bool:
    is_other = (
        column.is_row_number
        or column.is_identifier
        or (column.is_background or column.mentions("statistic", "coded"))
    )
    return (
        column.share(grades.is_grade, by_rows=True) > 0.8
        and not (is_other or _is_worded(column))
        and not set(column.values) <= {"0", "1"}
    )


def _explains_gaps(column: Column, grade: Column) -> bool:
    """Whether a few words, in any language, set the rows without a mark apart from the rest."""
    if column.distinct > 8 or column.is_numeric or column.is_background or column.is_date:
        return False
    beside_gaps = column.codes[(grade.codes < 0) & (column.codes >= 0)]
    is_apart = ~np.isin(beside_gaps, column.codes[grade.codes >= 0])
    return 2 * is_apart.sum() > len(is_apart) and 2 * column.distinct < len(column.codes)


def _grade_in_each_row(draft: Draft) -> None:
    marks = sorted(
        draft.open(_may_be_marks),
        key=lambda c: (c.is_numeric, -c.distinct),
    )
    if not draft.column("grade") and marks and not marks[0].is_numeric and marks[0].distinct > 1:
        draft.give(marks[0], "grade")
    # Where a row is a class, numbers are counts or averages.
    ids = draft.open(lambda c: c.is_address or (c.is_identifier and not c.mentions("course")))
    is_few = sum(counted.may_count(column) and not column.is_in_series for column in marks) < 4
    is_listed = draft.column("student") or (
        is_few and (ids or 3 * kinds(classes_of(draft)) <= len(draft.origin))
    )
    grade = draft.require(
        "grade", (marks or draft.open(_is_worded)) if is_listed else (), "the grade"
    )
    if not grade:
        draft.ask(
            f"none of {quoted(draft.columns, 20)} clearly holds grades. Name it with --grade"
            ' or, where a row is a class, give roles such as --read "HEADER=count:pass",'
            " count:fail, students or pass rate.",
            "grade",
        )
        return
    if (
        _is_worded(grade)
        and marks
        and grade.header not in draft.user_roles
        and not draft.kept.columns
    ):
        draft.doubt(marks[0], "grade", f"may hold the marks behind '{grade.header}'")
    for column in draft.open(lambda c: _is_worded(c) and not c.mentions("standing")):
        if column.is_called("status"):
            draft.give(column, "status:final" if column.is_called("final status") else "status")
        else:
            draft.doubt(column, "status:final", "may say whether each attempt passed")
    for column in () if draft.column("status") else draft.open(lambda c: _explains_gaps(c, grade)):
        draft.doubt(column, "status", "may say what became of the attempts without a mark")
    for column in draft.called("resit", lambda c: _may_be_marks(c) or c.mentions("mark")):
        draft.give(column, "resit")
    for column in draft.open(lambda c: _may_be_marks(c) and c.filled < 0.6 * grade.filled):
        draft.doubt(column, "resit", "has marks for some students only, as a resit does")
    draft.take("delay", lambda column: column.is_numeric)
    _propose_people(draft, grade)
    if not draft.having("cohort", "delay"):
        late = draft.open(
            lambda c: (
                c.is_small
                and "0" in c.values
                and c.distinct > 2
                and not c.is_background
                and not c.is_row_number
            )
        )
        draft.doubt(
            first(late if len(late) < 3 else ()), IGNORE, "could be the delay in semesters", "delay"
        )


def _propose_people(draft: Draft, grade: Column) -> None:
    classes = classes_of(draft)
    offerings.propose_student(draft, classes)
    for entry in ("respondent", "own name"):
        draft.take("student", lambda column: spread(column, classes)[0] > 1, entry)
    names = first(c for c in draft.having("personal") if c.is_names or c.is_called("own name"))
    draft.give(draft.column("student") or names, "student")
    offerings.ask_about_course(draft, lambda c: 2 * c.distinct <= c.filled and not _may_be_marks(c))
    if draft.column("student"):
        key = classes_of(draft, "student", "date", "teacher", "part")
        if kinds(key) < 0.8 * len(key):
            offerings.ask_about_repeats(draft, key, "one student's attempt", "part")
    elif not draft.take("count", lambda column: column.is_numeric):
        counted.ask_about_weights(draft, grouped(classes_of(draft, "teacher"), grade.codes))
        others = draft.open(lambda c: c.is_category and not c.is_background)
        for column in () if draft.column("count") else others:
            values, rows = spread(column, classes)
            is_dense = column.is_whole and np.nanmax(column.numbers) <= column.distinct > 3
            if 1 < rows <= min(values + 1, 3) and (is_dense or not column.is_numeric):
                draft.doubt(column, "student", "could name students who sat more than once")
                return


def _grade_of(column: Column) -> str:
    grade = re.sub(
        r"^(?:grades?|voto|count|n|#|%|pct)(?: |(?=\d))|\W*%\W*$", "", spelling(column.header)
    )
    return re.sub(r" ?plus ?", "+", re.sub(r" ?minus ?", "-", grade))


def _counts_a_grade(column: Column) -> bool:
    return column.is_numeric and grades.is_grade(_grade_of(column))


def _grade_columns(draft: Draft) -> bool:
    """Take the columns named after grades, as `A-`, `grade_02`, `grade_minus_3` or `absent`."""
    custom = {*grades.custom_grades(draft.options.grades), "e"}
    free = [column for column in draft.free() if column.is_numeric or not column.values]
    found = [c for c in free if grades.is_grade(_grade_of(c)) or _grade_of(c) in custom]
    if len(found) < 2 and not draft.column("count"):
        total, found = run if (run := counted.summing(draft))[0] else (None, found)
        draft.give(draft.column("students") or total, "students")
    is_sized = draft.column("students") or draft.called("students")
    if len(found) + len(draft.having("count")) < (
        1 if is_sized and found and _grade_of(found[0]) in grades.OUTCOMES else 2
    ):
        return False
    marks = [column for column in found if _grade_of(column) not in grades.OUTCOMES]
    for column in found:
        # The passes beside the marks may be their total, or the passes without a mark.
        sums = (
            counted.total_of(part)
            for at in range(len(marks))
            for part in (marks[: at + 1], marks[at:])
        )
        is_sum = _grade_of(column).startswith(("pass", "fail")) and np.nansum(column.numbers) > 0
        is_sum = is_sum and any((np.nan_to_num(column.numbers) == total).all() for total in sums)
        draft.give(column, IGNORE if is_sum else f"count:{_grade_of(column)}")
    for column in draft.having(*(READY if marks[1:] else READY[2:])):
        draft.give(column, IGNORE)  # The counts say more.
    return True


def _class_in_each_row(draft: Draft) -> None:
    students = draft.take("students", lambda column: column.is_numeric)
    counted.ask_about_neighbours(draft, _grade_of)
    is_counted, rows = bool(draft.column("count")), len(draft.origin)
    percent = is_counted and counted.holds_percentages(draft, students)
    holds = "percentages" if percent or (percent is None and rows > 1) else "counts"
    if draft.plan.settings.setdefault("holds", holds) == "percentages" or not is_counted:
        counted.ask_for_people(draft, "students")
    has_marks = any(
        draft.plan.detail(c.header) not in grades.OUTCOMES for c in draft.having("count")
    )
    for column in draft.open(
        lambda c: c.is_figure and not has_marks and not (c.is_background or c.mentions("statistic"))
    ):
        is_rate = column.share(".*%") or np.nanmax(column.numbers) <= 1
        roles = [
            r
            for r in (["pass rate"] if is_rate else READY)
            if not draft.having(r, *READY[3:] * (r == "pass rate"))
        ]
        if roles and not (is_rate and is_counted):
            draft.doubt(column, roles[0], f"could be the {roles[0]}")
    offerings.ask_about_course(draft, lambda column: not column.is_small)
    offerings.ask_about_repeats(
        draft, classes_of(draft, "teacher", "programme", "date"), "of the same class"
    )
