"""Uvicorn's fast HTTP parser, with two of its gaps closed."""

import re

from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol

from umbrage.server import limits

_UPGRADE = re.compile(rb"\r\nupgrade: *h2c(?=\r\n)", re.IGNORECASE)


class Connection(HttpToolsProtocol):
    _in_body = False
    _head_bytes = 0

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
