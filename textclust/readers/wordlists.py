"""Lists of words as people type them: with or without a header, in a text file or a table."""

import csv
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from textclust.codes import folded, tidied
from textclust.errors import InputError
from textclust.options import Sources, each
from textclust.readers import formats
from textclust.readers.files import ending, read_text
from textclust.readers.grid import Grid
from textclust.readers.log import Account
from textclust.readers.tables import TableReader

WORD_HEADERS = (
    *("keyword", "keywords", "word", "words", "term", "terms", "phrase", "keyphrase"),
    *("stop word", "stop words", "关键词", "词", "词语", "词汇", "停用词", "id"),
)
THEME_HEADERS = (
    "theme",
    "group name",
    "label",
    "category",
    "code",
    "主题",
    "类别",
    "name",
    "group",
)
OTHER_HEADERS = (
    *THEME_HEADERS,
    *("count", "frequency", "variants", "variant", "synonyms", "synonym", "词频", "频次", "同义词"),
)
_LIKE_COMMAS = str.maketrans("，、；=:：", ",,,,,,")
_REMARK = ("# ", "sep=")
HEADER_ROWS = 10

Rows = dict[int, list[str]]


@dataclass(frozen=True)
class Entry:
    word: str
    rest: tuple[str, ...]
    """The filled cells to its right."""
    named: dict[str, str]
    """The other cells by their folded header, if there is one."""
    row: int
    account: Account

    @property
    def place(self) -> str:
        return f"{self.account.file}, row {self.row}"

    def under(self, headers: Iterable[str]) -> str | None:
        """The cell under the first of these headers that the list has."""
        return next((self.named[key] for key in map(folded, headers) if key in self.named), None)


def read_entries(
    sources: Sources | None,
    reader: TableReader,
    option: str,
    headers: Sequence[str] = WORD_HEADERS,
    others: Sequence[str] = OTHER_HEADERS,
    ragged: bool = False,
) -> list[Entry]:
    """The words under one of `headers` or else in the first column not under one of `others`.

    Tabs part the cells of a .txt file. If `ragged`, so do commas and the like, in a .csv file
    too, whose rows may then differ in length.
    """
    entries = []
    for title, rows, headed in _tables(sources, reader, option, ragged):
        rows = {row: cells for row, cells in rows.items() if any(cells)}
        rows = {row: cells for row, cells in rows.items() if not cells[0].startswith(_REMARK)}
        # In a line of synonyms or stop words, `group` is a word like the others.
        is_table = not ragged or others is not OTHER_HEADERS
        header, column = _header(rows, [*map(folded, headers)], [*map(folded, others)], is_table)
        header, column = _past_numbers(rows, header or int(headed), column)
        names = [folded(cell) for cell in rows.get(header, [])]
        account = reader.log.account(title, option, sum(row > header for row in rows))
        account.layouts.append("word list" if header else "word list without a header")
        reader.log.recognised |= option == "files" and bool({"keyword", "word"} & set(names))
        for row, cells in rows.items():
            if row > header and any(cells[column : column + 1]):
                named = dict(zip(names, cells + [""] * len(names), strict=False))
                named.pop(names[column] if names[column:] else "", None)
                rest = tuple(filter(None, cells[column + 1 :]))
                entries.append(Entry(cells[column], rest, named, row, account))
            elif row > header:
                account.leave_out(1, "no word", [f"row {row}"])
        if not account.used:
            raise InputError(f"{title} holds no words.", option=option)
    return entries


def in_list(text: str) -> list[str]:
    """The words of `rubric, essay; exam`."""
    return [word.strip() for word in re.split("[,;，、；]", text) if word.strip()]


def rows_of(grid: Grid) -> Rows:
    cells = grid.cells.to_numpy().tolist()
    return {row: list(map(tidied, its)) for row, its in enumerate(cells, 1)}


def _tables(
    sources: Sources | None, reader: TableReader, option: str, ragged: bool
) -> Iterator[tuple[str, Rows, bool]]:
    frames = [source for source in each(sources) if not isinstance(source, Path)]
    for source in [*reader.files(sources, formats.ENDINGS, option), *frames]:
        if isinstance(source, Path) and ending(source) in (".txt", ".csv" if ragged else ".txt"):
            yield source.name, _typed_rows(read_text(source), ragged), False
        else:
            grid = max(reader.grids(source, option), key=_likelihood)
            yield grid.title, rows_of(grid), grid.headed


def _typed_rows(text: str, ragged: bool) -> Rows:
    """Line by line, because a stop list may well hold a lone quotation mark."""
    lines = ["" if line.startswith(_REMARK) else line for line in text.split("\n")]
    lines = [re.sub(r"^(?:[-*•]|\d{1,4}[.)]) +(?=\w)", "", line) for line in lines]
    if not ragged and sum(map(bool, lines)) == 1:  # A list on one line.
        return {at: [tidied(word)] for at, word in enumerate(in_list("".join(lines)), 1)}
    marks = "\t;|," if ragged else "\t"
    if ragged:
        lines = [line.translate(_LIKE_COMMAS) for line in lines]
    mark = max(marks, key=lambda mark: sum(mark in line for line in lines))

    def cells(line: str) -> list[str]:
        is_bare = mark not in line and line.count('"') != 2
        return (
            [line] if is_bare else next(csv.reader([line], delimiter=mark, skipinitialspace=True))
        )

    return {row: list(map(tidied, cells(line))) for row, line in enumerate(lines, 1)}


def _likelihood(grid: Grid) -> tuple[bool, int]:
    """A sheet named for keywords is the likeliest, and then the longest."""
    return folded(grid.name or "") in WORD_HEADERS, len(grid.cells)


def _header(rows: Rows, headers: list[str], others: list[str], is_table: bool) -> tuple[int, int]:
    """The header's row, or 0, and the column of the words. Both lists of names are folded."""
    first = min((at for cells in rows.values() for at, cell in enumerate(cells) if cell), default=0)
    found = []
    widest_above, is_titled = 0, False
    for row, cells in islice(rows.items(), HEADER_ROWS):
        names, width = [folded(cell) for cell in cells], sum(map(bool, cells))
        # Further down, `term` is just a word, unless a gap or its width sets it off from a title.
        is_set_off = is_titled and row - 1 not in rows and row + 1 in rows and row <= 5
        is_worded = is_table or {"", *headers, *others}.issuperset(names[: first + 2])
        if is_worded and (width > widest_above or is_set_off):
            if known := [name for name in headers if name in names]:
                found.append((width, row, names.index(known[0])))
            elif width > 1 and not found and (beside := [name for name in others if name in names]):
                found.append((width, row, first + (names[first] == beside[0])))
        widest_above = max(widest_above, width)
        is_titled |= bool(re.search(r"\S \S|\d|[^\0-\u2e7f]{5}", " ".join(cells)))
    # A title may be `Keywords` too, but the header below it is wider.
    return max(found, key=lambda one: one[0])[1:] if found else (0, first)


def _past_numbers(rows: Rows, header: int, column: int) -> tuple[int, int]:
    """Ranks and row numbers may stand before the words, and a header is then what has none."""
    body = [cells for row, cells in rows.items() if row > header]
    if len(body) < 3 or not all(any(cells[column + 1 : column + 2]) for cells in body[1:]):
        return header, column
    if not all(
        cells[column].isdecimal() and not cells[column + 1].isdecimal() for cells in body[1:]
    ):
        return header, column
    return header if body[0][column].isdecimal() else min(r for r in rows if r > header), column + 1
