"""A Hugging Face encoder with a classifier on top."""

from typing import Any

from torch import Tensor, nn

from umbrage.networks.heads import HEADS


class EncoderClassifier(nn.Module):
    """Gives a logit for each output and, with `spans`, one for each token as well."""

    def __init__(self, encoder: Any, head: str, outputs: int, spans: bool = False) -> None:
        super().__init__()
        width = encoder.config.hidden_size
        self.encoder = encoder
        self.head_name = head
        self.head = HEADS[head](width, outputs)
        self.span_head = nn.Linear(width, 1) if spans else None

    def forward(self, ids: Tensor, mask: Tensor | None = None) -> Tensor | tuple[Tensor, Tensor]:
        tokens = self.encoder(input_ids=ids, attention_mask=mask).last_hidden_state
        logits = self.head(tokens, mask)
        return logits if self.span_head is None else (logits, self.span_head(tokens)[..., 0])
