"""Google's batch format: whole HTTP requests and replies as the parts of `multipart/mixed`."""

import re
import secrets
from collections.abc import Sequence
from email.message import Message
from email.parser import BytesHeaderParser, BytesParser
from http import HTTPStatus
from typing import NamedTuple, cast

from starlette.responses import Response

from umbrage.server import limits
from umbrage.server.refusals import Reason, Refusal

_REQUEST_LINE = re.compile(rb"\s*([A-Z]+) (?:https?://[^/\s]+)?([^?\s]+)\??(\S*)[^\n]*\n")


class Call(NamedTuple):
    """One request of a batch. `method` is empty if the part does not hold a request."""

    content_id: str
    method: str
    path: str
    query: str
    headers: dict[str, str]
    body: bytes


def read_calls(content_type: str, body: bytes) -> list[Call]:
    head = f"Content-Type: {content_type}\r\n\r\n".encode("latin-1")
    boundary = BytesHeaderParser().parsebytes(head).get_boundary()
    # Counted before parsing, since each part costs far more than its few bytes.
    if boundary and body.count(f"--{boundary}".encode(errors="replace")) > limits.BATCH_TEXTS + 1:
        raise Refusal(Reason.too_large, f"A batch may hold {limits.BATCH_TEXTS:,} calls.")
    try:
        message = BytesParser().parsebytes(head + body)
    except RecursionError:
        message = Message()
    if message.get_content_type() != "multipart/mixed" or not message.is_multipart():
        raise Refusal(Reason.invalid_request, "A batch must be multipart/mixed, with its boundary.")
    return [_call(part) for part in cast(list[Message], message.get_payload())]


def _call(part: Message) -> Call:
    # Unfolded, and kept to what cannot break out of the header that echoes it.
    content_id = re.sub(r"[^ -~]", "", str(part.get("Content-ID", "")))
    request = cast(bytes | None, part.get_payload(decode=True)) or b""
    if not (line := _REQUEST_LINE.match(request)):
        return Call(content_id, "", "", "", {}, b"")
    inner = BytesHeaderParser().parsebytes(request[line.end() :])
    method, path, query = (field.decode("latin-1") for field in line.groups())
    headers = {name.lower(): str(value) for name, value in inner.items()}
    return Call(
        content_id, method, path, query, headers, cast(bytes, inner.get_payload(decode=True))
    )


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
