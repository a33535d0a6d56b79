"""Expand the templates into labelled examples."""

import math
import random
import zlib
from typing import Literal

import polars as pl

from umbrage.errors import InputError
from umbrage.results import OUTPUTS
from umbrage.training.generated.styling import restyle
from umbrage.training.generated.templates import (
    SPAN_END,
    SPAN_START,
    Line,
    count_wordings,
    fill,
    parse,
    read_lines,
    slots,
)
from umbrage.training.spans import SPANS

Split = Literal["train", "validation"]

VALIDATION_PERCENT = 12
MOST_ROWS_A_LINE = 40


def generate(split: Split = "train", seed: int = 0) -> pl.DataFrame:
    """Model-labelled Examples with `spans` and `kind`, shuffled, each text once.

    A template belongs to one split whatever the seed. `spans` is empty on harmless text, and null
    where no words stand out.
    """
    if split not in ("train", "validation"):
        raise InputError(f"Generated text has the splits 'train' and 'validation', not {split!r}.")
    rows = [row for line in read_lines() if split_of(line) == split for row in _expand(line, seed)]
    random.Random(seed).shuffle(rows)
    schema = {"text": pl.String, **dict.fromkeys(OUTPUTS, pl.Float32)}
    examples = pl.DataFrame(rows, {**schema, "spans": SPANS, "kind": pl.String}, orient="row")
    return examples.unique("text", keep="first", maintain_order=True)


def identity_terms() -> dict[str, list[str]]:
    """Neutral terms for protected groups, by form: "adjective", "singular" and "plural"."""
    forms = {
        "adjective": ("faith", "origin", "orientation", "condition"),
        "singular": ("singular",),
        "plural": ("plural",),
    }
    return {
        form: sorted({term for name in names for term in slots()[name]})
        for form, names in forms.items()
    }


def split_of(line: Line) -> Split:
    held_out = zlib.crc32(line.template.encode()) % 100 < VALIDATION_PERCENT
    return "validation" if held_out else "train"


def _expand(line: Line, seed: int) -> list[tuple[object, ...]]:
    # A generator for each line: editing one line leaves the others' rows as they were.
    rng = random.Random(f"{seed} {line.template}")
    pattern = parse(line.template)
    labels = [line.labels[output] for output in OUTPUTS]
    unmarked: list[list[int]] | None = [] if line.labels["offensive"] == 0 else None
    # Rows grow slowly with wordings, so that a line with many slots cannot drown the others.
    count = min(MOST_ROWS_A_LINE, round(4 + 4 * math.sqrt(count_wordings(pattern))))
    drawn = (_take_spans(restyle(fill(pattern, rng), rng)) for _ in range(count))
    return [(text, *labels, spans or unmarked, line.kind) for text, spans in drawn]


def _take_spans(marked: str) -> tuple[str, list[list[int]]]:
    text, *pieces = marked.split(SPAN_START)
    spans = []
    for piece in pieces:
        inside, after = piece.split(SPAN_END)
        spans.append([len(text), len(text) + len(inside)])
        text += inside + after
    return text, spans
