"""Google's batch format: whole HTTP requests and replies as the parts of `multipart/mixed`."""

import re
import secrets
from collections.abc import Sequence
from email.message import Message
from email.parser import BytesHeaderParser
from http import HTTPStatus
from typing import NamedTuple

from starlette.responses import Response

from umbrage.server import limits
from umbrage.server.refusals import Reason, Refusal

_REQUEST_LINE = re.compile(rb"\s*([A-Z]+) (?:https?://[^/\s]+)?(/[^?\s]*+)\??(\S*+).*\n")
_HEAD_BYTES = 4096


class Call(NamedTuple):
    """One request of a batch. `method` is empty if the part does not hold a request."""

    content_id: str
    method: str
    path: str
    query: str
    headers: dict[str, str]
    body: bytes


def read_calls(content_type: str, body: bytes) -> list[Call]:
    kind, _ = _head_and_body(f"Content-Type: {content_type}".encode("latin-1"))
    delimiter = f"\n--{kind.get_boundary()}".encode(errors="replace")
    # Not the email package's parser, which would go through any number of parts, and parts of
    # parts, before one key had been seen.
    parts = (b"\n" + body).split(delimiter, limits.BATCH_TEXTS + 2)[1:-1]
    if kind.get_content_type() != "multipart/mixed" or not parts:
        raise Refusal(Reason.invalid_request, "A batch must be multipart/mixed, with its boundary.")
    if len(parts) > limits.BATCH_TEXTS:
        raise Refusal(Reason.too_large, f"A batch may hold {limits.BATCH_TEXTS:,} calls.")
    return [_call(part.partition(b"\n")[2]) for part in parts]


def _call(part: bytes) -> Call:
    outer, request = _head_and_body(part)
    # Unfolded, and kept to what cannot break out of the header that echoes it.
    content_id = re.sub(r"[^ -~]", "", str(outer.get("Content-ID", "")))
    if not (line := _REQUEST_LINE.match(request[:_HEAD_BYTES])):
        return Call(content_id, "", "", "", {}, b"")
    inner, body = _head_and_body(request[line.end() :])
    method, path, query = (field.decode("latin-1") for field in line.groups())
    headers = {name.lower(): str(value) for name, value in inner.items()}
    return Call(content_id, method, path, query, headers, body)


def _head_and_body(message: bytes) -> tuple[Message, bytes]:
    head, *body = re.split(rb"(?:\A|\n)\r?\n", message, maxsplit=1)
    return BytesHeaderParser().parsebytes(head[:_HEAD_BYTES]), b"".join(body)


def write_replies(calls: Sequence[Call], replies: Sequence[Response]) -> Response:
    boundary = f"batch_{secrets.token_hex(16)}"
    lines = []
    for call, reply in zip(calls, replies, strict=True):
        lines += [f"--{boundary}", "Content-Type: application/http"]
        if call.content_id:
            lines.append(f"Content-ID: {call.content_id}")
        lines += ["", f"HTTP/1.1 {reply.status_code} {HTTPStatus(reply.status_code).phrase}"]
        lines += [f"{name}: {value}" for name, value in reply.headers.items()]
        lines += ["", bytes(reply.body).decode()]
    body = "\r\n".join([*lines, f"--{boundary}--", ""])
    return Response(body, media_type=f"multipart/mixed; boundary={boundary}")
