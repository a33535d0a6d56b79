"""Refusals in the words of the Perspective API. Clients match on these strings."""

from starlette.responses import Response

from umbrage.server.bodies import reply
from umbrage.server.refusals import Reason, Refusal

_TYPE = "type.googleapis.com/google.commentanalyzer.v1alpha1.Error"
# Every other reason is a 400 with the status INVALID_ARGUMENT.
_CODES = {
    Reason.feedback_off: (400, "FAILED_PRECONDITION"),
    Reason.missing_key: (403, "PERMISSION_DENIED"),
    Reason.foreign_host: (403, "PERMISSION_DENIED"),
    Reason.foreign_origin: (403, "PERMISSION_DENIED"),
    Reason.not_found: (404, "NOT_FOUND"),
    Reason.wrong_method: (405, "UNIMPLEMENTED"),
    Reason.queue_full: (429, "RESOURCE_EXHAUSTED"),
    Reason.internal_error: (500, "INTERNAL"),
}


def error_reply(refusal: Refusal) -> Response:
    code, status = _CODES.get(refusal.reason, (400, "INVALID_ARGUMENT"))
    if refusal.reason is Reason.too_large and not refusal.detail:
        code = 413  # The body is, as opposed to the comment in it.
    error = {"code": code, "message": refusal.message, "status": status}
    if code in (400, 413):
        error["details"] = [{"@type": _TYPE, "errorType": "INVALID_REQUEST", **refusal.detail}]
    return reply({"error": error}, code, refusal.headers)


def typed(error_type: str, message: str, reason: Reason = Reason.invalid_request) -> Refusal:
    return Refusal(reason, message, detail={"errorType": error_type})


def unknown_attribute(name: str) -> Refusal:
    return Refusal(Reason.unsupported_attribute, f"Unknown requested attribute: {name[:100]}")


def unsupported_languages(attribute: str, languages: list[str], *, requested: bool) -> Refusal:
    field = "requestedLanguages" if requested else "detectedLanguages"
    return Refusal(
        Reason.unsupported_language,
        f"Attribute {attribute} does not support request languages: {', '.join(languages)}",
        detail={
            "errorType": "LANGUAGE_NOT_SUPPORTED_BY_ATTRIBUTE",
            "languageNotSupportedByAttributeError": {"attribute": attribute, field: languages},
        },
    )
