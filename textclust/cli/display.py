"""What the command prints."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from textwrap import fill, shorten
from typing import TYPE_CHECKING

from textclust.progress import listening
from textclust.result import Result

if TYPE_CHECKING:
    from textclust.readers.log import ImportLog


@contextmanager
def showing_progress() -> Iterator[None]:
    """Show progress on standard error: a bar in a terminal, elsewhere a line per step."""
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


def show_plans(log: "ImportLog") -> None:
    """Print each file's rows, its columns' roles with a few values, and its settings."""
    plans = {file: plan for plan in log.plans for file in plan.files}
    for file, entries in log.table().value.groupby("file", sort=False):
        print(f"\n{file}")
        for entry, rows, detail in entries.astype("str").fillna("").to_numpy()[:, 1:]:
            if entry != "column" or file not in plans:
                print(f"  {entry:<9}{rows:>9}  {detail}".rstrip())
        if plan := plans.get(file):
            examples = next((a.examples for a in log.accounts if a.file == file), {})
            for name, role in (*plan.columns.items(), *plan.questions.items()):
                values = shorten(" | ".join(examples.get(name, ())), 40, placeholder="...")
                print(f"  {role:<28} {name}{f'  ({values})' if values else ''}")
            for name, value in (plan.settings | plan.files[file]).items():
                print(f"  {name}: {value}")


def show_result(result: Result, out: Path) -> None:
    """Print the summary, and where the report is."""
    print(result.title)
    for sentence in result.summary:
        print(fill(sentence, 100, initial_indent="  ", subsequent_indent="  "))
    print(f"The report is in {out.resolve()}: open report.xlsx or report.html.")
