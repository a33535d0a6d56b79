"""Networks over a vector for each word.

A body is built from `(width, outputs, **settings)` and called with `(vectors, mask)`, where padding
is zeros.
"""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import torch
from torch import Tensor, nn

from umbrage.networks.dropout import WideDropout
from umbrage.networks.mix import LayerMix
from umbrage.networks.recurrent import Cell, Recurrent


class Body(nn.Module):
    """Turns a text into `features`, which one linear layer classifies."""

    def __init__(self, features: int, outputs: int, dropout: float = 0.0) -> None:
        super().__init__()
        self.dropout = nn.Dropout(dropout)
        self.output = nn.Linear(features, outputs)

    def features(self, vectors: Tensor, mask: Tensor) -> Tensor:
        raise NotImplementedError

    def penalty(self) -> Tensor:
        """A further term of the loss."""
        return self.output.weight.new_zeros(())

    def forward(self, vectors: Tensor, mask: Tensor) -> Tensor:
        return self.output(self.dropout(self.features(vectors, mask)))


class Perceptron(Body):
    """Three hidden layers over the mean of the words."""

    def __init__(self, width: int, outputs: int, hidden_dim: int, dropout: float) -> None:
        super().__init__(hidden_dim // 2, outputs)
        self.hidden = nn.Sequential(
            nn.Linear(width, hidden_dim),
            nn.ReLU(),
            nn.Dropout(dropout),
            nn.Linear(hidden_dim, hidden_dim),
            nn.ReLU(),
            nn.Linear(hidden_dim, hidden_dim // 2),
            nn.ReLU(),
        )

    def features(self, vectors: Tensor, mask: Tensor) -> Tensor:
        return self.hidden(vectors.sum(dim=1) / mask.sum(dim=1, keepdim=True))


class Convolutional(Body):
    """Filters over runs of words, each pooled to its strongest response."""

    def __init__(
        self,
        width: int,
        outputs: int,
        kernel_sizes: Sequence[int],
        filters: int,
        dropout: float,
    ) -> None:
        filters = filters or width
        super().__init__(filters * len(kernel_sizes), outputs, dropout)
        # A filter may overhang both ends, so a text shorter than the filter is read too.
        self.filters = nn.ModuleList(
            nn.Conv1d(width, filters, size, padding=size - 1) for size in kernel_sizes
        )

    def features(self, vectors: Tensor, mask: Tensor) -> Tensor:
        pooled = []
        for convolution in self.filters:
            responses = convolution(vectors.transpose(1, 2))
            overhang = mask.new_ones(len(mask), responses.shape[2] - mask.shape[1])
            touches_text = torch.cat([overhang, mask], dim=1)[:, None]
            pooled.append(responses.masked_fill(~touches_text, 0).max(dim=2).values.relu())
        return torch.cat(pooled, dim=1)


class RecurrentBody(Body):
    """The last state, or with `attention` all states, weighed by how much they resemble it.

    With `input_dim`, each word first goes through a dense layer, whose weights `l2` holds down.
    """

    def __init__(
        self,
        width: int,
        outputs: int,
        cell: Cell,
        hidden_dim: int,
        hidden_layers: int,
        bidirectional: bool,
        attention: bool,
        dropout: float,
        input_dropout: float,
        input_dim: int,
        l2: float,
    ) -> None:
        recurrent = Recurrent(
            input_dim or width, hidden_dim, hidden_layers, cell, bidirectional, dropout
        )
        super().__init__(recurrent.width, outputs, dropout)
        self.input_dropout = WideDropout(input_dropout)
        self.dense = nn.Linear(width, input_dim) if input_dim else None
        self.recurrent = recurrent
        self.attention = attention
        self.l2 = l2

    def penalty(self) -> Tensor:
        return self.l2 * self.dense.weight.square().sum() if self.dense else super().penalty()

    def features(self, vectors: Tensor, mask: Tensor) -> Tensor:
        vectors = self.input_dropout(vectors)
        states, final = self.recurrent(self.dense(vectors).relu() if self.dense else vectors, mask)
        if not self.attention:
            return final
        likeness = (states @ final[..., None]).masked_fill(~mask[..., None], -torch.inf)
        return (likeness.softmax(dim=1) * states).sum(dim=1)


BODIES: dict[str, Callable[..., Body]] = {
    "mlp": Perceptron,
    "cnn": Convolutional,
    "recurrent": RecurrentBody,
}


class WordNetwork(nn.Module):
    """A body over frozen word vectors, frozen contextual layers, or both side by side.

    Args:
        width: Of the word vectors; 0 where there are none.
        context: The number and width of the contextual layers; zeros where there are none.
        mix: Learn a weighted sum of those layers, rather than concatenate them.
        architecture: The body's `kind` and its settings.
    """

    def __init__(
        self,
        width: int,
        context: Sequence[int],
        mix: bool,
        outputs: int,
        architecture: Mapping[str, Any],
    ) -> None:
        super().__init__()
        depth, context_width = context
        mix = mix and depth > 1
        self.layers = LayerMix(depth) if mix else nn.Flatten(-2)
        settings = dict(architecture)
        width += context_width * (1 if mix else depth)
        self.body = BODIES[settings.pop("kind")](width, outputs, **settings)

    def forward(self, vectors: Tensor, layers: Tensor, mask: Tensor) -> Tensor:
        return self.body(self._joined(vectors, layers), mask)

    def features(self, vectors: Tensor, layers: Tensor, mask: Tensor) -> Tensor:
        return self.body.features(self._joined(vectors, layers), mask)

    def _joined(self, vectors: Tensor, layers: Tensor) -> Tensor:
        return torch.cat([vectors, self.layers(layers.float())], dim=-1)
