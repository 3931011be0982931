"""What the command prints."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from textwrap import fill

from textclust.progress import listening
from textclust.result import Result


@contextmanager
def showing_progress() -> Iterator[None]:
    """A bar in a terminal; elsewhere a line for each step. Both go to standard error."""
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TextColumn, TimeElapsedColumn

    console = Console(stderr=True)
    columns = TextColumn("{task.description}", markup=False), BarColumn(), TimeElapsedColumn()
    bar = Progress(*columns, console=console, transient=True, disable=not console.is_terminal)

    def show(step: str, fraction: float | None) -> None:
        if not bar.tasks or bar.tasks[0].description != step:
            for task in bar.task_ids:
                bar.remove_task(task)
            bar.add_task(step, total=None)
            if bar.disable:
                print(f"{step}...", file=sys.stderr)
        if fraction is not None:
            bar.update(bar.task_ids[0], total=1, completed=fraction)

    with bar, listening(show):
        yield


def show_result(result: Result, out: Path) -> None:
    print(result.title)
    for sentence in result.summary:
        print(fill(sentence, 100, initial_indent="  ", subsequent_indent="  "))
    print(f"The report is in {out.resolve()}: open report.xlsx or report.html.")
