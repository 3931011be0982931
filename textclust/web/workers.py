"""Jobs run in processes apart, so that one can be cancelled and its crash harms nothing."""

import json
import os
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, Self

LONG_JOB_SECONDS = 30
"""After a longer job its worker ends, to give its memory back."""
MOST_IDLE = 2
_START = (
    "from textclust.study.running import tune_process; tune_process();"
    "from textclust.web.job import main; main()"
)
_CRASHED = {
    "faults": [{"message": "The analysis stopped unexpectedly. Your files are still here."}]
}

Process = subprocess.Popen[bytes]
Outcome = dict[str, Any]


class Job:
    """A job in progress, with the step that it last announced."""

    def __init__(self, process: Process) -> None:
        self.process, self.is_cancelled = process, False
        self.step, self.fraction = "Starting", None

    def cancel(self) -> None:
        self.is_cancelled = True
        self.process.kill()
        self.process.wait()

    def carry_out(self, order: dict[str, Any]) -> Outcome:
        assert self.process.stdin and self.process.stdout
        with suppress(OSError, ValueError):  # The process died, perhaps in the middle of a line.
            self.process.stdin.write(json.dumps(order, default=str).encode() + b"\n")
            self.process.stdin.flush()
            for event in map(json.loads, self.process.stdout):
                if "step" not in event:
                    return dict(event)
                self.step, self.fraction = event["step"], event["fraction"]
        self.process.kill()
        self.process.wait()
        return _CRASHED


class Workers:
    """Keeps idle processes with their libraries loaded, so that a job starts at once."""

    def __init__(self, temporary: Path, lock: threading.RLock) -> None:
        # What a cancelled job leaves in temporary files is deleted when the server stops.
        self._environment = os.environ | dict.fromkeys(("TMPDIR", "TEMP", "TMP"), str(temporary))
        self._lock, self._idle = lock, [self._spawn()]
        self._jobs: set[Job] = set()

    def start(self, order: dict[str, Any], finish: Callable[[Outcome], None]) -> Job:
        """Start a job. Unless it is cancelled, `finish` gets its outcome, with the lock held."""
        with self._lock:
            self._idle = [process for process in self._idle if process.poll() is None]
            job = Job(self._idle.pop() if self._idle else self._spawn())
            self._jobs.add(job)
        threading.Thread(target=self._follow, args=(job, order, finish), daemon=True).start()
        return job

    def _follow(self, job: Job, order: dict[str, Any], finish: Callable[[Outcome], None]) -> None:
        started = time.monotonic()
        outcome = job.carry_out(order)
        with self._lock:
            self._jobs.discard(job)
            is_brief = time.monotonic() - started < LONG_JOB_SECONDS
            if is_brief and job.process.poll() is None and len(self._idle) < MOST_IDLE:
                self._idle.append(job.process)
            else:
                _end(job.process)
            if not job.is_cancelled:
                finish(outcome)

    def _spawn(self) -> Process:
        command, pipe = [sys.executable, "-P", "-c", _START], subprocess.PIPE
        return subprocess.Popen(command, stdin=pipe, stdout=pipe, env=self._environment)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        with self._lock:
            for job in self._jobs:
                job.cancel()
            for process in self._idle:
                _end(process)


def _end(process: Process) -> None:
    with suppress(OSError), process:  # Leaving the block closes its pipes and awaits it.
        process.kill()
