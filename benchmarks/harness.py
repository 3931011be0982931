"""What the benchmarks share: the reference data, timing, and the table of figures."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

TEXTCLUST = (sys.executable, "-m", "textclust")
RSCRIPT = os.environ.get("TEXTCLUST_RSCRIPT", "Rscript")
PEER_PYTHON = os.environ.get("TEXTCLUST_PEER_PYTHON", sys.executable)
"""A Python with BERTopic, which needs torch and so is best kept in its own environment."""


@dataclass(frozen=True)
class Run:
    seconds: float
    megabytes: float
    output: str


def reference(path: str) -> Path:
    return Path(os.environ["TEXTCLUST_REFERENCE_DATA"]) / path


def timed(work: Callable[[], object], repeats: int = 1) -> float:
    """The shortest wall time of `work`, in seconds."""

    def once() -> float:
        start = time.perf_counter()
        work()
        return time.perf_counter() - start

    return min(once() for _ in range(repeats))


def process(command: Sequence[object]) -> Run:
    """Wall time and peak memory of a whole process, as GNU time reports them."""
    with tempfile.NamedTemporaryFile("r") as usage:
        timer = ["time", "--format", "%e %M", "--output", usage.name]
        done = subprocess.run([*timer, *map(str, command)], capture_output=True, text=True)
        if done.returncode:
            raise RuntimeError(f"{command} failed:\n{done.stderr}")
        seconds, kilobytes = map(float, usage.read().split())
    return Run(seconds, kilobytes / 1024, done.stdout)


def show(measure: str, ours: str, peer: str = "", target: str = "") -> None:
    """Print one row of the Markdown table in docs/performance.md."""
    print(f"| {measure} | {ours} | {peer} | {target} |", flush=True)
