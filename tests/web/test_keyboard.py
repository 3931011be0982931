"""Every analysis, from a real file to a download, without the mouse or a command-line word."""

import zipfile

import numpy as np
import pandas as pd
import pytest

from tests.web.tab import until
from tests.web.test_phrasing import COMMAND_LINE
from textclust.analyses import ANALYSES


def part_of(path, folder, rows, step=1, **columns):
    """A real file's first rows, for a quick run."""
    table = pd.read_csv(path, dtype=str, keep_default_na=False)[::step][:rows]
    table.assign(**columns).to_csv(folder / path.name, index=False)
    return [folder / path.name]


def grouped_irises(data, folder):
    groups = pd.read_csv(data / "indices/iris/partitions_wardD2.csv")["k3"]
    return {"files": part_of(data / "indices/iris/data.csv", folder, 150, Ward=groups)}


def real_network(data, folder):
    """No real coded lessons are public, so made-up ones go with a real network."""
    marks = np.random.default_rng(0).choice(["Right", "Wrong"], (40, 5))
    lessons = pd.DataFrame(marks, columns=[f"Item_{n}" for n in range(1, 6)])
    lessons.insert(0, "Teacher", [f"T{row % 10}" for row in range(40)])
    lessons.insert(1, "Interval", np.arange(40) // 10 + 1)
    lessons.to_csv(folder / "lessons.csv", index=False)
    return {"files": [folder / "lessons.csv"], "network": [data / "networks/IRT5.dne"]}


def first_rows(path, rows, step=1):
    return lambda data, folder: {"files": part_of(data / path, folder, rows, step)}


UPLOADS = {
    "courses": first_rows("courses/turkiye/turkiye.csv", 300, step=4),
    "comments": first_rows("coded/proctor_q5/texts.csv", 80),
    "interviews": lambda data, _: {
        "files": [data / f"transcripts/practitioners_en/Interview_{n}.txt" for n in (24, 31)]
    },
    "usage": first_rows("logs/educator_mooc/posts.csv", 600, step=4),
    "classrooms": first_rows("copus/intervals/all_observations_cleaned.csv", 400),
    "competency": real_network,
    "keywords": first_rows("words/battig.csv", 60, step=5),
    "cluster": lambda data, _: {"files": [data / "indices/ruspini/data.csv"]},
    "score": grouped_irises,
}


@pytest.mark.parametrize("analysis", ANALYSES)
def test_from_a_real_file_to_a_download(tab, reference, models, tmp_path, analysis):
    tab.open()
    tab.skip()
    start = f"form[action$='={analysis}'] button:not([name])"
    tab.go(start, tab.enter)
    for option, paths in UPLOADS[analysis](reference, tmp_path).items():
        # Naming the paths stands for the system's own dialogue, which Space would open.
        tab.reach(f"#field-{option}").send_keys("\n".join(map(str, paths)))
        until(lambda option=option: tab.text(f"#uploads-{option}"))
    tab.settle()
    seen = [tab.text()]
    while tab.text("#doubts") and len(seen) < 4:
        tab.enter("#doubts button")
        tab.settle()
        seen.append(tab.text())
    tab.driver.refresh()  # Nothing is lost, and the way to Run is short from the top.
    tab.skip()
    tab.go("#run", tab.enter)
    tab.sees("matches your files", "#match")
    before = set(tab.downloads.iterdir())
    tab.enter("#downloads a[href$='report.xlsx']")
    [workbook] = until(lambda: set(tab.downloads.glob("*.xlsx")) - before)
    with zipfile.ZipFile(workbook) as book:
        sheets = [book.read(name).decode() for name in book.namelist() if name.endswith(".xml")]
    page = tab.fetch(tab.find("#own-tab a")).decode().partition("</style>")[2]
    assert tab.result()["groups"] and ANALYSES[analysis].title in tab.driver.title
    assert not COMMAND_LINE.findall(" ".join([*seen, tab.text(), page, *sheets]))
    for screen in ("tables", "correct"):
        tab.open(tab.find(f".heading a[href$='{screen}']").get_property("href"))
        assert tab.text("#match") and not COMMAND_LINE.findall(tab.text())
