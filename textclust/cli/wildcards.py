"""Expands the wildcards in file names, which Windows' shells leave to the program."""

import glob
from collections.abc import Iterable
from pathlib import Path


def expand(paths: Iterable[Path]) -> list[Path]:
    """Replace each pattern with `*` or `?` by its sorted matches. One without any stays."""
    return [match for path in paths for match in _matches(path.expanduser()) or [path]]


def _matches(path: Path) -> list[Path]:
    if not {"*", "?"} & set(str(path)) or path.exists():
        return []
    # As in the Command Prompt, square brackets are plain letters. Path.glob takes no drive.
    found = map(Path, glob.glob(str(path).replace("[", "[[]")))  # noqa: PTH207
    return sorted(match for match in found if not match.name.startswith("~$"))  # Office's locks.
