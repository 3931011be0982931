"""How files would be read, without analysing them."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from textclust.analyses import ANALYSES, pipeline
from textclust.errors import Fault, InputError
from textclust.options import Options
from textclust.readers.log import ImportLog
from textclust.study.settings import INPUT, options_from


@dataclass(frozen=True)
class Check:
    options: Options
    log: ImportLog
    faults: tuple[Fault, ...]

    @property
    def study(self) -> dict[str, Any]:
        """The options that were given, and those that the files settled."""
        declared = type(self.options).model_fields
        settled = {name: value for name, value in self.log.settings.items() if name in declared}
        given = self.options.model_dump(exclude_unset=True)
        return {INPUT: given.get(INPUT)} | settled | given


def check(options: Options) -> Check:
    log = ImportLog()
    try:
        pipeline.read(options, log)
    except InputError as error:
        return Check(options, log, error.faults)
    return Check(options, log, ())


def check_as_any(files: Sequence[Path]) -> Check:
    """The check by the analysis that the files suit best."""
    checks = []
    for analysis in ANALYSES.values():
        checks.append(check(options_from(analysis, {INPUT: files})))
        if checks[-1].log.recognised and not checks[-1].faults:
            break
    return max(checks, key=lambda it: (it.log.recognised, not it.faults, it.options.general))
