import errno
from pathlib import Path

import pytest

from textclust.errors import InputError
from textclust.report.folder import replace_report

OLD = {"report.xlsx": b"old", "programmes/Law.xlsx": b"law"}
NEW = {"report.xlsx": b"new", "result.json": b"{}"}


def contents(folder):
    files = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


@pytest.fixture
def folder(tmp_path):
    replace_report(tmp_path, OLD, ())
    (tmp_path / "mine.txt").write_bytes(b"mine")
    return tmp_path


def test_a_report_replaces_all_of_the_earlier_one_and_nothing_else(folder):
    replace_report(folder, NEW, ())
    visible = {name: data for name, data in contents(folder).items() if name[0] != "."}
    assert visible == NEW | {"mine.txt": b"mine"}


@pytest.mark.parametrize(
    ("edited", "inputs", "cause"),
    [
        ("result.json", [], "not written by textclust"),
        ("report.xlsx", [], "has been changed"),
        ("mine.txt", ["report.xlsx"], "is an input"),
    ],
)
def test_what_is_never_replaced(folder, edited, inputs, cause):
    (folder / edited).write_bytes(b"my work")
    before = contents(folder)
    with pytest.raises(InputError, match=cause):
        replace_report(folder, NEW, [(folder / name).resolve() for name in inputs])
    assert contents(folder) == before


def test_an_edited_file_of_the_earlier_report_is_kept(folder):
    (folder / "programmes/Law.xlsx").write_bytes(b"my actions")
    replace_report(folder, NEW, ())
    assert contents(folder)["programmes/Law.xlsx"] == b"my actions"


@pytest.mark.parametrize(
    ("step", "calls"), [("write_bytes", 0), ("write_bytes", 1), *(("replace", n) for n in range(6))]
)
@pytest.mark.parametrize(
    ("failure", "raised", "message"),
    [
        (OSError(errno.ENOSPC, "No space left on device"), InputError, "No space left"),
        (PermissionError(errno.EACCES, "In use"), InputError, "open in Excel"),
        (KeyboardInterrupt(), KeyboardInterrupt, None),
    ],
)
def test_a_failure_at_any_point_leaves_the_earlier_report_whole(
    folder, monkeypatch, step, calls, failure, raised, message
):
    before, real, made = contents(folder), getattr(Path, step), iter(range(100))

    def failing(*arguments):
        if next(made) == calls:
            raise failure
        return real(*arguments)

    monkeypatch.setattr(Path, step, failing)
    with pytest.raises(raised, match=message):
        replace_report(folder, NEW, ())
    assert contents(folder) == before
