"""Long steps announce themselves here; the command line and the page decide how to show them."""

from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TypeVar

Item = TypeVar("Item")
Listener = Callable[[str, float | None], None]

_listener: ContextVar[Listener | None] = ContextVar("listener", default=None)


def announce(step: str, fraction: float | None = None) -> None:
    """Say what is being done now and, if known, how much of it is finished (0 to 1)."""
    if listener := _listener.get():
        listener(step, fraction)


def track(items: Collection[Item], step: str) -> Iterator[Item]:
    """Yield the items, announcing the share that is done."""
    for done, item in enumerate(items):
        announce(step, done / len(items))
        yield item


@contextmanager
def listening(listener: Listener) -> Iterator[None]:
    """Send the announcements made inside the block to `listener`."""
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)
