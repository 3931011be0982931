"""The made-up examples and the blank templates that ship with the package."""

import tomllib
from collections.abc import Iterator
from importlib.resources import files
from importlib.resources.abc import Traversable
from pathlib import Path

from textclust.analyses import ANALYSES
from textclust.errors import InputError

SHELVES = ("corpora", "surveys")


def _shelved(name: str) -> Traversable | None:
    folders = (files("textclust_examples") / shelf / name for shelf in SHELVES)
    return next((folder for folder in folders if folder.is_dir()), None)


def with_examples() -> list[str]:
    return [name for name in ANALYSES if _shelved(name)]


def copy_example(analysis: str, folder: Path) -> Path:
    """Put an analysis's example in the folder, and give the path of its study file."""
    example = _shelved(analysis)
    _add(folder, dict(_contents(example)) if example else {})
    return folder / "study.toml"


def write_templates(folder: Path) -> list[Path]:
    """Write the blank workbooks that are not there yet, since those there may be filled in."""
    from textclust.report.excel.blank import blank_workbook

    shelf = _shelved("templates")
    declared = {Path(n).with_suffix(".xlsx"): text for n, text in _contents(shelf)} if shelf else {}
    missing = {name: text for name, text in declared.items() if not (folder / name).exists()}
    _add(folder, {n: blank_workbook(tomllib.loads(text.decode())) for n, text in missing.items()})
    return [folder / name for name in missing]


def _contents(folder: Traversable, above: Path = Path()) -> Iterator[tuple[Path, bytes]]:
    for entry in sorted(folder.iterdir(), key=lambda entry: entry.name):
        if entry.is_dir():
            yield from _contents(entry, above / entry.name)
        else:
            yield above / entry.name, entry.read_bytes()


def _add(folder: Path, contents: dict[Path, bytes]) -> None:
    for name, content in contents.items():
        if (folder / name).exists() and (folder / name).read_bytes() != content:
            raise InputError(
                f"{folder / name} is not the example's own file, so it was left alone."
                " Choose another folder with --out."
            )
    for name, content in contents.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
