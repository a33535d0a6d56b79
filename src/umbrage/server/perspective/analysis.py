"""`comments:analyze`"""

import re
from typing import Any

from umbrage.models import Manifest
from umbrage.models.perspective_scale import ATTRIBUTES, on_scale
from umbrage.results import Result
from umbrage.server.perspective import errors
from umbrage.server.perspective.messages import NAMES, AnalyzeCommentRequest
from umbrage.server.perspective.sentences import sentences, whole
from umbrage.server.refusals import Reason, Refusal
from umbrage.server.scorer import Scorer
from umbrage.text import clean
from umbrage.text.language import identify


async def analyze(request: AnalyzeCommentRequest, scorer: Scorer) -> dict[str, Any]:
    manifest = scorer.detector.model.manifest
    text = request.comment.checked_text()
    _check_attributes(request, manifest)
    languages = list(filter(None, request.languages))
    if foreign := [code for code in languages if not _knows(manifest, code)]:
        return _unscored(request, text, foreign, requested=True)

    pieces = sentences(text) if request.span_annotations else [whole(text)]
    texts = list(dict.fromkeys([text, *(piece.text for piece in pieces)]))
    judgements = await scorer.judge(texts)
    results = {text: judged.result for text, judged in zip(texts, judgements, strict=True)}
    if results[text].status == "unsupported_language":
        return _unscored(request, text, detected_languages(text), requested=False)

    attributes = {}
    for name, parameters in request.requested_attributes.items():
        least = parameters.score_threshold
        least = request.score_threshold if least is None else least
        scores = {
            text: {"value": value, "type": "PROBABILITY"}
            for text, value in _values(results, NAMES[name], manifest).items()
            if value >= least
        }
        spans = [
            {"begin": piece.begin, "end": piece.end, "score": scores[piece.text]}
            for piece in pieces
            if piece.text in scores
        ]
        shown = {"spanScores": spans, "summaryScore": scores.get(text)}
        if any(shown.values()):
            attributes[name] = {field: value for field, value in shown.items() if value}
    # A model of one language has judged the text to be in that one.
    known = list(manifest.languages)
    detected = known if len(known) == 1 else detected_languages(text)
    return _reply(request, attributes, languages or detected, detected)


def detected_languages(text: str) -> list[str]:
    [plain] = clean([text], "standard")
    return [identify(plain) or "und"]


def _check_attributes(request: AnalyzeCommentRequest, manifest: Manifest) -> None:
    if not request.requested_attributes:
        raise errors.typed("NO_REQUESTED_ATTRIBUTES", "Missing requested_attributes")
    for name in request.requested_attributes:
        if name not in NAMES or ATTRIBUTES[NAMES[name]] not in manifest.outputs:
            raise errors.unknown_attribute(name)
        if not manifest.perspective_scale.get(NAMES[name]):
            raise Refusal(
                Reason.unsupported_attribute,
                f"Unknown requested attribute: {name}. This model has no Perspective scale for it.",
            )


def _knows(manifest: Manifest, code: str) -> bool:
    return not manifest.languages or re.split("[-_]", code.lower())[0] in manifest.languages


def _values(results: dict[str, Result], attribute: str, manifest: Manifest) -> dict[str, float]:
    """Without what the model has not judged, such as foreign text that a blocked word flagged."""
    output = ATTRIBUTES[attribute]
    scores = {
        text: result.scores[output]
        for text, result in results.items()
        if result.scores and (result.status != "rule" or result.scores[output] > 0)
    }
    values = on_scale(list(scores.values()), manifest.perspective_scale[attribute])
    return dict(zip(scores, values.round(8).tolist(), strict=True))


def _unscored(
    request: AnalyzeCommentRequest, text: str, languages: list[str], *, requested: bool
) -> dict[str, Any]:
    if not request.drop_unsupported_attributes:
        attribute = next(iter(request.requested_attributes))
        raise errors.unsupported_languages(attribute, languages, requested=requested)
    detected = detected_languages(text) if requested else languages
    return _reply(request, {}, request.languages or detected, detected)


def _reply(
    request: AnalyzeCommentRequest,
    attributes: dict[str, Any],
    languages: list[str],
    detected: list[str],
) -> dict[str, Any]:
    fields = {"attributeScores": attributes, "languages": languages, "detectedLanguages": detected}
    return fields | request.echo()
