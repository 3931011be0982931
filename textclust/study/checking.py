"""How files would be read, without analysing them."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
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
    part: str | None = None
    """The option that the files were read as, if not as the main input."""

    @property
    def study(self) -> dict[str, Any]:
        """The options that were given, and the plans. A doubt is not written down as settled."""
        given = self.options.model_dump(exclude_unset=True)
        files = {self.part or INPUT: given.pop(INPUT, None)}
        doubted = {fault.answer for fault in self.faults}
        plans = self.log.plain_plans() if not any(doubted) else None
        return files | given | {"plan": plans}


def check(options: Options, part: str | None = None) -> Check:
    log = ImportLog()
    try:
        pipeline.read(options, log, part)
    except InputError as error:
        return Check(options, log, error.faults, part)
    return Check(options, log, (), part)


KINDS: dict[str, tuple[type[Options], str | None]] = {
    part or name: (analysis, part)
    for name, analysis in ANALYSES.items()
    for part in (None, *analysis.parts)
}
"""What files can be checked as: an analysis's main input, or one of its parts."""


def check_as(kinds: Iterable[str], values: Mapping[str, Any]) -> Check:
    """The check as the one of these kinds that the files suit best."""
    checks = []
    for analysis, part in map(KINDS.__getitem__, kinds):
        checks.append(check(options_from(analysis, values), part))
        if all(_suitability(checks[-1])[:3]):
            break
    return max(checks, key=_suitability)


def _suitability(found: Check) -> tuple[bool, ...]:
    """A catalogue has little that other course files lack, so it is the last to be believed."""
    is_sure = found.log.recognised and found.part != "catalogue"
    return is_sure, found.log.recognised, not found.faults, found.options.general
