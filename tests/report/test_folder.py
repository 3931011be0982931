import errno
import os
import shutil
import stat
from pathlib import Path

import pytest

from textclust.errors import InputError
from textclust.report.folder import check, replace_report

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


STEPS = [
    *(("write_bytes", 0), ("write_bytes", 1), ("write_text", 0), ("unlink", 0)),
    *(("replace", calls) for calls in range(3)),
]


@pytest.mark.parametrize(("step", "calls"), STEPS)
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

    def failing(*arguments, **options):
        if next(made) == calls:
            raise failure
        return real(*arguments, **options)

    monkeypatch.setattr(Path, step, failing)
    with pytest.raises(raised, match=message):
        replace_report(folder, NEW, ())
    assert contents(folder) == before


@pytest.mark.parametrize(("step", "calls"), STEPS)
def test_the_next_run_undoes_a_save_that_was_killed(
    folder, monkeypatch, tmp_path_factory, step, calls
):
    before, real, made = contents(folder), getattr(Path, step), iter(range(100))
    killed = tmp_path_factory.mktemp("killed") / "report"

    def watched(*arguments, **options):
        if next(made) == calls:
            shutil.copytree(folder, killed)  # As a kill at this moment would leave it.
        return real(*arguments, **options)

    monkeypatch.setattr(Path, step, watched)
    replace_report(folder, NEW, ())
    assert (killed / "report.xlsx").read_bytes() in (b"old", b"new")
    check(killed, NEW, ())
    assert contents(killed) == before


@pytest.mark.skipif(os.name == "nt", reason="Windows has no such modes.")
def test_only_the_private_folder_is_kept_from_colleagues(tmp_path, monkeypatch):
    """On Windows a file keeps the rights of the folder that it was written in."""
    real, stages = Path.write_bytes, {}

    def mode(path):
        return stat.S_IMODE(path.stat().st_mode)

    def watched(path, content):
        stages[path.name] = {mode(parent) for parent in path.parents if tmp_path in parent.parents}
        return real(path, content)

    monkeypatch.setattr(Path, "write_bytes", watched)
    usual = os.umask(0o022)
    try:
        replace_report(tmp_path / "out", OLD | {"private/names.xlsx": b"names"}, ())
    finally:
        os.umask(usual)
    assert stages == {"report.xlsx": {0o755}, "Law.xlsx": {0o755}, "names.xlsx": {0o755, 0o700}}
    names = ("report.xlsx", "programmes", "private", "private/names.xlsx")
    assert [mode(tmp_path / "out" / name) for name in names] == [0o644, 0o755, 0o700, 0o600]
