"""Computing once what is slow to compute from a text: its embeddings, or its parse.

The disk is used only inside `caching()`, which training enters. Scoring leaves no trace of a text.
"""

import hashlib
import uuid
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path

import numpy as np

from umbrage.files import cache_folder

Compute = Callable[[list[str]], Sequence[np.ndarray]]

_CACHING = ContextVar("caching", default=False)
_SHARED: ContextVar[dict[str, dict[str, np.ndarray]] | None] = ContextVar("shared", default=None)
# An interruption loses at most this much work, and memory holds no more than this at once.
_TEXTS_A_SHARD = 2_000
# Long texts come in many windows, whose embeddings would otherwise pile up in memory.
_MOST_SHARED_CHARACTERS = 400_000
_INDEX = np.dtype([("key", "V16"), ("start", "i8"), ("end", "i8")])


@contextmanager
def caching() -> Iterator[None]:
    """Keep results on disk, for good."""
    token = _CACHING.set(True)
    try:
        yield
    finally:
        _CACHING.reset(token)


@contextmanager
def sharing() -> Iterator[None]:
    """Keep results in memory until the outermost block ends, for the members of one model."""
    outer = _SHARED.get()
    token = _SHARED.set({} if outer is None else outer)
    try:
        yield
    finally:
        _SHARED.reset(token)


def is_caching() -> bool:
    return _CACHING.get()


def once(
    name: str, texts: Sequence[str], compute: Compute, advance: Callable[[int], None] | None = None
) -> list[np.ndarray]:
    """Each text's array from the store `name`; `compute` gives those that it lacks.

    The arrays may differ only in their first dimension, and must not be changed. `advance` is told
    how many texts need no computing.
    """
    if is_caching():
        return _from_disk(cache_folder() / "features" / name, texts, compute, advance)
    shared = _SHARED.get()
    known = {} if shared is None else shared.setdefault(name, {})
    missing = [text for text in dict.fromkeys(texts) if text not in known]
    if advance:
        advance(len(texts) - len(missing))
    known.update(zip(missing, compute(missing), strict=True))
    arrays = [known[text] for text in texts]
    if sum(map(len, known)) > _MOST_SHARED_CHARACTERS:
        known.clear()
    return arrays


def _from_disk(
    folder: Path, texts: Sequence[str], compute: Compute, advance: Callable[[int], None] | None
) -> list[np.ndarray]:
    """The arrays are memory-mapped, and filed under the hash of their text."""
    keys = [hashlib.blake2b(text.encode(), digest_size=16).digest() for text in texts]
    wanted = dict(zip(keys, texts, strict=True))
    found: dict[bytes, np.ndarray] = {}
    for index in sorted(folder.glob("*.index")):
        found |= _read_shard(index, wanted)
    missing = [key for key in wanted if key not in found]
    if advance:
        advance(len(texts) - len(missing))
    for start in range(0, len(missing), _TEXTS_A_SHARD):
        shard = missing[start : start + _TEXTS_A_SHARD]
        arrays = compute([wanted[key] for key in shard])
        found |= _read_shard(_write_shard(folder, shard, arrays), wanted)
    return [found[key] for key in keys]


def _write_shard(folder: Path, keys: list[bytes], arrays: Sequence[np.ndarray]) -> Path:
    """The index appears last and whole, so other processes never see half a shard."""
    folder.mkdir(parents=True, exist_ok=True)
    values = folder / f"{uuid.uuid4().hex}.npy"
    np.save(values, np.concatenate(arrays))
    ends = np.cumsum([len(array) for array in arrays])
    index = np.array(list(zip(keys, [0, *ends[:-1]], ends, strict=True)), dtype=_INDEX)
    unfinished = values.with_suffix(".tmp")
    unfinished.write_bytes(index.tobytes())
    return unfinished.replace(values.with_suffix(".index"))


def _read_shard(index: Path, wanted: dict[bytes, str]) -> dict[bytes, np.ndarray]:
    """What the shard has of the wanted keys. A damaged shard has nothing."""
    try:
        entries = [entry for entry in np.fromfile(index, _INDEX).tolist() if entry[0] in wanted]
        if not entries:
            return {}
        values = np.asarray(np.load(index.with_suffix(".npy"), mmap_mode="r"))
    except (OSError, ValueError, EOFError):
        return {}
    return {key: values[start:end] for key, start, end in entries}
