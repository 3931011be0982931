"""Where the table is on a sheet: its header, and the rows that are not data."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from itertools import accumulate

import numpy as np
import pandas as pd

from textclust.codes import folded
from textclust.readers.exports import export_of
from textclust.readers.grid import Grid
from textclust.readers.numbers import is_number

ROWS_SEARCHED = 60
_TOTAL = re.compile(
    r"((grand |sub ?-?)?totals?|totale( complessivo)?|gesamt|summe|合计|总计|小计)( ?:| \(.*\))?"
    r"|(sub ?-?)?total for .+",
    re.IGNORECASE,
)
# These could also be an answer or a name, so they count only at the foot of the table.
_SUMMARY = re.compile(
    r"((class|overall|group|course) )?(sum|mean|median|average|avg|media|mittelwert|durchschnitt"
    r"|promedio|moyenne|sd|std\.? ?dev|stdev|standard deviation|min(imum)?|max(imum)?"
    r"|平均[值分]?|均值|标准差|最[高低]分)\.? ?:?",
    re.IGNORECASE,
)
_ALSO_NAMES = {"max": "max", "min": "min", "media": "mean"}
_UNIT = re.compile(r"[-%]*|\(\D{0,12}\)|\[\D{0,12}\]")


@dataclass(frozen=True)
class _Row:
    number: int
    cells: list[str]
    expected: int

    @property
    def filled(self) -> int:
        return sum(map(bool, self.cells))

    @property
    def has_number(self) -> bool:
        return any(map(is_number, self.cells))


def header_row(grid: Grid, expect: Collection[str]) -> int | None:
    """The number of the header's row, or None on an empty sheet. `expect` is folded."""
    if grid.headed:
        return 1
    top = grid.cells[(grid.cells != "").any(axis=1)].head(ROWS_SEARCHED)
    rows = [
        _Row(number, cells, len({folded(cell) for cell in cells}.intersection(expect)))
        for number, cells in zip(top.index, top.to_numpy().tolist(), strict=True)
    ]
    if not rows:
        return None
    for row in rows[:15]:
        if row.filled > 1 and export_of(row.cells):
            return row.number
    widest = max(row.filled for row in rows)
    wide = [row for row in rows if 2 * row.filled > widest and not _is_note(row, widest)] or rows
    named = max(wide[:10], key=lambda row: row.expected)
    at = wide.index(named) if named.expected > 1 else 0
    while at + 1 < len(wide) and _better(wide[at + 1], wide[at], wide[at + 2 :]):
        at += 1
    return wide[at].number


def _is_note(row: _Row, widest: int) -> bool:
    first = next(cell for cell in row.cells if cell)
    return first.startswith("# ") or (row.filled <= 2 <= widest and first.endswith((":", "：")))


def _better(lower: _Row, upper: _Row, body: list[_Row]) -> bool:
    """Whether `upper` is a title or a band above the real header."""
    if lower.has_number or not body or lower.expected < upper.expected:
        return False
    gap = lower.number > upper.number + 1
    if lower.expected > upper.expected:
        return gap or lower.filled > upper.filled or not upper.expected
    if lower.filled > upper.filled:
        return gap or _over_numbers(lower, body) > _over_numbers(upper, body)
    alone = gap and body[0].number == lower.number + 1 and not upper.expected
    return alone and lower.filled == 1 and len(upper.cells[0].split()) > 1


def _over_numbers(row: _Row, body: list[_Row]) -> int:
    """How many of the row's cells are words above a column of numbers."""
    return sum(
        bool(cell) and not is_number(cell) and 2 * sum(map(is_number, below)) > len(below)
        for cell, *below in zip(row.cells, *(lower.cells for lower in body[:10]), strict=True)
    )


def is_data(names: list[str], first_below: str) -> bool:
    """Whether what stands in the header's place is numbers, after at most an id like the next."""
    if len(names) < 2 or not all(map(is_number, names[1:])):
        return False
    if is_number(names[0]):
        return not all(re.fullmatch(r"(19|20)\d\d", name) for name in names)
    return names[0] != re.sub(r"\d+", "#", names[0]) == re.sub(r"\d+", "#", first_below)


def banded(names: list[str], above: pd.DataFrame) -> list[str]:
    """Names that occur twice, told apart by the band above them, as in `Term 2 math`."""
    bands = above.to_numpy().ravel().tolist()
    if sum(map(bool, bands)) < 2:
        return names
    spread: Iterator[str] = accumulate(bands, lambda left, own: own or left)
    pairs = zip(spread, names, strict=True)
    return [f"{band} {name}".strip() if names.count(name) > 1 else name for band, name in pairs]


def rows_without_data(body: pd.DataFrame, header: list[str]) -> dict[str, np.ndarray]:
    """A mask over the rows for each reason why a row is not data. A row has one reason."""
    filled = np.zeros(len(body), dtype=np.int16)
    repeated = np.ones(len(body), dtype=bool)
    total, summary = np.zeros((2, len(body)), dtype=bool)
    for name, (_, cells) in zip(header, body.items(), strict=True):
        texts, codes = cells.cat.categories, cells.cat.codes.to_numpy()
        first = filled == 0
        if first.any():
            total |= first & texts.str.fullmatch(_TOTAL.pattern, case=False)[codes]
            summary |= first & texts.str.fullmatch(_SUMMARY.pattern, case=False)[codes]
        if repeated.any():
            repeated &= (texts.str.lower() == name.lower())[codes]
        filled += (texts != "")[codes]
    summary[summary] = [_sums_up(body, row) for row in np.flatnonzero(summary).tolist()]
    # In a list of words or texts every cell is content, whatever it says.
    tabular = body.shape[1] > 1
    if tabular and (last := _row_of_sums(body, filled)):
        total[last] = True
    foot = _foot(body, filled, total | summary) if tabular else np.zeros_like(total)
    total = tabular & ~repeated & (total | (summary & foot & _has_numbers(body, summary & foot)))
    total &= _has_numbers(body, total) | foot
    units = np.zeros_like(total)
    if tabular and len(body) and filled[0]:
        # The second is what Canvas puts under the header of its grade book.
        units[0] = all(map(_UNIT.fullmatch, body.iloc[0])) or body.iat[0, 0] == "Points Possible"
    return {
        "empty row": filled == 0,
        "row of units": units,
        "repeated header": tabular & repeated & (filled > 0),
        "total row": total,
        "note below the table": foot & (filled == 1) & ~total,
    }


def _row_of_sums(body: pd.DataFrame, filled: np.ndarray) -> int | None:
    """The last row, if it has several numbers and each is the sum of several above it."""
    if np.count_nonzero(filled) < 5:
        return None
    last, sums = int(np.flatnonzero(filled)[-1]), 0
    for _, cells in body.items():
        if is_number(cells.iat[last]):
            values = _numbers(cells)
            if not np.isclose(np.nansum(values[:last]), values[last], rtol=1e-4):
                return None
            sums += bool(np.count_nonzero(values[:last] > 0) > 3)
    return last if sums > 1 else None


def _numbers(cells: pd.Series) -> np.ndarray:
    texts = cells.cat.categories.str.replace(",", ".").str.rstrip("% ")
    return pd.to_numeric(texts, errors="coerce").to_numpy(float)[cells.cat.codes]


def _sums_up(body: pd.DataFrame, row: int) -> bool:
    """Max and Min are also people, and Media a course, so their numbers must bear the word out."""
    statistic = _ALSO_NAMES.get(next(filter(None, body.iloc[row])).casefold())
    if statistic is None or len(body) - row > ROWS_SEARCHED:
        return True
    above = pd.DataFrame(
        {at: _numbers(cells)[: row + 1] for at, (_, cells) in enumerate(body.items())}
    )
    own, above = above.iloc[-1].dropna(), above[:-1]
    errors = (own - above[own.index].agg(statistic)).abs()
    return bool((errors <= 0.1 * above[own.index].std().fillna(0) + 0.005).all())


def _has_numbers(body: pd.DataFrame, rows: np.ndarray) -> np.ndarray:
    found = np.zeros(len(body), dtype=bool)
    if rows.any():
        found[rows] = [any(map(is_number, row)) for row in body[rows].to_numpy()]
    return found


def _is_remark(text: str, columns: int) -> bool:
    is_sentence = columns > 2 and len(text.split()) > 2
    return is_sentence or bool(re.fullmatch(r"[^\W\d]+(: |：).+|\W{3,}", text))


def _foot(body: pd.DataFrame, filled: np.ndarray, totals: np.ndarray) -> np.ndarray:
    """The rows after the last row of data: totals, and lone texts that are set off or sentences."""
    foot = np.zeros(len(body), dtype=bool)
    data = np.flatnonzero((filled > 1) & ~totals)
    if not len(data):
        return foot
    for row in range(data[-1] + 1, len(body)):
        if not filled[row] or totals[row] or _is_remark(body.iat[row, 0], body.shape[1]):
            foot[row:] = True
            break
    return foot
