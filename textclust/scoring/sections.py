"""Building a result from top to bottom."""

from collections.abc import Iterable
from dataclasses import replace

import pandas as pd

from textclust.result import Chart, Named, Result, Score, Table


def widened(frame: pd.DataFrame, more: pd.DataFrame) -> pd.DataFrame:
    """With further columns, row by row. A name that is taken gets `(data)` after it."""
    more = more.rename(columns={name: f"{name} (data)" for name in frame})
    return frame.join(more.reset_index(drop=True))


def appended(
    result: Result,
    *,
    summary: Iterable[str] = (),
    scores: Iterable[Score] = (),
    tables: Iterable[Table] = (),
    charts: Iterable[Chart] = (),
    notes: Iterable[str] = (),
    methods: Iterable[str] = (),
    references: Iterable[str] = (),
) -> Result:
    """Like `Result.extended`, but all that is new goes last."""
    return replace(
        result.extended(scores=scores, references=references),
        summary=(*result.summary, *summary),
        tables=Named([*result.tables.entries.values(), *tables]),
        charts=(*result.charts, *charts),
        notes=(*result.notes, *notes),
        methods=(*result.methods, *methods),
    )
