"""Which texts a model has learned, so that a run that goes on from it is not checked on them.

Each run adds a bitmap, with a bit set for the hash of each of its texts. It is coarse on purpose:
one in sixteen of all other texts matches too, so no text can be read back from it.
"""

from hashlib import blake2b
from pathlib import Path

import numpy as np
import polars as pl
from safetensors.numpy import load_file, save

from umbrage.datasets import text_keys
from umbrage.models import Model

LEARNED = "learned.safetensors"
_BITS_A_TEXT = 16


def note_learned(examples: pl.DataFrame, folder: Path, parent: Model | None) -> None:
    bits = np.zeros(_BITS_A_TEXT * len(examples), dtype=bool)
    bits[_hashes(examples) % len(bits)] = True
    runs = _runs(parent)
    (folder / LEARNED).write_bytes(save(runs | {str(len(runs)): np.packbits(bits)}))


def learned_by(model: Model, examples: pl.DataFrame) -> np.ndarray:
    """True for the rows that match a run's bitmap, if clearly more do than would by chance."""
    hashes, learned = _hashes(examples), np.zeros(len(examples), dtype=bool)
    for bits in map(np.unpackbits, _runs(model).values()):
        matches, by_chance = bits[hashes % len(bits)] == 1, bits.mean() * len(examples)
        if matches.sum() > by_chance + 3 * by_chance**0.5:
            learned |= matches
    return learned


def _runs(model: Model | None) -> dict[str, np.ndarray]:
    return load_file(model.folder / LEARNED) if model and LEARNED in model.manifest.files else {}


def _hashes(examples: pl.DataFrame) -> np.ndarray:
    keys = text_keys(examples)
    return np.array([int.from_bytes(blake2b(key.encode(), digest_size=7).digest()) for key in keys])
