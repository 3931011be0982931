"""One request, with the study, report and form that it is about."""

from dataclasses import dataclass
from functools import cached_property

from starlette.datastructures import QueryParams
from starlette.exceptions import HTTPException
from starlette.requests import Request

from textclust.errors import InputError
from textclust.web.corrections import Corrections
from textclust.web.runs import Runs
from textclust.web.studies import Library, Study


@dataclass(frozen=True)
class Visit:
    request: Request
    form: QueryParams
    library: Library
    runs: Runs
    root: str
    """The home page's path, which holds the secret."""

    def get(self, name: str) -> str:
        """Return a value of the form or else of the address, or an empty text."""
        return self.form.get(name, self.request.query_params.get(name, ""))

    @cached_property
    def study(self) -> Study:
        if study := self.library.find(self.request.path_params["study"]):
            return study
        raise HTTPException(404, "There is no such study. It may have been deleted.")

    @property
    def here(self) -> str:
        return self.path_of(self.study)

    def path_of(self, study: Study) -> str:
        return f"{self.root}studies/{study.id}/"

    @property
    def file_option(self) -> str:
        if (option := self.get("option")) not in self.study.file_options:
            raise InputError(f"'{option}' takes no file.")
        return option

    @cached_property
    def report(self) -> int | None:
        """The number of the report that is asked for, or else of the newest."""
        numbers = {str(number): number for number in self.study.reports()}
        return numbers.get(self.get("report")) or next(iter(numbers.values()), None)

    @property
    def corrections(self) -> Corrections:
        from textclust.web.tables import result_in  # It loads pandas.

        if not self.report:
            raise InputError("There is no report to correct yet.")
        result = result_in(self.study.report_folder(self.report))
        return Corrections(self.study, result, self.study.reports()[self.report]["names"])
