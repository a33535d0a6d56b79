"""Examples: the one shape that labelled data takes.

A Polars table with `text`, perhaps `id` and `spans`, and a Float32 column in [0, 1] for each output
that the data teaches. Null means unknown, and `YES` or more counts as yes.
"""

import hashlib

import polars as pl

from umbrage.results import OUTPUTS, TARGETS

YES = 0.5


def text_key(text: pl.Expr) -> pl.Expr:
    """What two texts share when they count as the same: all but letter case and spacing."""
    return text.str.to_lowercase().str.replace_all(r"\s+", "")


def text_keys(examples: pl.DataFrame) -> pl.Series:
    return examples.select(text_key(pl.col("text"))).to_series()


def without(examples: pl.DataFrame, keys: pl.Series) -> pl.DataFrame:
    """The examples whose `text_key` is not among `keys`."""
    return examples.filter(~text_key(pl.col("text")).is_in(keys.implode()))


def fingerprint(examples: pl.DataFrame) -> str:
    """A SHA-256 that names a set of texts, whatever their order, labels and file format."""
    return hashlib.sha256("\n".join(text_keys(examples).unique().sort()).encode()).hexdigest()


def conform(frame: pl.DataFrame) -> pl.DataFrame:
    """Order and type the columns, and blank each level that the level above rules out."""
    labels = [name for name in OUTPUTS if name in frame.columns]
    frame = frame.with_columns(pl.col(labels).cast(pl.Float32))
    for above, below in (("offensive", ("targeted", *TARGETS)), ("targeted", TARGETS)):
        if above in labels:
            ruled_out = (pl.col(above) < YES).fill_null(False)
            frame = frame.with_columns(
                pl.when(~ruled_out).then(name).alias(name) for name in below if name in labels
            )
    first = [name for name in ("id", "text", *labels) if name in frame.columns]
    return frame.select(*first, *(pl.nth(i) for i, n in enumerate(frame.columns) if n not in first))
