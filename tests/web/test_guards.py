import asyncio
import json
import signal
import sys
import time
from contextlib import suppress
from pathlib import Path
from urllib.parse import urlsplit

import httpx
import psutil
import pytest

from textclust.analyses import ANALYSES
from textclust.errors import InputError
from textclust.web import desk as desks

TABLE = "id,x\n" + "".join(f"r{row},{row % 2 * 9 + row / 50}\n" for row in range(20))


def client_of(served):
    return httpx.Client(base_url=served.address, trust_env=False, timeout=120)


@pytest.fixture
def client(served):
    with client_of(served) as opened:
        yield opened


def desk_with_table(client, analysis="cluster", name="a.csv"):
    desk = "desks/" + client.post(f"{analysis}/desks").json()["desk"]
    client.put(f"{desk}/files/files", params={"name": name}, content=TABLE)
    return desk


def outcome(response):
    return json.loads(response.text.splitlines()[-1])


def test_it_listens_on_loopback_only(served):
    sockets = psutil.Process(served.process.pid).net_connections()
    assert [s.laddr.ip for s in sockets if s.status == psutil.CONN_LISTEN] == ["127.0.0.1"]


def test_secret_host_and_origin(served, client):
    root = f"http://{urlsplit(served.address).netloc}"
    assert client.get("").status_code == 200
    assert client.post("cluster/desks", headers={"Origin": root}).status_code == 200
    refused = [
        client.get(f"{root}/"),
        client.get(f"{root}/guess/static/form.js"),
        client.get("", headers={"Host": "example.org"}),
        client.post("cluster/desks", headers={"Origin": "http://example.org"}),
        client.post("cluster/desks", headers={"Origin": "null"}),
    ]
    assert [response.status_code for response in refused] == [403] * 5


@pytest.mark.parametrize(
    "name", ["../../../../out.csv", "..\\..\\out.csv", "{folder}/out.csv", ".."]
)
def test_a_file_name_is_not_a_path(served, client, tmp_path, name):
    before = set(served.temporary.rglob("*"))
    desk = desk_with_table(client, name=name.format(folder=tmp_path))
    [kept] = [path for path in set(served.temporary.rglob("*")) - before if path.is_file()]
    assert kept.parent.parent.name == Path(desk).name and not list(tmp_path.iterdir())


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
def test_no_field_takes_a_path(client, tmp_path, analysis, field):
    response = client.post(f"{desk_with_table(client, analysis)}/job", json={field: str(tmp_path)})
    assert response.status_code == 400 and "no field" in response.text


def test_only_a_reports_own_files_are_served(client):
    desk = desk_with_table(client)
    report = outcome(client.post(f"{desk}/job?run", json={}))["report"]
    assert client.get(f"{desk}/{report}/result.json").status_code == 200
    assert client.get(f"{desk}/{report}/%2e%2e/upload-1/a.csv").status_code == 404


def test_the_upload_limit(tmp_path, monkeypatch):
    async def endless():
        while True:
            yield b"x" * 100

    monkeypatch.setattr(desks, "MOST_UPLOAD_BYTES", 1000)
    desk = desks.Desk(ANALYSES["cluster"], tmp_path)
    with pytest.raises(InputError, match="takes files of up to"):
        asyncio.run(desk.receive("files", "a.csv", endless()))
    assert not list(tmp_path.iterdir())


def kill_and_await(process):
    """A killed process still counts as running until its last thread is gone."""
    process.kill()
    with suppress(psutil.NoSuchProcess):
        while process.status() != psutil.STATUS_ZOMBIE or process.num_threads() > 1:
            time.sleep(0.01)


def test_a_run_that_crashes_leaves_the_page_working(served, client):
    desk = desk_with_table(client)
    with client.stream("POST", f"{desk}/job?run", json={}) as response:
        lines = response.iter_lines()
        next(lines)
        for worker in psutil.Process(served.process.pid).children():
            kill_and_await(worker)
        assert "stopped unexpectedly" in list(lines)[-1]
    assert "report" in outcome(client.post(f"{desk}/job?run", json={}))


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no such signals")
@pytest.mark.parametrize("stop", ["SIGINT", "SIGTERM", "SIGHUP"])
def test_uploads_are_private_and_deleted_when_it_stops(serving, stop):
    with serving() as served, client_of(served) as client:
        desk_with_table(client)
        [folder] = served.temporary.iterdir()
        assert list(folder.rglob("a.csv")) and not folder.stat().st_mode & 0o077
        served.process.send_signal(getattr(signal, stop))
        assert served.process.wait(60) == 0 and not folder.exists()
