"""Classifiers over an encoder's token vectors.

A head is built from `(width, outputs)` and called with `(tokens, mask)`. The mask is None where
nothing is padded, as in an exported graph.
"""

from collections.abc import Callable

import torch
from torch import Tensor, nn


class AttentionHead(nn.Module):
    """A weighted mean of the tokens, so that one bad line can outweigh many calm ones."""

    def __init__(self, width: int, outputs: int) -> None:
        super().__init__()
        # Zero weighs all tokens alike, which is how sentence encoders were pre-trained.
        self.query = nn.Parameter(torch.zeros(width, 1))
        self.dropout = nn.Dropout(0.1)
        self.output = nn.Linear(width, outputs)

    def forward(self, tokens: Tensor, mask: Tensor | None) -> Tensor:
        attention = tokens @ self.query
        if mask is not None:
            attention = attention.masked_fill(~mask[..., None], -torch.inf)
        return self.output(self.dropout((attention.softmax(dim=1) * tokens).sum(dim=1)))


HEADS: dict[str, Callable[[int, int], nn.Module]] = {"attention": AttentionHead}
