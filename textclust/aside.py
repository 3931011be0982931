"""Work for a second core. Much of a short run is loading libraries, which threads cannot share."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Iterator
from concurrent import futures
from contextlib import contextmanager
from functools import cache, partial
from importlib import import_module
from typing import ParamSpec, TypeVar

Given = ParamSpec("Given")
Outcome = TypeVar("Outcome")

_allowed = threading.Event()


def aside(
    work: Callable[Given, Outcome], *given: Given.args, **named: Given.kwargs
) -> Callable[[], Outcome]:
    """Start the work in the second process. Call what this returns to get the outcome.

    Where no second process is allowed, that call does the work.
    """
    job = partial(work, *given, **named)
    return _pool().submit(job).result if _allowed.is_set() else job


def load_aside(module: str) -> None:
    """Have a library ready for work that is to come."""
    aside(_load, module)


@contextmanager
def second_process() -> Iterator[None]:
    """Allows one. For the command only: it would run a user's script again from the top."""
    _allowed.set()
    try:
        yield
    finally:
        _allowed.clear()
        if _pool.cache_info().currsize:
            for process in multiprocessing.active_children():
                process.kill()
            _pool().shutdown()
            _pool.cache_clear()


@cache
def _pool() -> futures.Executor:
    os.environ["PYTHONSAFEPATH"] = "1"  # A signal.py among the user's data is not to be imported.
    pool = futures.ProcessPoolExecutor(1, multiprocessing.get_context("spawn"))
    # The process is born ignoring Ctrl-C, which is this one's to answer.
    handler = signal.signal(signal.SIGINT, signal.SIG_IGN)
    pool.submit(_follow_parent)
    signal.signal(signal.SIGINT, handler)
    return pool


def _load(module: str) -> None:
    import_module(module)


def _follow_parent() -> None:
    def end_with_it() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    for stop in (signal.SIGINT, signal.SIGTERM):
        signal.signal(stop, signal.SIG_IGN)
    threading.Thread(target=end_with_it, daemon=True).start()
