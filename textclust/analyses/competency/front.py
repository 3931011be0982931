"""The first page of the competency report: the teachers' levels, and what to work on."""

from dataclasses import replace

import pandas as pd

from textclust.analyses.competency import explanations
from textclust.analyses.competency.fits import Fit
from textclust.analyses.competency.sections import good_shares
from textclust.analyses.competency.teachers import Teachers
from textclust.findings.naming import leaders
from textclust.result import About, Chart, Column, Result, Table
from textclust.wording import counted, listed

SURE = 0.9
MOST_SKILLS = 15


def with_front(result: Result, fit: Fit, teachers: Teachers) -> Result:
    """Put the findings before the verdict on the method, and the skills on the first page."""
    skills = _skills(fit, teachers)
    some = f" These are the first {MOST_SKILLS} of {len(skills)}." * (len(skills) > MOST_SKILLS)
    table = Table(
        "priorities",
        "What to work on",
        skills.head(MOST_SKILLS),
        "A teacher's next step is the skill that would raise their score, from 0 to 100, most. "
        f"'Levels and next steps' names each teacher's.{some}",
        columns=[
            "skill",
            Column("teachers", "Teachers whose next step it is"),
            Column("gain", "Points they would gain", "integer"),
            Column("done_well", "Done well, all teachers", "percent"),
        ],
        about=About.MEMBERS,
        front=True,
    )
    sentences = [*_findings(result), *_ruled_out(result, fit), *explanations.cautions(fit)]
    result = result.extended(tables=[table], charts=_charts(result, fit, table.value["skill"]))
    return replace(result, summary=(*sentences, *result.summary))


def _skills(fit: Fit, teachers: Teachers) -> pd.DataFrame:
    """Return a row per coded skill, those that are the next step of most teachers first."""
    done_well = good_shares(fit).mean().dropna()
    gains = pd.Series(teachers.gain).groupby(teachers.next_step)
    table = pd.DataFrame(
        {
            "teachers": gains.size().reindex(done_well.index, fill_value=0),
            "gain": gains.mean().reindex(done_well.index),
            "done_well": done_well,
        }
    )
    table = table.sort_values(["teachers", "done_well"], ascending=[False, True], kind="stable")
    return table.reset_index(names="skill")


def _charts(result: Result, fit: Fit, skills: pd.Series) -> list[Chart]:
    """Return the chart of how often each skill is done well, by level from the best."""
    members = result.members.dropna(subset="group")
    if members.empty:
        return []
    levels = members.groupby("name")["score"].mean().sort_values(ascending=False).index
    shares = good_shares(fit)[skills].groupby(result.members["name"]).mean().loc[levels]
    chart = Chart(
        "bar",
        "How often each skill is done well, by level",
        shares.T.rename_axis(columns=None).reset_index(names="Skill "),
        "Skill ",
        tuple(levels),
        y_title="Done well (%)",
        limits=(0, 100),
        horizontal=True,
        front=True,
        about=About.MEMBERS,
    )
    return [chart]


def _findings(result: Result) -> list[str]:
    members = result.members.dropna(subset="group")
    if members.empty:
        return []
    if len(members) == 1:
        only = members.iloc[0]
        step = f" The next step is {only['next_step']}." if pd.notna(only["next_step"]) else ""
        chance = f"{min(only['confidence'], 0.99):.0%}"
        return [f"The likeliest level of {only['id']} is {only['name']} ({chance}).{step}"]
    best_first = members.groupby("name")["score"].agg(["mean", "size"]).sort_values("mean")[::-1]
    sizes = listed(f"{name} for {size:,}" for name, size in best_first["size"].items())
    headline = f"Among {counted(len(members), 'teacher')}, the likeliest level is {sizes}."
    if len(steps := leaders(members["next_step"].value_counts().sort_index(), 3)):
        skills = (f"{skill} ({counted(size, 'teacher')})" for skill, size in steps.items())
        headline += f" The commonest next {'steps are' if len(steps) > 1 else 'step is'} "
        headline += f"{listed(skills)}."
    sure = int((members["confidence"] >= SURE).sum())
    whom = f"{sure:,}" if sure else "none"
    return [headline, f"The level is at least {SURE:.0%} probable for {whom} of the teachers."]


def _ruled_out(result: Result, fit: Fit) -> list[str]:
    count = int((result.members["group"].isna() & fit.seen).sum())
    sentence = (
        f"No level is given for {counted(count, 'teacher')}, whose findings the network holds to "
        "be impossible. Replace the zeros in its tables by small probabilities."
    )
    return [sentence] if count else []
