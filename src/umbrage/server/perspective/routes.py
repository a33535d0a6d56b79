"""The addresses that Perspective's clients call."""

import asyncio
from typing import Any

from fastapi import APIRouter, Request, Response

from umbrage.server.access import Access, presented_key
from umbrage.server.bodies import DirectRoute, parse, reply, takes
from umbrage.server.metrics import Metrics
from umbrage.server.perspective.analysis import analyze
from umbrage.server.perspective.discovery import VERSION, discovery_document
from umbrage.server.perspective.errors import error_reply
from umbrage.server.perspective.feedback import Feedback, suggest
from umbrage.server.perspective.messages import AnalyzeCommentRequest, SuggestCommentScoreRequest
from umbrage.server.perspective.multipart import Call, read_calls, write_replies
from umbrage.server.refusals import Reason, Refusal
from umbrage.server.scorer import Scorer

_ANALYZE = f"/{VERSION}/comments:analyze"
_SUGGEST = f"/{VERSION}/comments:suggestscore"
# A batch takes as much of the queue as this many single clients would.
_CALLS_AT_ONCE = 8


def routes(
    scorer: Scorer, feedback: Feedback | None, access: Access, metrics: Metrics
) -> APIRouter:
    refused: dict[int | str, Any] = {"4XX": {"description": "Perspective's error body"}}
    router = APIRouter(tags=["Perspective"], responses=refused, route_class=DirectRoute)

    async def answer_analyze(body: bytes) -> Response:
        return reply(await analyze(parse(AnalyzeCommentRequest, body), scorer))

    async def answer_suggest(body: bytes) -> Response:
        if feedback is None:
            raise Refusal(Reason.feedback_off)
        return reply(await suggest(parse(SuggestCommentScoreRequest, body), feedback))

    answers = {("POST", _ANALYZE): answer_analyze, ("POST", _SUGGEST): answer_suggest}

    @router.post(_ANALYZE, openapi_extra=takes(AnalyzeCommentRequest))
    async def analyze_comment(request: Request) -> Response:
        """Score a comment on Perspective's scale."""
        return await answer_analyze(await request.body())

    @router.post(_SUGGEST, openapi_extra=takes(SuggestCommentScoreRequest))
    async def suggest_score(request: Request) -> Response:
        """Keep a better score for training, if the server was started with `--feedback`."""
        return await answer_suggest(await request.body())

    @router.get("/$discovery/rest")
    async def discovery(request: Request) -> Response:
        """The discovery document for Google's client libraries."""
        if request.query_params.get("version", VERSION) != VERSION:
            raise Refusal(Reason.not_found, f"The only version is {VERSION}.")
        secure = request.headers.get("x-forwarded-proto", request.scope["scheme"])
        scheme = "https" if secure.startswith("https") else "http"
        return reply(discovery_document(f"{scheme}://{request.headers['host']}/"))

    @router.post("/batch", include_in_schema=False)
    async def batch(request: Request) -> Response:
        content_type = request.headers.get("content-type", "")
        calls = await asyncio.to_thread(read_calls, content_type, await request.body())
        outer_key = presented_key(request.headers, request.scope["query_string"].decode("latin-1"))
        turns = asyncio.Semaphore(_CALLS_AT_ONCE)

        async def answer(call: Call) -> Response:
            try:
                access.check_key({"x-api-key": outer_key or "", **call.headers}, call.query)
                if (call.method, call.path) not in answers:
                    raise Refusal(Reason.not_found)
                async with turns:
                    return await answers[call.method, call.path](call.body)
            except Refusal as refusal:
                metrics.refused(refusal)
                return error_reply(refusal)

        return write_replies(calls, await asyncio.gather(*map(answer, calls)))

    return router
