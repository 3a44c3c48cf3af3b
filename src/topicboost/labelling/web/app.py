"""The routes: the page's files, its actions, uploads and downloads."""

import tempfile
from collections.abc import Callable
from importlib.resources import files
from itertools import count
from pathlib import Path
from typing import Any

from fastapi import APIRouter, FastAPI, Request, Response
from starlette.concurrency import run_in_threadpool

from topicboost.atomic import as_output_error
from topicboost.labelling.files import MOST_BYTES, TOO_LARGE
from topicboost.labelling.project import LabellingProject
from topicboost.labelling.web.access import Access, SecretGuard
from topicboost.labelling.web.actions import ACTIONS
from topicboost.report import rendering
from topicboost.server.guard import LoopbackGuard
from topicboost.server.reading import parse, read_body
from topicboost.server.responses import RefusingRoute, json_response, refusal

_MOST_ACTION_BYTES = 1_000_000
_MEDIA_TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}
_DOWNLOADS: dict[str, Callable[[LabellingProject, Path], None]] = {
    "labelled.xlsx": LabellingProject.export,
    "labelled.csv": LabellingProject.export,
    "model.topicboost": LabellingProject.save_model,
    "report.html": LabellingProject.write_report,
}
_OTHER_TAB = "Not saved: this project is now open in another tab."


def build_app(project: LabellingProject, access: Access) -> FastAPI:
    """The application, all of whose paths start with the secret."""
    router = APIRouter(prefix=f"/{access.secret}", route_class=RefusingRoute)
    static = [*(files(__package__) / "static").iterdir(), rendering.STATIC / "base.css"]
    assets = {file.name: file.read_bytes() for file in static if Path(file.name).suffix in _MEDIA_TYPES}
    serials = count()

    def is_active(request: Request) -> bool:
        return access.tab is not None and request.headers.get("x-tab") == access.tab

    async def reply(request: Request, work: Callable[[], Any]) -> Response:
        def run() -> dict[str, Any]:
            result = _plain(work())
            with project._store.lock:  # The serial lets the page drop a state that arrives late.
                return {"result": result, "state": {**_state(project), "serial": next(serials)}}

        return json_response(await run_in_threadpool(run) | {"active": is_active(request)})

    @router.get("/")
    @router.get("/{name}")
    async def asset(name: str = "index.html") -> Response:
        if name not in assets:
            return refusal("There is no such file.", 404)
        return Response(assets[name], media_type=_MEDIA_TYPES[Path(name).suffix])

    @router.post("/api/claim")
    async def claim(request: Request) -> Response:
        access.tab = request.headers.get("x-tab")
        return await reply(request, lambda: None)

    @router.post("/api/add-file")
    async def add_file(request: Request, name: str) -> Response:
        content = bytes(await read_body(request, MOST_BYTES, TOO_LARGE))
        if not is_active(request):
            return refusal(_OTHER_TAB, 409)
        return await reply(request, lambda: project.files._add(name, content))

    @router.post("/api/{name}")
    async def act(request: Request, name: str) -> Response:
        if name not in ACTIONS:
            return refusal("There is no such action.", 404)
        action = parse(await read_body(request, _MOST_ACTION_BYTES), ACTIONS[name])
        if action.changes and not is_active(request):
            return refusal(_OTHER_TAB, 409)
        return await reply(request, lambda: action.run(project))

    @router.get("/download/{name}")
    def download(name: str) -> Response:
        if name not in _DOWNLOADS:
            return refusal("There is no such download.", 404)
        with as_output_error("the download"), tempfile.TemporaryDirectory() as folder:
            _DOWNLOADS[name](project, Path(folder, name))
            return Response(Path(folder, name).read_bytes(), media_type="application/octet-stream")

    app = FastAPI(openapi_url=None)
    app.include_router(router)
    app.add_middleware(SecretGuard, access=access)
    app.add_middleware(LoopbackGuard)
    return app


def _state(project: LabellingProject) -> dict[str, Any]:
    """All that the page shows on every screen."""
    workspace, status = project._workspace, project.status()
    keywords = {own["name"]: own["keywords"] for own in project.categories._standing().values()}
    return {
        **_plain(status),
        "categories": [
            {"name": name, "keywords": keywords[name], "count": rows} for name, rows in status.counts.items()
        ],
        "counts": None,
        "multilabel": project.multilabel,
        "last_step": _plain(project._store.last_step),
        "problem": workspace.problem,
        "revision": workspace.revision,
        "learned": workspace.snapshot.data.revision,
        "files": [
            {"name": file.name, "rows": len(file.cells), "added": file.kept}
            for file in workspace.collection.files
        ],
        "notes": project.files.notes,
        "project": str(project.path),
    }


def _plain(value: Any) -> Any:
    """`value` with each named tuple as a dict."""
    if hasattr(value, "_asdict"):
        return {name: _plain(field) for name, field in value._asdict().items()}
    return list(map(_plain, value)) if isinstance(value, list | tuple) else value
