"""Rules for what evaluations, exams and catalogues share: the course, its people and classes."""

from itertools import pairwise

import numpy as np

from textclust.codes import matching
from textclust.plan import IGNORE
from textclust.readers.propose.draft import Draft, Test
from textclust.readers.propose.evidence import Column, first, follows, grouped, kinds
from textclust.readers.propose.years import is_years

MOST_FORMS_EACH = 8
_CODE = r"[A-Za-z&]{2,7}[ _-]?\d{3,5}[A-Za-z]{0,3}|[A-Z&]{2,7}[ _-]\d\d?[A-Z]{0,3}"
_NUMBER = r"[1-9]\d{0,4}[A-Z]{0,3}"
_SUBJECT = r"[A-Z][A-Z& ]{1,6}"


def names_things(column: Column) -> bool:
    """Whether a column called `Course` or `Teacher` is not a question with that name."""
    return not ((column.scale and column.scale.evaluative) or column.is_figure)


def classes_of(draft: Draft, *further: str) -> np.ndarray:
    """A number for each row's class. A file's name may give its course or its year."""
    is_placed = draft.column("course") and draft.having("year", "term")
    roles = ("course", "subject", "year", "term", "section", *further)
    return grouped(draft.groups(*roles), draft.origin * (not is_placed))


def propose_course(
    draft: Draft, fits: Test = names_things, known: frozenset[str] = frozenset()
) -> None:
    """By its header, or by codes such as `BIO101` and those that the other files have."""

    def is_coded(column: Column) -> bool:
        shared = matching(column.values, known)
        is_code = column.share(_CODE) > 0.8 and not is_years(draft, column, certain=True)
        return is_code or (2 * len(shared) > len(column.values) and not column.is_small)

    was_told, is_given = bool(draft.column("course")), getattr(draft.options, "for_course", None)
    course, name = draft.take("course", fits), draft.take("name", fits)
    coded = draft.open(
        lambda c: (
            not (
                c.is_called("student", "teacher", "section", "programme")
                or c.mentions("background")
            )
            and is_coded(c)
        )
    )
    is_listed = draft.layout.name == "catalogue" or bool(known)
    if not course and coded and not is_given:
        others = (c for c in coded[1:] if not follows(c, coded[0].codes))
        is_own = coded[0].distinct == coded[0].filled > 5 and not (
            is_listed or draft.open(lambda c: c.is_figure)
        )
        if is_own or first(others):
            draft.doubt(coded[0], "course", "may hold the course")
        course = draft.give(coded[0], "course")
    course = course or draft.give(name, "course") or _by_subject_and_number(draft)
    course = course or draft.take("course", fits, "course perhaps")
    if not course:
        return
    _propose_subject(draft, course)
    if not was_told and (course.rank("course") or 0) not in range(
        7 * bool(course.is_called("course"))
    ):
        _ask_if_pooled(
            draft,
            course,
            [
                *coded,
                *draft.called("course", fits),
                *draft.called("course perhaps", fits),
                *draft.having("name"),
            ],
        )


def _by_subject_and_number(draft: Draft) -> Column | None:
    free = draft.open()
    for subject, number in pairwise(free):
        is_pair = number.position == subject.position + 1 and subject.share(_SUBJECT) == 1
        if is_pair and subject.is_category and number.share(r"\d{3,5}[A-Z]{0,2}") > 0.8:
            draft.give(subject, "subject")
            return draft.give(number, "course")
    return None


def _propose_subject(draft: Draft, course: Column) -> None:
    """Where every subject has a course 101, the subject is part of the code."""
    if draft.column("subject") or course.share(_NUMBER) < 0.5:
        return
    name = draft.column("name")
    for column in draft.open(lambda c: c.is_category and not c.is_numeric):
        is_code, splits = column.share(_SUBJECT) > 0.9, not follows(column, course.codes)
        is_subject = column.rank("subject") in (0, 1, 2)
        is_titled = (
            name
            and not follows(name, course.codes)
            and follows(name, grouped(course.codes, column.codes))
        )
        is_before = column.position == course.position - 1
        if (
            (is_subject and (is_code or splits))
            or (is_code and is_before)
            or (splits and is_titled)
        ):
            draft.give(column, "subject")
            return
        if is_code and splits and column.is_called("subject"):
            draft.doubt(column, "subject", f"may be part of the code in '{course.header}'")


def _ask_if_pooled(draft: Draft, course: Column, others: list[Column]) -> None:
    """`Course` may be the degree, and another column the modules in it."""
    groups = draft.groups("course", "subject", "year", "term")
    for other in (column for column in others if column is not course and column.is_category):
        if draft.plan.role(other.header) in ("", "name") and kinds(
            groups, other.codes
        ) >= 1.5 * kinds(groups):
            draft.plan.columns.pop(other.header, None)
            draft.doubt(other, "course", f"has several values for one course in '{course.header}'")
            return


def ask_about_course(draft: Draft, test: Test) -> None:
    """Without a column for it, any that passes the test could be the course."""
    if draft.column("course") or draft.options.for_course:
        return
    columns = draft.open(lambda c: c.is_category and not follows(c, draft.origin))
    columns = [
        c
        for c in columns
        if not (c.is_row_number or c.is_address or c.mentions("background")) and test(c)
    ]
    column = first(sorted(columns, key=lambda column: not column.mentions("course")))
    draft.doubt(column, "course", "may hold the course, which otherwise only the file's name gives")


def spread(column: Column, classes: np.ndarray) -> tuple[float, float]:
    """How many values a class has in the column, and on how many rows each, on average."""
    filled = column.codes >= 0
    pairs = kinds(classes[filled], column.codes[filled])
    return pairs / (kinds(classes[filled]) or 1), column.filled / (pairs or 1)


def propose_student(draft: Draft, classes: np.ndarray) -> None:
    """Students' ids differ within a class, while a teacher's stands on all its rows."""

    def differs(column: Column) -> bool:
        values, rows = spread(column, classes)
        return values >= 1.5 and rows <= MOST_FORMS_EACH and not column.is_prose

    def is_own(column: Column) -> bool:
        values, rows = spread(column, classes)
        is_named = (column.is_identifier and not is_years(draft, column)) or (
            column.is_names and rows < 1.5
        )
        return (
            is_named and values >= max(rows, 3) and (rows < 1.5 or values > 8 or column.is_address)
        )

    draft.take("student", names_things)
    for entry in ("login", "contact"):
        draft.take("student", lambda c: differs(c) and not c.mentions("machine"), entry)
    for column in draft.called("own name", differs):
        draft.give(column, "personal")
    for column in draft.open(
        lambda c: not c.is_row_number and not c.is_called("respondent") and is_own(c)
    ):
        is_first = not (draft.column("student") or column.mentions("machine", "course"))
        draft.give(column, "student" if is_first else "personal" if column.is_names else IGNORE)


def ask_about_repeats(draft: Draft, key: np.ndarray, stake: str, role: str = "section") -> None:
    """Rows that repeat the key are added up, which is wrong if a column sets them apart."""
    column = draft.splitter(
        key,
        lambda c: (
            c.is_category
            and not (c.is_row_number or c.mentions("statistic", "background"))
            and (not c.is_numeric or (c.is_small and 2 * kinds(key) <= len(key)))
        ),
    )
    if column and not draft.column("course") and not draft.options.for_course:
        role = "course"
    elif column and (column.is_names or draft.column(role)):
        role = "teacher"
    draft.doubt(column, role, f"tells apart rows that are otherwise {stake}")
