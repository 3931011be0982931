"""The page's addresses."""

import inspect
import secrets
from dataclasses import asdict
from pathlib import Path
from typing import Any

from jinja2 import ChoiceLoader, Environment, PackageLoader
from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import HTMLResponse, JSONResponse, Response, StreamingResponse
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles

from textclust.analyses import ANALYSES
from textclust.errors import InputError
from textclust.options import Options
from textclust.study.examples import with_examples
from textclust.study.settings import settings_of
from textclust.web.desk import MOST_UPLOAD_BYTES, Desk, check_upload
from textclust.web.workers import Workers

_PAGES = Environment(
    loader=ChoiceLoader([PackageLoader("textclust.web"), PackageLoader("textclust.report")]),
    autoescape=True,
    trim_blocks=True,
)


def application(folder: Path, workers: Workers, secret: str) -> Starlette:
    routes = [
        Route("/", home),
        Mount("/static", StaticFiles(packages=[("textclust.web", "static")])),
        Route("/{analysis}", form),
        Route("/{analysis}/desks", open_desk, methods=["POST"]),
        Route("/desks/{desk}/files", files),
        Route("/desks/{desk}/files/{option}", files, methods=["PUT", "DELETE"]),
        Route("/desks/{desk}/job", job, methods=["POST", "DELETE"]),
        Route("/desks/{desk}/report-{number:int}/{name:path}", report_file),
    ]
    handlers: dict[Any, Any] = {InputError: refusal, OSError: refusal}
    app = Starlette(routes=[Mount(f"/{secret}", routes=routes)], exception_handlers=handlers)
    app.state.folder, app.state.workers, app.state.desks = folder, workers, {}
    return app


def _page(name: str, **context: Any) -> Response:
    page = _PAGES.get_template(name)
    return HTMLResponse(page.render(examples=with_examples(), about=inspect.getdoc, **context))


def _found(known: dict[str, Any], name: str, otherwise: str) -> Any:
    if name not in known:
        raise HTTPException(404, otherwise)
    return known[name]


def _analysis(request: Request) -> type[Options]:
    return _found(ANALYSES, request.path_params["analysis"], "There is no such analysis.")


def _desk(request: Request) -> Desk:
    return _found(request.app.state.desks, request.path_params["desk"], "These uploads are gone.")


def home(request: Request) -> Response:
    return _page("home.html", analyses=ANALYSES.values())


def form(request: Request) -> Response:
    analysis = _analysis(request)
    settings = [setting for setting in settings_of(analysis) if setting.is_on_page]
    return _page("form.html", analysis=analysis, settings=settings, most_bytes=MOST_UPLOAD_BYTES)


def open_desk(request: Request) -> Response:
    name = secrets.token_hex(8)
    desk = request.app.state.desks[name] = Desk(_analysis(request), request.app.state.folder / name)
    values = desk.load_example() if "example" in request.query_params else {}
    return JSONResponse({"desk": name, "values": values})


async def files(request: Request) -> Response:
    desk, option = _desk(request), request.path_params.get("option", "")
    name = request.query_params.get("name", "")
    if request.method == "PUT":
        check_upload(int(request.headers.get("content-length", 0)), option)
        await desk.receive(option, name, request.stream())
    elif request.method == "DELETE":
        desk.remove(option, name)
    return JSONResponse(desk.listing())


async def job(request: Request) -> Response:
    """A tab has one job at a time: a preview, or with `?run` the analysis."""
    desk = _desk(request)
    values = desk.values(await request.json()) if request.method == "POST" else None
    desk.stop()
    if values is None:
        return JSONResponse({})
    out = desk.new_folder("report") if "run" in request.query_params else None
    desk.worker = worker = request.app.state.workers.take()
    events = worker.events({"analysis": desk.analysis.analysis, "values": values, "out": out})
    return StreamingResponse(events, media_type="application/x-ndjson")


async def report_file(request: Request) -> Response:
    folder = _desk(request).folder / f"report-{request.path_params['number']}"
    # StaticFiles keeps the path inside its folder.
    report = StaticFiles(directory=folder, check_dir=False)
    return await report.get_response(request.path_params["name"], request.scope)


def refusal(request: Request, error: Exception) -> Response:
    if not isinstance(error, InputError):
        error = InputError(f"The file could not be kept: {getattr(error, 'strerror', error)}.")
    return JSONResponse({"faults": [asdict(fault) for fault in error.faults]}, 400)
