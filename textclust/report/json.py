"""`result.json`: strict JSON, numbers unrounded. `layout` holds what only a report needs."""

import json
import math
from collections.abc import Iterator
from dataclasses import fields
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from textclust.errors import InputError
from textclust.result import About, Chart, Column, Named, Result, Score, Table

FORMAT = 1
BATCH = 5000
_LOOKS = {"labels": "label", "formats": "format", "shaded": "shading", "links": "link"}
"""Under which key each part of the columns' declarations is stored."""
_TEXTS = ("summary", "notes", "methods", "references")


def bytes_of(result: Result) -> bytes:
    scores, tables = result.scores.entries.values(), result.tables.entries.values()
    content = {
        "format": FORMAT,
        "analysis": result.analysis,
        "title": result.title,
        **{name: getattr(result, name) for name in _TEXTS},
        "scores": {score.name: None if pd.isna(score.value) else score.value for score in scores},
        "groups": result.groups,
        "members": result.members,
        "tables": {table.name: table.value for table in tables},
        "provenance": result.provenance,
        "layout": {
            "member_noun": result.member_noun,
            "group_noun": result.group_noun,
            **({} if result.groups_reader == "acts" else {"groups_reader": result.groups_reader}),
            "members": _types(result.members),
            "groups": _types(result.groups),
            "scores": [_without(score, "value") for score in scores],
            "tables": [_layout(table) for table in tables],
            "charts": [
                _without(chart, "data", "about")
                | {"types": _types(chart.data), "rows": _rows(chart.data)}
                for chart in result.charts
            ],
        },
    }
    return b"".join([*_pieces(content), b"\n"])


def _pieces(value: Any) -> Iterator[bytes]:
    """Yield JSON a batch of rows at a time. All at once, it takes ten times its size in memory."""
    if isinstance(value, pd.DataFrame):
        yield b"["
        for start in range(0, len(value), BATCH):
            yield b", " * bool(start) + _dumped(_rows(value.iloc[start : start + BATCH]))[1:-1]
        yield b"]"
    elif isinstance(value, dict) and any(isinstance(v, pd.DataFrame) for v in value.values()):
        for position, (key, item) in enumerate(value.items()):
            yield (b", " if position else b"{") + _dumped(key) + b": "
            yield from _pieces(item)
        yield b"}"
    else:
        yield _dumped(value)


def _dumped(value: Any) -> bytes:
    return json.dumps(value, ensure_ascii=False, allow_nan=False, default=_plain).encode()


def _without(item: Any, *names: str) -> dict[str, Any]:
    """Return the fields of a dataclass, apart from those named and later ones left as usual."""
    kept = {f.name: getattr(item, f.name) for f in fields(item) if f.name not in names}
    usual = (("reader", "acts"), ("intervals", ()))
    return {name: value for name, value in kept.items() if (name, value) not in usual}


def _layout(table: Table) -> dict[str, Any]:
    columns = [column for column in table.columns if isinstance(column, Column)]
    looks = {
        key: {c.name: look for c in columns if (look := getattr(table.column(c.name), part))}
        for key, part in _LOOKS.items()
    }
    layout = _without(table, "value", "columns", "about") | looks | {"types": _types(table.value)}
    optional = ("links", "sections", "print_all")
    return {key: value for key, value in layout.items() if value or key not in optional}


def _types(frame: pd.DataFrame) -> dict[str, str]:
    return {str(column): str(dtype) for column, dtype in frame.dtypes.items()}


def _rows(frame: pd.DataFrame) -> list[dict[str, Any]]:
    columns = [values_of(column) for _, column in frame.items()]
    names = frame.columns.tolist()
    return [dict(zip(names, row, strict=True)) for row in zip(*columns, strict=True)]


def values_of(column: pd.Series) -> list[Any]:
    """Return Python's own values, with None for all that is missing or infinite."""
    values: list[Any] = column.to_numpy(object, na_value=None).tolist()
    if column.dtype.kind not in "fO" or isinstance(column.dtype, pd.StringDtype):
        return values
    values = [value.item() if isinstance(value, np.generic) else value for value in values]
    return [None if type(v) is float and not math.isfinite(v) else v for v in values]


def _plain(value: Any) -> Any:
    return value.tolist() if isinstance(value, np.generic | np.ndarray) else str(value)


def read_result(path: Path) -> Result:
    try:
        content = json.loads(path.read_bytes())
        if content["format"] > FORMAT:
            raise InputError(f"{path.name} is in a newer format. Upgrade textclust to read it.")
        return _result(content, content["layout"])
    except InputError:
        raise
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise InputError(f"{path} is not a result that textclust saved ({error}).") from error


def _result(content: dict[str, Any], layout: dict[str, Any]) -> Result:
    scores = [Score(value=content["scores"][about["name"]], **about) for about in layout["scores"]]
    tables = [_table(content["tables"][about["name"]], about) for about in layout["tables"]]
    charts = [
        Chart(
            data=_frame(chart.pop("rows"), chart.pop("types")),
            about=About.RELEASED,
            **_frozen(chart),
        )
        for chart in layout["charts"]
    ]
    return Result(
        content["analysis"],
        content["title"],
        _frame(content["members"], layout["members"]),
        _frame(content["groups"], layout["groups"]),
        scores=Named(scores),
        tables=Named(tables),
        charts=tuple(charts),
        provenance=content["provenance"],
        member_noun=layout["member_noun"],
        group_noun=layout["group_noun"],
        groups_about=About.RELEASED,
        groups_reader=layout.get("groups_reader", "acts"),
        **{name: _frozen(content[name]) for name in _TEXTS},
    )


def _table(rows: list[dict[str, Any]], layout: dict[str, Any]) -> Table:
    types, looks = layout.pop("types"), {part: layout.pop(key, {}) for key, part in _LOOKS.items()}
    columns = [
        Column(
            name,
            **{
                part: _frozen(by_column[name])
                for part, by_column in looks.items()
                if name in by_column
            },
        )
        for name in dict.fromkeys(chain(types, *looks.values()))
    ]
    return Table(value=_frame(rows, types), columns=columns, about=About.RELEASED, **layout)


def _frame(rows: list[dict[str, Any]], types: dict[str, str]) -> pd.DataFrame:
    return pd.DataFrame(rows, columns=list(types), dtype=object).astype(types)


def _frozen(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _frozen(item) for key, item in value.items()}
    return tuple(map(_frozen, value)) if isinstance(value, list) else value
