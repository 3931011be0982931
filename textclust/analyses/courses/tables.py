"""The sheets of figures: by course, year, paragraph and question."""

from dataclasses import replace

import pandas as pd

from textclust.analyses.courses.class_flags import FAR
from textclust.analyses.courses.comparisons import BESIDE, LIKE
from textclust.analyses.courses.figures import Figures
from textclust.analyses.courses.layout import (
    INTERVAL,
    PLACE,
    in_order,
    interval_columns,
    latest_years,
    measured,
    table,
    with_courses,
    with_interval,
    year_columns,
)
from textclust.analyses.courses.options import CoursesOptions
from textclust.analyses.courses.outcomes import OUTCOMES
from textclust.readers.offerings import KEY
from textclust.result import Column, Count, Groups, Table, alike, verbatim

ALL = "All courses"
_YEAR = "Year 2024 is the academic year that starts in 2024."
_INTERVAL = "The 95% interval shows how far chance alone could move a figure."


def _hidden(options: CoursesOptions) -> str:
    return (
        f"A figure is empty if there is none, or if it rests on under {options.min_people} people."
    )


def flag_table(flags: pd.DataFrame, figures: Figures, options: CoursesOptions) -> Table:
    rule = (
        f"A drop or a rise is a change of at least {options.min_change:g} points in 100 in a"
        f" course's latest year; low is under {figures.measure.text(options.low_below / 100)} in"
        " each of its last years, or its first. A class is listed if it is"
        f" {FAR * options.min_change:g} points under the rest of its course, or low and that far"
        " under its programme. A course is listed only if chance is an unlikely cause, allowing"
        f" for the number of courses: about {options.false_flags:.0%} of those listed may still be"
        " chance. A flag is a reason to talk, not a verdict."
    )
    frame = with_courses(flags[[*KEY, "kind", "reason"]], figures, programme=True).assign(action="")
    lead = "The courses and classes that stand out, the most pressing first"
    note = f"{lead if len(flags) else 'No course is flagged'}. {rule}"
    columns = ["kind", "reason", "action"]
    sheet = table("flags", "Flags", frame, note, columns=columns, about=figures.about)
    return replace(sheet, print_all=True)


def overview(
    figures: Figures,
    everyone: Figures,
    flags: pd.DataFrame,
    compared: pd.DataFrame,
    options: CoursesOptions,
) -> Table:
    """Return a row per course: a column per year, and its latest beside other courses'."""
    measure = figures.measure
    lines = figures.by_paragraph.mean(axis=1).unstack().reindex(columns=everyone.years)
    usual = everyone.paragraph_totals["share"].groupby("year").mean()
    years = [str(year) for year in everyone.years]
    frame = measure.value(lines).set_axis(years, axis=1)
    beside = compared.groupby(KEY)[["like_courses", "own_programme"]].mean()
    latest = figures.offerings[["responses"]].join(measure.value(beside))
    latest = latest.join(figures.exams[["avg_grade", "pass_rate"][: 2 - measure.of_exams]])
    latest = latest.groupby("course").tail(1).droplevel("year").dropna(axis=1, how="all")
    frame = frame.join(latest)
    frame["flag"] = (
        flags.drop_duplicates(["course", "kind"]).groupby("course")["kind"].agg(", ".join)
    )
    frame = with_courses(frame.reset_index(), figures, programme=True)
    top = pd.DataFrame([{"course": ALL, **measure.value(usual).rename(str)}])
    return table(
        "course_by_year",
        "Course by year",
        pd.concat([top, frame])[frame.columns],
        f"{measure.name}{'' if measure.of_exams else ', averaged over the questionnaire'}, by year."
        f" The columns after the years are for the course's latest one. {LIKE} Small classes swing"
        f" by chance, so go by the flags rather than by colour alone. {_hidden(options)}",
        columns=[
            *year_columns(figures.measure, everyone.years),
            Column("responses", f"Latest {measure.unit}s", "integer"),
            *measured(measure, BESIDE, shaded=False),
            "flag",
        ],
        about=everyone.about,
    )


def comparison_table(compared: pd.DataFrame, figures: Figures) -> Table:
    """Return each course's latest year, paragraph by paragraph."""
    measure = figures.measure
    rows = compared[compared["year"] == compared.groupby("course")["year"].transform("max")]
    rows = in_order(rows, "paragraph", figures.paragraph_names, "course")
    frame = with_interval(rows.drop(columns=[*BESIDE]), measure)
    frame = frame.join(measure.value(rows[[*BESIDE]]).dropna(axis=1, how="all"))
    return table(
        "comparisons",
        "Comparisons",
        with_courses(frame, figures, programme=True),
        f"Each course's latest year, beside like courses, its programme and all courses. {LIKE}",
        columns=interval_columns(measure),
        about=Groups(rows["people"]),
    )


def course_years(figures: Figures, options: CoursesOptions) -> Table:
    measure, names, offerings = figures.measure, figures.paragraph_names, figures.offerings
    about = offerings[["responses", "response_rate"]].join(figures.exams["pass_rate"])
    frame = pd.concat(
        [
            about[["responses"]].join(about.drop(columns="responses").dropna(axis=1, how="all")),
            figures.exams[["avg_grade", "avg_delay"]],
            measure.value(figures.by_paragraph),
        ],
        axis=1,
    )
    if offerings["judged"].notna().any():
        frame["same_answer"] = 100 * offerings["uniform"] / offerings["judged"]
    answered = figures.paragraphs.pivot(index=KEY, columns="paragraph", values="people")
    people: dict[str, Count] = {
        **dict(answered.reindex(offerings.index, columns=names).items()),
        **{outcome: figures.exams[f"{outcome}_people"] for outcome in OUTCOMES},
        "same_answer": offerings["judged"],
    }
    return table(
        "course_years",
        "Courses and years",
        with_courses(frame.reset_index(), figures),
        f"{measure.name} in each paragraph; the intervals are on the sheet By paragraph. {_YEAR}"
        f" {_hidden(options)}",
        columns=[
            *measured(measure, verbatim(names)),
            Column("same_answer", "Same tick throughout", "percent"),
        ],
        about=Groups(people, keys=(*PLACE, "responses", "response_rate")),
    )


def _detail(
    level: str,
    rated: pd.DataFrame,
    totals: pd.DataFrame,
    names: list[str],
    figures: Figures,
    note: str,
) -> Table:
    measure = figures.measure
    rated = in_order(rated, level, names, *KEY)
    frame = with_interval(rated, measure)
    if figures.offerings["response_rate"].notna().any():
        enrolled = figures.offerings["enrolled"].where(figures.offerings["response_rate"].notna())
        frame["response_rate"] = (
            100 * rated["people"] / frame[KEY].join(enrolled, on=KEY)["enrolled"]
        )
    usual = measure.value(totals["share"]).rename("all_courses")
    return table(
        f"{level}s",
        f"By {level}",
        frame.join(usual, on=["year", level]),
        f"Each course, year and {level}. {_INTERVAL} {note}",
        columns=interval_columns(measure),
        about=Groups(rated["people"]),
    )


def details(figures: Figures, options: CoursesOptions) -> list[Table]:
    note = f"Figures that rest on under {options.min_people} people are left out."
    names = figures.paragraph_names
    tables = [
        _detail("paragraph", figures.paragraphs, figures.paragraph_totals, names, figures, note)
    ]
    if len(figures.paragraph_of) == len(names):
        return tables
    shown = figures.questions if options.all_years else latest_years(figures.questions)
    if len(shown) < len(figures.questions):
        note += " Earlier years are left out for length; --all-years keeps them."
    questions = list(figures.paragraph_of)
    return [*tables, _detail("question", shown, figures.question_totals, questions, figures, note)]


def benchmarks(scopes: dict[str, Figures], everyone: Figures) -> Table:
    """Return the whole institution, and beneath it each programme."""
    measure = everyone.measure
    frames = [
        in_order(
            figures.paragraph_totals.reset_index(),
            "paragraph",
            everyone.paragraph_names,
            "year",
        ).assign(programme=name)
        for name, figures in [(ALL, everyone), *scopes.items()]
    ]
    frame = pd.concat(frames, ignore_index=True)[
        ["programme", "year", "paragraph", "share", "responses", "people", "weight"]
    ]
    return table(
        "benchmarks",
        "Benchmarks",
        with_interval(frame, measure),
        "All courses together, and each programme, by year. Each course counts by its responses."
        f" Hidden figures are in no total. {_INTERVAL}",
        columns=interval_columns(measure),
        about=Groups(frame["people"]),
    )


def exam_table(figures: Figures, options: CoursesOptions) -> Table:
    frame = figures.exams.dropna(how="all").dropna(axis=1, how="all")
    people = [column for column in frame if column.endswith("_people")]
    labels = {
        "pass_rate_people": "Students",
        "avg_grade_people": "Counted for grade",
        "avg_delay_people": "Counted for delay",
    }
    columns = alike(labels)
    behind: dict[str, Count] = {}
    for outcome in OUTCOMES:
        ends = {f"{outcome}_{end}": words for end, words in INTERVAL.items()}
        columns += alike(ends, "percent" if outcome == "pass_rate" else None)
        behind |= dict.fromkeys([outcome, *ends], figures.exams[f"{outcome}_people"][frame.index])
    return table(
        "exams",
        "Exams",
        with_courses(
            frame.round(dict.fromkeys(people, 0))
            .astype(dict.fromkeys(people, "Int64"))
            .reset_index(),
            figures,
        ),
        "Each course's exam results, by year. The pass rate is over all attempts, absences and"
        " withdrawals included. The grade and the delay, in semesters after the plan, are over the"
        f" passes. {_hidden(options)}",
        columns=columns,
        about=Groups(behind, keys=(*PLACE, *people)),
    )
