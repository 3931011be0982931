"""Puts a report in its folder whole or not at all, and only in the place of an earlier one.

The new files and copies of the earlier ones are first written to a hidden folder beside them. Then
each new file takes its place, the list of files last. Until that has moved, the hidden folder holds
all that undoes the change: at once after a failure, or in the next run after a kill.
"""

import json
import re
import shutil
from collections.abc import Collection, Iterable, Mapping
from contextlib import suppress
from pathlib import Path, PurePath

from textclust import manifest
from textclust.errors import InputError
from textclust.result import PRIVATE

STAGE = ".textclust-saving"
"""Not a temporary folder: on Windows its files would keep rights for their owner alone."""
_RESERVED = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\..*)?", re.IGNORECASE)


def safe_name(text: str) -> str:
    """Return a text as the name of a file, on Windows too."""
    name = re.sub(r'[<>:"/\\|?*\x00-\x1f]', "-", text).strip(" .") or "unnamed"
    return f"_{name}" if _RESERVED.fullmatch(name) else name


def check(folder: Path, names: Iterable[str], inputs: Collection[Path]) -> None:
    """Refuse to replace an input, someone else's file, or a report that was edited since."""
    if folder.exists() and not folder.is_dir():
        raise InputError(f"{folder} is a file. --out takes a folder.", option="out")
    with suppress(OSError):  # It is tried again, and reported, when the report is saved.
        _undo_unfinished(folder)
    listed = manifest.own_files(folder)
    for name in names:
        path = folder / name
        if not path.exists():
            continue
        if path.resolve() in inputs:
            cause = "is an input of this run"
        elif name not in listed or not path.is_file():
            cause = "was not written by textclust"
        elif listed[name] != manifest.digest(path):
            cause = "has been changed since textclust wrote it"
        else:
            continue
        raise InputError(
            f"{path} {cause}, so it will not be replaced. Choose another folder with --out.",
            option="out",
        )


def replace_report(folder: Path, files: Mapping[str, bytes], inputs: Collection[Path]) -> None:
    """Save the files in place of the earlier report, keeping its inputs and edited files."""
    check(folder, files, inputs)
    listed = {n: d for n, d in manifest.own_files(folder).items() if (folder / n).is_file()}
    kept = {
        name: digest
        for name, digest in listed.items()
        if (folder / name).resolve() in inputs or digest != manifest.digest(folder / name)
    }
    try:
        _undo_unfinished(folder)
        try:
            _replace(folder, files, [name for name in listed if name not in kept], kept)
        finally:
            with suppress(OSError):  # The next run does it, if a file is locked now.
                _undo_unfinished(folder)
    except OSError as error:
        is_locked = isinstance(error, PermissionError)
        advice = " If a file there is open in Excel, close it and run again." if is_locked else ""
        raise InputError(
            f"The report could not be saved in {folder}: {error.strerror or error}."
            f" Any earlier report is as it was.{advice}",
            option="out",
        ) from error
    _remove_empty_folders(folder, listed)


def _replace(
    folder: Path, files: Mapping[str, bytes], earlier: list[str], kept: dict[str, str]
) -> None:
    new, old = folder / STAGE / "new", folder / STAGE / "old"
    for name, content in files.items():
        _created(new, name).write_bytes(content)
    for name in earlier:
        shutil.copy2(folder / name, _created(old, name))
    listed = kept | {name: manifest.digest(new / name) for name in files}
    (new / manifest.NAME).write_text(json.dumps(listed, indent=1), encoding="utf-8")
    for name in files:
        (new / name).replace(_with_parents(folder, name))
    for name in earlier:
        if name not in files:
            (folder / name).unlink()
    (new / manifest.NAME).replace(folder / manifest.NAME)


def _undo_unfinished(folder: Path) -> None:
    """Put the earlier report back if a new one is only partly in place, and remove the stage."""
    new, old = folder / STAGE / "new", folder / STAGE / "old"
    if not (folder / STAGE).exists():
        return
    earlier, staged = manifest.own_files(folder), manifest.own_files(new)
    for name, digest in staged.items():
        path = folder / name
        # What someone has changed since is theirs.
        is_new = path.is_file() and manifest.digest(path) == digest != earlier.get(name)
        if is_new and ".." not in PurePath(name).parts and not (new / name).exists():
            path.unlink()
    for name in earlier if staged else ():
        if (old / name).is_file() and not (folder / name).exists():
            (old / name).replace(_with_parents(folder, name))
    (new / manifest.NAME).unlink(missing_ok=True)
    shutil.rmtree(folder / STAGE)
    _remove_empty_folders(folder, staged)


def _with_parents(root: Path, name: str) -> Path:
    """Return a file's path, having made its folders: `PRIVATE` for its owner alone."""
    root.mkdir(parents=True, exist_ok=True)
    if name.startswith(PRIVATE):
        (root / PRIVATE).mkdir(0o700, exist_ok=True)
    (root / name).parent.mkdir(parents=True, exist_ok=True)
    return root / name


def _created(root: Path, name: str) -> Path:
    """Return a new, empty file with the rights that it is to keep."""
    path = _with_parents(root, name)
    path.touch(0o600 if name.startswith(PRIVATE) else 0o666)
    return path


def _remove_empty_folders(folder: Path, names: Iterable[str]) -> None:
    for inner in sorted({parent for n in names for parent in PurePath(n).parents[:-1]})[::-1]:
        with suppress(OSError):  # It is not empty.
            (folder / inner).rmdir()
