"""Rules for course evaluations: which of their layouts a table has, and its columns' roles."""

import re

import numpy as np

from textclust.plan import IGNORE
from textclust.readers.evaluations.model import Survey
from textclust.readers.propose import counted, offerings, questions, ratings, years
from textclust.readers.propose.draft import Draft
from textclust.readers.propose.evidence import Column, first, follows, grouped, kinds
from textclust.readers.propose.offerings import classes_of, names_things, spread
from textclust.readers.scales import best_scale, means_no_answer, spelling

_UNIT = r"n|#|count|answers?|score|%|pct|percent(?:age)?|人数|比例"
_COUNTED = re.compile(
    rf"(?:(?P<before>{_UNIT})(?:[ :]+|(?<=[%#])|(?=[-\d])))?(?P<label>.+?)"
    rf"(?:(?: |(?=[%(人比]))\(?(?P<after>{_UNIT})\)?)?"
)
_PERCENT = {"%", "pct", "percent", "percentage", "比例"}


def propose(draft: Draft) -> None:
    question = draft.take("question", lambda c: c.is_category or c.is_prose)
    if not question:
        ratings.take_named(draft)
    _propose_context(draft)
    question = question or _question_by_values(draft)
    if (
        question
        and (section := draft.column("section"))
        and section.distinct > 1
        and follows(section, question.codes)
    ):
        draft.give(section, IGNORE)  # A part of the questionnaire.
    if not question:
        ratings.take_named(draft, runs=True)
    holds = draft.options.holds or draft.plan.settings.get("holds")
    if holds not in ("answers", "means") and _answer_columns(draft):
        holds = _counts_per_answer(draft, holds)
    elif question:
        holds = _row_per_question(draft, question, holds)
    elif holds in ("percentages", "means") or (not holds and ratings.is_summary(draft)):
        draft.take("responses", lambda column: column.is_numeric)
        counted.ask_for_people(draft, "responses", "responses")
        holds = ratings.take_figures(draft, holds)
    else:
        holds = _row_per_respondent(draft)
    draft.plan.settings["holds"] = holds
    if holds != "answers" or draft.column("count"):
        _ask_about_summaries(draft)
    years.propose_from_names(draft)
    questions.settle(draft)
    is_placed = draft.column("course") or "tool" in draft.plan.settings
    draft.log.recognised |= bool(is_placed and draft.having("rating", "question"))
    draft.close(classes_of(draft))


def _propose_context(draft: Draft) -> None:
    asked = first(c for c in draft.columns.values() if c.is_asked and (c.is_small or c.scale))

    def fits(column: Column) -> bool:
        is_among_questions = asked and column.position > asked.position and column.is_small
        return names_things(column) and not (is_among_questions and column.distinct > 2)

    if student := draft.find(draft.options.student or ""):
        draft.give(student, "student")
    for role in ("section", "programme", "questionnaire"):
        draft.take(role, fits)
    is_evasys = draft.plan.settings.get("tool") == "EvaSys"
    for column in (
        () if draft.column("teacher") else draft.called("surname" if is_evasys else "teacher", fits)
    ):
        draft.give(column, "teacher")
    draft.take("enrolled", lambda column: column.is_numeric)
    offerings.propose_course(draft, fits)
    years.propose_year(draft)


def _question_by_values(draft: Draft) -> Column | None:
    """One column of answers beside one that lists the same few things for every class."""
    answers = draft.open(
        lambda c: (c.scale and c.scale.evaluative) or c.is_called("answer", "mean")
    )
    if draft.having("rating", "answer") != draft.having("answer") or answers[1:]:
        return None
    if not (answer := draft.column("answer") or first(answers)) or answer.is_asked:
        return None
    classes = classes_of(draft)
    listed = draft.open(
        lambda c: c is not answer and c.is_category and 1 < c.distinct <= c.filled / 2
    )
    listed = [c for c in listed if spread(c, classes)[0] > 0.7 * c.distinct and not c.is_numeric]
    column = first(sorted(listed, key=lambda column: -max(map(len, column.values))))
    if column and column.share(r"(\S+ ){3}.+") > 0.5:
        return draft.give(column, "question")
    draft.doubt(column, "question", f"may list the questions that '{answer.header}' answers")
    return draft.column("question")


def _answer_columns(draft: Draft) -> bool:
    """Take the columns named after answers, as `Agree`, `Agree (%)` or `n4`; counts if both."""
    survey: Survey = draft.hints
    parts = {
        c: _COUNTED.fullmatch(spelling(c.header))
        for c in draft.columns.values()
        if c.header not in draft.plan.columns and (c.is_numeric or not c.values)
    }
    told = {draft.plan.detail(column.header): 1 for column in draft.having("count")}
    for percent in (False, True):
        own = {
            c: its
            for c, its in parts.items()
            if its and percent == bool({its["before"], its["after"]} & _PERCENT)
        }
        labels = {
            c: spelling(c.header)
            if survey.scale and survey.scale.code(c.header) is not None
            else its["label"].replace("minus ", "-")
            for c, its in own.items()
        }
        scale = best_scale(dict.fromkeys(labels.values(), 1) | told)
        scale = survey.scale if survey.scale and not survey.scale.ends else scale
        worded = {
            c: label for c, label in labels.items() if scale and scale.code(label) is not None
        }
        numbered = {c: label for c, label in labels.items() if re.fullmatch(r"-?\d\d?", label)}
        # Without a column of questions, columns 1, 2, 3 are the questions themselves.
        numbered = {
            c: n
            for c, n in numbered.items()
            if draft.column("question") or own[c]["before"] in ("n", "count")
        }
        found = max(worded, numbered, key=len)
        if len(found) + sum(map(bool, told)) > 1:
            found |= {
                c: label for c, label in labels.items() if means_no_answer(label, survey.missing)
            }
            for column, label in labels.items():
                if column in found:
                    draft.give(column, f"count:{label}")
            for column in (
                c
                for c, its in parts.items()
                if its and c not in found and its["label"] in found.values()
            ):
                draft.give(column, IGNORE)
            draft.plan.settings |= {"holds": "percentages"} if percent else {}
            return True
    return sum(map(bool, told)) > 1


def _counts_per_answer(draft: Draft, holds: str | None) -> str:
    responses = draft.take("responses", lambda column: column.is_numeric)
    counted.ask_about_neighbours(draft, lambda column: questions.missing_answer(draft, column))
    holds = holds or draft.plan.settings.get("holds")
    percent = counted.holds_percentages(draft, responses or first(draft.open(counted.may_count)))
    if (
        not holds
        and percent is None
        and not draft.having("count")[0].header.lower().startswith(("n", "count"))
    ):
        question = "every row adds up to about 100. Give --holds counts or --holds percentages."
        draft.ask(question, "holds", "percentages")
    holds = holds or ("percentages" if percent else "counts")
    if holds == "percentages":
        counted.ask_for_people(draft, "responses", "responses")
    if not draft.column("question"):
        column = draft.splitter(classes_of(draft, "teacher"), lambda c: c.is_category or c.is_prose)
        if column and spread(column, classes_of(draft))[0] > 0.7 * column.distinct:
            draft.doubt(column, "question", "may list the questions", "section")
    return holds


def _row_per_question(draft: Draft, question: Column, holds: str | None) -> str:
    for entry, its in (("answer", "answers"), ("positive", "percentages"), ("mean", "means")):
        if (not draft.column("answer") and holds in (None, its)) or entry == "answer":
            holds = holds or (its if draft.take("answer", entry=entry) else None)
            draft.take("answer", entry=entry)
    labelled = draft.open(lambda column: column.scale)
    if len(labelled) == 1 and not draft.column("answer"):
        draft.give(labelled[0], "answer")
    free = draft.open(
        lambda c: c.is_numeric and not c.is_called("responses", "count", "respondent")
    )
    answer = draft.require(
        "answer", sorted(free, key=lambda c: not (c.is_figure or c.is_small)), "the answers"
    )
    if answer and not draft.options.holds and answer.is_figure and holds in (None, "answers"):
        holds = ratings.figures_hold(draft, [answer])
    if holds in ("percentages", "means"):
        draft.take("responses", lambda column: column.is_numeric)
        counted.ask_for_people(draft, "responses", "responses")
        return holds
    asked = grouped(classes_of(draft, "teacher"), question.codes)
    offerings.propose_student(draft, asked)
    draft.take("respondent", lambda column: spread(column, asked)[0] > 1)
    if not (draft.having("student", "respondent") or draft.take("count", lambda c: c.is_numeric)):
        each = draft.open(
            lambda c: c.is_category and spread(c, asked)[1] == 1 < spread(c, asked)[0]
        )
        classes = classes_of(draft, "teacher")
        people = (c for c in each if spread(c, classes)[1] > 0.6 * spread(question, classes)[0] > 1)
        if answer and not draft.give(first(people), "respondent"):
            counted.ask_about_weights(draft, grouped(asked, answer.codes))
    if not draft.column("count"):
        _ask_about_forms(draft, asked)
    return "answers"


def _row_per_respondent(draft: Draft) -> str:
    ratings.take_ratings(draft)
    classes = classes_of(draft, "teacher")
    offerings.propose_student(draft, classes)
    draft.take("respondent", lambda column: not follows(column, classes))
    ratings.take_comments(draft)
    if 0 < len(draft.having("rating")) < 3 and not draft.having("student", "respondent", "date"):
        draft.take(
            "count",
            lambda column: (
                column.is_whole and kinds(classes, draft.groups("rating")) == len(classes)
            ),
        )
        counted.ask_about_weights(draft, grouped(classes, draft.groups("rating")))
    _ask_about_forms(draft, classes)
    ratings.ask_about_numbers(draft)
    return "answers"


def _ask_about_forms(draft: Draft, groups: np.ndarray) -> None:
    """`groups` has each person once: a class, or one of its questions."""
    start = min((column.position for column in draft.having("rating")), default=len(draft.columns))

    def could_be_course(column: Column) -> bool:
        """A form asks for the course first; an office may add it anywhere."""
        if column.mentions("course") and not column.is_small:
            return column.distinct <= max(column.filled / 2, 2)
        is_added = not (column.is_asked or column.is_small or "tool" in draft.plan.settings)
        is_first = column.position < start and not (column.is_small and column.is_asked)
        return column.distinct <= column.filled / 2 and (is_first or is_added)

    offerings.ask_about_course(draft, could_be_course)
    counted.ask_about_enrolment(draft, classes_of(draft), np.bincount(groups)[groups])
    courses = draft.groups("course", "subject")
    for column in draft.open(lambda c: c.is_category and not c.mentions("background")):
        values, rows = spread(column, groups)
        if (
            follows(column, groups)
            or rows == 1
            or column.is_small
            or (column.is_asked and not column.is_names)
        ):
            continue
        # A campus or a degree turns up in most courses, but a teacher in few.
        is_local = (
            column.is_names
            or kinds(courses) < 3
            or spread(column, courses)[0] < column.distinct / 2
        )
        teacher = is_local and values <= offerings.MOST_FORMS_EACH and not draft.column("teacher")
        student = is_local and rows <= min(values + 1, offerings.MOST_FORMS_EACH)
        if (teacher or student) and not draft.column("student"):
            draft.give(column, "person" + ":teacher" * (not student) + ":student" * (not teacher))


def _ask_about_summaries(draft: Draft) -> None:
    """Each row is one class's, or one of its questions' or answers'."""
    offerings.ask_about_course(
        draft, lambda column: not counted.may_count(column) or column.share(r"\d{3,}") == 1
    )
    answer = ("answer", "rating") if draft.plan.settings["holds"] == "answers" else ()
    key = classes_of(draft, "teacher", "programme", "question", "date", *answer)
    offerings.ask_about_repeats(draft, key, "of the same class")
    people = draft.having("responses") or draft.having("count")
    if people:
        counted.ask_about_enrolment(draft, key, counted.total_of(people))
