"""The rows of a table that are not data: empty ones, totals, repeated headers and notes."""

import re

import numpy as np
import pandas as pd

from textclust.readers.numbers import is_number

FOOT_ROWS = 60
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
    if statistic is None or len(body) - row > FOOT_ROWS:
        return True
    above = pd.DataFrame(
        {at: _numbers(cells)[: row + 1] for at, (_, cells) in enumerate(body.items())}
    )
    last, above = above.iloc[-1].dropna(), above[:-1]
    errors = (last - above[last.index].agg(statistic)).abs()
    return bool((errors <= 0.1 * above[last.index].std().fillna(0) + 0.005).all())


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
