"""Downloading a model's files from Hugging Face, or from the mirror that `HF_ENDPOINT` names.

`hf_hub_download` is not used because it starts an interrupted file again in the next run, and
fetches large files from Hugging Face's own storage even when a mirror is set.
"""

import hashlib
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from http import HTTPStatus
from pathlib import Path, PureWindowsPath
from time import sleep
from urllib.request import getproxies, proxy_bypass

import httpx2
from huggingface_hub import constants, get_token, hf_hub_url, try_to_load_from_cache

from textclust.progress import announce

CONFIG, WEIGHTS = "config.json", "model.safetensors"
ATTEMPTS = 3
"""How many tries in a row may bring no new byte."""
LONGEST_WAIT = 2_000_000
"""Seconds. Windows' sockets refuse a longer timeout, which users set to mean none."""


class DownloadError(Exception):
    """A file could not be fetched. The message is the cause, to go inside a sentence."""


@dataclass(frozen=True)
class Pin:
    """A model's commit on the hub, and the SHA-256 of its weights there."""

    revision: str
    sha256: str


@dataclass
class HubModel:
    """The files of one revision of a model. Without a pin, that is the newest."""

    name: str
    folder: Path
    """Where downloads are kept, whole or not. Only one process may use it at a time."""
    pin: Pin | None = None

    def fetch(self, file: str) -> Path | None:
        """Return the file's path, downloading it if need be, or None if the model has none."""
        # The model's own files name further ones.
        if PureWindowsPath(file).anchor or ".." in PureWindowsPath(file).parts:
            raise DownloadError(f"it names the file {file}, outside its own folder")
        if cached := try_to_load_from_cache(self.name, file, revision=self.revision):
            return Path(cached) if isinstance(cached, str) else None
        path = self.folder / self.revision[:12] / file
        return path if path.is_file() or self._download(file, path) else None

    @cached_property
    def revision(self) -> str:
        """The commit that all files come from, so that no file mixes two."""
        if self.pin:
            return self.pin.revision
        if isinstance(cached := try_to_load_from_cache(self.name, CONFIG), str):
            return Path(cached).parent.name
        with self._request("HEAD", CONFIG, "main") as response:
            commit = [*response.history, response][0].headers.get("X-Repo-Commit", "")
        return commit if commit.isalnum() else "main"

    def _download(self, file: str, path: Path) -> bool:
        """Download to `path`, going on from any earlier part. Return whether the file exists."""
        part = path.with_name(f"{path.name}.part")
        part.parent.mkdir(parents=True, exist_ok=True)
        part.touch()
        failures, most = 0, part.stat().st_size
        while True:
            try:
                if not self._append(file, part):
                    return False
                break
            except DownloadError:
                failures = 0 if part.stat().st_size > most else failures + 1
                most = max(most, part.stat().st_size)
                if failures == ATTEMPTS or constants.is_offline_mode():
                    raise
                sleep(failures)
        if self.pin and file == WEIGHTS and _sha256(part) != self.pin.sha256:
            shutil.rmtree(self.folder)  # The other files came from the same source.
            raise DownloadError(f"{file} arrived with other content than was published")
        part.replace(path)
        return True

    def _append(self, file: str, part: Path) -> bool:
        """Add to `part` what one request brings. Return whether the file exists."""
        # The last byte is asked for again, as a range that starts at the file's end is an error.
        start = max(part.stat().st_size - 1, 0)
        with self._request("GET", file, self.revision, start) as response, part.open("r+b") as out:
            if response.status_code == HTTPStatus.NOT_FOUND:
                return False
            if response.status_code == HTTPStatus.REQUESTED_RANGE_NOT_SATISFIABLE:
                out.truncate(0)
                raise DownloadError(f"the server cannot go on with {file}")
            if response.status_code != HTTPStatus.PARTIAL_CONTENT:
                start = 0
            out.truncate(out.seek(start))
            rest = int(response.headers.get("Content-Length", 0))
            step, shown = f"Downloading {self.name} (once)", None
            announce(step)
            for chunk in response.iter_bytes():
                out.write(chunk)
                if rest and (percent := 100 * out.tell() // (start + rest)) != shown:
                    announce(step, min(percent, 100) / 100)
                    shown = percent
        return True

    @contextmanager
    def _request(
        self, method: str, file: str, revision: str, start: int = 0
    ) -> Iterator[httpx2.Response]:
        """Yield a response that is a success, a 404 or a 416. All else raises `DownloadError`."""
        if constants.is_offline_mode():
            raise DownloadError("HF_HUB_OFFLINE is set")
        headers = {"Accept-Encoding": "identity"} | ({"Range": f"bytes={start}-"} if start else {})
        if not self.pin and (token := get_token()):  # The pinned models are public.
            headers["Authorization"] = f"Bearer {token}"
        patience = constants.HF_HUB_DOWNLOAD_TIMEOUT, constants.HF_HUB_ETAG_TIMEOUT
        client = httpx2.Client(
            transport=_SystemProxies(),
            follow_redirects=True,
            timeout=min(max(patience), LONGEST_WAIT),
        )
        try:
            url = httpx2.URL(hf_hub_url(self.name, file, revision=revision))
            with client, client.stream(method, url, headers=headers) as response:
                if not response.is_success and response.status_code not in (404, 416):
                    status = f"{response.status_code} {response.reason_phrase}"
                    raise DownloadError(f"{response.url.host} answered {status}")
                yield response
        except (httpx2.HTTPError, httpx2.InvalidURL, ValueError) as error:
            raise DownloadError(str(error).strip().partition("\n")[0] or repr(error)) from error


class _SystemProxies(httpx2.BaseTransport):
    """Sends each request through the proxy that the environment or the system sets for its host.

    httpx2's own choice fails outright on `ALL_PROXY=socks://...`, which Linux desktops set.
    """

    def __init__(self) -> None:
        self._transports: list[httpx2.HTTPTransport] = []

    def handle_request(self, request: httpx2.Request) -> httpx2.Response:
        proxies = {} if proxy_bypass(request.url.host) else getproxies()
        if proxy := proxies.get(request.url.scheme) or proxies.get("all"):
            proxy = proxy.replace("socks://", "socks5://") if "://" in proxy else f"http://{proxy}"
        self._transports.append(httpx2.HTTPTransport(proxy=proxy or None))
        try:
            return self._transports[-1].handle_request(request)
        except httpx2.TransportError as error:
            way = f" through the proxy {httpx2.URL(proxy).host}" if proxy else ""
            raise DownloadError(f"no answer from {request.url.host}{way}: {error}") from error

    def close(self) -> None:
        for transport in self._transports:
            transport.close()


def _sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
