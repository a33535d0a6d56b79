"""Umbrage's own API."""

from typing import Annotated, Any, Literal

from fastapi import APIRouter, Request, Response
from pydantic import BaseModel, ConfigDict, Field

from umbrage.detector import Detector
from umbrage.results import CATEGORIES, MAX_TEXT_LENGTH, VERDICT_COLUMNS, Status
from umbrage.server import limits
from umbrage.server.bodies import DirectRoute, parse, reply, takes
from umbrage.server.refusals import Reason, Refusal
from umbrage.server.scorer import Judgement, Scorer


class _Options(BaseModel):
    model_config = ConfigDict(strict=True, extra="forbid")

    spans: bool = Field(False, description="Also find the offending spans, which takes longer.")
    threshold: float | None = Field(
        None, ge=0, le=1, description="Flag texts from this score up; by default the server's."
    )


class CheckRequest(_Options):
    model_config = ConfigDict(
        json_schema_extra={"examples": [{"text": "go home, you clown", "spans": True}]}
    )

    text: str = Field(description=f"At most {MAX_TEXT_LENGTH:,} characters.")


class BatchRequest(_Options):
    model_config = ConfigDict(
        json_schema_extra={"examples": [{"texts": ["go home, you clown", "welcome home"]}]}
    )

    texts: list[str | None] = Field(
        max_length=limits.BATCH_TEXTS, description="A null counts as an empty text."
    )


class Verdict(BaseModel):
    offensive: bool | None = Field(description="Null if the text was not judged.")
    score: float | None = Field(description="The probability that people would call it offensive.")
    targeted: bool | None = Field(description="Null unless it is offensive.")
    target: Literal["individual", "group", "other"] | None
    categories: list[str]
    status: Status


class Judged(Verdict):
    scores: dict[str, float] = Field(description="Every output of the model, whatever the verdict.")
    spans: list[Annotated[list[int], Field(min_length=2, max_length=2)]] | None = Field(
        description="[start, end) in Unicode code points; null if not asked for or not judged."
    )


class ModelName(BaseModel):
    name: str
    version: str


class CheckReply(Judged):
    model: ModelName


class BatchReply(BaseModel):
    results: list[Judged]
    model: ModelName


class ModelReply(ModelName):
    checksum: str
    policy_checksum: str | None
    languages: list[str]
    outputs: list[str]
    thresholds: dict[str, float] = Field(description="1 for a category that a policy turns off.")


class Fault(BaseModel):
    reason: str = Field(examples=["too_large"])
    message: str


class ErrorReply(BaseModel):
    error: Fault


REQUESTS = (CheckRequest, BatchRequest)


def routes(scorer: Scorer) -> APIRouter:
    refused: dict[int | str, Any] = {"4XX": {"model": ErrorReply, "description": "Refused"}}
    router = APIRouter(prefix="/v1", tags=["Umbrage"], responses=refused, route_class=DirectRoute)
    detector = scorer.detector
    manifest = detector.model.manifest
    name = {"name": manifest.name, "version": manifest.version}
    about = ModelReply(
        **name,
        checksum=detector.model.checksum,
        policy_checksum=detector.policy.checksum if detector.policy else None,
        languages=list(manifest.languages),
        outputs=list(manifest.outputs),
        thresholds=_thresholds_in_force(detector),
    )

    @router.post("/check", response_model=CheckReply, openapi_extra=takes(CheckRequest))
    async def check(request: Request) -> Response:
        """Judge one text."""
        asked = parse(CheckRequest, await request.body())
        if len(asked.text) > MAX_TEXT_LENGTH:
            raise Refusal(Reason.too_large, f"A text may have {MAX_TEXT_LENGTH:,} characters.")
        [judgement] = await scorer.judge([asked.text], asked.spans, asked.threshold)
        return reply({**_fields(judgement), "model": name})

    @router.post("/batch", response_model=BatchReply, openapi_extra=takes(BatchRequest))
    async def batch(request: Request) -> Response:
        """Judge several texts, in order. One that is too long gets the status `too_long`."""
        asked = parse(BatchRequest, await request.body())
        texts = [text or "" for text in asked.texts]
        judgements = await scorer.judge(texts, asked.spans, asked.threshold)
        return reply({"results": list(map(_fields, judgements)), "model": name})

    @router.get("/model", response_model=ModelReply)
    async def model(_: Request) -> Response:
        """The model that is being served, and the thresholds in force."""
        return reply(about.model_dump())

    return router


def _thresholds_in_force(detector: Detector) -> dict[str, float]:
    house = detector.policy.thresholds if detector.policy else {}
    # "off" is infinity, which JSON cannot hold.
    return detector.thresholds | {name: min(house[name], 1) for name in CATEGORIES if name in house}


def _fields(judgement: Judgement) -> dict[str, Any]:
    result, spans = judgement
    verdict = {name: getattr(result, name) for name in VERDICT_COLUMNS}
    return {**verdict, "scores": result.scores, "spans": spans}
