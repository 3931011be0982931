"""Receives files. Each waits apart until it is whole, and never replaces another unasked."""

import filecmp
import re
import secrets
from collections.abc import AsyncIterator, Iterator
from itertools import count
from pathlib import Path

from textclust.errors import InputError
from textclust.report.folder import safe_name
from textclust.web.corrections import CORRECTIONS
from textclust.web.studies import Study, remove

MOST_BYTES = 2**30
LONGEST_NAME = 70
DEEPEST = 6
WAITING = "waiting"


def check_size(size: int) -> None:
    if size > MOST_BYTES:
        raise InputError(
            f"The page takes files of up to {MOST_BYTES / 2**30:g} GB. Split this one."
        )


async def receive(study: Study, option: str, name: str, content: AsyncIterator[bytes]) -> None:
    """Keep a file under its own name and folders, which may tell its course or year."""
    # The end, so that a name which is too long keeps its kind.
    parts = [safe_name(part[-LONGEST_NAME:]) for part in name.split("/")[-DEEPEST:]]
    partial = study.folder / f".upload-{secrets.token_hex(8)}"
    try:
        with partial.open("wb") as file:
            async for chunk in content:
                file.write(chunk)
                check_size(file.tell())
        path = study.folder.joinpath(WAITING, option, *parts)
        path.parent.mkdir(parents=True, exist_ok=True)
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def paste(study: Study, option: str, text: str) -> None:
    if not text.strip():
        raise InputError("Paste some text first.")
    path = study.folder / WAITING / option / "Pasted.txt"
    path.parent.mkdir(parents=True, exist_ok=True)
    # With a mark of its encoding, which a few words are too little to guess from.
    path.write_text(text.replace("\r\n", "\n"), encoding="utf-8-sig")


def rival(study: Study, option: str, name: str) -> Path | None:
    """Return the upload that a new one of this name would replace."""
    present = (path for path in study.uploads(option) if path.name != CORRECTIONS)
    takes_one = study.declared[option].kind == "file"
    return next((p for p in present if takes_one or p.name.casefold() == name.casefold()), None)


def admit(source: Study, target: Study, option: str) -> None:
    """Give the target the source's waiting uploads. Those with a rival go on waiting."""
    for path in source.uploads(option, WAITING):
        other = rival(target, option, path.name)
        if other is None:
            _move(path, target, option)
        elif other.name == path.name and filecmp.cmp(path, other, shallow=False):
            path.unlink()
        elif target is not source:
            _move(path, target, option, WAITING)


def settle(study: Study, option: str, name: str, choice: str) -> None:
    """Carry out the user's choice for a waiting upload: `replace`, `both` or `discard`."""
    for path in _named(study, option, name, WAITING):
        if choice == "replace":
            if other := rival(study, option, name):
                remove(other)
            _move(path, study, option)
        elif choice == "both" and study.declared[option].kind == "files":
            names = (re.sub(r"(?=(\.\w+(\.gz)?)?$)", f" ({n})", name, count=1) for n in count(2))
            free = next(name for name in names if not rival(study, option, name))
            _move(path, study, option, name=free)
        elif choice == "discard":
            remove(path)


def discard(study: Study, option: str, name: str) -> None:
    with study.editing():
        for path in _named(study, option, name, "files"):
            remove(path)


def _named(study: Study, option: str, name: str, shelf: str) -> Iterator[Path]:
    """A name from a form is looked up, and never joined to a path."""
    return (path for path in study.uploads(option, shelf) if path.name == name)


def _move(path: Path, study: Study, option: str, shelf: str = "files", name: str = "") -> None:
    with study.editing():
        target = study.folder / shelf / option / (name or path.name)
        target.parent.mkdir(parents=True, exist_ok=True)
        path.rename(target)
