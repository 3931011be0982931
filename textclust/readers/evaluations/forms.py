"""Evaluations with the students' own answers: a row per respondent, or a row per answer."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace

import numpy as np
import pandas as pd

from textclust.codes import naturally
from textclust.errors import InputError
from textclust.readers.evaluations import columns
from textclust.readers.evaluations.answers import best_scale, given, mostly_numbers, read_ticks
from textclust.readers.evaluations.model import NO_TICK, Batch, Guide, Tally
from textclust.readers.evaluations.questionnaire import Question
from textclust.readers.offerings import KEY
from textclust.readers.offerings.columns import whole_numbers
from textclust.readers.offerings.people import unsigned
from textclust.readers.scales import Scale, means_no_answer, spelling
from textclust.readers.sheet import Sheet
from textclust.wording import quoted

CLASS = [*KEY, "term", "section"]
_TOTAL = re.compile(r"(?:grand |sub ?-?)?totals?|totale|gesamt|summe|all questions|合计|总计|小计")


def row_per_respondent(sheet: Sheet, rows: pd.DataFrame, guide: Guide) -> Batch:
    rows = _sent_once(sheet, rows)
    named = columns.named_questions(sheet, guide)
    written = columns.comment_columns(sheet, guide, list(named or ()))
    questions = columns.found_questions(sheet, guide) if named is None else named
    for column in questions:
        sheet.use(column, "questions")
    ticks = read_ticks(sheet, questions, guide)
    if ticks or named:
        sheet.recognised("a row per respondent")
    comments = [comments_in(sheet, column, rows, guide) for column in written]
    answered = np.zeros(len(rows), dtype=bool)
    for codes in ticks.values():
        answered |= codes != NO_TICK
    for texts in comments:
        answered |= rows.index.isin(texts.index)
    if ticks or not questions:  # Answers whose scale has been asked for are not missing.
        sheet.leave_out(~answered, "no answers")
    ticks = {key: codes[answered] for key, codes in ticks.items()}
    return Batch(rows[answered], ticks, comments=comments)


def _sent_once(sheet: Sheet, rows: pd.DataFrame) -> pd.DataFrame:
    """A student who sends the same form again gains no weight by it.

    Where most send several, as in a weekly survey, that is by design and all count.
    """
    known = rows.loc[rows["student"] != "", [*CLASS, "teacher", "student"]]
    several = known.duplicated(keep=False)
    if not several.any():
        return rows
    usual = several.where(~known.duplicated()).astype(float).groupby([known[key] for key in KEY])
    known = known[several & (usual.transform("mean") < 0.5)]
    answers = sheet.cells.loc[known.index, sheet.columns]
    forms = pd.concat([known, answers], axis=1, ignore_index=True)
    sheet.leave_out(forms.duplicated(), "the same student's form again")
    return rows.loc[sheet.cells.index]


def comments_in(sheet: Sheet, column: str, rows: pd.DataFrame, guide: Guide) -> pd.DataFrame:
    # Not `sheet.text`: a comment that Excel took for a formula is no reason to stop.
    texts = sheet.cells[column].astype("str")
    short = texts[texts.str.len() < 30].unique()
    empty = [text for text in short if means_no_answer(text, guide.missing) or text == "#NAME?"]
    texts = texts[~texts.isin(empty)]
    return rows.loc[texts.index, KEY].assign(text=unsigned(texts, sheet, rows))


def by_question(sheet: Sheet, column: str, guide: Guide) -> Iterator[tuple[Question, Sheet]]:
    """The rows of each question that counts, in a sheet with a column of questions."""
    sheet.leave_out(sheet.text(column) == "", "no question")
    totals = [text for text in sheet.distinct(column) if _TOTAL.fullmatch(spelling(text))]
    if len(totals) < len(sheet.distinct(column)):
        # A sum over the questions counts each person several times.
        sheet.leave_out(sheet.cells[column].isin(totals), "total of the questions")
    if sheet.cells.empty:
        raise InputError(f"{sheet.title}: the column '{column}' is empty.", option="files")
    chosen = {spelling(part) for name in guide.questions for part in (name, *name.split(","))}
    listed, texts = guide.questionnaire, sorted(sheet.distinct(column), key=naturally)
    questions = {
        text: listed.match(text) if listed.questions else Question(text)
        for text in texts
        if not chosen or spelling(text) in chosen
    }
    counted = {text: question for text, question in questions.items() if question}
    if not counted:
        raise InputError(
            f"{sheet.title} has none of the questions that were named. Its questions are"
            f" {quoted(texts)}.",
            option="paragraphs" if listed.questions else "questions",
        )
    sheet.leave_out(~sheet.cells[column].isin(counted), "a question that was not named")
    spellings: dict[str, list[str]] = {}
    for text, question in counted.items():
        spellings.setdefault(spelling(question.name), []).append(text)
    for same in spellings.values():
        yield counted[same[0]], replace(sheet, cells=sheet.cells[sheet.cells[column].isin(same)])


def row_per_answer(
    sheet: Sheet, rows: pd.DataFrame, guide: Guide, question: str, answer: str, count: str | None
) -> Batch:
    """With a count beside each answer or no respondent, only the totals can be known."""
    sheet.recognised("a count per answer" if count else "a row per answer")
    ticks, comments = {}, []
    for asked, own in by_question(sheet, question, guide):
        values = given(own, answer, guide)
        is_free = not (mostly_numbers(values) or best_scale(values, guide.scale))
        if not asked.paragraph and is_free and columns.is_prose(asked.name, values, guide):
            comments.append(comments_in(own, answer, rows, guide))
        elif asked.paragraph or guide.questions or not columns.is_no_rating(asked.name):
            for key, codes in read_ticks(own, {answer: asked}, guide).items():
                ticks[key] = pd.Series(codes, own.cells.index)
    rows = rows.loc[sheet.cells.index]
    if count or (rows["person"] == "").any() or not ticks:
        weights = whole_numbers(sheet, count).fillna(0) if count else pd.Series(1, rows.index)
        return _totals_only(rows, ticks, weights, comments)
    return _gathered(rows, ticks, comments)


def _totals_only(
    rows: pd.DataFrame,
    ticks: Mapping[tuple[str, Scale], pd.Series],
    weights: pd.Series,
    comments: list[pd.DataFrame],
) -> Batch:
    tallies, answers = [], []
    for (question, scale), codes in ticks.items():
        own = rows.loc[codes.index].assign(code=codes, answers=weights * (codes != NO_TICK))
        counts = own.groupby([*KEY, "code"])["answers"].sum().unstack(fill_value=0)
        tallies.append(tally_of(question, scale, counts.drop(columns=NO_TICK, errors="ignore")))
        answers.append(class_sizes(own.assign(enrolled=_once(own)), question))
    return Batch(rows, classes=answers, tallies=tallies, comments=comments)


def _once(rows: pd.DataFrame) -> pd.Series:
    """The enrolment that every row of a class repeats, in one of them."""
    return rows.groupby(CLASS)["enrolled"].transform("max").mask(rows.duplicated(CLASS))


def class_sizes(rows: pd.DataFrame, question: str) -> pd.DataFrame:
    """One question's `answers` and `enrolled`, by class and teacher."""
    sizes = rows.groupby([*CLASS, "teacher"])[["answers", "enrolled"]].sum(min_count=1)
    return sizes.reset_index().assign(question=question)


def _gathered(
    rows: pd.DataFrame, ticks: Mapping[tuple[str, Scale], pd.Series], comments: list[pd.DataFrame]
) -> Batch:
    """Each respondent's answers as one form, or several if they answered a question again."""
    person = rows.groupby([*CLASS, "person", "teacher"]).ngroup()
    turn = pd.concat(person[codes.index].groupby(person).cumcount() for codes in ticks.values())
    answered = pd.concat(codes != NO_TICK for codes in ticks.values()).sort_index()
    kept = answered.index[answered]
    form = pd.Series(pd.factorize(person[kept] * len(rows) + turn[kept])[0], kept)
    forms = rows.loc[kept[~form.duplicated()]]
    gathered = {}
    for key, codes in ticks.items():
        given_codes = codes[codes != NO_TICK]
        gathered[key] = np.full(len(forms), NO_TICK, np.int8)
        gathered[key][form[given_codes.index]] = given_codes
    return Batch(forms, gathered, comments=comments)


def tally_of(
    question: str, scale: Scale, counts: pd.DataFrame, people: np.ndarray | None = None
) -> Tally:
    answers = counts.to_numpy(float)
    positive = np.array([scale.answers[code].points > 0 for code in counts], dtype=bool)
    totals = {
        "answers": answers.sum(axis=1),
        "positive": answers[:, positive].sum(axis=1),
        "people": answers.sum(axis=1) if people is None else people,
    }
    return Tally(question, pd.DataFrame(totals, counts.index), scale, counts)
