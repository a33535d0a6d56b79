"""Judging texts as a file holds them. A local scan and a cluster's workers both run this."""

from typing import NamedTuple

import polars as pl

from umbrage.detector import Detector
from umbrage.detector.spans import masked, spans_column
from umbrage.results import Span
from umbrage.scanning.inputs import Input
from umbrage.scanning.options import Judging
from umbrage.tables import markup

# With `censor`, the masked text; null where nothing was masked.
MASKED = "masked"


class Judged(NamedTuple):
    """Some rows of an input, and a row of verdicts for each."""

    source: Input
    batch: pl.DataFrame
    verdicts: pl.DataFrame


class Judge:
    """Scores texts with their HTML decoded, and points spans and masks back at the originals."""

    def __init__(self, options: Judging, threads: int | None) -> None:
        self.options = options
        self.detector = Detector(options.model, options.threshold, threads, options.policy)
        self.schema = self(pl.Series(dtype=pl.String)).schema

    def __call__(self, written: pl.Series) -> pl.DataFrame:
        texts = markup.decode_column(written)
        verdicts = self.detector.score(texts, self.options.all_scores)
        if not (self.options.spans or self.options.censor):
            return verdicts
        offensive = verdicts["offensive"]
        rows = offensive.arg_true()
        originals, seen = written.gather(rows).to_list(), texts.gather(rows).to_list()
        found = self.detector.locate(seen)
        if self.options.spans:
            spans = map(_written_spans, originals, seen, found)
            verdicts = verdicts.with_columns(spans_column(offensive, spans))
        if self.options.censor:
            masks = map(markup.with_mask, originals, map(masked, seen, found))
            column = pl.Series(MASKED, dtype=pl.String).clear(len(texts))
            verdicts = verdicts.with_columns(
                column.scatter(rows, pl.Series(masks, dtype=pl.String))
            )
        return verdicts


def _written_spans(written: str, seen: str, spans: list[Span]) -> list[Span]:
    if written == seen:
        return spans
    origins = markup.origins(written)
    return [Span(origins[start][0], origins[end - 1][1]) for start, end in spans]
