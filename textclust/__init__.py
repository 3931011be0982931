"""Find the groups in interviews, course evaluations, usage logs and classroom observations.

Each analysis is a function that takes paths or DataFrames and returns a `Result`:

    result = textclust.courses("evaluations.xlsx", exams="exams.xlsx")
    textclust.save(result, "report")
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from textclust import analyses as _declared
from textclust.errors import InputError
from textclust.result import Result
from textclust.study.running import as_function, load, run, save

if TYPE_CHECKING:
    from textclust.analyses.competency.live import LiveCompetency
    from textclust.text.coding.coder import Coder

classrooms = as_function(_declared.ClassroomsOptions)
cluster = as_function(_declared.ClusterOptions)
comments = as_function(_declared.CommentsOptions)
competency = as_function(_declared.CompetencyOptions)
courses = as_function(_declared.CoursesOptions)
interviews = as_function(_declared.InterviewsOptions)
keywords = as_function(_declared.KeywordsOptions)
score = as_function(_declared.ScoreOptions)
usage = as_function(_declared.UsageOptions)

__all__ = [
    "Coder",
    "InputError",
    "LiveCompetency",
    "Result",
    "classrooms",
    "cluster",
    "comments",
    "competency",
    "courses",
    "interviews",
    "keywords",
    "load",
    "run",
    "save",
    "score",
    "usage",
]


_LOADED_LATE = {"Coder": "text.coding.coder", "LiveCompetency": "analyses.competency.live"}
"""On first use, because they load NumPy."""


def __getattr__(name: str) -> Any:
    if name not in _LOADED_LATE:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_LOADED_LATE[name]}"), name)
