"""Texts to time things on."""

from functools import cache
from pathlib import Path

import polars as pl
from common import sample

from umbrage import datasets, tables


def distinct(*names: str, split: str = "train") -> pl.Series:
    """The texts of some named sets, each once, in a fixed random order."""
    rows = pl.concat(datasets.load(name, split).select("text") for name in names)
    return sample(rows.unique(maintain_order=True), len(rows))["text"]


@cache
def tweets() -> pl.Series:
    return distinct("olid", "davidson")


@cache
def posts() -> pl.Series:
    return distinct("olid", "davidson", "goemotions", "edos", "wikipedia_context", "ubuntu_irc")


def export(path: Path, rows: int) -> Path:
    """Write a file of posts. They come round again, but each fifth row has a new handle."""
    number = pl.int_range(rows, eager=True)
    frame = pl.DataFrame({"id": number, "text": posts().gather(number % len(posts()))})
    mention = pl.format("@member_{} {}", "id", "text")
    text = pl.when(pl.col("id") % 5 == 0).then(mention).otherwise("text")
    tables.write_table(frame.with_columns(text=text), path)
    return path
