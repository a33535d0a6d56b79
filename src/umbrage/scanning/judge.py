"""Judging texts as a file holds them. A local scan and a cluster's workers both run this."""

from typing import NamedTuple

import polars as pl

from umbrage.detector import Detector
from umbrage.scanning.inputs import Input
from umbrage.scanning.options import Judging
from umbrage.tables import markup

# With `censor`, the masked text; null where nothing was masked.
MASKED = "masked"
# Whether the row has no text. Many such rows suggest that the wrong column is being read.
BLANK = "blank"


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
        verdicts = self.detector.score(texts, self.options.all_scores, self.options.spans)
        if self.options.spans and not texts.equals(written):
            spans = map(_written_spans, written, verdicts["spans"].to_list())
            verdicts = verdicts.with_columns(pl.Series("spans", spans, verdicts["spans"].dtype))
        if self.options.censor:
            masked = [
                markup.with_mask(original, self.detector.censor(text)) if offensive else None
                for original, text, offensive in zip(
                    written, texts, verdicts["offensive"], strict=True
                )
            ]
            verdicts = verdicts.with_columns(pl.Series(MASKED, masked, pl.String))
        return verdicts.with_columns((written == "").alias(BLANK))


def _written_spans(written: str, spans: list[list[int]] | None) -> list[list[int]] | None:
    if not spans:
        return spans
    origins = markup.origins(written)
    return [[origins[start][0], origins[end - 1][1]] for start, end in spans]
