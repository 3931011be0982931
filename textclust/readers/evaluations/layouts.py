"""Telling the layouts of evaluations apart."""

from collections import defaultdict
from collections.abc import Sequence
from difflib import get_close_matches

import pandas as pd

from textclust.errors import InputError
from textclust.progress import track
from textclust.readers.asking import unnumbered
from textclust.readers.evaluations import counts, forms, summaries
from textclust.readers.evaluations.columns import context, unused
from textclust.readers.evaluations.model import Batch, Guide
from textclust.readers.evaluations.questionnaire import QUESTION
from textclust.readers.offerings import UNDATED
from textclust.readers.offerings.columns import COURSE, SECTION, TERM, YEAR, column_for, headers
from textclust.readers.offerings.overlaps import refuse_overlaps
from textclust.readers.offerings.totals import without_subtotals
from textclust.readers.scales import spelling
from textclust.readers.sheet import Sheet
from textclust.wording import quoted

_ANSWER = headers("answer, response, rating, value, score, risposta, antwort, 答案, 选项, 回答")
_COUNT = headers("count, n, frequency, freq, number, responses, 人数")
EXPECTED = (*COURSE, *YEAR, *TERM, *QUESTION, *summaries.RESPONSES)


def read_batches(sheets: Sequence[Sheet], guide: Guide) -> list[Batch]:
    """What each sheet holds. The faults of all of them are raised together."""
    log, batches = sheets[0].log, []
    for sheet in track(sheets, "Reading the answers"):
        try:
            batches.append(_batch(sheet, guide))
        except InputError as error:
            for fault in error.faults:
                log.fault(fault.message, fault.option)
    log.raise_faults()
    _check_alike(sheets, batches)
    refuse_overlaps(sheets, [batch.rows for batch in batches])
    _check_renumbered(sheets, guide)
    _check_absent(sheets, batches, guide)
    if not guide.questionnaire.questions:
        _settle(sheets, "questions")
    _settle(sheets, "comments")
    return batches


def _settle(sheets: Sequence[Sheet], role: str) -> None:
    """The columns that were read in this role, as the option of that name."""
    found = [[c for c, its in sheet.account.roles.items() if its == role] for sheet in sheets]
    for columns in found if any(found) else ():
        sheets[0].log.settle(role, columns)


def _batch(sheet: Sheet, guide: Guide) -> Batch:
    rows = context(sheet, guide)
    if rows.empty:
        sheet.log.raise_faults()
        raise InputError(f"{sheet.title} has no row with a course and a year.", option="files")
    question = None if sheet.export else column_for(sheet, QUESTION, role="question")
    if question and (section := sheet.match(SECTION)) and _is_part(sheet, section, question):
        rows["section"], sheet.cells = "", sheet.cells.drop(columns=section)
        sheet.use(section, "part of the questionnaire")
    found = counts.answer_columns(sheet, guide, has_questions=bool(question))
    if found and guide.holds not in ("answers", "means"):
        return counts.counts_per_answer(
            sheet, without_subtotals(sheet, rows), guide, question, found
        )
    if question is None:
        if summaries.is_summary(sheet, guide):
            return summaries.row_per_class(sheet, without_subtotals(sheet, rows), guide)
        return forms.row_per_respondent(sheet, rows, guide)
    return _with_question_column(sheet, rows, guide, question)


def _is_part(sheet: Sheet, section: str, question: str) -> bool:
    """A section that never shares a question with another is no class of students."""
    sections = sheet.text(section)
    return sections.nunique() > 1 and sections.groupby(sheet.text(question)).nunique().max() == 1


def _with_question_column(sheet: Sheet, rows: pd.DataFrame, guide: Guide, question: str) -> Batch:
    summarised = {"percentages": summaries.POSITIVE, "means": summaries.MEAN}
    if guide.holds not in summarised and (answer := column_for(sheet, _ANSWER, role="answer")):
        count = column_for(sheet, _COUNT, role="count")
        rows = without_subtotals(sheet, rows) if count else rows
        return forms.row_per_answer(sheet, rows, guide, question, answer, count)
    for kind, aliases in summarised.items():
        names = {None: aliases, kind: (*aliases, *_ANSWER)}.get(guide.holds, ())
        if column := column_for(sheet, names, role=kind):
            rows = without_subtotals(sheet, rows)
            return summaries.row_per_question(sheet, rows, guide, question, column, kind == "means")
    raise InputError(
        f"{sheet.title} has a column of questions, but none called answer, mean or percent"
        " positive, and none for each answer on a known scale. It also has"
        f" {quoted(unused(sheet), 12)}. If those count answers, list them, worst first, with"
        " --answers.",
        option="answers",
    )


def _check_alike(sheets: Sequence[Sheet], batches: Sequence[Batch]) -> None:
    """Means cannot be pooled with percentages, nor a file without a year with the others."""
    titled = list(zip((sheet.title for sheet in sheets), batches, strict=True))
    means = [title for title, batch in titled if batch.means]
    if 0 < len(means) < len(batches):
        raise InputError(
            f"{means[0]} holds means, which cannot be pooled with the answers or percentages in"
            " the other files. Analyse them separately.",
            option="files",
        )
    undated = [title for title, batch in titled if (batch.rows["year"] == UNDATED).any()]
    if 0 < len(undated) < len(batches):
        raise InputError(
            f"{undated[0]} has no year, though other files do. Add a column for it, put it in the"
            " file's name, or give --for-year.",
            option="for_year",
        )


def _check_renumbered(sheets: Sequence[Sheet], guide: Guide) -> None:
    """A paragraph file that goes by number would compare one question with another."""
    listed_as: dict[str, set[str]] = {}
    for sheet in sheets if guide.questionnaire.questions else ():
        own = defaultdict(set)
        for column in (c for c, role in sheet.account.roles.items() if role == "questions"):
            if question := guide.questionnaire.match(column, sheet.worded(column)):
                own[unnumbered(sheet.worded(column))].add(question.name)
        for text, names in own.items():
            if not names & listed_as.setdefault(text, names):
                sheet.log.fault(
                    f"{sheet.title} has '{text}' under another number than an earlier file. List"
                    " the questions by their text in the paragraph file.",
                    "paragraphs",
                )


def _check_absent(sheets: Sequence[Sheet], batches: Sequence[Batch], guide: Guide) -> None:
    """A listed question that no file has was retired, unless a column is nearly the same."""
    others = {spelling(column): column for sheet in sheets for column in unused(sheet)}
    log = sheets[0].log
    for name in guide.questionnaire.absent(q for batch in batches for q in batch.questions):
        if not guide.questions and (near := get_close_matches(spelling(name), others, 1, 0.9)):
            log.fault(
                f"The paragraph file lists '{name}', but the evaluations have '{others[near[0]]}'."
                " Make them the same, or remove that row.",
                "paragraphs",
            )
        log.note("Paragraphs", f"'{name}' is in none of the evaluations.")
    log.raise_faults()
