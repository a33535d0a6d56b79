"""JSON in and out.

Routes parse their own bodies: FastAPI would refuse the many clients that name no JSON content type,
and would quote the text back in its errors.
"""

import json
from collections.abc import Callable, Mapping
from typing import Any, TypeVar

from fastapi.routing import APIRoute
from pydantic import BaseModel, ValidationError
from pydantic_core import PydanticSerializationError, to_json
from starlette.responses import Response

from umbrage.server.refusals import Reason, Refusal

Body = TypeVar("Body", bound=BaseModel)
SCHEMA_REFERENCE = "#/components/schemas/{model}"


class DirectRoute(APIRoute):
    """Its function takes the request and gives the response, so FastAPI has only to document it."""

    def get_route_handler(self) -> Callable[..., Any]:
        return self.endpoint


def parse(shape: type[Body], body: bytes) -> Body:
    try:
        # Unlike pydantic's parser, this one accepts half an emoji, as JavaScript's `slice` leaves.
        fields = json.loads(body)
    except (ValueError, RecursionError) as error:
        raise Refusal(Reason.invalid_request, "The body is not valid JSON in UTF-8.") from error
    try:
        return shape.model_validate(fields)
    except ValidationError as error:
        raise _invalid(error.errors(include_input=False)[0]) from error


def _invalid(fault: Mapping[str, Any]) -> Refusal:
    """The refusal for one of pydantic's errors."""
    place = ".".join(map(str, fault["loc"]))[:200] or "the body"
    reason = Reason.too_large if fault["type"] == "too_long" else Reason.invalid_request
    problem = "Input should be an object" if fault["type"] == "model_type" else fault["msg"]
    return Refusal(reason, f"In {place}: {problem}.")


def reply(content: Any, status: int = 200, headers: Mapping[str, str] | None = None) -> Response:
    try:
        body = to_json(content)
    except PydanticSerializationError:  # It is several times as quick, but refuses half an emoji.
        body = json.dumps(content).encode()
    return Response(body, status, headers, "application/json")


def takes(shape: type[BaseModel]) -> dict[str, Any]:
    """The `openapi_extra` of a route that parses this body."""
    schema = {"$ref": SCHEMA_REFERENCE.format(model=shape.__name__)}
    return {"requestBody": {"required": True, "content": {"application/json": {"schema": schema}}}}
