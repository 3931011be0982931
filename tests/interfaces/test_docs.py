"""The manual's examples run, and its links lead somewhere."""

import re
import runpy
import shlex
from pathlib import Path

import pytest

from textclust.study.examples import copy_example, with_examples

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", ROOT / "reports/README.md", *sorted(ROOT.glob("docs/*.md"))]


def examples_in(page):
    blocks = re.findall(r"^```(sh|python)\n(.*?)^```", page.read_text("utf-8"), re.M | re.S)
    return [(kind, text) for kind, text in blocks if kind == "python" or commands_in(text)]


def commands_in(text):
    lines = (shlex.split(line, comments=True) for line in text.replace("\\\n", "").splitlines())
    # The demo and the page have tests of their own.
    return [w[1:] for w in lines if w[:1] == ["textclust"] and w[1] not in ("demo", "serve")]


@pytest.mark.parametrize("page", list(filter(examples_in, PAGES)), ids=lambda page: page.name)
def test_examples_run(page, tmp_path, monkeypatch, command):
    for name in with_examples():
        copy_example(name, tmp_path / name)
    monkeypatch.chdir(tmp_path)
    variables = {}
    for kind, text in examples_in(page):
        if kind == "python":
            exec(text, variables)
        for arguments in commands_in(text) if kind == "sh" else ():
            status, _, messages = command(*arguments)
            assert status == 0, messages


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links(page):
    targets = re.findall(r"\]\((?!http)([^)#]+)", page.read_text("utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_the_list_of_options_is_up_to_date():
    written = runpy.run_path(str(ROOT / "docs/write_options.py"))["page"]()
    assert (ROOT / "docs/options.md").read_text("utf-8") == written
