"""Bury one bad line among harmless ones, so that a model learns not to average it away."""

import random

import polars as pl

from umbrage.errors import InputError
from umbrage.results import CATEGORIES, OUTPUTS
from umbrage.training.spans import SPANS

MAX_LENGTH = 400
_LONGEST_BAD_LINE = 240
_LONGEST_CLEAN_LINE = MAX_LENGTH - _LONGEST_BAD_LINE - 2


def dilute(
    offensive_examples: pl.DataFrame, clean_examples: pl.DataFrame, count: int, seed: int = 0
) -> pl.DataFrame:
    """`count` texts with one bad line among clean ones, then `count` with clean lines only.

    The first half keeps the bad line's labels and spans, and has that line in `original`. The
    second is built in the same way, so that length and seams predict nothing. Other columns are
    dropped, and lines too long to leave room for another are not used.
    """
    rng = random.Random(seed)
    clean = _short(clean_examples, _LONGEST_CLEAN_LINE, "clean")["text"].to_list()
    bad = _short(offensive_examples, _LONGEST_BAD_LINE, "offensive")
    order = rng.sample(range(bad.height), min(count, bad.height))
    bad = bad.select(pl.all().gather([order[row % len(order)] for row in range(count)]))
    buried = [_surround(line, clean, rng) for line in bad["text"]]
    calm = [_surround(rng.choice(clean), clean, rng)[0] for _ in range(count)]

    outputs = [output for output in OUTPUTS if output in bad.columns]
    mixed = bad.select(
        pl.Series("text", [text for text, _ in buried], pl.String),
        *(pl.col(output).cast(pl.Float32) for output in outputs),
        original="text",
    )
    harmless = pl.DataFrame({"text": calm}, {"text": pl.String}).with_columns(
        pl.lit(0, pl.Float32).alias(output)
        for output in outputs
        if output in ("offensive", *CATEGORIES)
    )
    if "spans" in bad.columns:
        moved = [
            spans and [[start + offset, end + offset] for start, end in spans]
            for spans, (_, offset) in zip(bad["spans"].to_list(), buried, strict=True)
        ]
        mixed = mixed.with_columns(spans=pl.Series(moved, dtype=SPANS))
        harmless = harmless.with_columns(spans=pl.Series([[]] * count, dtype=SPANS))
    return pl.concat([mixed, harmless], how="diagonal")


def _short(examples: pl.DataFrame, longest: int, name: str) -> pl.DataFrame:
    short = examples.filter(pl.col("text").str.len_chars().is_between(1, longest))
    if short.is_empty():
        raise InputError(f"Diluting needs {name} examples of at most {longest} characters.")
    return short


def _surround(line: str, clean: list[str], rng: random.Random) -> tuple[str, int]:
    """The line among at least one clean line, and the offset where it starts."""
    room = rng.randint(MAX_LENGTH // 4, MAX_LENGTH) - len(line)
    others = [rng.choice(clean)]
    while sum(len(other) + 2 for other in others) <= room:
        others.append(rng.choice(clean))
    others = others[:-1] or others
    seam = rng.choice((". ", ". ", ". ", "! ", ", ", " ", "\n"))
    position = rng.randint(0, len(others))
    pieces = [*others[:position], line, *others[position:]]
    joined = [piece + (seam if piece[-1].isalnum() else seam[-1]) for piece in pieces[:-1]]
    return "".join(joined) + pieces[-1], sum(map(len, joined[:position]))
