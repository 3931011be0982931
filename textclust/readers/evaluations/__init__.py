"""Course evaluations: forms, counts per answer, or ready percentages and means."""

from collections import defaultdict
from collections.abc import Sequence

import pandas as pd

from textclust.errors import InputError
from textclust.progress import track
from textclust.readers.evaluations import counts, forms, summaries
from textclust.readers.evaluations.model import BY, Batch, Survey
from textclust.readers.layout import Detail, Layout
from textclust.readers.offerings import UNDATED
from textclust.readers.offerings.overlaps import refuse_overlaps
from textclust.readers.offerings.placing import offerings_in, sections_in, term_order
from textclust.readers.offerings.totals import without_subtotals
from textclust.readers.scales import unnumbered
from textclust.readers.sheet import Sheet

EVALUATIONS = Layout(
    "evaluations",
    one=(
        *("course", "subject", "name", "year", "term", "date", "section", "programme"),
        *("questionnaire", "student", "respondent", "enrolled", "responses", "question", "answer"),
        *("average grade", "average delay"),
    ),
    many=("rating", "comment", "count", "teacher", "person", "same as", "only"),
    options={"comments": "comment"}
    | {role: role for role in ("course", "year", "programme", "teacher", "enrolled", "responses")},
    details={
        "rating": Detail(
            "Scale, worst first",
            ("1..5", "5..1", "1..4", "1..7", "0..10", "Bad,OK,Good"),
            "Good end",
            {
                "normal": "the last is best",
                "reversed": "the first is best",
                "middle": "the middle is best",
                "unjudged": "do not judge",
            },
        )
    },
)
ANONYMOUS = ["", "anonymous", "anonym", "anonimo", "匿名", "n/a", "na", "-"]


def read_batches(sheets: Sequence[Sheet], survey: Survey) -> list[Batch]:
    """What each sheet holds. The faults of all of them are raised together."""
    log, batches = sheets[0].log, []
    for sheet in track(sheets, "Reading the answers"):
        try:
            batches.append(_batch(sheet, survey))
        except InputError as error:
            log.faults += [fault for fault in error.faults if fault not in log.faults]
    log.raise_faults()
    for name in survey.by:
        if not any(sheet.named(name) for sheet in sheets):
            raise InputError(f"{sheets[0].title} has no column '{name}'.", option="by")
    _check_alike(sheets, batches)
    refuse_overlaps(sheets, [batch.rows for batch in batches])
    _check_renumbered(sheets, survey)
    log.state_losses([sheet.account for sheet in sheets], "evaluations")
    return batches


def _batch(sheet: Sheet, survey: Survey) -> Batch:
    rows, plan = _context(sheet, survey), sheet.plan
    if rows.empty:
        sheet.log.raise_faults()
        raise InputError(f"{sheet.title} has no row with a course and a year.", option="files")
    holds, counted = plan.settings["holds"], plan.having("count")
    if holds != "answers" or counted:
        rows = without_subtotals(sheet, rows)
    if any(map(plan.detail, counted)):
        batch = counts.counts_per_answer(sheet, rows, survey)
    elif holds != "answers":
        batch = summaries.ready_figures(sheet, rows, survey)
    else:
        read = forms.row_per_answer if sheet.column("question") else forms.row_per_respondent
        batch = read(sheet, rows, survey)
        batch.doubles = [d for c in plan.having("person") for d in _doubles(sheet, c, batch.rows)]
    personal = plan.having("personal", "teacher", "student")
    batch.names = frozenset(name for column in personal for name in sheet.distinct(column))
    if sheet.column("label"):
        members = batch.rows["course"] + (" " + batch.rows["year"].astype(str)).replace(" 0", "")
        sheet.keep_labels(members)
    return batch


def _context(sheet: Sheet, survey: Survey) -> pd.DataFrame:
    """For each row: its class, who sent it, and what it says of the course."""
    rows = offerings_in(sheet, survey.calendar, waves=True)
    rows["section"] = sections_in(sheet)
    for role in ("teacher", "programme", "questionnaire", "name"):
        rows[role] = sheet.joined(role)
    for role in ("student", "respondent"):
        who = sheet.joined(role)
        who = who.mask(who.str.contains("@"), who.str.lower())
        rows[role] = who.mask(who.str.lower().isin(ANONYMOUS), "")
    rows["respondent"] = rows["student"].where(rows["student"] != "", rows["respondent"])
    rows = rows.assign(term_order=term_order(sheet, survey.calendar), turn=0)
    for name in survey.by:
        rows[BY + name] = _to_break_down_by(sheet, name)
    return rows.assign(enrolled=sheet.counts(sheet.column("enrolled")))


def _to_break_down_by(sheet: Sheet, name: str) -> pd.Series | str:
    """The column keeps its role. Its values will be shown, so they must be no people or answers."""
    if (column := sheet.named(name)) is None:
        sheet.log.note(sheet.title, f"It has no column '{name}' to break the results down by.")
        return ""
    role = sheet.plan.role(column)
    if role in ("teacher", "student", "respondent", "personal", "person", "rating", "comment"):
        raise InputError(
            f"{sheet.title}: '{column}' is read as '{role}', and results are not broken down by"
            f' people or answers. If it holds neither, add --read "{column}=ignore".',
            option="by",
        )
    sheet.log.unexplained.pop(sheet.worded(column), None)
    return sheet.text(column)


def _doubles(sheet: Sheet, column: str, rows: pd.DataFrame) -> list[pd.DataFrame]:
    """The fewest people in each class, should the column name its teachers, or its students."""
    by = [*(rows[key] for key in forms.CLASS), sheet.text(column)[rows.index].rename("value")]
    is_long = sheet.column("question") and (rows["respondent"] == "").any()
    sizes = rows.groupby([*by, sheet.joined("question")[rows.index]] if is_long else by).size()
    sizes = sizes.groupby([*forms.CLASS, "value"]).max().groupby(forms.CLASS)
    readings = {"teacher": ("max", "size"), "student": ("size", "max")}
    return [
        sizes.agg(fewest=fewest, forms_each=each).reset_index()
        for who, (fewest, each) in readings.items()
        if sheet.plan.detail(column) in (who, "")
    ]


def _check_alike(sheets: Sequence[Sheet], batches: Sequence[Batch]) -> None:
    """Means cannot be pooled with percentages, nor a file without a year with the others."""
    titled = list(zip((sheet.title for sheet in sheets), batches, strict=True))
    means = [title for title, batch in titled if batch.mean_scale]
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


def _check_renumbered(sheets: Sequence[Sheet], survey: Survey) -> None:
    """A paragraph file that goes by number would compare one question with another."""
    listed_as: dict[str, set[str]] = {}
    for sheet in sheets if survey.questionnaire.questions else ():
        in_sheet = defaultdict(set)
        for column in sheet.plan.having("rating"):
            if question := survey.questionnaire.match(column, sheet.worded(column)):
                in_sheet[unnumbered(sheet.worded(column))].add(question.name)
        for text, names in in_sheet.items():
            if not names & listed_as.setdefault(text, names):
                raise InputError(
                    f"{sheet.title} has '{text}' under another number than an earlier file. List"
                    " the questions by their text in the paragraph file.",
                    option="paragraphs",
                )
