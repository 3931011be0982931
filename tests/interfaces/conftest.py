import numpy as np
import pandas as pd
import pytest

from textclust.cli import main


@pytest.fixture
def table(tmp_path, monkeypatch):
    """Two plain groups, in a working folder whose name has a space and Chinese characters."""
    folder = tmp_path / "我的 data"
    folder.mkdir()
    monkeypatch.chdir(folder)
    points = np.random.default_rng(0).normal(size=(40, 2)) + 9 * (np.arange(40)[:, None] >= 25)
    frame = pd.DataFrame(points, columns=["x", "成绩"])
    frame.insert(0, "id", [f"{row:03}" for row in range(40)])
    frame.to_csv("表 1.csv", index=False)
    return folder / "表 1.csv"


@pytest.fixture
def command(capsys):
    """Runs the command, and gives its exit status, output and messages."""

    def run(*arguments):
        try:
            main([str(argument) for argument in arguments])
        except SystemExit as stop:
            return stop.code, *capsys.readouterr()
        return 0, *capsys.readouterr()

    return run
