"""A PyTorch network over frozen word vectors, frozen contextual embeddings, or both."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import numpy as np
import torch
from safetensors.torch import load_file
from torch import Tensor

from umbrage.features.vectors import WordVectors
from umbrage.models.manifest import Manifest
from umbrage.networks.inputs import sentences_of, word_inputs
from umbrage.networks.words import WordNetwork
from umbrage.text.batches import Texts, as_list

WEIGHTS = "network.safetensors"
EMBEDDER = "embedder"
_TEXTS_AT_ONCE = 512  # their embeddings are held in memory
_TEXTS_A_BATCH = 32


class Network:
    """`config` has the arguments of the `network`, and which `layers` the embedder gives."""

    def __init__(self, folder: Path, config: Mapping[str, Any]) -> None:
        self._network = WordNetwork(**config["network"]).eval()
        self._network.load_state_dict(load_file(folder / WEIGHTS))
        self._vectors = WordVectors.read(folder) if config["network"]["width"] else None
        self._embedder = None
        if config["layers"]:
            # Word vectors alone are spared the seconds that importing transformers takes.
            from umbrage.features.contextual import load_embedder

            self._embedder = load_embedder(str(folder / EMBEDDER), config["layers"])

    def logits(self, texts: Texts) -> np.ndarray:
        return self._apply(self._network, texts)

    def features(self, texts: Texts) -> np.ndarray:
        """What the output layer reads of each cleaned text, for another classifier to use."""
        return self._apply(self._network.features, texts)

    @torch.no_grad()
    def _apply(self, function: Callable[..., Tensor], texts: Texts) -> np.ndarray:
        texts = as_list(texts)
        order = np.argsort([len(text) for text in texts], kind="stable")
        answers = []
        for start in range(0, len(order), _TEXTS_AT_ONCE):
            sentences = sentences_of([texts[row] for row in order[start : start + _TEXTS_AT_ONCE]])
            layers = self._embedder.embed(sentences) if self._embedder else None
            inputs = word_inputs(sentences, self._vectors, layers)
            batches = np.array_split(range(len(sentences)), 1 + len(sentences) // _TEXTS_A_BATCH)
            answers += [function(*inputs(batch)) for batch in batches]
        return torch.cat(answers).numpy()[np.argsort(order)]


def load(folder: Path, manifest: Manifest, threads: int | None) -> Network:
    if threads:
        torch.set_num_threads(threads)
    return Network(folder, manifest.config)
