"""Classifiers over an encoder's token vectors.

A head is built from `(width, outputs)` and called with `(tokens, mask)`. The mask is None where
nothing is padded, as in an exported graph.
"""

from collections.abc import Callable
from itertools import pairwise

import torch
from torch import Tensor, nn

from umbrage.networks.recurrent import Recurrent

_DROPOUT = 0.1


class AttentionHead(nn.Module):
    """A weighted mean of the tokens, so that one bad line can outweigh many calm ones."""

    def __init__(self, width: int, outputs: int) -> None:
        super().__init__()
        # Zero weighs all tokens alike, which is how sentence encoders were pre-trained.
        self.query = nn.Parameter(torch.zeros(width, 1))
        self.dropout = nn.Dropout(_DROPOUT)
        self.output = nn.Linear(width, outputs)

    def forward(self, tokens: Tensor, mask: Tensor | None) -> Tensor:
        attention = tokens @ self.query
        if mask is not None:
            attention = attention.masked_fill(~mask[..., None], -torch.inf)
        return self.output(self.dropout((attention.softmax(dim=1) * tokens).sum(dim=1)))


class FirstTokenHead(nn.Module):
    """Layers over the first token, BERT's [CLS]."""

    def __init__(self, *layers: nn.Module) -> None:
        super().__init__()
        self.layers = nn.Sequential(*layers)

    def forward(self, tokens: Tensor, mask: Tensor | None) -> Tensor:
        return self.layers(tokens[:, 0])


class LstmHead(nn.Module):
    """The state of an LSTM that has read all the tokens."""

    def __init__(self, width: int, outputs: int) -> None:
        super().__init__()
        self.lstm = Recurrent(width, width // 2)
        self.dropout = nn.Dropout(_DROPOUT)
        self.output = nn.Linear(self.lstm.width, outputs)

    def forward(self, tokens: Tensor, mask: Tensor | None) -> Tensor:
        with torch.autocast(tokens.device.type, enabled=False):  # few LSTM kernels have bfloat16
            return self.output(self.dropout(self.lstm(tokens.float(), mask)[1]))


def _plain_head(width: int, outputs: int) -> nn.Module:
    return FirstTokenHead(nn.Dropout(_DROPOUT), nn.Linear(width, outputs))


def _linear_head(width: int, outputs: int) -> nn.Module:
    layers: list[nn.Module] = []
    for before, after in pairwise([width, width, width // 2, width // 4]):
        layers += [nn.Linear(before, after), nn.ReLU(), nn.Dropout(_DROPOUT)]
    return FirstTokenHead(*layers, nn.Linear(width // 4, outputs))


def _norm_head(width: int, outputs: int) -> nn.Module:
    return FirstTokenHead(
        nn.Linear(width, width), nn.BatchNorm1d(width), nn.ReLU(), nn.Linear(width, outputs)
    )


HEADS: dict[str, Callable[[int, int], nn.Module]] = {
    "attention": AttentionHead,
    "plain": _plain_head,
    "linear": _linear_head,
    "norm": _norm_head,
    "lstm": LstmHead,
}
