"""Choosing the examples for a level, and holding some out."""

import numpy as np
import polars as pl

from umbrage.datasets import YES, text_keys
from umbrage.errors import InputError
from umbrage.results import LEVEL_OUTPUTS, OUTPUTS, TARGETS, Level
from umbrage.text import clean

_LEVELS = ("offensive", "targeted", *TARGETS)


def taught_outputs(examples: pl.DataFrame) -> tuple[str, ...]:
    """The outputs of which the examples show both a yes and a no."""
    varied = {
        name
        for name in OUTPUTS
        if name in examples.columns and (examples[name].drop_nulls() >= YES).n_unique() == 2
    }
    if varied & set(TARGETS):
        varied |= set(TARGETS)
    return tuple(name for name in OUTPUTS if name in varied)


def labelled_for(examples: pl.DataFrame, level: Level) -> pl.DataFrame:
    """The examples that have a label at this level."""
    first = LEVEL_OUTPUTS[level][0]
    if first not in taught_outputs(examples):
        raise InputError(f"The data has no labels of two kinds for level {level.upper()}.")
    return examples.filter(pl.col(first).is_not_null())


def hold_out(
    examples: pl.DataFrame, share: float, profile: str = "none"
) -> tuple[pl.DataFrame, pl.DataFrame]:
    """Training and validation examples, with each class shared out alike.

    The split does not depend on the training seed, so runs can be compared on it. Texts
    that are the same once cleaned with `profile` stay together.
    """
    held = _places(examples.with_columns(text=clean(examples["text"], profile))) < share
    if held.all() or not held.any():
        raise InputError(f"{len(examples)} examples are too few to hold some out for validation.")
    return examples.filter(~held), examples.filter(held)


def folds(examples: pl.DataFrame, count: int) -> np.ndarray:
    """Each example's fold for cross-validation."""
    return (_places(examples) * count).astype(int)


def _places(examples: pl.DataFrame) -> np.ndarray:
    """A random place in (0, 1), evenly spread within a class. Copies of a text share one."""
    classes = [(pl.col(name) >= YES).alias(name) for name in _LEVELS if name in examples.columns]
    rows = examples.select(*classes, key=text_keys(examples))
    distinct = rows.unique("key", keep="first", maintain_order=True)
    draw = pl.Series(np.random.default_rng(0).permutation(len(distinct)))
    place = ((pl.col("draw").rank() - 0.5) / pl.len()).over(rows.columns[:-1] or pl.lit(0))
    distinct = distinct.with_columns(draw=draw).select("key", place=place)
    return rows.join(distinct, on="key", maintain_order="left")["place"].to_numpy()
