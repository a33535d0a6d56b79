"""Finding the words that make a text offensive."""

import re
from itertools import compress

from umbrage.models import Model
from umbrage.models.runtimes import Explainer
from umbrage.results import Span
from umbrage.text.rewriting import Tracked
from umbrage.text.windows import windows

_WORD = re.compile(r"\w+(?:['*]+\w+)*")
# Characters read on each side of a window: a word cut off from its neighbours is blamed wrongly.
_CONTEXT = 30


def offending_spans(text: Tracked, model: Model, threshold: float) -> list[Span]:
    """The blamed words of a flagged, normalised text, as offsets into the original, if any."""
    if not isinstance(model.runtime, Explainer):
        return []
    cleaned, starts, ends = text.text, text.starts, text.ends
    setting = model.manifest.windows
    places = windows(cleaned, setting.size, setting.overlap)
    # Blame is learned from offensive texts, so it says little about a calm part of a long one.
    if len(places) > 1:
        scores = model.score_cleaned([cleaned[start:end] for start, end in places], threshold)[:, 0]
        places = list(compress(places, scores >= min(threshold, scores.max())))
    blamed = bytearray(len(cleaned))
    for start, end in places:
        first = max(start - _CONTEXT, 0)
        for span, blame in model.runtime.blame(cleaned[first : end + _CONTEXT]):
            if blame >= model.manifest.span_threshold and start <= first + span.start < end:
                blamed[first + span.start] = 1
    # A word is blamed whole, so that a mask never leaves half of it to be read.
    words = [word.span() for word in _WORD.finditer(cleaned) if blamed.count(1, *word.span())]
    return [
        Span(starts[first], ends[last - 1])
        for first, last in words
        if starts[first] < ends[last - 1]
    ]


def merged(spans: list[Span], text: str) -> list[Span]:
    """The spans in order, joined where they overlap or only spaces part them."""
    joined: list[Span] = []
    for span in sorted(spans):
        if joined and not text[joined[-1].end : span.start].strip(" "):
            joined[-1] = Span(joined[-1].start, max(span.end, joined[-1].end))
        else:
            joined.append(span)
    return joined


def masked(text: str, spans: list[Span]) -> str:
    """A flagged text with a star for each visible character in the spans, or in all if none."""
    parts, done = [], 0
    for start, end in spans or [Span(0, len(text))]:
        parts += [text[done:start], re.sub(r"\S", "*", text[start:end])]
        done = end
    return "".join([*parts, text[done:]])
