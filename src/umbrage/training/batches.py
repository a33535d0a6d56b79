"""Examples in the form that the loop feeds to a network."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl
import torch
from torch import Tensor

# Lengths are sorted within pools of this many batches: little padding, and still a shuffle.
_POOL = 50


@dataclass(frozen=True)
class Rows:
    """What a network learns from.

    Attributes:
        inputs: Gives the network's arguments for the rows with these numbers.
        lengths: Each row's length, by which rows are grouped into batches.
        labels: A column for each output; NaN is unknown.
        weights: How much each row, or each label, counts in the loss.
        token_labels: For a network that also marks tokens, each row's labels; NaN is unknown.
    """

    inputs: Callable[[np.ndarray], tuple[Tensor, ...]]
    lengths: np.ndarray
    labels: np.ndarray
    weights: np.ndarray | None = None
    token_labels: Sequence[np.ndarray] | None = None

    def in_order(self, size: int) -> list[np.ndarray]:
        return _chunks(np.argsort(self.lengths, kind="stable"), size)

    def shuffled(self, size: int, random: np.random.Generator) -> list[np.ndarray]:
        order = np.concatenate(
            [
                pool[np.argsort(self.lengths[pool], kind="stable")]
                for pool in _chunks(random.permutation(len(self.lengths)), size * _POOL)
            ]
        )
        # Even sizes leave no last batch of one, which batch normalisation cannot take.
        batches = np.array_split(order, max(1, len(order) // size))
        return [batches[index] for index in random.permutation(len(batches))]


def label_matrix(examples: pl.DataFrame, outputs: Sequence[str]) -> np.ndarray:
    unknown = pl.repeat(None, pl.len(), dtype=pl.Float32)
    columns = [pl.col(n) if n in examples.columns else unknown.alias(n) for n in outputs]
    return examples.select(columns).cast(pl.Float32).to_numpy(writable=True)


def padded(sequences: Sequence[np.ndarray], fill: float = 0) -> tuple[Tensor, Tensor]:
    """Sequences of ids or of vectors as one tensor, and a mask that is true on what is real."""
    lengths = np.array([len(sequence) for sequence in sequences])
    mask = np.arange(max(1, lengths.max())) < lengths[:, None]
    values = np.concatenate(sequences)
    batch = np.full((*mask.shape, *values.shape[1:]), fill, dtype=values.dtype)
    batch[mask] = values
    return torch.from_numpy(batch), torch.from_numpy(mask)


def sequence_rows(sequences: Sequence[np.ndarray], labels: np.ndarray) -> Rows:
    """Rows for a network that is called with `(padded sequences, mask)`."""
    lengths = np.array([len(sequence) for sequence in sequences])
    return Rows(lambda rows: padded([sequences[row] for row in rows]), lengths, labels)


def _chunks(order: np.ndarray, size: int) -> list[np.ndarray]:
    return [order[start : start + size] for start in range(0, len(order), size)]
