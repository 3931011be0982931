import os
import re
import shutil
import subprocess
import sys
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from selenium import webdriver

from tests.web.tab import Tab
from textclust.study.examples import copy_example


@dataclass
class Served:
    address: str
    process: subprocess.Popen
    temporary: Path
    studies: Path


@pytest.fixture(scope="session")
def serving(tmp_path_factory):
    @contextmanager
    def start(studies=None, **environment):
        temporary = tmp_path_factory.mktemp("served")
        studies = studies or tmp_path_factory.mktemp("home") / "studies"
        with subprocess.Popen(
            [sys.executable, "-m", "textclust", "serve", "--no-browser", "--studies", studies],
            stdout=subprocess.PIPE,
            env=os.environ | {"TMPDIR": str(temporary)} | environment,
            text=True,
        ) as process:
            try:
                address = re.search(r"http\S+", process.stdout.readline())[0]
                yield Served(address, process, temporary, studies)
            finally:
                process.terminate()
                process.wait()

    return start


@pytest.fixture(scope="session")
def served(serving):
    with serving() as started:
        yield started


def chromium(program, downloads):
    options = webdriver.ChromeOptions()
    options.binary_location = program("chromium")
    for argument in (
        "headless",
        "no-sandbox",
        "disable-dev-shm-usage",
        "no-proxy-server",
        "disable-gpu",
    ):
        options.add_argument(f"--{argument}")
    options.add_argument("--disable-site-isolation-trials")  # Fewer processes are quicker.
    options.add_experimental_option("prefs", {"download.default_directory": str(downloads)})
    return webdriver.Chrome(options, webdriver.ChromeService(program("chromedriver")))


def firefox(program, downloads):
    options = webdriver.FirefoxOptions()
    options.binary_location = program("firefox-esr", "firefox")
    options.add_argument("-headless")
    options.set_preference("fission.autostart", False)  # One process for all pages is quicker.
    options.set_preference("layout.frame_rate", 10)
    options.set_preference("browser.download.folderList", 2)
    options.set_preference("browser.download.dir", str(downloads))
    return webdriver.Firefox(options, webdriver.FirefoxService(program("geckodriver")))


@pytest.fixture(scope="session")
def browsers(unavailable, tmp_path_factory):
    """Returns a browser by its name. Each is started once."""
    started, downloads = {}, tmp_path_factory.mktemp("downloads")

    def program(*names):
        found = next(filter(None, map(shutil.which, names)), None)
        return found or unavailable(f"{names[0]} is not on the PATH")

    def browser(name):
        if name not in started:
            started[name] = {"chromium": chromium, "firefox": firefox}[name](program, downloads)
            started[name].set_window_size(1366, 900)
        return started[name], downloads

    yield browser
    for driver in started.values():
        driver.quit()


@pytest.fixture
def browser_name():
    return "chromium"


@pytest.fixture
def tab(browsers, browser_name, served):
    driver, downloads = browsers(browser_name)
    yield Tab(driver, served.address, downloads)
    driver.get("about:blank")
    if browser_name == "chromium":
        logged = (entry["message"] for entry in driver.get_log("browser"))
        assert not [line for line in logged if "Uncaught" in line or "Security Policy" in line]


@pytest.fixture
def points(tmp_path):
    """Writes a table with two clear groups."""

    def write(name="a.csv", rows=30, prefix="r"):
        shift = 9 * (np.arange(rows)[:, None] % 2)
        frame = pd.DataFrame(
            np.random.default_rng(0).normal(size=(rows, 2)) + shift, columns=[*"xy"]
        )
        path = tmp_path / prefix / name
        path.parent.mkdir(parents=True, exist_ok=True)
        frame.assign(id=[f"{prefix}{row}" for row in range(rows)]).to_csv(path, index=False)
        return path

    return write


@pytest.fixture
def example(tmp_path):
    """Returns the folder of an analysis's made-up files."""
    return lambda analysis: copy_example(analysis, tmp_path / analysis).parent
