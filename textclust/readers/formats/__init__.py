"""From each kind of table file to grids of text."""

from pathlib import Path

from textclust.readers.files import ending
from textclust.readers.formats import delimited, frames, workbooks
from textclust.readers.grid import Grid

_READERS = {
    **dict.fromkeys((".csv", ".tsv", ".txt"), delimited.read),
    **dict.fromkeys((".xlsx", ".xlsm", ".xls", ".ods"), workbooks.read),
    ".parquet": frames.read_parquet,
    ".sav": frames.read_spss,
}
ENDINGS = tuple(_READERS)


def read_grids(path: Path, rows: int | None = None) -> list[Grid]:
    """A grid per sheet of the file: all of it, or about its first `rows` rows."""
    return _READERS[ending(path)](path, rows)
