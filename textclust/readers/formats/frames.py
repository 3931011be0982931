"""Data frames, and the files that hold one: Parquet and SPSS."""

from dataclasses import replace
from pathlib import Path

import pandas as pd

from textclust.readers.files import check_size, damaged
from textclust.readers.grid import Grid, cells_of, check_width, text_column, text_of


def from_frame(frame: pd.DataFrame, file: str, path: Path | None = None) -> Grid:
    check_width(frame.shape[1], file)
    # An index that was given a name or text holds ids; a numbered one is just pandas' own.
    if any(frame.index.names) or not pd.api.types.is_numeric_dtype(frame.index):
        frame = frame.reset_index(
            names=[name or "id" for name in frame.index.names], allow_duplicates=True
        )
    columns = [text_column(_hashable(values), text_of(name)) for name, values in frame.items()]
    return Grid(file, cells_of(columns), path=path, headed=True)


def _hashable(values: pd.Series) -> pd.Series:
    if values.dtype != object:
        return values
    return values.map(lambda value: value if pd.api.types.is_hashable(value) else str(value))


def read_parquet(path: Path, rows: int | None) -> list[Grid]:
    import pyarrow as pa
    import pyarrow.parquet as pq

    if rows is None:
        check_size(path)
    with damaged(path, pa.ArrowException, OSError), pq.ParquetFile(path) as file:
        head = next(file.iter_batches(rows), None) if rows else None
        frame = (head or file.read()).to_pandas(integer_object_nulls=True)
    return [from_frame(frame, path.name, path)]


def read_spss(path: Path, rows: int | None) -> list[Grid]:
    """User-missing values are blank. Codes become their labels where every code in use has one."""
    import pyreadstat

    check_size(path)
    with damaged(path, pyreadstat.ReadstatError, pyreadstat.PyreadstatError):
        frame, about = pyreadstat.read_sav(path, row_limit=rows or 0)
    value_labels = {}
    for column, labels in about.variable_value_labels.items():
        values = frame[column]
        if pd.api.types.is_numeric_dtype(values) and values.dropna().isin(list(labels)).all():
            frame[column] = values.map(labels)
            value_labels[column] = {text_of(label): code for code, label in sorted(labels.items())}
    wording = {name: label for name, label in about.column_names_to_labels.items() if label}
    return [replace(from_frame(frame, path.name, path), wording=wording, value_labels=value_labels)]
