"""A column under a made-up header gives the same figures, or a stop that names it."""

from functools import cache

import numpy as np
import pandas as pd
import pytest

from tests.readers import offices
from textclust import InputError
from textclust.analyses import ClusterOptions, CoursesOptions, ScoreOptions, pipeline
from textclust.analyses.courses.figures import figures_of
from textclust.readers.log import ImportLog

MADE_UP = "Zorp"
WORDY = "Zorp blix of the quux"
"""A long header passes for a question's, which must silence no doubt either."""
FOREIGN = ["Zorp", "Blix", "Quux", "Wibb", "Frot", "Glip", "Narf", "Snee", "Plok", "Vurt"]
RNG = np.random.default_rng(2)
TABLE = pd.DataFrame(
    {"id": range(101, 141), "hours": RNG.normal(9, 2, 40).round(1), "posts": RNG.poisson(6, 40)}
    | {"liking": RNG.choice(offices.LABELS, 40)}
)
LABELS = TABLE[["id"]].assign(label=["low", "high"] * 20)
PROFILES = pd.DataFrame(
    {"campus": ["north", "south"] * 20, "id": TABLE["id"], "age": RNG.integers(18, 30, 40)}
)
STUDIES = {
    **{
        name: (CoursesOptions, "files", {"files": table, **more})
        for name, (table, more) in offices.EVALUATIONS.items()
    },
    **{
        name: (
            CoursesOptions,
            "exams",
            {"files": offices.BARE, "exams": table, "catalogue": offices.CATALOGUE},
        )
        for name, table in offices.EXAMS.items()
    },
    "catalogue": (
        CoursesOptions,
        "catalogue",
        {"files": offices.BARE, "exams": offices.ATTEMPTS, "catalogue": offices.CATALOGUE},
    ),
    "paragraphs": (
        CoursesOptions,
        "paragraphs",
        {"files": offices.BARE, "paragraphs": offices.PARAGRAPHS},
    ),
    "listed questions": (
        CoursesOptions,
        "files",
        {"files": offices.BARE, "paragraphs": offices.PARAGRAPHS},
    ),
    "table": (ClusterOptions, "files", {"files": TABLE}),
    "table of answers": (
        ClusterOptions,
        "files",
        {"files": TABLE.assign(job=["yes", "no"] * 20), "method": "lca"},
    ),
    "groups": (ScoreOptions, "files", {"files": TABLE.assign(group=[*"ab"] * 20)}),
    "labels": (ClusterOptions, "labels", {"files": TABLE, "labels": LABELS}),
    "profiles": (ClusterOptions, "profiles", {"files": TABLE, "profiles": PROFILES}),
}


def figures(analysis, values, real={}):  # noqa: B006
    """All that the analysis is given, with made-up headers called by their `real` names."""
    options, log = analysis(**values), ImportLog()
    data, known = pipeline.read(options, log)
    if analysis is CoursesOptions:
        found = figures_of(data, options.min_people)
        frames = [
            found.paragraphs.drop(columns="form"),
            found.offerings[["responses", "response_rate", "shown"]].reset_index(),
            found.exams.reset_index(),
            found.courses[["programmes"]].reset_index(),
            data.evaluations.comments.drop(columns="question"),
        ]
    else:
        others = [pd.DataFrame(its).reset_index() for its in (known.labels, known.profiles)]
        data = getattr(data, "table", data)
        frames = [pd.concat([data.values, data.others], axis=1).assign(member=data.ids), *others]
    texts = [frame.round(8).to_csv(index=False) for frame in frames]
    for made_up, header in real.items():
        texts = [text.replace(made_up, header) for text in texts]
    return [sorted(text.splitlines()) for text in texts], log


@cache
def as_given(study):
    analysis, _, values = STUDIES[study]
    return figures(analysis, values)


@pytest.mark.parametrize("made_up", [MADE_UP, WORDY])
@pytest.mark.parametrize("study", STUDIES)
def test_a_made_up_header_changes_no_figure_without_a_question(study, made_up):
    (analysis, option, values), (expected, log) = STUDIES[study], as_given(study)
    [plan] = [plan for plan in log.plans if plan.input == option]
    for header, role in plan.columns.items():
        renamed = values | {option: values[option].rename(columns={header: made_up})}
        try:
            found = figures(analysis, renamed, {made_up: header})[0]
        except InputError as stop:
            assert made_up in str(stop), header
            role = (
                f"same as:{header}"
                if study == "listed questions" and header in offices.QUESTIONS
                else role
            )
            found = figures(analysis, renamed | {"read": {made_up: role}}, {made_up: header})[0]
        assert found == expected, header


@pytest.mark.parametrize("tail", ["", " ub sel maro"])
@pytest.mark.parametrize("study", [name for name in STUDIES if name != "listed questions"])
def test_a_file_in_an_unknown_language_changes_no_figure_without_a_question(study, tail):
    (analysis, option, values), (expected, log) = STUDIES[study], as_given(study)
    [plan] = [plan for plan in log.plans if plan.input == option]
    headers = [header for header, role in plan.columns.items() if not role.startswith("count:")]
    real = {word + tail: header for word, header in zip(FOREIGN, headers, strict=False)}
    table = values[option].rename(columns={header: word for word, header in real.items()})
    read, found = {}, None
    while not found:
        try:
            found = figures(analysis, values | {option: table, "read": read}, real)[0]
        except InputError as stop:
            named = [word for word in real if word in str(stop) and word not in read]
            assert named, stop
            read |= {word: plan.columns[real[word]] for word in named}
    assert found == expected


@pytest.mark.parametrize("study", [name for name in STUDIES if name not in ("labels", "profiles")])
def test_harmless_columns_bring_no_question(study):
    analysis, option, values = STUDIES[study]
    table = values[option].assign(Blix="", Quux="Main site", Wibble=7)
    if analysis is not CoursesOptions:
        table = values[option].assign(Blix="", Quux=[f"seen on day {n} of term" for n in range(40)])
    elif "course" in table and option != "catalogue":
        rooms = ["North wing", "Annexe", "Old hall", "Tower"]
        table[MADE_UP] = np.take(rooms, pd.factorize(table["course"])[0])
    assert figures(analysis, values | {option: table})[0] == as_given(study)[0]


@pytest.mark.parametrize("study", STUDIES)
def test_the_plan_of_a_run_reads_the_same_again(study):
    (analysis, _, values), (expected, log) = STUDIES[study], as_given(study)
    found, again = figures(analysis, values | {"plan": log.plain_plans()})
    assert (found, again.plans) == (expected, log.plans)
