"""Studies on disk. All that the page shows is read from here, so a tab has nothing to lose.

A study's folder holds:

    study.toml          the settings and the plan, which the command can run too
    page.json           its name, and how its last run ended
    files/OPTION/       the uploads, each a file or a folder
    waiting/OPTION/     uploads that would replace one of those
    reports/N/          a report, with what its run used in reports/N.json
    work/               the files of a run in progress
"""

import hashlib
import json
import re
import secrets
import shutil
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import datetime
from functools import cache
from itertools import count
from pathlib import Path
from typing import Any

from textclust.analyses import ANALYSES
from textclust.options import Options, each
from textclust.study import examples
from textclust.study import file as study_file
from textclust.study.settings import Setting, settings_of

LOCK = threading.RLock()
"""Held for each request and for the end of each job, so that none sees half of a change."""
OWNER_ONLY = 0o700
STATE = "page.json"

Fingerprint = dict[str, str]
"""A digest of each option that is set, so that two fingerprints also show what differs."""


def read_json(path: Path) -> dict[str, Any]:
    """Return a file's content, or an empty dict if it is missing or damaged."""
    try:
        return dict(json.loads(path.read_bytes()))
    except (OSError, ValueError, TypeError):
        return {}


def write_whole(path: Path, text: str) -> None:
    """Write a file so that a crash or a full disk leaves the earlier one."""
    draft = path.with_name(f".{path.name}.new")
    draft.write_text(text, encoding="utf-8", newline="")
    draft.replace(path)


def entries(folder: Path) -> list[Path]:
    """Return what a folder holds, without hidden files and without links that may lead out."""
    found = folder.iterdir() if folder.is_dir() else ()
    return sorted(path for path in found if not (path.name.startswith(".") or path.is_symlink()))


def files_in(path: Path) -> list[Path]:
    return (
        [file for entry in entries(path) for file in files_in(entry)] if path.is_dir() else [path]
    )


@cache
def _declared(analysis: type[Options]) -> dict[str, Setting]:
    return {setting.name: setting for setting in settings_of(analysis)}


class Study:
    def __init__(self, folder: Path) -> None:
        self.folder, self.id = folder, folder.name
        self.analysis = ANALYSES[self.state["analysis"]]
        self.declared = _declared(self.analysis)
        self.file_options = [s.name for s in self.declared.values() if s.is_file and s.is_on_page]

    @property
    def state(self) -> dict[str, Any]:
        return read_json(self.folder / STATE)

    def update(self, **state: Any) -> None:
        write_whole(self.folder / STATE, json.dumps(self.state | state, ensure_ascii=False))

    @property
    def changed(self) -> datetime:
        return datetime.fromtimestamp(max(path.stat().st_mtime for path in entries(self.folder)))

    def uploads(self, option: str, shelf: str = "files") -> list[Path]:
        return entries(self.folder / shelf / option)

    @property
    def has_files(self) -> bool:
        return any(map(self.uploads, self.file_options))

    def settings(self) -> dict[str, Any]:
        """Return the stored options, without any that could name a path or a server."""
        stored = study_file.parsed(self.folder / study_file.NAME)
        return {
            name: value
            for name, value in stored.items()
            if name in self.declared and self.declared[name].is_safe(value)
        }

    def values(self, shelf: Path | None = None) -> dict[str, Any]:
        """Return the settings with the paths of the uploads, or of their copies in `shelf`."""
        values, shelf = self.settings(), shelf or self.folder / "files"
        if merged := values.get("merge"):  # A merged theme gets its name back if that is undone.
            values["names"] = {k: v for k, v in values.get("names", {}).items() if k not in merged}
        for option in self.file_options:
            paths = entries(shelf / option)
            if paths and self.declared[option].kind == "files":
                values[option] = paths
            elif paths:  # Corrections can stand beside the user's own file.
                values[option] = shelf / option if paths[1:] else paths[0]
        return values

    @contextmanager
    def editing(self) -> Iterator[dict[str, Any]]:
        """Yield the settings to change, and then save them with the files as they are by then."""
        settings = self.settings()
        yield settings
        paths = {name: path for name, path in self.values().items() if name in self.file_options}
        kept = {name: value for name, value in settings.items() if value not in (None, [], {})}
        text = study_file.study_text(self.analysis.analysis, paths | kept, self.folder)
        write_whole(self.folder / study_file.NAME, text)

    def fingerprint(self) -> Fingerprint:
        parts = self.settings()
        for option in self.file_options:
            files = [file for path in self.uploads(option) for file in files_in(path)]
            if files:
                parts[option] = [
                    (file.relative_to(self.folder), file.stat().st_size, file.stat().st_mtime_ns)
                    for file in files
                ]
        texts = {
            name: json.dumps(part, sort_keys=True, default=str) for name, part in parts.items()
        }
        return {name: hashlib.sha256(text.encode()).hexdigest() for name, text in texts.items()}

    def reports(self) -> dict[int, dict[str, Any]]:
        """Return the record of each report's run, by its number and with the newest first."""
        folders = (path for path in entries(self.folder / "reports") if path.name.isdecimal())
        records = {int(path.name): read_json(path.with_suffix(".json")) for path in folders}
        return {n: records[n] for n in sorted(records, reverse=True) if records[n]}

    def report_folder(self, number: int) -> Path:
        return self.folder / "reports" / str(number)

    def add_report(self, folder: Path, record: dict[str, Any]) -> None:
        target = next(path for path in map(self.report_folder, count(1)) if not path.exists())
        target.parent.mkdir(exist_ok=True)
        folder.rename(target)
        finished = datetime.now().strftime("%d %b %Y, %H:%M").lstrip("0")
        write_whole(target.with_suffix(".json"), json.dumps(record | {"finished": finished}))


class Library:
    """The folder of all studies."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        folder.mkdir(OWNER_ONLY, parents=True, exist_ok=True)

    def find(self, name: str) -> Study | None:
        folder = self.folder / name
        is_study = re.fullmatch(r"\w[\w-]*", name) and not folder.is_symlink()
        is_known = is_study and read_json(folder / STATE).get("analysis") in ANALYSES
        return Study(folder) if is_known else None

    def studies(self) -> list[Study]:
        """Return the studies, the last changed first."""
        found = filter(None, (self.find(path.name) for path in entries(self.folder)))
        return sorted(found, key=lambda study: study.changed, reverse=True)

    def create(self, analysis: str, is_example: bool = False) -> Study:
        title = ANALYSES[analysis].title + ", made-up example" * is_example
        taken = {study.state["name"] for study in self.studies()}
        names = (f"{title} {number}" if number > 1 else title for number in count(1))
        name = next(name for name in names if name not in taken)
        folder = self.folder / f"{analysis}-{secrets.token_hex(4)}"
        folder.mkdir(OWNER_ONLY)
        write_whole(folder / study_file.NAME, study_file.study_text(analysis, {}, folder))
        state = {"analysis": analysis, "name": name, "is_example": is_example}
        write_whole(folder / STATE, json.dumps(state))
        study = Study(folder)
        if is_example:
            _copy_example(study)
        return study

    def delete(self, study: Study) -> None:
        # Its state goes last, so that a study with a locked file is still listed, to try again.
        for path in (path for path in study.folder.iterdir() if path.name != STATE):
            remove(path)
        with suppress(FileNotFoundError):
            shutil.rmtree(study.folder)


def remove(path: Path) -> None:
    if path.is_dir() and not path.is_symlink():
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)


def _copy_example(study: Study) -> None:
    example = examples.copy_example(study.analysis.analysis, study.folder / "work")
    values = study_file.read_study(example).model_dump(exclude_unset=True, exclude={"out"})
    with study.editing() as settings:
        for option in study.file_options:
            for path in each(values.pop(option, None)):
                target = study.folder / "files" / option / path.name
                target.parent.mkdir(parents=True, exist_ok=True)
                (shutil.copytree if path.is_dir() else shutil.copy)(path, target)
        settings.update(values)
    remove(example.parent)
