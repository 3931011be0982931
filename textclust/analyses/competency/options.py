from typing import Literal

from pydantic import Field

from textclust.options import Column, File, Files, Options


class CompetencyOptions(Options):
    """Estimate each teacher's level and next step from coded lessons, with a Bayesian network.

    Takes a row per interval with a state under each skill, a checklist with a mark under each
    state, or counts per teacher.
    """

    analysis = "competency"
    title = "Teaching competency"
    question = "How well does each teacher teach, and what should they work on next?"
    everyday = ("files", "network", "fit", "labels")

    files: Files = Field(
        kw_only=False, description="Coding sheets: teacher, interval, and the skills."
    )
    network: File = Field(
        default=None, description="Your own or a saved network: a workbook, BIF or Netica .dne."
    )
    fit: Literal["ranking", "em", "raters"] = Field(
        default="ranking",
        description="Fit by ranking the teachers, by EM, or from raters' levels (the labels).",
    )
    teacher: Column = Field(default=None, description="The column that names the teacher.")
    interval: Column = Field(default=None, description="The column with each interval's time.")
    level: str | None = Field(
        default=None, description="The node of your network that holds the overall level."
    )
    states: dict[str, str] = Field(
        default={}, description="The state that each of your own words means, such as ok=well."
    )
