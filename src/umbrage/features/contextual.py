"""Contextual embeddings, a vector a word: from ELMo, or any frozen Hugging Face encoder."""

import hashlib
import json
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any, Self

import numpy as np
import torch
from safetensors.torch import save_file
from tokenizers import Tokenizer
from torch import Tensor, nn
from transformers import PreTrainedTokenizerFast

from umbrage.errors import InputError
from umbrage.features.cache import is_caching, once
from umbrage.features.elmo import Elmo, is_elmo, load_elmo
from umbrage.features.pretrained import load_encoder, most_tokens

Sentence = Sequence[str]

# Which layers to take, given the number of the last. Layer 0 is the input, before any context.
LAYERS: dict[str, Callable[[int], Sequence[int]]] = {
    "last": lambda last: [last],
    "second-to-last": lambda last: [last - 1],
    "last-four": lambda last: range(max(0, last - 3), last + 1),
    "all": lambda last: range(1, last + 1),
    "three": lambda last: [0, last // 2, last],
}
_WORDS_A_BATCH = 1_500


def load_embedder(name: str, layers: str = "last") -> "Embedder":
    """`name` is "elmo", ELMo's files, a Hugging Face encoder, or a folder that `save` wrote."""
    if layers not in LAYERS:
        raise InputError(f"There are no layers '{layers}'. Choose from: {', '.join(LAYERS)}.")
    if is_elmo(name):
        # The mix that ELMo was made for includes its input layer.
        return _ElmoEmbedder(load_elmo(name), "three" if layers == "all" else layers)
    return _EncoderEmbedder(*load_encoder(name), layers)


class Embedder(ABC):
    """Gives each word `depth` vectors of `width` numbers."""

    def __init__(self, network: nn.Module, width: int, layers: Sequence[int]) -> None:
        self._network = network.eval().requires_grad_(False)
        self._layers = list(layers)
        self._device = torch.device("cpu")
        self.width = width
        self.depth = len(self._layers)

    def to(self, device: torch.device | str) -> Self:
        self._device = torch.device(device)
        self._network.to(self._device)
        return self

    def embed(
        self, sentences: Sequence[Sentence], advance: Callable[[int], None] | None = None
    ) -> list[np.ndarray]:
        """An array (words, depth, width) for each sentence, which does not depend on the others.

        Inside `caching()` they are float16, and each sentence is embedded once and for all.
        """
        dtype = np.float16 if is_caching() else np.float32
        return once(
            f"embeddings-{self._fingerprint}",
            [json.dumps(list(words)) for words in sentences],
            lambda texts: self._compute(list(map(json.loads, texts)), dtype, advance),
            advance,
        )

    @abstractmethod
    def save(self, folder: Path) -> None:
        """Write a copy that needs nothing outside the folder."""

    @abstractmethod
    def _embed_batch(self, sentences: Sequence[Sentence]) -> Sequence[Tensor]: ...

    @abstractmethod
    def _description(self) -> str:
        """Whatever, besides the weights, decides the embeddings."""

    @cached_property
    def _fingerprint(self) -> str:
        """The same for a model's own copy as for the original, so that both use one cache."""
        digest = hashlib.sha256(f"{self._layers}{self._description()}".encode())
        for name, value in sorted(self._network.state_dict().items()):
            if not name.startswith("pooler."):  # unused, and random if the checkpoint has none
                digest.update(value.cpu().contiguous().numpy())
        return digest.hexdigest()[:20]

    def _compute(
        self, sentences: Sequence[Sentence], dtype: type, advance: Callable[[int], None] | None
    ) -> list[np.ndarray]:
        arrays: list[np.ndarray] = [np.zeros((0, self.depth, self.width), dtype)] * len(sentences)
        for batch in _batches(sentences):
            with torch.no_grad():
                embedded = self._embed_batch([sentences[row] for row in batch])
            for row, vectors in zip(batch, embedded, strict=True):
                arrays[row] = vectors.float().cpu().numpy().astype(dtype)
            if advance:
                advance(len(batch))
        return arrays


def _batches(sentences: Sequence[Sentence]) -> Iterator[list[int]]:
    """The numbers of the sentences that have words, in groups of like length."""
    sizes = {row: sum(1 + len(word) // 8 for word in words) for row, words in enumerate(sentences)}
    rows = sorted(filter(sizes.get, sizes), key=sizes.__getitem__)
    while rows:
        count = max(1, _WORDS_A_BATCH // (sizes[rows[-1]] + 2))
        yield rows[-count:]
        del rows[-count:]


class _ElmoEmbedder(Embedder):
    def __init__(self, elmo: Elmo, layers: str) -> None:
        super().__init__(elmo, elmo.width, LAYERS[layers](elmo.depth - 1))
        self._elmo = elmo

    def save(self, folder: Path) -> None:
        self._elmo.save(folder)

    def _embed_batch(self, sentences: Sequence[Sentence]) -> list[Tensor]:
        return [layers[:, self._layers] for layers in self._elmo(sentences)]

    def _description(self) -> str:
        return json.dumps(self._elmo.options, sort_keys=True)


class _EncoderEmbedder(Embedder):
    """A word is the mean of its pieces. A sentence past the encoder's limit is read in parts."""

    def __init__(self, encoder: Any, tokenizer: Tokenizer, layers: str) -> None:
        config = encoder.config
        super().__init__(encoder, config.hidden_size, LAYERS[layers](config.num_hidden_layers))
        self._encoder = encoder
        self._tokenizer = tokenizer
        tokenizer.enable_truncation(most_tokens(encoder))

    def save(self, folder: Path) -> None:
        self._encoder.config.save_pretrained(folder)
        weights = {name: value.cpu().clone() for name, value in self._encoder.state_dict().items()}
        save_file(weights, folder / "model.safetensors", {"format": "pt"})
        PreTrainedTokenizerFast(tokenizer_object=self._tokenizer).save_pretrained(folder)

    def _embed_batch(self, sentences: Sequence[Sentence]) -> Sequence[Tensor]:
        # Joined by spaces, since to some tokenizers a word after a space is another word.
        encodings = self._tokenizer.encode_batch([" ".join(words) for words in sentences])
        counts = [len(words) for words in sentences]
        ids, owners, first = [], [], 0
        for words, encoding in zip(sentences, encodings, strict=True):
            ends = np.cumsum([len(word) + 1 for word in words]) - 1
            for part in (encoding, *encoding.overflowing):
                owner = first + np.searchsorted(ends, [end for _, end in part.offsets])
                owners.append(np.where(part.special_tokens_mask, -1, owner))
                ids.append(torch.tensor(part.ids))
            first += len(words)
        pad = self._encoder.config.pad_token_id or 0
        batch = nn.utils.rnn.pad_sequence(ids, batch_first=True, padding_value=pad)
        mask = torch.arange(batch.shape[1]) < torch.tensor([len(part) for part in ids])[:, None]
        mask = mask.to(self._device)
        states = self._encoder(
            input_ids=batch.to(self._device), attention_mask=mask, output_hidden_states=True
        ).hidden_states
        word = torch.from_numpy(np.concatenate(owners)).to(self._device)
        pieces = torch.stack([states[layer][mask] for layer in self._layers], dim=1)[word >= 0]
        word = word[word >= 0]
        sums = pieces.new_zeros(first, self.depth, self.width).index_add_(0, word, pieces)
        return (sums / word.bincount(minlength=first).clamp(min=1)[:, None, None]).split(counts)

    def _description(self) -> str:
        return str(self._tokenizer.encode("How does a #Tokenizer split thïs?").ids)
