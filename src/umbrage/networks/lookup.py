"""The network of the `lookup` runtime: filters over word vectors, max-pooled."""

import torch
from torch import Tensor, nn
from torch.nn.functional import embedding, embedding_bag, linear, pad


class LookupClassifier(nn.Module):
    """Gives a logit for each output, and one for each word.

    Friendly words cannot wash out an insult: only each filter's strongest answer counts, and it
    reaches the outputs through positive weights. What else the text says moves a logit by at most
    `leeway`. A word's vector is that of its letters plus, if it is in the vocabulary, its own.
    """

    def __init__(
        self,
        *,
        words: int,
        grams: int,
        width: int,
        window: int,
        filters: int,
        hidden: int,
        leeway: float,
        outputs: int,
        dropout: float,
    ) -> None:
        super().__init__()
        # Row 0 of each table is "none", and stays zero.
        self.words = nn.Parameter(torch.zeros(words + 1, width))
        self.grams = nn.Parameter(pad(torch.randn(grams - 1, width) * 0.03, (0, 0, 1, 0)))
        # With no bias, padding answers zero and needs no mask.
        self.filters = nn.Parameter(torch.randn(window, width, filters) / (window * width) ** 0.5)
        self.hidden = nn.Linear(filters, hidden)
        self.output = nn.Linear(hidden, outputs)
        self.hidden.weight.data /= 2
        self.output.weight.data /= 2
        self.context = nn.Linear(filters, outputs)
        self.leeway = nn.Buffer(torch.tensor([leeway]))
        # A typical answer. Taken off, it keeps the hidden units from all saturating together.
        self.centre = nn.Buffer(torch.tensor([0.3]))
        self.blame = nn.Linear(filters, 1)
        self.dropout = nn.Dropout(dropout)

    def spelled(self, grams: Tensor) -> Tensor:
        total = embedding_bag(grams, self.grams.clamp(-1, 1), mode="sum", padding_idx=0)
        return total / (grams != 0).sum(dim=1, keepdim=True).sqrt()

    def vectors(self, entries: Tensor, grams: Tensor) -> Tensor:
        """Within [-1, 1], so that all can be stored as int8 on one scale."""
        return (embedding(entries, self.words, padding_idx=0) + self.spelled(grams)).clamp(-1, 1)

    def forward(
        self, numbers: Tensor, entries: Tensor, grams: Tensor, rarity: Tensor
    ) -> tuple[Tensor, Tensor]:
        """`numbers` is (texts, words), -1 for padding, and points at rows of the others.

        `rarity` is the chance that training hides a word's own vector, so that its letters learn
        to stand alone, as they must for a word never seen.
        """
        if self.training:
            entries = entries * (torch.rand_like(rarity) >= rarity)
        vectors = pad(self.dropout(self.vectors(entries, grams)), (0, 0, 1, 0))
        # A word's answer in each place of a window is bounded too, so that sums fit int8.
        tables = (vectors @ self.filters).clamp(-1, 1)
        window = len(tables)
        places = pad(numbers + 1, (window - 1, window - 1)).unfold(1, window, 1).unbind(2)
        parts = [
            embedding(at, table, padding_idx=0) for at, table in zip(places, tables, strict=True)
        ]
        answers = sum(parts[1:], parts[0]).relu()
        strongest = answers.max(dim=1).values - self.centre
        hidden = linear(strongest, self.hidden.weight.abs(), self.hidden.bias).tanh()
        logits = linear(self.dropout(hidden), self.output.weight.abs(), self.output.bias)
        centred = answers[:, window // 2 :][:, : numbers.shape[1]]
        return logits + self.leeway * self.context(strongest).tanh(), self.blame(centred)[..., 0]
