"""A batch of texts: a list for a few, which spares Polars' overhead, or a Series for many."""

from __future__ import annotations

import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from math import ceil
from typing import TYPE_CHECKING, TypeAlias, TypeVar, cast

import numpy as np

if TYPE_CHECKING:
    import polars as pl

Texts: TypeAlias = "list[str] | pl.Series"
T = TypeVar("T")

_WORTH_MERGING = 100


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


def joined(batches: list[Texts]) -> Texts:
    """Batches of one kind as one batch."""
    if isinstance(batches[0], list):
        return [text for batch in batches for text in batch]
    import polars as pl

    return pl.concat(cast("list[pl.Series]", batches))


def distinct(texts: Texts) -> tuple[Texts, np.ndarray]:
    """The texts with most repeats left out, and the place of each original among them."""
    if isinstance(texts, list):
        seen: dict[str, int] = {}
        order = np.array([seen.setdefault(text, len(seen)) for text in texts], dtype=np.int64)
        return list(seen), order
    rows, places = merge_repeats(texts.hash().to_numpy())
    kept = texts.gather(rows)
    # A text could be built to share another's hash, and so its verdict.
    return (kept, places) if kept.gather(places).equals(texts) else (texts, np.arange(len(texts)))


def merge_repeats(keys: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Like `np.unique`'s index and inverse, with no sort: keys that collide just stay unmerged."""
    places = np.arange(len(keys))
    if len(keys) < _WORTH_MERGING:
        return places, places
    bits = len(keys).bit_length() - 1
    slots = (keys >> (64 - bits)).view(np.int64)
    owners = np.empty(1 << bits, dtype=np.int64)
    owners[slots] = places
    twins = owners.take(slots)
    twins = np.where(keys.take(twins) == keys, twins, places)
    chosen = (twins == places).nonzero()[0]
    places[chosen] = np.arange(len(chosen))
    return chosen, places.take(twins)


def in_parallel(
    work: Callable[[Texts], T], texts: Texts, sizes: tuple[int, int], threads: int | None
) -> list[T]:
    """`work` on even slices of the texts, in order. No `threads` means every core.

    `sizes` are the fewest texts that are worth a thread, and the most that a slice may hold.
    """
    fewest, most = sizes
    if len(texts) <= fewest:
        return [work(texts)]
    # Polars knows how many cores a container really has.
    from polars import thread_pool_size

    cores = threads or thread_pool_size()
    threads = min(cores, len(texts) // fewest)
    rounds = ceil(len(texts) / (threads * most))
    size = ceil(len(texts) / (threads * rounds))
    slices = [texts[at : at + size] for at in range(0, len(texts), size)]
    if threads == 1:
        return list(map(work, slices))
    return list(_workers(cores, os.getpid()).map(work, slices))


@cache
def _workers(count: int, _process: int) -> ThreadPoolExecutor:
    """Kept, since each new thread holds on to memory of its own. A forked process gets new ones."""
    return ThreadPoolExecutor(count, "umbrage")


def like(texts: Texts, values: list[str]) -> Texts:
    """`values` as the same kind of batch as `texts`."""
    return values if isinstance(texts, list) else type(texts)(texts.name, values, texts.dtype)
