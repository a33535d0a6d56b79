"""Putting the server together."""

from importlib.metadata import version
from pathlib import Path
from typing import Any, NoReturn

from fastapi import FastAPI, Request, Response
from fastapi_offline import FastAPIOffline
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4, generate_latest
from pydantic.json_schema import models_json_schema
from starlette.exceptions import HTTPException
from starlette.responses import PlainTextResponse

from umbrage.detector import Detector
from umbrage.server import native
from umbrage.server.access import Access
from umbrage.server.bodies import SCHEMA_REFERENCE
from umbrage.server.guard import Guard
from umbrage.server.metrics import Metrics
from umbrage.server.perspective import messages
from umbrage.server.perspective import routes as perspective
from umbrage.server.perspective.feedback import Feedback
from umbrage.server.refusals import Reason, Refusal
from umbrage.server.review import routes as review
from umbrage.server.scorer import Scorer

# FastAPI's traces and logs would record query strings, and those hold keys.
_NO_TELEMETRY = dict.fromkeys(("tracing", "metrics", "logs", "auto_configure"), False)


def create_app(
    detector: Detector, access: Access, *, threads: int = 1, feedback: Path | None = None
) -> FastAPI:
    """The ASGI application. It calls `detector` from `threads` threads, so give that only one."""
    metrics = Metrics()
    scorer = Scorer(detector, threads, metrics)
    app = FastAPIOffline(
        title="Umbrage",
        summary="Is a text offensive, is it aimed at someone, and at whom?",
        version=version("umbrage"),
        redoc_url=None,
        static_url="/docs/static",
        swagger_ui_parameters={"validatorUrl": None},
        redirect_slashes=False,
        telemetry=_NO_TELEMETRY,
        exception_handlers={HTTPException: _refuse},
    )
    app.add_middleware(Guard, access=access, metrics=metrics)
    suggestions = Feedback(feedback) if feedback else None
    # First, and not with `include_router`, which would match each request twice.
    app.router.routes[:0] = [
        *native.routes(scorer).routes,
        *perspective.routes(scorer, suggestions, access, metrics).routes,
    ]
    review.add_to(app)

    @app.get("/health", tags=["Operations"], openapi_extra={"security": []})
    async def health() -> dict[str, str]:
        """Answers once the model is loaded. Needs no key."""
        return {"status": "ok"}

    @app.get("/metrics", tags=["Operations"], response_class=PlainTextResponse)
    async def prometheus_metrics() -> Response:
        """Requests, their times, and refusals by reason, in Prometheus's text format."""
        return Response(generate_latest(metrics.registry), media_type=CONTENT_TYPE_PLAIN_0_0_4)

    _complete(app.openapi())
    return app


async def _refuse(_: Request, error: HTTPException) -> NoReturn:
    """Hand the framework's own errors to the guard, to be worded and counted like the rest."""
    reason = Reason.wrong_method if error.status_code == 405 else Reason.not_found
    raise Refusal(reason, headers=error.headers)


def _complete(openapi: dict[str, Any]) -> None:
    """Add what FastAPI does not see: the bodies that routes parse themselves, and the key."""
    _, schemas = models_json_schema(
        [(shape, "validation") for shape in (*native.REQUESTS, *messages.REQUESTS)],
        ref_template=SCHEMA_REFERENCE,
    )
    components = openapi["components"]
    components["schemas"] |= schemas["$defs"]
    components["securitySchemes"] = {"key": {"type": "http", "scheme": "bearer"}}
    openapi["security"] = [{"key": []}, {}]
