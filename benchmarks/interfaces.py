"""Each example from files to a saved report, through the command, Python and the page."""

import re
import subprocess
import tempfile
import time
from functools import partial
from pathlib import Path

import httpx

import textclust
from benchmarks.harness import TEXTCLUST, process, show, timed
from textclust.study.examples import copy_example, with_examples


def through_page(client: httpx.Client, analysis: str) -> float:
    def finish(report: str) -> None:
        while "data-busy" in (screen := client.get(report).text):
            time.sleep(0.1)
        assert "matches your files" in screen, screen

    opened = client.post("studies", data={"analysis": analysis, "example": "yes"})
    report = opened.headers["location"].split("/", 2)[2]
    finish(report)

    def run() -> None:
        client.post(report.removesuffix("report") + "run")
        finish(report)

    return timed(run)


def main() -> None:
    help_seconds = min(process([*TEXTCLUST, "--help"]).seconds for _ in range(5))
    show("`textclust --help`", f"{help_seconds:.2f} s", target="under 0.5 s")
    serve = [*TEXTCLUST, "serve", "--no-browser", "--studies"]
    with (
        tempfile.TemporaryDirectory() as folder,
        subprocess.Popen([*serve, folder], stdout=subprocess.PIPE, text=True) as server,
    ):
        try:
            address = re.search(r"http\S+", server.stdout.readline())[0]
            client = httpx.Client(base_url=address, trust_env=False, timeout=300)
            for name in with_examples():
                study = copy_example(name, Path(folder, name))
                python = timed(partial(textclust.run, study), repeats=2)
                command = process([*TEXTCLUST, "run", study])
                page = through_page(client, name)
                show(
                    f"`{name}` example: command, Python and page (libraries loaded)",
                    f"{command.seconds:.1f} s, {python:.1f} s, {page:.1f} s",
                )
        finally:
            server.terminate()
