"""Model downloads, from a stand-in for a mirror and through stand-ins for proxies."""

import hashlib
import os
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from huggingface_hub import constants

from tests.interviews.test_model_kinds import put, tiny  # noqa: F401
from textclust import InputError, progress
from textclust.text import hub, models
from textclust.text.encoder import Encoder

MODEL, COMMIT, NEWEST = "some/model", "a" * 40, "b" * 40


class Mirror(BaseHTTPRequestHandler):
    """Serves the files of a folder. It answers a proxy's requests, with whole addresses, alike."""

    def do_HEAD(self):
        server, asked = self.server, self.headers.get("Range")
        server.requests.append((self.command, self.path, asked, self.headers.get("Authorization")))
        file = server.folder / self.path.partition("/resolve/")[2].partition("/")[2]
        if not file.is_file():
            self.send_error(404)
            return b""
        start = int(asked[6:-1]) if asked and server.has_ranges else 0
        body = file.read_bytes()[start:]
        self.send_response((206 if body else 416) if start else 200)
        self.send_header("Content-Length", len(body))
        self.send_header("X-Repo-Commit", NEWEST)
        # The hub's own client would follow these to other storage.
        self.send_header("X-Xet-Hash", "c" * 64)
        self.send_header("X-Xet-Refresh-Route", f"{server.address}/xet-token")
        self.end_headers()
        return body[: max(server.breaks_at - start, 0)][: server.per_request]

    def do_GET(self):
        self.wfile.write(self.do_HEAD())

    def log_message(self, *_):
        pass


class SocksProxy(Mirror):
    def handle(self):
        self.rfile.read(self.rfile.read(2)[1])
        self.wfile.write(b"\5\0")
        self.rfile.read(10)  # The request to connect to an IPv4 address.
        self.wfile.write(b"\5\0\0\1" + bytes(6))
        super().handle()


@pytest.fixture
def serve(tiny, tmp_path):  # noqa: F811
    tiny("bert", ("Pooling", {"pooling_mode": "cls"}))
    servers = []

    def serve(handler):
        server = ThreadingHTTPServer(("127.0.0.1", 0), handler)
        vars(server).update(folder=tmp_path, requests=[], has_ranges=True, per_request=None)
        server.breaks_at, server.address = 2**30, f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        servers.append(server)
        return server

    yield serve
    for server in servers:
        server.shutdown()
        server.server_close()


@pytest.fixture
def mirror(serve, tmp_path, monkeypatch):
    server = serve(Mirror)
    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)
    template = server.address + "/{repo_id}/resolve/{revision}/{filename}"
    monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", template)
    monkeypatch.setattr(constants, "HF_HUB_CACHE", tmp_path / "hub")
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", False)
    monkeypatch.setenv("HF_TOKEN", "made-up")
    monkeypatch.setattr(hub, "sleep", lambda _: None)
    digest = hashlib.sha256((tmp_path / hub.WEIGHTS).read_bytes()).hexdigest()
    monkeypatch.setitem(models.PINS, MODEL, (COMMIT, digest))
    return server


def steps_of(model=MODEL):
    steps = []
    with progress.listening(lambda step, _: steps.append(step.split()[0])):
        models.prepared(model)
    return list(dict.fromkeys(steps))


def ranges(server):
    return [asked for _, path, asked, _ in server.requests if path.endswith(hub.WEIGHTS)]


def test_a_pinned_model_comes_once_from_its_commit_and_without_the_users_token(mirror, tmp_path):
    assert steps_of() == ["Downloading", "Preparing"]
    assert {(path.split("/")[4], token) for _, path, _, token in mirror.requests} == {
        (COMMIT, None)
    }
    mirror.requests.clear()
    assert steps_of() == mirror.requests == []
    assert (Encoder(MODEL)(["a b"]) == Encoder(str(tmp_path))(["a b"])).all()
    assert not list((tmp_path / "cache").rglob("*.safetensors*"))


def test_every_default_model_is_pinned():
    assert {models.ENGLISH, models.MULTILINGUAL, models.LARGE_ENGLISH} <= set(models.PINS)


def test_hf_endpoint_gets_every_request_and_another_model_comes_from_one_commit(mirror, tmp_path):
    settings = {name: value for name, value in os.environ.items() if not name.startswith("HF_")}
    settings |= {"HF_HOME": str(tmp_path / "home"), "HF_ENDPOINT": mirror.address}
    script = "from textclust.text.models import prepared; prepared('other/model')"
    subprocess.run([sys.executable, "-c", script], env=settings, check=True)
    files = [*models.FILES, "modules.json", "Pooling/config.json"]
    assert [path for method, path, *_ in mirror.requests if method == "GET"] == [
        f"/other/model/resolve/{NEWEST}/{file}" for file in files
    ]


@pytest.mark.parametrize("has_ranges", [True, False])
def test_a_broken_download_says_what_to_do_and_goes_on_in_the_next_run(mirror, has_ranges):
    mirror.breaks_at, mirror.has_ranges = 20_000, has_ranges
    with pytest.raises(InputError, match=r"(?s)--model none.*--model FOLDER.*HF_ENDPOINT"):
        steps_of()
    mirror.breaks_at, mirror.requests = 2**30, []
    steps_of()
    assert ranges(mirror) == ["bytes=19999-"]
    assert not any(path.endswith("tokenizer.json") for _, path, *_ in mirror.requests)


def test_a_connection_that_keeps_dropping_is_resumed_within_the_run(mirror):
    mirror.per_request = 5_000
    steps_of()
    assert ranges(mirror)[:3] == [None, "bytes=4999-", "bytes=9998-"]
    assert len(ranges(mirror)) > 2 * hub.ATTEMPTS


def test_a_part_that_is_longer_than_the_file_is_started_again(mirror, tmp_path):
    part = tmp_path / "parts" / NEWEST[:12] / "config.json.part"
    part.parent.mkdir(parents=True)
    part.write_bytes(bytes(9000))
    fetched = hub.HubModel("other/model", tmp_path / "parts").fetch("config.json")
    assert fetched.read_bytes() == (tmp_path / "config.json").read_bytes()


@pytest.mark.parametrize(("file", "cause"), [(hub.WEIGHTS, "other content"), (hub.CONFIG, "damag")])
def test_wrong_content_is_refused_and_not_kept(mirror, tmp_path, file, cause):
    right = (tmp_path / file).read_bytes()
    (tmp_path / file).write_text("<html>Sign in to use this network</html>")
    with pytest.raises(InputError, match=cause):
        steps_of()
    (tmp_path / file).write_bytes(right)
    assert steps_of() == ["Downloading", "Preparing"]


def test_a_model_cannot_name_a_file_outside_its_folder(mirror, tmp_path):
    put(tmp_path, "modules.json", [{"type": "Pooling", "path": "../other"}])
    with pytest.raises(InputError, match="outside its own folder"):
        steps_of()


def test_files_in_the_hubs_cache_are_not_downloaded(mirror, tmp_path, monkeypatch):
    snapshot = tmp_path / "hub" / "models--some--model" / "snapshots" / COMMIT
    (snapshot / "Pooling").mkdir(parents=True)
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", True)
    steps = []
    with progress.listening(lambda *step: steps.append(step)):
        with pytest.raises(InputError, match="HF_HUB_OFFLINE"):
            models.prepared(MODEL)
        assert not steps
    for file in [*models.FILES, "modules.json", "Pooling/config.json"]:
        (snapshot / file).write_bytes((tmp_path / file).read_bytes())
    assert steps_of() == ["Preparing"] and not mirror.requests


def test_two_runs_at_once_download_once(mirror):
    with ThreadPoolExecutor(2) as pool:
        list(pool.map(models.prepared, [MODEL] * 2))
    assert ranges(mirror) == [None]


@pytest.mark.parametrize(
    ("variable", "scheme", "handler"),
    [
        ("HTTP_PROXY", "http://", Mirror),
        ("HTTP_PROXY", "", Mirror),
        ("ALL_PROXY", "socks5://", SocksProxy),
        ("ALL_PROXY", "socks://", SocksProxy),
    ],
)
def test_a_proxy_is_used_unless_the_host_is_exempt(
    mirror, serve, monkeypatch, variable, scheme, handler
):
    proxy = serve(handler)
    monkeypatch.setenv(variable, f"{scheme}127.0.0.1:{proxy.server_port}")
    steps_of()
    assert proxy.requests and not mirror.requests
    proxy.requests.clear()
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    steps_of("other/model")
    assert mirror.requests and not proxy.requests


def test_a_silent_proxy_is_named_without_its_password(mirror, serve, monkeypatch):
    proxy = serve(type("Silent", (Mirror,), {"handle": lambda _: None}))
    monkeypatch.setenv("HTTP_PROXY", f"http://user:secret@127.0.0.1:{proxy.server_port}")
    with pytest.raises(InputError, match=r"through the proxy 127\.0\.0\.1") as refusal:
        steps_of()
    assert "secret" not in str(refusal.value)
