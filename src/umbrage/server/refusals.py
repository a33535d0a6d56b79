"""The ways in which the server says no."""

from collections.abc import Mapping
from enum import Enum
from typing import Any


class Reason(Enum):
    """Each name is a label in the metrics, and the `reason` in the native API's errors."""

    invalid_request = 400, "The request is not valid."
    unsupported_attribute = 400, "The model does not score that attribute."
    unsupported_language = 400, "The model does not know that language."
    feedback_off = 400, "Feedback is off. Start the server with --feedback FILE to keep it."
    missing_key = 401, "This server needs an API key."
    wrong_key = 401, "API key not valid. Please pass a valid API key."
    foreign_host = 403, "This server does not answer to that name. Allow it with --allow-host."
    foreign_origin = 403, "A page from another site may not use this server."
    not_found = 404, "There is nothing at this address."
    wrong_method = 405, "This address does not take that method."
    too_large = 413, "The request is too large."
    queue_full = 429, "The server is busy. Try again in a moment."
    internal_error = 500, "The server failed. Its log says where."

    def __init__(self, status: int, message: str) -> None:
        self.status = status
        self.message = message


class Refusal(Exception):
    """Raised anywhere in a request. `detail` goes into a Perspective error's `details`."""

    def __init__(
        self,
        reason: Reason,
        message: str | None = None,
        *,
        detail: Mapping[str, Any] | None = None,
        headers: Mapping[str, str] | None = None,
    ) -> None:
        self.reason = reason
        self.message = message or reason.message
        self.detail = detail or {}
        self.headers = dict(headers or {})
        if reason is Reason.queue_full:
            self.headers["Retry-After"] = "1"
