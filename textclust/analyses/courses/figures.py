"""Steps 1 and 2: percent positive, pass rate, grade and delay for each course and year.

A figure that rests on too few people is dropped here, before anything else sees it. So it is in no
table, chart, cluster or total, and cannot be got back by subtracting.
"""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from textclust.analyses.courses import evidence
from textclust.analyses.courses.inputs import Inputs
from textclust.readers.evaluations.model import NO_POINTS, Evaluations, Tally
from textclust.readers.offerings import KEY
from textclust.readers.scales import Scale

TYPICAL_WEIGHT = 30
"""A class's own agreement between questions is blended with this many typical respondents'."""


@dataclass(frozen=True)
class Measure:
    """How a share from 0 to 1 is shown: as percent positive, or as a mean on its scale."""

    worst: float = 0
    best: float = 100
    is_mean: bool = False

    def value(self, share: pd.Series | pd.DataFrame | float) -> pd.Series:
        # Rounded far below anything shown, so that the order of a sum leaves no trace.
        return np.round(self.worst + share * (self.best - self.worst), 10)

    def text(self, share: float, sign: str = "%") -> str:
        return f"{self.value(share):.1f}" if self.is_mean else f"{self.value(share):.0f}{sign}"

    def worded(self, share: float) -> str:
        return f"a mean of {self.text(share)}" if self.is_mean else f"{self.text(share)} positive"

    @property
    def name(self) -> str:
        return f"Mean ({self.worst} to {self.best})" if self.is_mean else "Percent positive"

    @property
    def column(self) -> str:
        return "mean" if self.is_mean else "percent_positive"

    @property
    def limits(self) -> tuple[float, float]:
        return min(self.worst, self.best), max(self.worst, self.best)


@dataclass(frozen=True)
class Figures:
    measure: Measure
    paragraph_of: Mapping[str, str]
    courses: pd.DataFrame
    """`name` and a tuple of `programmes`, by course."""
    offerings: pd.DataFrame
    """By course and year: `responses`, `response_rate`, `shown`, `teachers`, and how many forms
    were `judged` for one tick throughout and found `uniform`."""
    questions: pd.DataFrame
    """`course`, `year`, `question`, `share`, `people` and `weight` (see `evidence`)."""
    paragraphs: pd.DataFrame
    """The same with `paragraph`, and the `form`: a code for the questions that were asked."""
    exams: pd.DataFrame
    """By course and year: `pass_rate`, `avg_grade` and `avg_delay`, with intervals and people."""
    tallies: Sequence[Tally]

    @cached_property
    def paragraph_names(self) -> list[str]:
        return [*dict.fromkeys(self.paragraph_of.values())]

    @cached_property
    def years(self) -> list[int]:
        return sorted(self.offerings.index.unique("year"))

    @cached_property
    def by_paragraph(self) -> pd.DataFrame:
        """The shares, with a row for every course-year and a column for every paragraph."""
        shares = self.paragraphs.pivot(index=KEY, columns="paragraph", values="share")
        return shares.reindex(self.offerings.index, columns=self.paragraph_names).astype(float)

    @cached_property
    def paragraph_totals(self) -> pd.DataFrame:
        return benchmark(self.paragraphs, ["year", "paragraph"])

    @cached_property
    def question_totals(self) -> pd.DataFrame:
        return benchmark(self.questions, ["year", "question"])

    def of(self, courses: Collection[str]) -> Figures:
        """Nothing of any other course."""

        def own(frame: pd.DataFrame) -> pd.DataFrame:
            codes = frame["course"] if "course" in frame else frame.index.get_level_values("course")
            return frame[codes.isin(courses)]

        frames = ("courses", "offerings", "questions", "paragraphs", "exams")
        return replace(self, **{name: own(getattr(self, name)) for name in frames})


def figures_of(inputs: Inputs, min_people: int) -> Figures:
    evaluations, scale = inputs.evaluations, inputs.evaluations.mean_scale
    asked = _asked(evaluations)
    questions = asked[~(asked["people"] < min_people)].drop(columns="scale")
    paragraph_of = {q: _clear_of_columns(p) for q, p in evaluations.paragraphs.items()}
    paragraphs = _paragraphs(questions, evaluations, paragraph_of)
    forms = _form_codes(asked.assign(paragraph=asked["question"].map(paragraph_of)), inputs.facts)
    return Figures(
        Measure(*scale.ends, is_mean=True) if scale and scale.ends else Measure(),
        paragraph_of,
        _courses(inputs),
        _offerings(inputs, questions, min_people),
        questions.assign(weight=questions["people"]).drop(columns="answers"),
        paragraphs.join(forms, on=[*KEY, "paragraph"]),
        _exams(inputs.exams, min_people).reindex(evaluations.offerings.index),
        evaluations.tallies,
    )


def _clear_of_columns(paragraph: str) -> str:
    """A paragraph becomes a column, beside those that every report has."""
    taken = (
        "id course name year programme responses response_rate pass_rate avg_grade avg_delay group"
    )
    return f"{paragraph} (paragraph)" if paragraph in taken.split() else paragraph


def _asked(evaluations: Evaluations) -> pd.DataFrame:
    """Every question that was answered in each course and year, small or not."""
    totals = pd.concat(
        tally.totals.assign(question=tally.question, scale=_code(tally.scale))
        for tally in evaluations.tallies
    )
    grouped = totals[totals["answers"] > 0].groupby([*KEY, "question"])
    asked = grouped[["answers", "positive", "people"]].sum(min_count=1)
    asked["scale"] = grouped["scale"].max()
    asked["share"] = (asked.pop("positive") / asked["answers"]).round(12)
    return asked.reset_index()


def _code(scale: Scale | None) -> np.uint64:
    return pd.util.hash_array(np.array([scale.name if scale else ""], dtype=object))[0]


def _form_codes(asked: pd.DataFrame, facts: pd.DataFrame) -> pd.Series:
    """A number that changes when a paragraph's questions, their scale or the named form does."""
    version = _joined(facts, "questionnaire").reindex(pd.MultiIndex.from_frame(asked[KEY]))
    parts = asked[["question", "scale"]].assign(version=version.to_numpy(object))
    codes = (pd.util.hash_pandas_object(parts, index=False) % 2**32).astype(int)
    return codes.groupby([asked[key] for key in (*KEY, "paragraph")]).sum().rename("form")


def _joined(facts: pd.DataFrame, fact: str) -> pd.Series:
    """All that is said of a fact in each course and year, as one text."""
    said = facts.loc[facts[fact] != "", [*KEY, fact]].dropna().astype({"year": int})
    said[fact] = said[fact].str.casefold() + "\n"
    return said.drop_duplicates().sort_values(fact).groupby(KEY)[fact].sum()


def _paragraphs(
    questions: pd.DataFrame, evaluations: Evaluations, paragraph_of: Mapping[str, str]
) -> pd.DataFrame:
    """A paragraph is the mean of its questions.

    Without the forms, its weight is what it would be if each person answered all its questions
    alike, which is the least that it can be.
    """
    questions = questions.assign(
        paragraph=questions["question"].map(paragraph_of), spread=questions["people"] ** -0.5
    )
    grouped = questions.groupby([*KEY, "paragraph"])
    paragraphs = grouped.agg({"share": "mean", "people": "max", "spread": "mean"}).round(
        {"share": 12}
    )
    paragraphs["weight"] = paragraphs.pop("spread") ** -2
    for name, own in questions.groupby("paragraph"):
        if own["question"].nunique() > 1 and set(own["question"]) <= set(evaluations.points):
            found = _from_forms(own, evaluations).assign(paragraph=name)
            found = found.set_index("paragraph", append=True)
            paragraphs.loc[found.index, "weight"] /= found["alike"]
            paragraphs.loc[found.index, "people"] = found["people"]
    return paragraphs.round({"weight": 8}).reset_index()


def _from_forms(questions: pd.DataFrame, evaluations: Evaluations) -> pd.DataFrame:
    """How many `people` answered a paragraph, and how `alike` each one's answers are.

    `alike` is the variance of the paragraph's mean, summed person by person, over what it would be
    if its questions were perfectly correlated. Only course-years known wholly from forms have it.
    """
    index = evaluations.offerings.index
    offering, person = (evaluations.forms[column].to_numpy() for column in ("offering", "person"))
    residuals, answered = np.zeros(len(person)), np.zeros(len(person), dtype=bool)
    bound, asked, complete = np.zeros(len(index)), np.zeros(len(index)), np.ones(len(index), bool)
    for question, own in questions.groupby("question"):
        own = own.set_index(KEY).reindex(index)
        share, answers = own["share"].to_numpy(), own["answers"].to_numpy()
        points, shown = evaluations.points[question], ~np.isnan(share)
        valid = (points != NO_POINTS) & shown[offering]
        residuals[valid] += ((points > 0) - share[offering])[valid] / answers[offering[valid]]
        answered |= valid
        bound += np.nan_to_num(np.sqrt(share * (1 - share) / own["people"].to_numpy()))
        asked += shown
        complete &= ~shown | (np.bincount(offering[valid], minlength=len(index)) == answers)
    offering_of = np.zeros(person.max(initial=-1) + 1, dtype=int)
    offering_of[person] = offering
    variance = np.bincount(offering_of, np.bincount(person, residuals) ** 2, len(index))
    people = np.bincount(offering_of, np.bincount(person, answered) > 0, len(index))
    found = pd.DataFrame(
        {"people": people, "asked": asked, "bound": bound**2, "variance": variance}, index
    )
    found = found[complete & (asked > 0)]
    # A small class's own ratio is too noisy to trust, and a unanimous class has none.
    own = found["variance"] / found["bound"]
    typical = (own * found["people"]).sum() / max(found["people"][own.notna()].sum(), 1) or 1
    alike = (own.fillna(typical) * found["people"] + typical * TYPICAL_WEIGHT) / (
        found["people"] + TYPICAL_WEIGHT
    )
    return found.assign(alike=alike.clip(1 / found["asked"], 1))


def _courses(inputs: Inputs) -> pd.DataFrame:
    """The catalogue's name for a course, or else its latest."""
    index, facts = inputs.evaluations.offerings.index.unique("course"), inputs.facts
    named = facts[facts["name"] != ""].sort_values(["year", "name"], na_position="last")
    offered = facts.loc[facts["programme"] != "", ["course", "programme"]].sort_values("programme")
    same = offered["programme"].groupby(offered["programme"].str.casefold()).transform("first")
    offered = offered.assign(programme=same).drop_duplicates()
    programmes = offered.groupby("course")["programme"].agg(tuple).to_dict()
    return pd.DataFrame(
        {
            "name": named.groupby("course")["name"].last().reindex(index).fillna(""),
            "programmes": [programmes.get(course, ()) for course in index],
        },
        index,
    )


def _offerings(inputs: Inputs, questions: pd.DataFrame, min_people: int) -> pd.DataFrame:
    offerings, forms = inputs.evaluations.offerings, inputs.evaluations.forms
    shown = offerings.index.isin(pd.MultiIndex.from_frame(questions[KEY]))
    rate = 100 * offerings["responses"] / offerings["enrolled"]
    judged = forms.dropna().groupby("offering")
    ticks = judged["uniform"].agg(judged="size", uniform="sum")[
        judged["person"].nunique() >= min_people
    ]
    ticks = ticks.set_axis(offerings.index[ticks.index]).reindex(offerings.index)[shown]
    teachers = _joined(inputs.facts, "teacher").reindex(offerings.index)
    return offerings.assign(
        shown=shown, response_rate=rate.where(shown & (rate <= 100)), teachers=teachers
    ).join(ticks)


def _exams(rows: pd.DataFrame, min_people: int) -> pd.DataFrame:
    """The pass rate is over attempts; the grade and the delay are over passes."""
    columns: dict[str, pd.Series] = {}
    for name, column in {
        "pass_rate": "passed",
        "avg_grade": "points",
        "avg_delay": "delay",
    }.items():
        found = _mean_of(rows[rows[column].notna() & (rows["count"] != 0)], column)
        found = found[~(found["people"] < min_people)]
        if name == "pass_rate":
            values = [
                100 * v for v in (found["mean"], *evidence.wilson(found["mean"], found["people"]))
            ]
        else:
            margin = evidence.mean_margin(found["variance"], found["people"])
            low, high = found["mean"] - margin, found["mean"] + margin
            values = [found["mean"], low.clip(lower=min(rows[column].min(), 0)), high]
        columns |= dict(zip((name, f"{name}_low", f"{name}_high"), values, strict=True))
        columns[f"{name}_people"] = found["people"]
    return pd.DataFrame(columns).astype(float).round(10)


def _mean_of(rows: pd.DataFrame, column: str) -> pd.DataFrame:
    """A student who sat several times is one person."""
    weight, value = rows["count"].fillna(1), rows[column]
    again = rows.duplicated([*KEY, "student"]) & (rows["student"] != "")
    terms = {"weight": weight, "sum": weight * value, "squares": weight * value**2}
    terms |= {"people": rows["count"].mask(again, 0), "averaged": rows["averaged"].astype(int)}
    sums = pd.DataFrame(terms).groupby([rows[key] for key in KEY]).sum(min_count=1)
    mean = sums["sum"] / sums["weight"]
    variance = (sums["squares"] - mean * sums["sum"]).clip(lower=0) / (sums["weight"] - 1)
    return sums.assign(mean=mean, variance=variance.where(sums["averaged"] == 0))


def benchmark(figures: pd.DataFrame, by: Sequence[str]) -> pd.DataFrame:
    """Many courses' figures as one, each counting by its respondents."""
    people = figures["people"].fillna(1)
    terms = figures.assign(
        n=people, sum=figures["share"] * people, spread=people**2 / figures["weight"]
    )
    sums = terms.groupby([*by])[["n", "sum", "spread", "people"]].sum(min_count=1)
    share = (sums["sum"] / sums["n"]).round(12)
    return pd.DataFrame(
        {"share": share, "people": sums["people"], "weight": sums["n"] ** 2 / sums["spread"]}
    )
