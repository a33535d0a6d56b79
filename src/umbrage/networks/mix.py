"""ELMo's learned mix of layers."""

import torch
from torch import Tensor, nn


class LayerMix(nn.Module):
    """A softmax-weighted sum and a scale: (..., depth, width) becomes (..., width)."""

    def __init__(self, depth: int) -> None:
        super().__init__()
        self.weights = nn.Parameter(torch.zeros(depth))
        self.scale = nn.Parameter(torch.ones(()))

    def forward(self, layers: Tensor) -> Tensor:
        shares = self.scale * self.weights.softmax(dim=0)
        return (layers * shares[:, None]).sum(dim=-2)
