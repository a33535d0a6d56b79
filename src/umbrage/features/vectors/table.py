"""Word vectors in memory and in a model folder."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np
from safetensors.numpy import load_file, save_file
from tokenizers import Tokenizer

_TABLE = "vectors.safetensors"
_WORDS = "vectors.json"
_TOKENIZER = "vectors-tokenizer.json"
# The root mean square of a vector that is built from an encoder's pieces.
_PIECES_SCALE = 0.2


def spellings(word: str) -> tuple[str, ...]:
    """The forms under which a word is looked up: some vectors are cased, and few have <user>."""
    bare = word.strip("<>#@") or word
    return word, word.lower(), bare.lower(), bare.capitalize(), bare.upper()


@dataclass(frozen=True)
class WordVectors:
    """A table with a row for each word. An unknown word is built from its parts, or is zeros.

    Attributes:
        rows: Each word's row.
        table: In float16, also in training, so that a saved model reads the same numbers.
        tokenizer: An encoder's, whose pieces are the table's rows. It reads every word.
        ngrams: fastText's shortest and longest character n-gram, and its number of buckets,
            which are the table's last rows.
    """

    rows: dict[str, int]
    table: np.ndarray
    tokenizer: Tokenizer | None = None
    ngrams: tuple[int, int, int] | None = None

    @property
    def width(self) -> int:
        return self.table.shape[1]

    def __contains__(self, word: str) -> bool:
        """Whether the word, as it is written, has a vector of its own."""
        return word in self.rows

    def embed(self, words: Sequence[str]) -> np.ndarray:
        vectors = np.zeros((len(words), self.width), dtype=np.float32)
        for vector, word in zip(vectors, words, strict=True):
            if len(rows := self._rows_of(word)) == 1:
                vector[:] = self.table[rows[0]]
            elif rows:
                vector[:] = self.table[rows].mean(axis=0, dtype=np.float32)
        if self.tokenizer:
            # An encoder normalises its input, so the lengths in its table are only noise.
            scales = np.sqrt(np.square(vectors).mean(axis=1, keepdims=True))
            vectors *= _PIECES_SCALE / np.maximum(scales, 1e-9)
        return vectors

    def _rows_of(self, word: str) -> list[int]:
        if self.tokenizer:
            # With a space before it, a byte-level tokenizer reads the word as in running text.
            text = f" {word.strip('<>') or word}"
            return self.tokenizer.encode(text, add_special_tokens=False).ids
        for spelling in spellings(word):
            if spelling in self.rows:
                return [self.rows[spelling]]
        if self.ngrams:
            from gensim.models.fasttext import ft_ngram_hashes

            first = len(self.table) - self.ngrams[2]
            return [first + bucket for bucket in ft_ngram_hashes(word, *self.ngrams)]
        return []

    def save(self, folder: Path) -> None:
        save_file({"table": np.ascontiguousarray(self.table)}, folder / _TABLE)
        words = {"rows": self.rows, "ngrams": self.ngrams}
        (folder / _WORDS).write_text(json.dumps(words), encoding="utf-8")
        if self.tokenizer:
            self.tokenizer.save(str(folder / _TOKENIZER), pretty=False)

    @classmethod
    def read(cls, folder: Path) -> Self:
        words = json.loads((folder / _WORDS).read_bytes())
        tokenizer = None
        if (folder / _TOKENIZER).exists():
            tokenizer = Tokenizer.from_file(str(folder / _TOKENIZER))
            tokenizer.encode_special_tokens = True
        ngrams = words["ngrams"] and tuple(words["ngrams"])
        return cls(words["rows"], load_file(folder / _TABLE)["table"], tokenizer, ngrams)
