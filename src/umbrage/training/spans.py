"""Span labels: carried through cleaning, and laid on tokens."""

from collections.abc import Sequence

import numpy as np
import polars as pl

from umbrage.text import clean
from umbrage.text.normalise import normalise_with_offsets

SPANS = pl.List(pl.List(pl.Int32))
Ranges = Sequence[Sequence[int]]


def cleaned(examples: pl.DataFrame, profile: str = "standard") -> pl.DataFrame:
    """The examples with their texts cleaned, and their spans moved to match."""
    result = examples.with_columns(text=clean(examples["text"], profile))
    if "spans" not in examples.columns:
        return result
    if profile != "standard":
        return result.drop("spans")
    changed = (result["text"] != examples["text"]).to_list()
    rows = zip(examples["text"], examples["spans"].to_list(), changed, strict=True)
    moved = [_moved(text, spans) if spans and differs else spans for text, spans, differs in rows]
    return result.with_columns(spans=pl.Series(moved, dtype=SPANS))


def token_labels(offsets: Ranges | np.ndarray, spans: Ranges | None) -> np.ndarray:
    """1 for a token that touches a span and 0 for another; NaN if unknown, or not in the text."""
    if spans is None:
        return np.full(len(offsets), np.nan, dtype=np.float32)
    starts, ends = np.reshape(offsets, (-1, 2)).T
    labels = np.where(ends > starts, 0, np.nan).astype(np.float32)
    for start, end in spans:
        labels[(starts < end) & (ends > start)] = 1
    return labels


def marked_spans(offsets: np.ndarray, logits: np.ndarray) -> list[list[int]]:
    """The inverse of `token_labels`: the tokens that a network marks."""
    return offsets[(logits[: len(offsets)] > 0) & (offsets[:, 1] > offsets[:, 0])].tolist()


def _moved(text: str, spans: Ranges) -> list[list[int]]:
    plain, starts, ends = normalise_with_offsets(text)
    moved = []
    for start, end in spans:
        touched = np.flatnonzero((np.asarray(starts) < end) & (np.asarray(ends) > start))
        if letters := [place for place in touched.tolist() if plain[place].isalnum()]:
            moved.append([letters[0], letters[-1] + 1])
    return moved
