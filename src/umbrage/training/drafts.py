"""Trying several manifests over the same weights, which read each text only once."""

from pathlib import Path

import numpy as np

from umbrage.models import Manifest, Model
from umbrage.models.runtimes import Runtime
from umbrage.text import Texts
from umbrage.text.batches import as_list, like


class Drafts:
    """`known` has logits, by cleaned text, that stand in for those of the folder's weights."""

    def __init__(self, folder: Path, known: dict[str, np.ndarray] | None = None) -> None:
        self._folder = folder
        self._known = known or {}

    def model(self, draft: Manifest) -> Model:
        model = Model(self._folder, draft)
        model.runtime = _Remembering(model.runtime, self._known)
        return model


class _Remembering:
    def __init__(self, runtime: Runtime, known: dict[str, np.ndarray]) -> None:
        self._runtime, self._known = runtime, known

    def logits(self, texts: Texts) -> np.ndarray:
        listed = as_list(texts)
        if new := [text for text in dict.fromkeys(listed) if text not in self._known]:
            self._known.update(zip(new, self._runtime.logits(like(texts, new)), strict=True))
        return np.array([self._known[text] for text in listed])
