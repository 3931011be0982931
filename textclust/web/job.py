"""A worker process: one job from standard input, its events as JSON lines on standard output."""

import json
import signal
import sys
import zipfile
from dataclasses import asdict
from pathlib import Path
from typing import Any

from textclust.analyses import ANALYSES, pipeline
from textclust.disclosure.gate import is_private
from textclust.errors import InputError
from textclust.options import Options
from textclust.progress import listening
from textclust.report import folder, fonts, saving
from textclust.study import checking
from textclust.study import file as study_file
from textclust.study.settings import options_from

ARCHIVE = "everything.zip"
BESIDE = "# First put this file in the folder of the files that it names.\n"


def preview(options: Options) -> dict[str, Any]:
    check = checking.check(options)
    return {
        "sheets": [asdict(account) | {"used": account.used} for account in check.log.accounts],
        "notes": check.log.notes,
        "matched": check.log.settings,
        "faults": [asdict(fault) for fault in check.faults],
    }


def report(options: Options, out: Path) -> dict[str, Any]:
    result = fonts.with_font_advice(pipeline.analyse(options), options.figures)
    files = saving.files_of(result, options.figures)
    study = {name: _by_name(value) for name, value in result.study.items()}
    files[study_file.NAME] = (BESIDE + study_file.study_text(result.analysis, study, out)).encode()
    folder.replace_report(out, files, ())
    with zipfile.ZipFile(out / ARCHIVE, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, content in files.items():
            if not is_private(name):
                archive.writestr(name, content)
    return {"report": out.name, "files": list(files)}


def _by_name(value: Any) -> Any:
    """The uploads will be gone, so the study file is for the folder where the user has them."""
    if isinstance(value, list):
        return [_by_name(item) for item in value]
    return value.name if isinstance(value, Path) else value


def main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the server's to handle.
    events, sys.stdout = sys.stdout, sys.stderr

    def tell(event: dict[str, Any]) -> None:
        print(json.dumps(event, default=str), file=events, flush=True)

    job = json.loads(sys.stdin.read() or "null")
    if job is None:
        return
    try:
        with listening(lambda step, fraction: tell({"step": step, "fraction": fraction})):
            options = options_from(ANALYSES[job["analysis"]], job["values"])
            tell(report(options, Path(job["out"])) if job["out"] else preview(options))
    except InputError as error:
        tell({"faults": [asdict(fault) for fault in error.faults]})
