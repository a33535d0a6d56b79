"""Stand-ins for PyTorch layers that export as ONNX Runtime's fused int8 operators.

They compute nothing in PyTorch. Each keeps the names of the layer it replaces, so the float
network can be rebuilt from the graph's initialisers.
"""

from typing import Any

import torch
from torch import Tensor, nn
from torch.onnx.ops import symbolic

SCALE = "weight_scale"
# With weights of seven bits, processors without VNNI cannot overflow, so all agree on a score.
_LINEAR_RANGE = 63
_EMBEDDING_RANGE = 127
_PLAIN_ATTENTION = ("BertSelfAttention", "RobertaSelfAttention", "XLMRobertaSelfAttention")


def _quantise(weight: Tensor, limit: int) -> tuple[Tensor, Tensor]:
    """Integers, and a scale for each row."""
    scale = weight.detach().abs().amax(dim=1).clamp(min=1e-12) / limit
    return (weight.detach() / scale[:, None]).round().to(torch.int8), scale


class Int8Linear(nn.Module):
    weight: Tensor
    weight_scale: Tensor

    def __init__(self, linear: nn.Linear) -> None:
        super().__init__()
        weight, scale = _quantise(linear.weight, _LINEAR_RANGE)
        self.register_buffer("weight", weight.T.contiguous())
        self.register_buffer(SCALE, scale)
        self.bias = linear.bias

    def forward(self, inputs: Tensor) -> Tensor:
        return symbolic(
            "com.microsoft::DynamicQuantizeMatMul",
            (inputs, self.weight, self.weight_scale, None, self.bias),
            dtype=inputs.dtype,
            shape=(*inputs.shape[:-1], self.weight.shape[1]),
            version=1,
        )


class Int8Embedding(nn.Module):
    weight: Tensor
    weight_scale: Tensor

    def __init__(self, embedding: nn.Embedding) -> None:
        super().__init__()
        weight, scale = _quantise(embedding.weight, _EMBEDDING_RANGE)
        self.register_buffer("weight", weight)
        self.register_buffer(SCALE, scale[:, None])

    def forward(self, ids: Tensor) -> Tensor:
        look_up = nn.functional.embedding
        return look_up(ids, self.weight).float() * look_up(ids, self.weight_scale)


class FusedAttention(nn.Module):
    """Self-attention over one unpadded text, as one operator in place of a dozen."""

    def __init__(self, attention: Any) -> None:
        super().__init__()
        self.query = Int8Linear(attention.query)
        self.key = Int8Linear(attention.key)
        self.value = Int8Linear(attention.value)
        self.heads = attention.num_attention_heads

    def forward(self, tokens: Tensor, *_: Any, **__: Any) -> tuple[Tensor, None]:
        attended = symbolic(
            "com.microsoft::MultiHeadAttention",
            (self.query(tokens), self.key(tokens), self.value(tokens)),
            {"num_heads": self.heads},
            dtype=tokens.dtype,
            shape=tokens.shape,
            version=1,
        )
        return attended, None


def convert(module: nn.Module) -> None:
    """Replace an encoder's large layers in place."""
    for name, child in module.named_children():
        if type(child).__name__ in _PLAIN_ATTENTION:
            setattr(module, name, FusedAttention(child))
        elif type(child) is nn.Linear:
            setattr(module, name, Int8Linear(child))
        elif type(child) is nn.Embedding and name in ("word_embeddings", "tok_embeddings"):
            setattr(module, name, Int8Embedding(child))
        else:
            convert(child)
