"""What every request passes through: access, size limits, error replies and counting."""

import logging
import time
import traceback

from starlette.requests import ClientDisconnect
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from umbrage.errors import InputError
from umbrage.server import limits
from umbrage.server.access import Access
from umbrage.server.bodies import reply
from umbrage.server.metrics import Metrics
from umbrage.server.perspective.errors import error_reply
from umbrage.server.refusals import Reason, Refusal

# These hold nothing of anyone's, except /batch, where each call carries its own key.
_KEYLESS = ("/", "/health", "/docs", "/openapi.json", "/batch")
_KEYLESS_FOLDERS = ("/page/", "/docs/")
_PERSPECTIVE = ("/v1alpha1/", "/$discovery/", "/batch")
_LARGE_BODIES = {
    "/review/rows": limits.UPLOAD_BYTES,
    "/review/scanned": limits.UPLOAD_BYTES + limits.VERDICT_BYTES,
    "/review/labels": limits.UPLOAD_BYTES + limits.VERDICT_BYTES,
}
_HEADERS = [(b"x-content-type-options", b"nosniff"), (b"cache-control", b"no-store")]

_log = logging.getLogger("umbrage.server")


class Guard:
    """Plain ASGI middleware, since it is on the path of every request."""

    def __init__(self, app: ASGIApp, access: Access, metrics: Metrics) -> None:
        self._app, self._access, self._metrics = app, access, metrics

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        started, status = time.perf_counter(), 0

        async def sending(message: Message) -> None:
            nonlocal status
            if message["type"] == "http.response.start":
                status = message["status"]
                message["headers"] = [*message["headers"], *_HEADERS]
            await send(message)

        try:
            await self._app(scope, self._admit(scope, receive), sending)
        except ClientDisconnect:
            return None
        except Exception as error:
            refusal = _as_refusal(error)
            self._metrics.refused(refusal)
            if not status:
                word = error_reply if scope["path"].startswith(_PERSPECTIVE) else _native_error
                await word(refusal)(scope, receive, sending)
        route = getattr(scope.get("route"), "path", "other")
        self._metrics.answered(route, status, time.perf_counter() - started)
        return None

    def _admit(self, scope: Scope, receive: Receive) -> Receive:
        """Check the request's head, and give a `receive` that stops at the size limit."""
        path = scope["path"]
        headers = {name.decode("latin-1"): v.decode("latin-1") for name, v in scope["headers"]}
        self._access.check_site(headers)
        if path not in _KEYLESS and not path.startswith(_KEYLESS_FOLDERS):
            self._access.check_key(headers, scope["query_string"].decode("latin-1"))
        limit = _LARGE_BODIES.get(path, limits.BODY_BYTES)
        _check_size(int(headers.get("content-length", 0)), limit)
        received = 0

        async def limited() -> Message:
            nonlocal received
            message = await receive()
            received += len(message.get("body", b""))
            _check_size(received, limit)
            return message

        return limited


def _check_size(size: int, limit: int) -> None:
    if size > limit:
        raise Refusal(Reason.too_large, f"The request is over the limit of {limit / 1e6:g} MB.")


def _as_refusal(error: Exception) -> Refusal:
    if isinstance(error, Refusal):
        return error
    if isinstance(error, InputError):
        return Refusal(Reason.invalid_request, str(error))
    # An exception's message may quote a text, so only its kind and place are logged.
    kind = f"{type(error).__name__} {getattr(error, 'strerror', None) or ''}".strip()
    _log.error("%s in a request:\n%s", kind, "".join(traceback.format_tb(error.__traceback__)))
    return Refusal(Reason.internal_error)


def _native_error(refusal: Refusal) -> Response:
    reason = refusal.reason
    challenge = {"WWW-Authenticate": "Bearer"} if reason.status == 401 else {}
    body = {"error": {"reason": reason.name, "message": refusal.message}}
    return reply(body, reason.status, refusal.headers | challenge)
