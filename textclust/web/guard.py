"""Keeps other sites, and other users of this computer, away from the data."""

import secrets
from dataclasses import dataclass

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

LOOPBACK = "127.0.0.1"
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data:;"
        " base-uri 'none'; form-action 'self'; frame-ancestors 'self'"
    ),
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}


@dataclass(frozen=True)
class Guard:
    """The secret is in the path and not in a cookie, which every other port would be sent too."""

    app: ASGIApp
    port: int
    secret: str

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_guarded(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        app = self.app
        if scope["type"] != "lifespan" and not self._admits(scope):
            app = PlainTextResponse(
                "Open the whole address that textclust showed when it started.", 403
            )
        await app(scope, receive, send_guarded)

    def _admits(self, scope: Scope) -> bool:
        headers = Headers(scope=scope)
        host = headers.get("host")
        offered = scope["path"].removeprefix("/").partition("/")[0]
        return (
            host in (f"{LOOPBACK}:{self.port}", f"localhost:{self.port}")
            and headers.get("origin") in (None, f"http://{host}")
            and secrets.compare_digest(offered.encode(), self.secret.encode())
        )
