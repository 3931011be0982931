"""From what the user gave to sources whose columns are known."""

from collections import Counter
from dataclasses import replace
from pathlib import Path

from textclust.errors import InputError
from textclust.options import Sources, each
from textclust.readers import formats
from textclust.readers.files import ending
from textclust.readers.formats.frames import from_frame
from textclust.readers.grid import Grid
from textclust.readers.logs import statements
from textclust.readers.logs.columns import HEADER_WORDS, Chosen, recognise
from textclust.readers.logs.sources import Delimited, Parquet, Source
from textclust.readers.sheet import Sheet
from textclust.readers.tables import TableReader

HEAD_ROWS = 400
STREAMED = {".csv": Delimited, ".tsv": Delimited, ".txt": Delimited, ".parquet": Parquet}


def open_logs(given: Sources, chosen: Chosen, reader: TableReader) -> list[Source]:
    paths = reader.distinct_files(given, (*formats.ENDINGS, *statements.ENDINGS), "files")
    whole = [source for source in each(given) if not isinstance(source, Path)]
    words = [*HEADER_WORDS, *filter(None, vars(chosen).values())]
    sources: list[Source] = []
    for path in paths:
        if ending(path) in statements.ENDINGS:
            frame, keys = statements.head(path)
            sheet = _head(from_frame(frame, path.name, path), words, reader)
            sources.append(statements.Statements(sheet, recognise(sheet, chosen), path, keys))
        elif ending(path) in STREAMED:
            sheet = _head(reader.grids(path, "files", HEAD_ROWS)[0], words, reader)
            sources.append(STREAMED[ending(path)](sheet, recognise(sheet, chosen), path))
        else:
            whole.append(path)
    sources += [Source(s, recognise(s, chosen)) for s in reader.sheets(whole, "files", words)]
    reader.log.raise_faults()
    return sources


def _head(grid: Grid, words: list[str], reader: TableReader) -> Sheet:
    """The account starts empty, because the rows are counted as they stream by."""
    if grid.dialect:
        fields = grid.dialect.fields[: len(grid.cells)]
        usual = Counter(count for count in fields if count).most_common(1)[0][0]
        # An overlong row is left out later, with the other rows that cannot be read.
        widest = next(count for count in fields if count >= usual)
        overlong = [row for row, count in enumerate(fields, 1) if count > widest]
        if usual > 1:
            grid = replace(grid, cells=grid.cells.drop(index=overlong))
    sheet = reader.sheet_of(grid, "files", words)
    if sheet is None:
        raise InputError(f"{grid.file} has no rows of data below a header.", option="files")
    sheet.account.read, sheet.account.left_out = 0, {}
    return sheet
