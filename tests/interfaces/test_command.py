import inspect
import json
import os
import signal
import subprocess
import sys
from pathlib import Path

import openpyxl
import pandas as pd
import pytest

import textclust
from textclust.analyses import ANALYSES
from textclust.study.examples import copy_example


def members(folder):
    return json.loads(Path(folder, "result.json").read_bytes())["members"]


def test_command_function_and_study_file_agree(table, command):
    status, printed, steps = command("cluster", table.name, "--k", 2, "--names", "1=Many")
    assert status == 0 and "cluster-report" in printed and "Writing the report" in steps
    assert [row["group"] for row in members("cluster-report")] == [1] * 25 + [2] * 15
    textclust.save(textclust.cluster(table, k=2, names={"1": "Many"}), "saved")
    assert command("run", "cluster-report/study.toml", "--out", "again")[0] == 0
    assert members("cluster-report") == members("saved") == members("again")
    assert members("again")[0]["name"] == "Many"
    assert str(table.parent) not in Path("saved/result.json").read_text(encoding="utf-8")


def test_an_edited_study_file_reruns_in_place_and_stays_as_edited(table, command):
    command("cluster", table, "--k", 2, "--out", "out")
    study = Path("out/study.toml")
    edited = study.read_text(encoding="utf-8").replace("k = 2", "k = 3 # mine")
    study.write_text(edited, encoding="utf-8")
    assert command("run", study)[0] == 0
    assert textclust.load("out").scores["k"] == 3
    assert study.read_text(encoding="utf-8") == edited


def test_a_study_file_in_format_1_still_runs(table):
    text = f'format = 1\nanalysis = "cluster"\nfiles = ["{table.name}"]\nk = 2\nout = "r"\n'
    Path("study.toml").write_text(text + '[names]\n2 = "Few"\n', encoding="utf-8")
    assert textclust.run("study.toml").groups["name"].tolist()[1] == "Few"


def test_a_study_of_a_data_frame_says_why_it_cannot_be_repeated(table, command):
    textclust.cluster(pd.read_csv(table), k=2, out="out")
    status, _, message = command("run", "out/study.toml")
    assert status == 2 and "Python objects" in message


@pytest.mark.parametrize("analysis", ANALYSES)
@pytest.mark.parametrize(
    ("name", "content"),
    [("a.csv", None), ("a.csv", b""), ("a.xlsx", b"PK\x03\x04cut"), ("a.png", b"\x89PNG")],
)
def test_a_bad_file_gets_status_2_and_one_message(table, command, analysis, name, content):
    if content is not None:
        Path(name).write_bytes(content)
    status, printed, messages = command(analysis, name)
    [message] = [line for line in messages.splitlines() if not line.endswith("...")]
    assert (status, printed) == (2, "") and name in message
    assert not Path(f"{analysis}-report").exists()


@pytest.mark.parametrize(
    ("study", "cause"),
    [
        ('analysis = "cluster"\nfiles = "a.csv"\nmetod = "pam"', "Did you mean 'method'"),
        ('analysis = "cluster"\nfiles = "a.csv"\nk = "many"', "--k is 'many'"),
        ('analysis = "cluster"', "at least one file"),
        ('files = "a.csv"', "needs a line analysis"),
        ('format = 2\nanalysis = "cluster"', "newer format"),
        ('files = "C:\\data"', "not valid TOML"),
    ],
)
def test_faults_in_a_study_file(table, command, study, cause):
    Path("study.toml").write_text(study)
    status, _, message = command("run", "study.toml")
    assert status == 2 and cause in message


@pytest.mark.parametrize("arguments", [["--k", "x"], ["--k", "0"], ["--colour"], ["--names", "x"]])
def test_faults_in_the_flags(table, command, arguments):
    status, _, message = command("cluster", table, *arguments)
    assert status == 2 and arguments[0] in message


def test_labels_and_profiles_join_despite_stripped_zeros(table):
    ids = pd.Series(range(40))
    labels = pd.DataFrame({"ID": ids, "Label": ["low"] * 24 + ["LOW"] + ["high"] * 15})
    result = textclust.cluster(table, k=2, labels=labels, profiles=labels.assign(age=ids))
    assert result.scores["accuracy"] == 1
    with pytest.raises(textclust.InputError, match="the id '0' is already"):
        textclust.cluster(table, labels=labels.assign(ID=0))


def test_check_does_not_call_answers_missing_while_it_asks_for_their_scale(table, command):
    table.write_text("course,year,Q1\nA,2023,1\nA,2023,4\nA,2023,5\n", encoding="utf-8")
    status, printed, error = command("check", table.name, "--as", "courses")
    assert status == 2
    assert "--answers 1..5" in error
    assert "no answers" not in printed


def test_check_writes_a_study_that_runs_and_never_replaces_one(table, command):
    status, printed, _ = command("check", table.name)
    assert status == 0 and "textclust cluster" in printed and "成绩" in printed
    assert textclust.run("study.toml").scores["k"] == 2
    Path("study.toml").write_text("mine")
    command("check", table.name)
    assert Path("study.toml").read_text() == "mine"


def test_templates_have_drop_downs_and_are_not_written_over(table, command):
    command("template", "--out", "blank")
    sheet = openpyxl.load_workbook("blank/evaluations.xlsx")["Data"]
    assert "list" in [rule.type for rule in sheet.data_validations.dataValidation]
    assert "has no rows" in command("courses", "blank/evaluations.xlsx")[2]
    Path("blank/evaluations.xlsx").write_text("filled in")
    command("template", "--out", "blank")
    assert Path("blank/evaluations.xlsx").read_text() == "filled in"


@pytest.mark.parametrize("analysis", ANALYSES)
def test_every_option_has_help_in_python_and_on_the_command_line(command, analysis):
    function, declared = getattr(textclust, analysis), ANALYSES[analysis].model_fields
    assert set(inspect.signature(function).parameters) == set(declared)
    assert all(field.description in function.__doc__ for field in declared.values())
    assert "--seed" in command(analysis, "--help")[1]


def test_help_loads_nothing_heavy():
    script = "from textclust.cli import main; main(['--help']); import sys; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script]).split()
    assert b"cyclopts" in loaded and not {b"pandas", b"numpy"} & set(loaded)


@pytest.mark.parametrize(("locale", "printed"), [("cp1252", "utf-8"), ("cp936", "cp936")])
def test_no_utf_8_locale_is_assumed_and_chinese_paths_are_printed(table, locale, printed):
    flags = ["-X", "warn_default_encoding", "-W", "error::EncodingWarning:textclust"]
    done = subprocess.run(
        [sys.executable, *flags, "-m", "textclust", "cluster", table, "--k=2", "--out", "报告"],
        env=os.environ | {"PYTHONIOENCODING": locale},
        capture_output=True,
    )
    assert done.returncode == 0 and len(members("报告")) == 40
    assert str(Path("报告").resolve()) in done.stdout.decode(printed)


def test_wildcards_that_the_shell_left_alone_are_expanded_in_files_only(table, command):
    rows, folder = pd.read_csv(table), Path("data [2024]")
    folder.mkdir()
    rows[:15].to_csv(folder / "a.csv", index=False)
    rows[15:].to_csv(folder / "b.csv", index=False)
    (folder / "~$a.csv").write_text("a lock", encoding="utf-8")
    labels = rows.iloc[:, :1].assign(label=["x"] * 25 + ["y"] * 15)
    labels.to_csv("labels.csv", index=False)
    pattern = folder.resolve() / "*.csv"
    assert command("cluster", pattern, "--labels", "lab?ls.*", "--names", "1=*.csv")[0] == 0
    result = textclust.load("cluster-report")
    assert len(result.members) == 40 and result.groups["name"][0] == "*.csv"
    assert result.scores["accuracy"] is not None
    assert "b.csv" in command("check", pattern)[1]
    status, _, message = command("cluster", "*.xlsx")
    assert status == 2 and "*.xlsx does not exist" in message


@pytest.mark.skipif(sys.platform == "win32", reason="Windows cannot send Ctrl-C to one process")
@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_ctrl_c_leaves_the_earlier_report(table, command, stop):
    command("cluster", table, "--k", 2)
    before = members("cluster-report")
    with subprocess.Popen(
        [sys.executable, "-m", "textclust", "cluster", table, "--k", "3", "--compare"],
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        process.stderr.readline()
        process.send_signal(stop)
        assert b"Traceback" not in process.stderr.read()
    assert process.returncode == 130 and members("cluster-report") == before


def test_saving_a_loaded_result_in_place_loses_nothing(table):
    textclust.cluster(table, k=2, figures="png", out="out")
    before = sorted(Path("out").rglob("*"))
    textclust.save(textclust.load("out"), "out")
    assert sorted(Path("out").rglob("*")) == before


def test_listed_names_stay_out_of_the_study_file(table):
    folder = copy_example("interviews", Path("example")).parent / "transcripts"
    first = min(folder.iterdir())
    first.rename(folder / f"Person Zyx{first.suffix}")
    listed = pd.DataFrame({"name": ["Zyx"], "pseudonym": ["A"]})
    files = sorted(folder.iterdir())
    textclust.interviews(files, pseudonyms=listed, names={"1": "On Zyx"}, model="none", out="out")
    assert "Zyx" not in Path("out/study.toml").read_text(encoding="utf-8")


def test_the_command_gives_pythons_result_and_imports_nothing_of_the_users(table):
    study = copy_example("interviews", Path("example"))
    Path("example/signal.py").write_text("raise SystemExit('imported')")
    arguments = ["interviews", "transcripts", "--model", "none", "--no-stability", "--out", "out"]
    done = subprocess.run(
        [sys.executable, "-P", "-m", "textclust", *arguments], cwd="example", capture_output=True
    )
    assert done.returncode == 0 and all(line.endswith(b"...") for line in done.stderr.splitlines())
    alone = textclust.interviews(study.parent / "transcripts", model="none", stability=False)
    assert textclust.load("example/out").members["group"].equals(alone.members["group"])
    assert Path("example/out/report.html").read_bytes().count(b"<svg") == len(alone.charts)
