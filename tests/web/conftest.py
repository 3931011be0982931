import os
import re
import shutil
import subprocess
import sys
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright


@dataclass
class Served:
    address: str
    process: subprocess.Popen
    temporary: Path


@pytest.fixture(scope="session")
def serving(tmp_path_factory):
    @contextmanager
    def start():
        temporary = tmp_path_factory.mktemp("served")
        with subprocess.Popen(
            [sys.executable, "-m", "textclust", "serve", "--no-browser"],
            stdout=subprocess.PIPE,
            env=os.environ | {"TMPDIR": str(temporary)},
            text=True,
        ) as process:
            try:
                yield Served(
                    re.search(r"http\S+", process.stdout.readline())[0], process, temporary
                )
            finally:
                process.terminate()

    return start


@pytest.fixture(scope="module")
def served(serving):
    with serving() as started:
        yield started


@pytest.fixture(scope="module")
def browser(unavailable):
    chromium = shutil.which("chromium") or unavailable("chromium is not on the PATH")
    expect.set_options(timeout=120_000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def tab(browser, served):
    """Opens a page, and afterwards checks that none had a script error or left the server."""
    context, problems = browser.new_context(viewport={"width": 1366, "height": 768}), []
    context.on("weberror", lambda error: problems.append(error.error))
    context.on("request", lambda r: r.url.startswith(served.address) or problems.append(r.url))

    def open_page(path=""):
        page = context.new_page()
        page.goto(served.address + path)
        return page

    yield open_page
    context.close()
    assert not problems
