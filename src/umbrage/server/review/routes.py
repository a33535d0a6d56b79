"""The page, and the three calls that only it makes.

Each call's body is one line of JSON, an `Upload`, followed by the file's own bytes.
"""

import asyncio
import tempfile
from collections.abc import Callable
from pathlib import Path

from fastapi import FastAPI, Request, Response

from umbrage.server import limits
from umbrage.server.bodies import parse, reply
from umbrage.server.refusals import Reason, Refusal
from umbrage.server.review import files
from umbrage.server.review.files import Upload

_PAGE = Path(__file__).parent / "page"
# Stated, because Windows takes them from its registry, where scripts are often "text/plain".
_TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript"}
_POLICY = (
    "default-src 'self'; img-src data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
)


def add_to(app: FastAPI) -> None:
    page = {path.name: path for path in _PAGE.iterdir() if path.suffix in _TYPES}
    uploads = asyncio.Semaphore(limits.UPLOADS_AT_ONCE)

    @app.get("/", include_in_schema=False)
    async def index() -> Response:
        return await page_file("index.html")

    @app.get("/page/{name}", include_in_schema=False)
    async def page_file(name: str) -> Response:
        if name not in page:
            raise Refusal(Reason.not_found)
        headers = {"Content-Security-Policy": _POLICY}
        return Response(page[name].read_bytes(), 200, headers, _TYPES[page[name].suffix])

    @app.post("/review/{job}", include_in_schema=False)
    async def review(job: str, request: Request) -> Response:
        if job not in _JOBS:
            raise Refusal(Reason.not_found)
        if uploads.locked():
            raise Refusal(Reason.queue_full)
        async with uploads:
            return await asyncio.to_thread(_with_file, _JOBS[job], await request.body())


def _with_file(job: Callable[[Path, Upload], Response], body: bytes) -> Response:
    line, _, content = body.partition(b"\n")
    upload = parse(Upload, line)
    with tempfile.TemporaryDirectory(prefix="umbrage-") as folder:
        path = Path(folder, "upload")
        path.write_bytes(content)
        return job(path, upload)


def _download(path: Path) -> Response:
    headers = {"Content-Disposition": f'attachment; filename="{path.name}"'}
    return Response(path.read_bytes(), 200, headers, "application/octet-stream")


_JOBS: dict[str, Callable[[Path, Upload], Response]] = {
    "rows": lambda path, upload: reply(files.describe(path, upload)),
    "scanned": lambda path, upload: _download(files.write_scanned(path, upload)),
    "labels": lambda path, upload: _download(files.write_labels(path, upload)),
}
