"""Where the SQL about a log runs. It is written once, in DuckDB's dialect."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Protocol

import duckdb
import pandas as pd
import pyarrow as pa

from textclust.errors import InputError
from textclust.progress import announce
from textclust.readers.logs.sources import Source

MEMORY = "640MB"
MOST_THREADS = 4
"""Each needs its own share of the memory."""
ROWS_AT_A_TIME = 500_000


class Engine(Protocol):
    def load(self, name: str, sources: Sequence[tuple[Source, str]]) -> None:
        """Make one table from each source's query, which reads the source as `raw`."""

    def put(self, name: str, frame: pd.DataFrame) -> None:
        """Make a small table. This is the only way in for text from a user."""

    def store(self, name: str, query: str) -> None: ...

    def fetch(self, query: str) -> pd.DataFrame: ...


class DuckDB:
    """Holds `MEMORY` at most, and the rest in a temporary folder."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.database = duckdb.connect(
            config={
                "memory_limit": MEMORY,
                "threads": min(pa.cpu_count(), MOST_THREADS),
                "temp_directory": str(folder / "spill"),
                "preserve_insertion_order": False,
                "autoinstall_known_extensions": False,
                "autoload_known_extensions": False,
            }
        )
        self.database.execute("SET enable_progress_bar = false")

    def load(self, name: str, sources: Sequence[tuple[Source, str]]) -> None:
        files: list[str] = []
        for source, query in sources:
            for rows in _gathered(source):
                files.append(str(self.folder / f"{name}-{len(files)}.parquet"))
                self.database.register("raw", rows)
                self.database.sql(query).to_parquet(files[-1])
        self.database.unregister("raw")
        self.database.read_parquet(files, hive_partitioning=False).create_view(name)

    def put(self, name: str, frame: pd.DataFrame) -> None:
        self.database.from_arrow(pa.Table.from_pandas(frame, preserve_index=False)).create(name)

    def store(self, name: str, query: str) -> None:
        self.database.sql(query).create(name)

    def fetch(self, query: str) -> pd.DataFrame:
        return self.database.sql(query).to_arrow_table().to_pandas()


def _gathered(source: Source) -> Iterator[pa.Table]:
    blocks: list[pa.Table] = []
    done = 0
    for block in source.blocks():
        if (held := sum(map(len, blocks))) >= ROWS_AT_A_TIME:
            done += held
            announce(f"Reading {source.sheet.title}: {done:,} rows")
            yield pa.concat_tables(blocks)
            blocks = []
        blocks.append(block)
    yield pa.concat_tables(blocks)


@contextmanager
def started(name: str, master: str | None = None) -> Iterator[Engine]:
    if name == "spark":
        try:
            from textclust.readers.logs.spark import session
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
        with engine.database:
            yield engine
