"""Course evaluations and exams, after Campagni, Merlini and Verri (2014)."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import pandas as pd

from textclust.analyses.courses import answers, charts, coordinator, front, relations, tables
from textclust.analyses.courses.breakdowns import breakdown_table
from textclust.analyses.courses.class_tables import class_table, with_names
from textclust.analyses.courses.classes import Classes, classes_of
from textclust.analyses.courses.clusters import group_course_years, member_ids
from textclust.analyses.courses.comment_tables import comment_sections
from textclust.analyses.courses.comments import Comments, comments_of, with_complaints
from textclust.analyses.courses.comparisons import comparisons_of, with_programme
from textclust.analyses.courses.figures import Figures, figures_of
from textclust.analyses.courses.flags import flags_of
from textclust.analyses.courses.follow_up import follow_up, masked_actions
from textclust.analyses.courses.handouts import handouts_of
from textclust.analyses.courses.inputs import Inputs, read, read_part
from textclust.analyses.courses.layout import table
from textclust.analyses.courses.options import CoursesOptions
from textclust.analyses.courses.trajectories import Trajectories, trajectories_of
from textclust.analyses.masked import with_masked
from textclust.findings.grouping import Known
from textclust.progress import announce, track
from textclust.result import PRIVATE, About, Chart, Result, Table
from textclust.scoring import intervals
from textclust.wording import counted

__all__ = ["analyse", "read", "read_part"]

FRONT_LINES = 5
REFERENCES = (
    "Benjamini, Y., & Bogomolov, M. (2014). Selective inference on multiple families of"
    " hypotheses. Journal of the Royal Statistical Society, Series B, 76(1), 297-318.",
    "Benjamini, Y., & Hochberg, Y. (1995). Controlling the false discovery rate. Journal of the "
    "Royal Statistical Society, Series B, 57(1), 289-300.",
    intervals.REFERENCE,
)


@dataclass(frozen=True)
class Findings:
    """Worked out once over all courses. Each workbook shows its own courses' part."""

    figures: Figures
    flags: pd.DataFrame
    trajectories: Sequence[Trajectories]
    relations: pd.DataFrame
    shared: Sequence[Table]
    """The sheets that name no course, and so are the same in every workbook."""
    comments: Comments
    classes: Classes | None
    compared: pd.DataFrame
    actions: pd.DataFrame


def analyse(inputs: Inputs, options: CoursesOptions, known: Known) -> Result:
    announce("Working out the figures")
    figures = figures_of(inputs, options.min_people)
    grouped = group_course_years(figures, options, known)
    trajectories, links = trajectories_of(figures, options), relations.relations_of(figures)
    shared = [
        tables.trajectory_groups(trajectories, figures)
        if any(t.names for t in trajectories)
        else None,
        relations.relation_table(links, figures) if len(links) else None,
        answers.reliability(inputs.evaluations, figures, options.min_people),
    ]
    answered, classes = inputs.evaluations.answers, None
    if options.by or options.handouts or answered.tell_of_classes:
        classes = classes_of(answered, figures, options.min_people)
    comments = comments_of(inputs, figures, options)
    findings = Findings(
        figures,
        with_complaints(flags_of(figures, options, classes), comments),
        trajectories,
        links,
        [sheet for sheet in shared if sheet],
        comments,
        classes if answered.tell_of_classes else None,
        comparisons_of(figures, inputs.levels),
        masked_actions(inputs, [*options.keep_names]),
    )
    offered = figures.courses["programmes"].explode().dropna()
    programmes = {
        name: _programme(name, own.index, figures) for name, own in offered.groupby(offered)
    }
    parts = {
        f"programmes/{name}": coordinator.for_coordinator(
            _report(_part(name, grouped, own), own, {name: own}, findings, options)
        )
        for name, own in track(programmes.items(), "Preparing the programmes' reports")
    }
    office = _report(grouped, figures, programmes, findings, options)
    office = office.extended(summary=inputs.omissions, last=True)
    if classes and options.by:
        sheet = breakdown_table(options.by, answered, classes, figures, options.min_people)
        office = office.extended(tables=[sheet], last=True)
    if classes and options.handouts:
        pages = handouts_of(
            inputs.evaluations, classes, figures, findings.compared, comments, options
        )
        sentence = (
            f"{PRIVATE}handouts has {counted(len(pages), 'handout')} for the latest year. A class"
            f" with under {options.min_people} respondents gets none."
        )
        office = replace(office, handouts=pages).extended(summary=[sentence], last=True)
    if findings.classes:
        named = with_names(office.tables.entries["classes"], findings.classes, figures)
        office = replace(office, attachments={**office.attachments, **named})
    if len(inputs.unmatched):
        note = "Courses that are in one file but not in another. Look for codes that differ."
        office = office.extended(
            tables=[
                table(
                    "unmatched",
                    "Courses in one file only",
                    inputs.unmatched,
                    note,
                    columns=["found_in", "missing_from"],
                    about=About.NOBODY,
                    reader="checks",
                )
            ],
            last=True,
        )
    office = with_masked(office, comments.masker)
    return replace(office, parts=parts)


def _programme(name: str, courses: pd.Index, figures: Figures) -> Figures:
    """A course that several programmes share appears in each as that programme's own."""
    own = figures.of(courses)
    return replace(own, courses=own.courses.assign(programmes=[(name,)] * len(own.courses)))


def _part(name: str, grouped: Result, own: Figures) -> Result:
    """A programme's course-years in the institution's groups, without the office's diagnostics."""
    members = grouped.members[grouped.members["id"].isin(member_ids(own.offerings.index))]
    sizes = grouped.groups["group"].map(members["group"].value_counts()).fillna(0).astype(int)
    groups = grouped.groups.assign(size=sizes, share=100 * sizes / len(members))
    return Result(
        grouped.analysis,
        f"{grouped.title}: {name}",
        members.reset_index(drop=True),
        groups,
        notes=(f"The groups were formed from all programmes' course-years. {grouped.summary[0]}",),
        member_noun=grouped.member_noun,
        groups_about=grouped.groups_about,
    )


def _report(
    result: Result,
    own: Figures,
    programmes: dict[str, Figures],
    findings: Findings,
    options: CoursesOptions,
) -> Result:
    everyone = findings.figures
    flags = findings.flags[findings.flags["course"].isin(own.courses.index)]
    spread = answers.spread_of(own)
    comment_tables, comment_charts = comment_sections(findings.comments, own, options.all_years)
    is_office, compared = own is everyone, with_programme(findings.compared, own)
    sheets = front.front_tables(flags, own, "Flags" if is_office else coordinator.TITLES["flags"])
    actions = findings.actions
    if len(actions := actions[actions["course"].isin(own.courses.index) | is_office]):
        sheets.append(follow_up(actions, flags, own, everyone.years[-1]))
    sheets.append(tables.flag_table(flags, own, options))
    sheets += (
        [class_table(findings.classes, own, flags, is_office or options.all_years)]
        if findings.classes
        else []
    )
    sheets.append(tables.overview(own, everyone, flags, compared, options))
    sheets += [tables.comparison_table(compared, own)] if len(compared) else []
    sheets += [] if is_office else coordinator.latest_questions(own, everyone)
    sheets.append(tables.course_years(own, options))
    if len(own.paragraphs):
        sheets += [*tables.details(own, everyone, options), tables.benchmarks(programmes, everyone)]
    sheets += [answers.answer_table(spread, own)] if len(spread) else []
    sheets += (
        [answers.unjudged_table(own, options.all_years, is_office)] if len(own.unjudged) else []
    )
    sheets += comment_tables
    sheets += [tables.exam_table(own, options)] if own.exams.notna().any(axis=None) else []
    sheets += [tables.trajectory_table(findings.trajectories, own), *findings.shared]
    uniform = front.uniform_share(own)
    # How distinct the groups are is the method's verdict, and no finding about any course.
    verdict, others = result.summary[:1], result.summary[1:]
    result = replace(
        result, summary=(front.headline(flags, own), *others), notes=(*verdict, *result.notes)
    )
    result = result.extended(
        summary=[
            *front.summary_of(own, everyone, options),
            *relations.relation_sentences(findings.relations),
        ],
        tables=sheets,
        charts=[
            *_overall_charts(own, flags, spread),
            *charts.trajectory_charts(findings.trajectories, own, options.seed),
            *charts.outcome_charts(findings.relations, own, result.members["name"], options.seed),
            *comment_charts,
        ],
        notes=[f"{uniform:.1%} of respondents tick one answer throughout."] if uniform >= 0 else [],
        methods=_methods(findings, options),
        references=REFERENCES,
    )
    return front.without_repeats(result, everyone)


def _overall_charts(own: Figures, flags: pd.DataFrame, spread: pd.DataFrame) -> list[Chart]:
    """The first two go on the first page, if they are compact."""
    concerns, compact, others = front.shortlists(flags)[0], [], []
    if len(concerns) and len(own.years) > 1:
        compact.append(charts.flagged_lines(concerns[:FRONT_LINES], own))
    if len(spread):
        if len(own.paragraph_names) <= charts.MOST_LINES:
            compact.append(answers.paragraph_bars(spread, own))
        bars = answers.question_bars(spread, own)
        repeated = len(own.paragraph_of) == len(own.paragraph_names) <= charts.MOST_LINES
        others += bars[1:] if repeated else bars
        if not compact and own.paragraphs["year"].nunique() == 1:
            compact.append(others.pop(0))
    if own.paragraphs["year"].nunique() > 1:
        compact.append(charts.paragraph_lines(own))
    return [*(replace(chart, front=True) for chart in compact[:2]), *compact[2:], *others]


def _methods(findings: Findings, options: CoursesOptions) -> list[str]:
    figure = (
        "Each question's means were pooled by their responses, and given the widest variance that"
        " their scale allows"
        if findings.figures.measure.is_mean
        else "Percent positive is the share of a question's valid answers that are positive"
    )
    sentences = [
        "The pass rate is the share of all attempts that passed."
        if findings.figures.measure.of_exams
        else f"{figure}; a paragraph is the mean of its questions.",
        f"Figures resting on under {options.min_people} people were left out of everything.",
        "Intervals are Wilson's (1927), with the respondent as the unit.",
    ]
    if findings.classes:
        sentences.append(
            "Each class of a course's latest year was compared with the course's other classes, and"
            " if low with the rest of its programme, by a likelihood-ratio test with"
            f" continuity correction, at a false discovery rate over courses of"
            f" {options.false_flags:g}."
        )
    if findings.trajectories:
        sentences += [
            "Each course's latest year was compared with the year and the three years before it by"
            " a likelihood-ratio test with continuity correction, and its last three years with"
            f" {options.low_below:g}% of the scale by a binomial test. Changes under"
            f" {options.min_change:g} points were not flagged, and the false discovery rate over"
            f" courses was held at {options.false_flags:g} for changes and for low courses"
            " (Benjamini & Hochberg, 1995; Benjamini & Bogomolov, 2014).",
            "Trajectories were grouped by k-medians, on the mean Manhattan distance over the years"
            " shared with a centre. A group was named as a trend where its courses' slopes were"
            " steeper, at the 2.5% level, than the steepest group's among simulated flat lines with"
            " the same noise that were grouped in the same way.",
        ]
    return [*sentences, *filter(None, [findings.comments.method])]
