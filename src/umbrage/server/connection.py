"""Uvicorn's fast HTTP parser, with two of its gaps closed, and one write for each reply."""

import asyncio
import re
from typing import Any, cast

from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol

from umbrage.server import limits

_UPGRADE = re.compile(rb"\r\nupgrade: *h2c(?=\r\n)", re.IGNORECASE)


class Connection(HttpToolsProtocol):
    _in_body = False
    _head_bytes = 0

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self.transport = cast(asyncio.Transport, _JoinedWrites(transport, self.loop))

    def data_received(self, data: bytes) -> None:
        if not self._in_body:
            # Java's HttpClient offers HTTP/2 by default, and the parser would then drop the body.
            head, blank_line, rest = data.partition(b"\r\n\r\n")
            data = _UPGRADE.sub(b"", head + blank_line) + rest
            self._head_bytes += len(head)
        # The parser itself would collect headers without end.
        if self._head_bytes > limits.HEAD_BYTES:
            self.send_400_response("The request's address and headers are too long.")
        else:
            super().data_received(data)

    def on_headers_complete(self) -> None:
        self._in_body, self._head_bytes = True, 0
        super().on_headers_complete()

    def on_message_complete(self) -> None:
        self._in_body = False
        super().on_message_complete()


class _JoinedWrites:
    """A transport that sends a reply's head and body together, and so wakes the client once."""

    def __init__(self, transport: asyncio.Transport, loop: asyncio.AbstractEventLoop) -> None:
        self._transport, self._loop = transport, loop
        self._unsent: list[bytes] = []
        self.is_closing = transport.is_closing

    def __getattr__(self, name: str) -> Any:
        return getattr(self._transport, name)

    def write(self, data: bytes) -> None:
        if not self._unsent:
            self._loop.call_soon(self._send)
        self._unsent.append(data)

    def close(self) -> None:
        self._send()
        self._transport.close()

    def _send(self) -> None:
        unsent, self._unsent = self._unsent, []
        if unsent and not self.is_closing():
            self._transport.write(b"".join(unsent))
