"""What unions, votes and chains share: models kept as folders inside a model."""

from collections.abc import Callable
from pathlib import Path

import numpy as np

from umbrage.features.cache import sharing
from umbrage.models.model import Model, load_model
from umbrage.results import LEVEL_OUTPUTS, Level
from umbrage.text import Texts

# The embeddings of this many tweets take about 60 MB.
_TEXTS_A_CHUNK = 500


def load_member(folder: Path, name: str, threads: int | None) -> Model:
    if Path(name).name != name or name in ("", ".."):
        raise ValueError(f"the member '{name}' is not a folder of the model")
    return load_model(folder / name, threads)


def level_scores(member: Model, texts: Texts, level: Level) -> np.ndarray:
    columns = [member.manifest.outputs.index(name) for name in LEVEL_OUTPUTS[level]]
    return member.score(texts)[:, columns]


def in_chunks(read: Callable[[Texts], np.ndarray], texts: Texts) -> np.ndarray:
    """Read a few texts at a time, each embedded and parsed once for all the members."""
    parts = []
    for start in range(0, len(texts), _TEXTS_A_CHUNK):
        with sharing():
            parts.append(read(texts[start : start + _TEXTS_A_CHUNK]))
    return np.concatenate(parts)
