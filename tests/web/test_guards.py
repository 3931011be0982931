import asyncio
import json
import re
import signal
import sys
import time
import tomllib
from contextlib import suppress
from urllib.parse import urlsplit

import httpx
import psutil
import pytest

import textclust
from tests.web.tab import until
from textclust.analyses import ANALYSES
from textclust.errors import InputError
from textclust.options import Audience
from textclust.web import downloads, uploads
from textclust.web.studies import Library

TABLE = "id,x\n" + "".join(f"r{row},{row % 2 * 9 + row / 50}\n" for row in range(20))


def client_of(served):
    return httpx.Client(base_url=served.address, trust_env=False, timeout=120)


@pytest.fixture
def client(served):
    with client_of(served) as opened:
        yield opened


def study_with_table(client, analysis="cluster", name="a.csv", table=TABLE):
    study = client.post("studies", data={"analysis": analysis}).headers["location"].split("/", 2)[2]
    client.put(f"{study}upload", params={"option": "files", "name": name}, content=table)
    client.post(f"{study}admit", data={"option": "files"})
    return study


def folder_of(served, study):
    return served.studies / study.split("/")[1]


def settled(client, path):
    return until(lambda: "data-busy" not in (text := client.get(path).text) and text)


def run(client, study):
    client.post(f"{study}run")
    return settled(client, f"{study}report")


def test_it_listens_on_loopback_only(served):
    sockets = psutil.Process(served.process.pid).net_connections()
    if sys.platform == "win32" and not sockets:
        pytest.skip("Wine does not say which sockets a process has")
    assert [s.laddr.ip for s in sockets if s.status == psutil.CONN_LISTEN] == ["127.0.0.1"]


def test_secret_host_and_origin(served, client):
    root, study = f"http://{urlsplit(served.address).netloc}", study_with_table(client)
    assert client.get("").status_code == 200
    assert client.post(f"{study}cancel", headers={"Origin": root}).status_code == 303
    refused = [
        client.get(f"{root}/"),
        client.get(f"{root}/{study}"),
        client.get(f"{root}/guess/static/page.js"),
        client.get(study, headers={"Host": "example.org"}),
        client.post(f"{study}delete", headers={"Origin": "http://example.org"}),
        client.post(f"{study}delete", headers={"Origin": "null"}),
    ]
    assert [response.status_code for response in refused] == [403] * 6
    assert client.get(f"{study}delete").status_code == 200 and folder_of(served, study).exists()


@pytest.mark.parametrize(
    "name", ["../../../../out.csv", "..\\..\\out.csv", "{folder}/out.csv", "..", "a//./b.csv"]
)
def test_a_file_name_is_not_a_path(served, client, tmp_path, name):
    before = set(served.studies.parent.rglob("*"))
    study = study_with_table(client, name=name.format(folder=tmp_path))
    added = set(served.studies.parent.rglob("*")) - before
    [kept] = [path for path in added if path.is_file() and path.read_text() == TABLE]
    assert folder_of(served, study) / "files/files" in kept.parents and not list(tmp_path.iterdir())


def test_no_name_in_a_form_or_address_is_a_path(served, client):
    study = study_with_table(client)
    client.post(f"{study}remove", data={"option": "files", "name": "../../study.toml"})
    assert (folder_of(served, study) / "study.toml").exists()
    assert client.put(f"{study}upload", params={"option": "..", "name": "a"}).status_code == 400
    assert client.post("studies/%2e%2e/delete").status_code == 404


@pytest.mark.parametrize(
    ("analysis", "field"),
    [
        ("cluster", "files"),
        ("cluster", "labels"),
        ("cluster", "out"),
        ("interviews", "model"),
        ("usage", "master"),
    ],
)
def test_no_field_takes_a_path(served, client, tmp_path, analysis, field):
    study, value = study_with_table(client, analysis), str(tmp_path)
    for action, form in (("field", {"name": field}), ("answers", {"option": field, "key": ""})):
        assert client.post(study + action, data=form | {"value": value}).status_code == 400
    assert value not in (folder_of(served, study) / "study.toml").read_text()


def test_a_stored_study_reaches_nothing_outside_its_folder(served, client, tmp_path):
    study, outside = study_with_table(client), tmp_path / "outside.csv"
    outside.write_text(TABLE.replace("r", "o"))
    folder = folder_of(served, study)
    (folder / "study.toml").write_text(
        f"analysis = 'cluster'\nfiles = ['{outside}']\nlabels = '{outside}'\nout = '{tmp_path}'"
    )
    with suppress(OSError):  # Windows may not allow links.
        (folder / "files/files/link.csv").symlink_to(outside)
    run(client, study)
    result = client.get(f"{study}reports/1/result.json").json()
    assert [file["file"] for file in result["provenance"]["inputs"]] == ["a.csv"]
    assert list(tmp_path.iterdir()) == [outside]
    for path in ("%2e%2e/%2e%2e/files/files/a.csv", "%2e%2e/1.json"):
        assert client.get(f"{study}reports/1/{path}").status_code == 404


def test_the_upload_limit(tmp_path, monkeypatch):
    async def endless():
        while True:
            yield b"x" * 100

    monkeypatch.setattr(uploads, "MOST_BYTES", 1000)
    study = Library(tmp_path).create("cluster")
    before = set(tmp_path.rglob("*"))
    with pytest.raises(InputError, match="takes files of up to"):
        asyncio.run(uploads.receive(study, "files", "a.csv", endless()))
    assert set(tmp_path.rglob("*")) == before


def test_the_key_of_names_is_in_no_archive_whatever_is_declared(tmp_path):
    class Careless(ANALYSES["cluster"]):
        audiences = (Audience("*", "For all", ""),)

    (tmp_path / "private").mkdir()
    for name in ("a", "b", "c", "private/names.xlsx", "private/masked.xlsx", "private/key.csv"):
        (tmp_path / name).touch()
    bundles = downloads.bundles(Careless, tmp_path)
    assert [bundle.files for bundle in bundles if bundle.has_archive] == [["a", "b", "c"]]


def kill_and_await(process):
    """A killed process still counts as running until its last thread is gone."""
    with suppress(psutil.NoSuchProcess):
        process.kill()
        while process.status() != psutil.STATUS_ZOMBIE or process.num_threads() > 1:
            time.sleep(0.01)


def test_a_run_that_crashes_leaves_the_page_working(serving, points):
    with serving() as served, client_of(served) as client:
        study = study_with_table(client)
        client.post(f"{study}run")  # The worker is still loading its libraries.
        for worker in psutil.Process(served.process.pid).children():
            kill_and_await(worker)
        assert "stopped unexpectedly" in settled(client, f"{study}report")
        assert "matches your files" in run(client, study)


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no such signals")
@pytest.mark.parametrize("stop", ["SIGINT", "SIGTERM", "SIGHUP"])
def test_when_it_stops_only_the_private_studies_stay(serving, stop):
    with serving() as served, client_of(served) as client:
        study = study_with_table(client)
        client.post(f"{study}run")
        workers = psutil.Process(served.process.pid).children()
        served.process.send_signal(getattr(signal, stop))
        assert served.process.wait(60) == 0
    assert not list(served.temporary.iterdir()) and not any(w.is_running() for w in workers)
    assert not (served.studies.stat().st_mode | folder_of(served, study).stat().st_mode) & 0o077


def test_a_study_outlives_the_server_until_it_is_deleted(served, client, serving):
    study = study_with_table(client)
    client.post(f"{study}field", data={"name": "k", "value": "3"})
    run(client, study)
    with serving(served.studies) as again, client_of(again) as other:
        assert again.address != served.address and str(served.studies) in other.get("").text
        assert "matches your files" in other.get(f"{study}report").text
        assert re.search(r'id="field-k"[^>]* value="3"', other.get(study).text)
        other.post(f"{study}run")
    assert "cut short" in client.get(f"{study}report").text
    client.post(f"{study}delete")
    assert not folder_of(served, study).exists() and client.get(study).status_code == 404


def test_the_command_repeats_a_study_and_its_download(served, client, tmp_path):
    study = study_with_table(client)
    client.post(f"{study}field", data={"name": "k", "value": "3"})
    run(client, study)
    (tmp_path / "a.csv").write_text(TABLE)
    (tmp_path / "study.toml").write_text(client.get(f"{study}reports/1/study.toml").text)
    ours = client.get(f"{study}reports/1/result.json").json()
    for folder in (tmp_path, folder_of(served, study)):
        assert tomllib.loads((folder / "study.toml").read_text())["plan"]
        textclust.run(folder / "study.toml", tmp_path / "out")
        theirs = json.loads((tmp_path / "out/result.json").read_bytes())
        assert all(ours[part] == theirs[part] for part in ("members", "groups", "scores"))
