"""Puts a report in its folder whole or not at all, and only in the place of an earlier one."""

import json
import re
import tempfile
from collections.abc import Collection, Iterable, Mapping
from contextlib import ExitStack, suppress
from pathlib import Path

from textclust import manifest
from textclust.errors import InputError

_RESERVED = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\..*)?", re.IGNORECASE)


def safe_name(text: str) -> str:
    """Users' text as the name of a file, on Windows too."""
    name = re.sub(r'[<>:"/\\|?*\x00-\x1f]', "-", text).strip(" .") or "unnamed"
    return f"_{name}" if _RESERVED.fullmatch(name) else name


def check(folder: Path, names: Iterable[str], inputs: Collection[Path]) -> None:
    """Refuse to replace an input, someone else's file, or a report that was edited since."""
    if folder.exists() and not folder.is_dir():
        raise InputError(f"{folder} is a file. --out takes a folder.", option="out")
    own = manifest.own_files(folder)
    for name in names:
        path = folder / name
        if not path.exists():
            continue
        if path.resolve() in inputs:
            cause = "is an input of this run"
        elif name not in own or not path.is_file():
            cause = "was not written by textclust"
        elif own[name] != manifest.digest(path):
            cause = "has been changed since textclust wrote it"
        else:
            continue
        raise InputError(
            f"{path} {cause}, so it will not be replaced. Choose another folder with --out.",
            option="out",
        )


def replace_report(folder: Path, files: Mapping[str, bytes], inputs: Collection[Path]) -> None:
    check(folder, files, inputs)
    own = {n: its for n, its in manifest.own_files(folder).items() if (folder / n).is_file()}
    kept = {
        name: its
        for name, its in own.items()
        if (folder / name).resolve() in inputs or its != manifest.digest(folder / name)
    }
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=".textclust-", dir=folder) as scratch:
            new, old = Path(scratch, "new"), Path(scratch, "old")
            for name, content in files.items():
                (new / name).parent.mkdir(parents=True, exist_ok=True)
                (new / name).write_bytes(content)
            listed = kept | {name: manifest.digest(new / name) for name in files}
            (new / manifest.NAME).write_text(json.dumps(listed, indent=1), encoding="utf-8")
            # Files of the earlier report go even if this one has none of that name.
            earlier = [n for n in (*own, manifest.NAME) if n not in kept and (folder / n).exists()]
            _move_all(
                [(folder / name, old / name) for name in earlier]
                + [(new / name, folder / name) for name in (*files, manifest.NAME)]
            )
    except OSError as error:
        is_locked = isinstance(error, PermissionError)
        advice = " If a file there is open in Excel, close it and run again." if is_locked else ""
        raise InputError(
            f"The report could not be saved in {folder}: {error.strerror or error}."
            f" Any earlier report is as it was.{advice}",
            option="out",
        ) from error
    for inner in {(folder / name).parent for name in own} - {folder}:
        with suppress(OSError):  # It is not empty.
            inner.rmdir()


def _move_all(moves: list[tuple[Path, Path]]) -> None:
    """Make every move or, after a failure or Ctrl-C, take back those made."""
    with ExitStack() as undo:
        for source, target in moves:
            target.parent.mkdir(parents=True, exist_ok=True)
            undo.callback(_take_back, source, target)
            source.replace(target)
        undo.pop_all()


def _take_back(source: Path, target: Path) -> None:
    if not source.exists():
        target.replace(source)
