"""Dropout for wide inputs."""

import torch
from torch import Tensor, nn

_LEVELS = 2**16


class WideDropout(nn.Dropout):
    """Cuts each 64-bit random number into four.

    On a CPU, PyTorch's own dropout over embeddings costs as much as the rest of a small network.
    """

    def forward(self, inputs: Tensor) -> Tensor:
        if not (self.training and self.p):
            return inputs
        draws = inputs.new_empty(inputs.numel() // 4 + 1, dtype=torch.int64).random_(-(2**63), None)
        draws = draws.view(torch.int16)[: inputs.numel()].view(inputs.shape)
        kept = draws >= int(self.p * _LEVELS) - _LEVELS // 2
        return inputs * kept.to(inputs.dtype).div_(1 - self.p)
