"""LSTM and GRU layers whose states do not depend on padding."""

from typing import Literal

import torch
from torch import Tensor, nn

Cell = Literal["lstm", "gru"]


class Recurrent(nn.Module):
    """Gives each word's state, and the state after the whole text.

    Each direction reads a text before its padding. Packed sequences would do the same, but on a
    CPU they are several times slower.
    """

    def __init__(
        self,
        width: int,
        hidden_dim: int,
        hidden_layers: int = 1,
        cell: Cell = "lstm",
        bidirectional: bool = False,
        dropout: float = 0.0,
    ) -> None:
        super().__init__()
        self.width = hidden_dim * (1 + bidirectional)
        kind = nn.LSTM if cell == "lstm" else nn.GRU
        widths = [width] + [self.width] * (hidden_layers - 1)
        self.forwards = nn.ModuleList(kind(w, hidden_dim, batch_first=True) for w in widths)
        self.backwards = nn.ModuleList(
            kind(w, hidden_dim, batch_first=True) for w in widths if bidirectional
        )
        self.dropout = nn.Dropout(dropout)

    def forward(self, vectors: Tensor, mask: Tensor | None) -> tuple[Tensor, Tensor]:
        states = vectors
        for depth, layer in enumerate(self.forwards):
            inputs = self.dropout(states) if depth else states
            states = layer(inputs)[0]
            final = _last(states, mask)
            if self.backwards:
                behind = _reversed(self.backwards[depth](_reversed(inputs, mask))[0], mask)
                states = torch.cat([states, behind], dim=-1)
                final = torch.cat([final, behind[:, 0]], dim=-1)
        return states, final


def _last(states: Tensor, mask: Tensor | None) -> Tensor:
    if mask is None:
        return states[:, -1]
    return states[torch.arange(len(states), device=mask.device), mask.sum(dim=1) - 1]


def _reversed(states: Tensor, mask: Tensor | None) -> Tensor:
    """Each text back to front, with its padding still at the end."""
    if mask is None:
        return states.flip(1)
    places = torch.arange(mask.shape[1], device=mask.device)
    order = torch.where(mask, mask.sum(dim=1, keepdim=True) - 1 - places, places)
    return states.gather(1, order[..., None].expand_as(states))
