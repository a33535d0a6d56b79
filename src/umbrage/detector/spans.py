"""Finding the words that make a text offensive."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable
from functools import partial
from itertools import compress
from typing import TYPE_CHECKING

from umbrage.models import Model
from umbrage.models.runtimes import Explainer
from umbrage.results import Span, restyled
from umbrage.text.rewriting import Tracked
from umbrage.text.windows import windows

if TYPE_CHECKING:
    import polars as pl

_WORD = re.compile(r"\w+(?:['*]+\w+)*")
_VISIBLE = re.compile(r"\S")
# Characters read on each side of a window: a word cut off from its neighbours is blamed wrongly.
_CONTEXT = 30


def offending_spans(texts: list[Tracked], model: Model, threshold: float) -> list[list[Span]]:
    """The blamed words of flagged, normalised texts, as offsets into the originals."""
    if not isinstance(model.runtime, Explainer):
        return [[] for _ in texts]
    places = _suspect_windows([text.text for text in texts], model, threshold)
    pieces = [
        texts[row].text[max(start - _CONTEXT, 0) : end + _CONTEXT] for row, start, end in places
    ]
    marks = [bytearray(len(text.text)) for text in texts]
    blamed = model.runtime.blame(pieces, model.manifest.span_threshold) if pieces else []
    for (row, start, end), spans in zip(places, blamed, strict=True):
        for span in spans:
            if start <= (at := max(start - _CONTEXT, 0) + span.start) < end:
                marks[row][at] = 1
    return list(map(_marked_words, texts, marks))


def _suspect_windows(
    texts: list[str], model: Model, threshold: float
) -> list[tuple[int, int, int]]:
    """Row, start and end. Blame is learned from offensive texts, and says little of calm parts."""
    setting = model.manifest.windows
    found = []
    for row, text in enumerate(texts):
        places = windows(text, setting.size, setting.overlap)
        if len(places) > 1:
            scores = model.score_cleaned([text[slice(*place)] for place in places], threshold)[:, 0]
            places = list(compress(places, scores >= min(threshold, scores.max())))
        found += [(row, *place) for place in places]
    return found


def _marked_words(text: Tracked, marks: bytearray) -> list[Span]:
    """A word is blamed whole, so that a mask never leaves half of it to be read."""
    words = (word.span() for word in _WORD.finditer(text.text) if 1 in marks[slice(*word.span())])
    spans = (Span(text.starts[first], text.ends[last - 1]) for first, last in words)
    return [span for span in spans if span.start < span.end]


def merged(spans: list[Span], text: str) -> list[Span]:
    """The spans in order, joined where they overlap or only spaces part them."""
    joined: list[Span] = []
    for span in sorted(spans):
        if joined and not text[joined[-1].end : span.start].strip(" "):
            joined[-1] = Span(joined[-1].start, max(span.end, joined[-1].end))
        else:
            joined.append(span)
    return joined


def spans_column(offensive: pl.Series, found: Iterable[list[Span]]) -> pl.Series:
    """`found` in the flagged rows, no spans in the clean ones, and null in those not judged."""
    import polars as pl

    # Polars builds nested lists far quicker from JSON than from Python's.
    dumped = pl.select(spans=pl.when(offensive.is_not_null()).then(pl.lit("[]"))).to_series()
    dumped.scatter(offensive.arg_true(), pl.Series(map(json.dumps, found), dtype=pl.String))
    return dumped.str.json_decode(pl.List(pl.List(pl.Int32)))


def masked(text: str, spans: list[Span]) -> str:
    """A flagged text with a star for each visible character in the spans, or in all if none."""
    return restyled(text, spans or [Span(0, len(text))], partial(_VISIBLE.sub, "*"))
