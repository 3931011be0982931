"""Where the SQL about a log runs. It is written once, in DuckDB's dialect."""

import errno
import os
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Protocol

import duckdb
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from textclust.errors import InputError
from textclust.progress import announce
from textclust.readers.logs.sources import LogSource

MEMORY = "800MB"
MOST_THREADS = 4
"""Each needs its own share of the memory."""
PLACE = {"source": pa.int32(), "line": pa.int64(), "broken": pa.bool_()}


class Engine(Protocol):
    def load(self, name: str, sources: Sequence[LogSource], roles: Sequence[str]) -> None:
        """Make one table of all their rows: `source`, `line`, `broken` and text for each role."""

    def put(self, name: str, frame: pd.DataFrame) -> None:
        """Make a small table. The text of a user's files comes in no other way."""

    def store(self, name: str, query: str) -> None: ...

    def fetch(self, query: str) -> pd.DataFrame: ...


class DuckDB:
    """Holds `MEMORY` at most, and the rest in a temporary folder."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.database = duckdb.connect(
            config={
                "memory_limit": MEMORY,
                "threads": min(os.cpu_count() or 1, MOST_THREADS),
                "temp_directory": str(folder / "spill"),
                "preserve_insertion_order": False,
                "autoinstall_known_extensions": False,
                "autoload_known_extensions": False,
            }
        )
        self.database.execute("SET enable_progress_bar = false")
        # Every row finds its user, time and kind, so sifting rows before a join only takes time.
        self.database.execute("SET disabled_optimizers = 'join_filter_pushdown'")

    def load(self, name: str, sources: Sequence[LogSource], roles: Sequence[str]) -> None:
        path = self.folder / f"{name}.parquet"
        schema = pa.schema(PLACE | dict.fromkeys(roles, pa.string()))
        how = {"use_dictionary": ["source", *roles], "write_statistics": False, "compression": None}
        with pq.ParquetWriter(path, schema, **how) as file, ThreadPoolExecutor(1) as writer:
            written = writer.submit(int)
            for rows in _blocks(sources, schema):
                written.result()  # One block is written while the next is read.
                written = writer.submit(file.write_table, rows)
            written.result()
        self.database.read_parquet(str(path), hive_partitioning=False).create_view(name)

    def put(self, name: str, frame: pd.DataFrame) -> None:
        self.database.from_arrow(pa.Table.from_pandas(frame, preserve_index=False)).create(name)

    def store(self, name: str, query: str) -> None:
        self.database.sql(query).create(name)

    def fetch(self, query: str) -> pd.DataFrame:
        return self.database.sql(query).to_arrow_table().to_pandas()


def _blocks(sources: Sequence[LogSource], schema: pa.Schema) -> Iterator[pa.Table]:
    """Yield the rows of all sources, with blanks for the roles that a source lacks."""
    for number, source in enumerate(sources):
        done = 0
        for rows in source.blocks():
            texts = (
                rows[role].fill_null("") if role in source.columns else pa.repeat("", len(rows))
                for role in schema.names[len(PLACE) :]
            )
            place = [
                pa.repeat(pa.scalar(number, pa.int32()), len(rows)),
                rows["line"],
                rows["broken"],
            ]
            yield pa.table([*place, *texts], schema=schema)
            if (done + len(rows)) // 10**6 > done // 10**6:
                announce(f"Reading {source.sheet.title}: over {done // 10**6 + 1} million rows")
            done += len(rows)


@contextmanager
def started(name: str, master: str | None = None) -> Iterator[Engine]:
    if name == "spark":
        try:
            from textclust.events.spark import session
        except ModuleNotFoundError as error:
            message = "Spark is an extra. Install it with: pip install 'textclust[spark]'"
            raise InputError(message, option="engine") from error
        with session(master) as spark:
            yield spark
        return
    if master:
        raise InputError("--master goes with --engine spark.", option="master")
    with TemporaryDirectory(prefix="textclust-") as folder:
        engine = DuckDB(Path(folder))
        try:
            yield engine
        except (OSError, duckdb.IOException, duckdb.OutOfMemoryException) as error:
            if isinstance(error, OSError) and error.errno != errno.ENOSPC:
                raise
            raise InputError(
                f"The log needs more room in the temporary folder, {Path(folder).parent}. Free "
                "some, or set TMPDIR to a folder on a larger disk."
            ) from error
        except RuntimeError as error:
            if str(error) == "Query interrupted":  # What DuckDB makes of Ctrl-C.
                raise KeyboardInterrupt from None
            raise
        finally:
            engine.database.close()
