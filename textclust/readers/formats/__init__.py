"""From each kind of table file to grids of text."""

import re
from pathlib import Path

from textclust.readers.files import ending, read_bytes
from textclust.readers.formats import delimited, frames, markup, workbooks
from textclust.readers.grid import Grid, check_lengths

_READERS = {
    **dict.fromkeys((".csv", ".tsv", ".txt"), delimited.read),
    **dict.fromkeys((".xlsx", ".xlsm", ".xls", ".ods"), workbooks.read),
    ".parquet": frames.read_parquet,
    ".sav": frames.read_spss,
}
ENDINGS = tuple(_READERS)
_WORKBOOKS = (b"\xd0\xcf\x11\xe0", b"PK")
_MARKUP = re.compile(rb"[\s\x80-\xff]*<")


def read_grids(path: Path, rows: int | None = None) -> list[Grid]:
    """A grid per sheet of the file: all of it, or about its first `rows` rows."""
    read = _READERS[ending(path)]
    if ending(path) == ".xls" and not (head := read_bytes(path, 4096)).startswith(_WORKBOOKS):
        # Registries export web pages, XML and plain text under this ending, and Excel opens them.
        read = markup.read if _MARKUP.match(head.replace(b"\0", b"")) else delimited.read
    grids = read(path, rows)
    for grid in grids:
        check_lengths(grid)
    return grids
