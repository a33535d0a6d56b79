"""A batch of texts: a list for a few, which spares Polars' overhead, or a Series for many."""

from __future__ import annotations

from typing import TYPE_CHECKING, TypeAlias

import numpy as np

if TYPE_CHECKING:
    import polars as pl

Texts: TypeAlias = "list[str] | pl.Series"


def lengths(texts: Texts) -> np.ndarray:
    if isinstance(texts, list):
        return np.array([len(text) for text in texts], dtype=np.int64)
    return texts.str.len_chars().to_numpy()


def has_words(texts: Texts) -> np.ndarray:
    if isinstance(texts, list):
        return np.array([any(map(str.isalpha, text)) for text in texts], dtype=bool)
    return texts.str.contains(r"\p{L}").to_numpy()


def select(texts: Texts, wanted: np.ndarray) -> Texts:
    """The texts where a boolean array is true."""
    if wanted.all():
        return texts
    if isinstance(texts, list):
        return [texts[row] for row in np.flatnonzero(wanted)]
    return texts.gather(np.flatnonzero(wanted))


def as_list(texts: Texts) -> list[str]:
    return texts if isinstance(texts, list) else texts.to_list()


def like(texts: Texts, values: list[str]) -> Texts:
    """`values` as the same kind of batch as `texts`."""
    return values if isinstance(texts, list) else type(texts)(texts.name, values, texts.dtype)
