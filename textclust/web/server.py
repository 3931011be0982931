"""Starts the page on this computer alone."""

import secrets
import signal
import socket
import tempfile
import threading
import webbrowser
from contextlib import suppress
from pathlib import Path

import uvicorn

from textclust.errors import InputError
from textclust.web.guard import LOOPBACK, Guard
from textclust.web.routes import application
from textclust.web.runs import Runs
from textclust.web.studies import LOCK, Library
from textclust.web.workers import Workers

_STOP_SIGNALS = [
    getattr(signal, n) for n in ("SIGTERM", "SIGHUP", "SIGBREAK") if hasattr(signal, n)
]


def serve(port: int, browser: bool, studies: Path) -> None:
    library = Library(studies.expanduser().resolve())
    try:
        listener = socket.create_server((LOOPBACK, port))
    except (OSError, OverflowError) as error:
        raise InputError(f"Port {port} cannot be used ({error}). Try without --port.") from error
    port, secret = listener.getsockname()[1], secrets.token_urlsafe(24)
    address = f"http://{LOOPBACK}:{port}/{secret}/"
    # However it is told to stop, it must get as far as ending the workers.
    for stop in _STOP_SIGNALS:
        signal.signal(stop, signal.default_int_handler)
    with (
        suppress(KeyboardInterrupt),
        listener,
        tempfile.TemporaryDirectory(prefix="textclust-") as folder,
        Workers(Path(folder), LOCK) as workers,
    ):
        app = Guard(application(library, Runs(workers), secret), port, secret)
        print(f"textclust is at {address}", flush=True)
        print(f"Studies are kept in {library.folder} until you delete them on the page.")
        print("Keep this window open. Ctrl-C stops the page.", flush=True)
        if browser:
            _open_browser(address, Path(folder))
        config = uvicorn.Config(app, log_level="critical", timeout_graceful_shutdown=1)
        uvicorn.Server(config).run([listener])


def _open_browser(address: str, private: Path) -> None:
    # Through a file, because other users of the computer can read a browser's command line.
    start = private / "start.html"
    start.write_text(f'<meta http-equiv="refresh" content="0; url={address}">', encoding="utf-8")
    threading.Thread(target=webbrowser.open, args=[start.as_uri()], daemon=True).start()
