"""Each job gets a process of its own, so that it can be cancelled and its crash harms nothing."""

import json
import os
import subprocess
import sys
import threading
from collections.abc import Iterator
from pathlib import Path
from typing import Any, Self

_START = (
    "from textclust.study.running import tune_process; tune_process();"
    "from textclust.web.job import main; main()"
)
_CRASHED = {
    "faults": [{"message": "The analysis stopped unexpectedly. Your files are still here."}]
}


class Worker:
    def __init__(self, folder: Path) -> None:
        # What a cancelled job leaves in temporary files is deleted with the uploads.
        temporary = dict.fromkeys(("TMPDIR", "TEMP", "TMP"), str(folder))
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-c", _START],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=os.environ | temporary,
        )
        self._cancelled = False

    def events(self, job: dict[str, Any]) -> Iterator[bytes]:
        """Do the job, and yield its lines of JSON: progress, and last of all the outcome."""
        assert self._process.stdin and self._process.stdout
        if self.alive:
            with self._process.stdin as orders:
                orders.write(json.dumps(job, default=str).encode())
        with self._process.stdout as lines:
            yield from lines
        if self._process.wait():
            yield json.dumps({"cancelled": True} if self._cancelled else _CRASHED).encode() + b"\n"

    @property
    def alive(self) -> bool:
        return self._process.poll() is None

    def cancel(self) -> None:
        self._cancelled = True
        self._process.kill()
        self._process.wait()


class Workers:
    """Keeps one worker ready, with its libraries loaded, so that a job starts at once."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._started = [Worker(folder)]
        self._lock = threading.Lock()

    def take(self) -> Worker:
        with self._lock:
            spare = self._started[-1]
            worker = spare if spare.alive else Worker(self._folder)
            running = [other for other in self._started[:-1] if other.alive]
            self._started = [*running, worker, Worker(self._folder)]
        return worker

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        for worker in self._started:
            worker.cancel()
