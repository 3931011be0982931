"""The `textclust` command."""

import io
import signal
import sys
from collections.abc import Sequence

from cyclopts import App, CycloptsError, Group, Parameter

from textclust.analyses import ANALYSES
from textclust.cli import commands
from textclust.cli.analyses import command_for
from textclust.errors import InputError
from textclust.study.running import tune_process

INPUT_FAULT = 2
INTERRUPTED = 130


def application() -> App:
    """Build the command, with a subcommand for each analysis."""
    app = App(
        name="textclust",
        help="Find the groups in education data, and see how far they can be trusted.",
        help_format="plaintext",
        default_parameter=Parameter(negative_iterable=(), negative_none=()),
        result_action="return_value",
        suppress_keyboard_interrupt=False,
    )
    analyses, others = Group("Analyses", sort_key=0), Group("Other commands", sort_key=1)
    for place, (name, analysis) in enumerate(ANALYSES.items()):
        app.command(command_for(analysis), name=name, group=analyses, sort_key=place)
    for command in (commands.demo, commands.serve, commands.check, commands.template, commands.run):
        app.command(command, group=others)
    app["--help"].group = app["--version"].group = others
    return app


def main(arguments: Sequence[str] | None = None) -> None:
    """Run the command with these arguments, or else the process's."""
    is_command = arguments is None
    if is_command:
        tune_process()
        signal.signal(signal.SIGTERM, signal.default_int_handler)  # To clear up as after Ctrl-C.
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            _allow_chinese(stream)
    try:
        application()(arguments, print_error=False, exit_on_error=False)
    except (InputError, CycloptsError) as error:
        _stop(str(error), INPUT_FAULT)
    except OSError as error:
        _stop(f"{error.filename or 'A file'}: {error.strerror or error}.", INPUT_FAULT)
    except KeyboardInterrupt:
        _stop("Stopped. Any earlier report is as it was.", INTERRUPTED)


def _allow_chinese(stream: io.TextIOWrapper) -> None:
    """Switch a stream to UTF-8 if it cannot hold Chinese, like a redirected one on Windows.

    A Chinese code page stays, since PowerShell reads a program's output in it.
    """
    holds_chinese = "中".encode(stream.encoding, "ignore")
    stream.reconfigure(encoding=None if holds_chinese else "utf-8", errors="backslashreplace")


def _stop(message: str, status: int) -> None:
    print(f"textclust: {message}", file=sys.stderr)
    # A half-written workbook would complain again as it is thrown away.
    sys.unraisablehook = lambda _: None
    sys.exit(status)
