"""From cleaned texts to a word network's arguments, in training and in scoring alike."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor

from umbrage.features.vectors import WordVectors
from umbrage.text.tokens import split_words


def sentences_of(texts: Sequence[str]) -> list[list[str]]:
    """A text that cleaning left empty still needs a word to be read."""
    return [split_words(text) or ["."] for text in texts]


@dataclass(frozen=True)
class WordInputs:
    """Called with the numbers of some sentences, gives `(vectors, layers, mask)`.

    Attributes:
        table: The vectors of the sentences' words, after a row of zeros for padding.
        ids: Each sentence's rows in the table, as far as it is read.
        layers: Each sentence's contextual layers, if there are any.
    """

    table: Tensor
    ids: list[np.ndarray]
    layers: Sequence[np.ndarray] | None

    @property
    def lengths(self) -> np.ndarray:
        return np.array([len(ids) for ids in self.ids])

    def __call__(self, rows: np.ndarray) -> tuple[Tensor, ...]:
        lengths = np.array([len(self.ids[row]) for row in rows])
        mask = np.arange(lengths.max()) < lengths[:, None]
        ids = np.zeros(mask.shape, dtype=np.int64)
        ids[mask] = np.concatenate([self.ids[row] for row in rows])
        layers = np.zeros((*mask.shape, 0, 0), dtype=np.float32)
        if self.layers is not None:
            first = self.layers[rows[0]]
            layers = np.zeros((*mask.shape, *first.shape[1:]), dtype=first.dtype)
            for padded, row, length in zip(layers, rows, lengths, strict=True):
                padded[:length] = self.layers[row][:length]
        vectors = self.table[torch.from_numpy(ids)]
        return vectors, torch.from_numpy(layers), torch.from_numpy(mask)


def word_inputs(
    sentences: Sequence[Sequence[str]],
    vectors: WordVectors | None,
    layers: Sequence[np.ndarray] | None,
    max_tokens: int | None = None,
) -> WordInputs:
    rows: dict[str, int] = {}
    ids = [
        np.array([rows.setdefault(word, len(rows) + 1) for word in sentence[:max_tokens]])
        for sentence in sentences
    ]
    table = torch.zeros(len(rows) + 1, vectors.width if vectors else 0)
    if vectors:
        table[1:] = torch.from_numpy(vectors.embed(list(rows)))
    return WordInputs(table, ids, layers)
