"""What one browser tab has uploaded, and the options that its form stands for."""

import shutil
from collections.abc import AsyncIterator, Mapping
from itertools import count
from pathlib import Path
from typing import Any

from textclust.errors import InputError
from textclust.options import Options, each
from textclust.report.folder import safe_name
from textclust.study import examples
from textclust.study.file import read_study
from textclust.study.settings import Setting, pairs_of, settings_of
from textclust.web.workers import Worker

MOST_UPLOAD_BYTES = 2**30
LONGEST_NAME = 70


class Desk:
    def __init__(self, analysis: type[Options], folder: Path) -> None:
        self.analysis, self.folder = analysis, folder
        self.settings = {s.name: s for s in settings_of(analysis) if s.is_on_page}
        self.files: dict[str, dict[str, Path]] = {
            name: {} for name, setting in self.settings.items() if setting.is_file
        }
        self.worker: Worker | None = None
        self._preset: dict[str, Any] = {}
        self._numbers = count(1)

    def new_folder(self, kind: str) -> Path:
        return self.folder / f"{kind}-{next(self._numbers)}"

    def listing(self) -> dict[str, list[str]]:
        return {option: sorted(files) for option, files in self.files.items()}

    async def receive(self, option: str, name: str, content: AsyncIterator[bytes]) -> None:
        """Keep a file under its own name, which may tell its course or year."""
        setting = self._file_setting(option)
        # The end, so that a name which is too long keeps its kind.
        path = self.new_folder("upload") / safe_name(name[-LONGEST_NAME:])
        path.parent.mkdir(parents=True)
        try:
            with path.open("wb") as file:
                async for chunk in content:
                    file.write(chunk)
                    check_upload(file.tell(), option)
        except BaseException:
            shutil.rmtree(path.parent)
            raise
        for replaced in list(self.files[option]) if setting.kind == "file" else [path.name]:
            self.remove(option, replaced)
        self.files[option][path.name] = path
        self._preset = {}

    def remove(self, option: str, name: str) -> None:
        self._file_setting(option)
        if path := self.files[option].pop(name, None):
            self.stop()  # Windows does not delete a file that is being read.
            path.unlink()
            self._preset = {}

    def stop(self) -> None:
        if self.worker:
            self.worker.cancel()

    def _file_setting(self, option: str) -> Setting:
        if option not in self.files:
            raise InputError(f"'{option}' takes no file.")
        return self.settings[option]

    def load_example(self) -> dict[str, Any]:
        """Take the example's files, and give the values that the form should show."""
        study = examples.copy_example(self.analysis.analysis, self.new_folder("example"))
        values = read_study(study).model_dump(exclude_unset=True, exclude={"out"})
        for option, files in self.files.items():
            for path in each(values.pop(option, None)):
                inside = sorted(path.iterdir()) if path.is_dir() else [path]
                files.update({file.name: file for file in inside})
        self._preset = {name: value for name, value in values.items() if name not in self.settings}
        return {name: value for name, value in values.items() if name in self.settings}

    def values(self, form: Mapping[str, Any]) -> dict[str, Any]:
        """Options from the form's fields and the uploads. A field never supplies a path."""
        values = dict(self._preset)
        for name, value in form.items():
            setting = self.settings.get(name)
            if setting is None or setting.is_file:
                raise InputError(f"The page has no field '{name}'.")
            values[name] = pairs_of(name, value) if setting.kind == "pairs" else value
        for option, files in self.files.items():
            if paths := [files[name] for name in sorted(files)]:
                values[option] = paths if self.settings[option].kind == "files" else paths[0]
        return values


def check_upload(size: int, option: str) -> None:
    if size > MOST_UPLOAD_BYTES:
        raise InputError(
            f"The page takes files of up to {MOST_UPLOAD_BYTES / 2**30:g} GB. Split this one, or"
            " use the textclust command.",
            option=option,
        )
