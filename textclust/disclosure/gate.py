"""The one function between every analysis and every writer."""

from dataclasses import replace

import numpy as np
import pandas as pd

from textclust.result import PRIVATE, About, Attachment, Chart, Count, Groups, Named, Result, Table


def released(result: Result, min_people: int) -> Result:
    """The result as it may be passed on: without any figure that rests on too few people.

    What does not say whom it is about is refused, unless it goes in `private/`.
    """
    groups, hid = _shown(result.groups, result.groups_about, min_people)
    tables = {name: _table(table, min_people) for name, table in result.tables.entries.items()}
    charts = (_chart(chart, min_people) for chart in result.charts)
    files = {name: _file(name, content, min_people) for name, content in result.attachments.items()}
    # Whoever ran the analysis has the data, and may see what is hidden from its readers.
    for table in result.tables.entries.values():
        if tables[table.name] is not table:
            files[f"{PRIVATE}{table.title}.xlsx"] = table
    has_private = result.private_study or result.handouts or any(map(is_private, files))
    sentences = {
        f"The figures of {result.group_noun} with fewer than {min_people} people are hidden.": hid,
        f"The folder {PRIVATE} has the names or figures that this report leaves out. It must stay"
        " with the office when the report is passed on.": has_private,
    }
    return replace(
        result,
        groups=groups,
        summary=(*result.summary, *(sentence for sentence, holds in sentences.items() if holds)),
        tables=Named(tables.values()),
        charts=tuple(chart for chart in charts if chart),
        parts={path: released(part, min_people) for path, part in result.parts.items()},
        handouts={name: released(handout, min_people) for name, handout in result.handouts.items()},
        attachments=files,
    )


def is_private(path: str) -> bool:
    """Whether a file of a report, given by its path in the folder, must not be passed on."""
    return path.startswith(PRIVATE)


def _table(table: Table, min_people: int) -> Table:
    value, hid = _shown(table.value, table.about, min_people)
    if not hid:
        return table
    return replace(table, value=value, note=_noted(table.note, min_people), about=About.RELEASED)


def _chart(chart: Chart, min_people: int) -> Chart | None:
    data, hid = _shown(chart.data, chart.about, min_people)
    if not hid:
        return chart
    y = tuple(name for name in chart.y if data[name].notna().any())
    if not y:
        return None
    data = data.drop(columns=[name for name in chart.y if name not in y])
    note = _noted(chart.note, min_people)
    return replace(chart, data=data, y=y, note=note, about=About.RELEASED)


def _file(name: str, content: bytes | Table | Attachment, min_people: int) -> bytes | Table:
    if isinstance(content, Table):
        return content if is_private(name) else _table(content, min_people)
    if isinstance(content, Attachment) and isinstance(content.about, About):
        return content.content
    if isinstance(content, bytes) and is_private(name):
        return content
    raise TypeError(
        f"{name} must be in {PRIVATE}, a Table, or an Attachment about nobody or single members."
    )


def _shown(frame: pd.DataFrame, about: About | Groups, least: int) -> tuple[pd.DataFrame, bool]:
    """The frame without the figures of small groups, and whether it had any."""
    if isinstance(about, About) or least <= 1 or frame.empty:
        return frame, False

    def too_few(count: Count) -> np.ndarray:
        people = pd.Series(frame[count] if isinstance(count, str) else count, dtype=float)
        return np.broadcast_to(~(people.to_numpy() >= least), len(frame))  # Unknown is too few.

    small = pd.DataFrame({c: too_few(n) for c, n in about.counts(frame).items()}, frame.index)
    if not (small.to_numpy(bool) & frame[small.columns].notna().to_numpy(bool)).any():
        return frame, False
    if not about.keys:
        kept = ~small.to_numpy().all(axis=1)
        frame, small = (part[kept].reset_index(drop=True) for part in (frame, small))
    frame = frame.copy()
    for column, rows in small.items():
        frame[column] = frame[column].mask(rows.to_numpy())
    return frame, True


def _noted(note: str, min_people: int) -> str:
    return f"{note} Figures that would tell of fewer than {min_people} people are hidden.".strip()
