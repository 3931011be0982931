"""Each study's run and preview. They belong to the server, and go on whatever a tab does."""

import os
import shutil
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from textclust.web.studies import Fingerprint, Study
from textclust.web.workers import Job, Outcome, Workers

_ENDINGS = {
    "running": "The last run was cut short when textclust was closed.",
    "cancelled": "The last run was cancelled.",
    "failed": "The last run did not finish.",
}


@dataclass(frozen=True)
class Status:
    """Where a study stands. Nothing of this is stored: it follows from the fingerprints."""

    run: Job | None
    ending: str
    """How the last run ended, if it gave no report."""
    faults: list[dict[str, Any]]
    """Those of the last run, as long as nothing has been changed."""
    report: int | None
    finished: str
    changes: list[str]
    """The labels of the files and settings that differ from what that report used."""


class Runs:
    def __init__(self, workers: Workers) -> None:
        self._workers = workers
        self._runs: dict[str, Job] = {}
        self._readings: dict[str, Job] = {}
        self._previews: dict[str, Outcome] = {}

    def is_running(self, study: Study) -> bool:
        return study.id in self._runs

    def status(self, study: Study, report: int | None = None) -> Status:
        """Return the status, as it bears on one report: by default the newest."""
        now, last, records = study.fingerprint(), study.state.get("run", {}), study.reports()
        report = report if report in records else next(iter(records), None)
        record: dict[str, Any] = records[report] if report else {"used": now, "finished": ""}
        run = self._runs.get(study.id)
        return Status(
            run,
            "" if run else _ENDINGS.get(last.get("ending"), ""),
            last.get("faults", []) if last.get("used") == now else [],
            report,
            record["finished"],
            _changes(study, record["used"], now),
        )

    def start(self, study: Study) -> None:
        """Run on links to the files as they are now, so that later changes cannot reach it."""
        self.cancel(study)
        used, names = study.fingerprint(), study.values().get("names", {})
        (study.folder / "work").mkdir(exist_ok=True)
        work = Path(tempfile.mkdtemp(dir=study.folder / "work"))
        if study.has_files:
            shutil.copytree(study.folder / "files", work / "files", True, copy_function=_link)

        def finish(outcome: Outcome) -> None:
            del self._runs[study.id]
            if "kept" in outcome:
                record = {"used": _keep_plan(study, used, outcome["kept"]), "names": names}
                study.add_report(work / "report", record)
                study.update(run={})
                preview = self.last_preview(study)
                if preview.get("used") == used:  # It shows that very plan.
                    preview.update(used=record["used"], faults=[])
            else:
                study.update(run={"ending": "failed", "used": used, "faults": outcome["faults"]})
            shutil.rmtree(work, ignore_errors=True)

        order = _order(study, work / "files", work / "report")
        study.update(run={"ending": "running"})
        self._runs[study.id] = self._workers.start(order, finish)

    def cancel(self, study: Study) -> None:
        if job := self._runs.pop(study.id, None):
            job.cancel()
            study.update(run={"ending": "cancelled"})
        shutil.rmtree(study.folder / "work", ignore_errors=True)

    def stop_reading(self, study: Study) -> None:
        """Stop the preview, since Windows does not delete a file that is being read."""
        if job := self._readings.pop(study.id, None):
            job.cancel()

    def last_preview(self, study: Study) -> dict[str, Any]:
        return self._previews.get(study.id, {})

    def preview(self, study: Study) -> tuple[dict[str, Any], bool]:
        """Return the last preview and whether it is up to date. If not, a new one is started."""
        if not study.has_files:
            return {}, True
        last, now = self.last_preview(study), study.fingerprint()

        def finish(outcome: Outcome) -> None:
            del self._readings[study.id]
            tables = outcome.get("tables", [])
            # A choice that stops the reading must stay on the page, or it could not be undone.
            planned = {table["option"] for table in tables if table["roles"]}
            lost = [
                table
                for table in (last.get("tables", []) if outcome["faults"] else [])
                if table["option"] not in planned
                and last["used"].get(table["option"]) == now.get(table["option"])
            ]
            tables = [t for t in tables if all(t["option"] != old["option"] for old in lost)]
            self._previews[study.id] = outcome | {"tables": tables + lost, "used": now}

        if last.get("used") != now and study.id not in self._readings:
            order = _order(study, study.folder / "files", None)
            self._readings[study.id] = self._workers.start(order, finish)
        return last, last.get("used") == now


def _order(study: Study, shelf: Path, out: Path | None) -> dict[str, Any]:
    analysis = study.analysis.analysis
    return {"analysis": analysis, "values": study.values(shelf), "shelf": shelf, "out": out}


def _link(source: str, target: str) -> None:
    try:
        os.link(source, target)
    except OSError:  # Some disks have no links.
        shutil.copy2(source, target)


def _keep_plan(study: Study, used: Fingerprint, kept: dict[str, Any]) -> Fingerprint:
    """Keep the run's plan, unless the study has moved on. Return what the report stands for."""
    if study.fingerprint() != used:
        return used
    with study.editing() as settings:
        settings.update(kept)
    return study.fingerprint()


def _changes(study: Study, used: Fingerprint, now: Fingerprint) -> list[str]:
    changed = [name for name in study.declared if used.get(name) != now.get(name)]
    # What a run wrote down is worth a mention only if it is all that differs.
    chosen = [name for name in changed if study.declared[name].is_typed]
    return [study.declared[name].label for name in chosen or changed]
