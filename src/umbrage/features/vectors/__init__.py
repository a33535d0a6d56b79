"""Pretrained word vectors, from every source that `--embeddings` takes."""

from umbrage.features.vectors.sources import DEFAULT_VECTORS, MOST_WORDS, load_vectors
from umbrage.features.vectors.table import WordVectors

__all__ = ["DEFAULT_VECTORS", "MOST_WORDS", "WordVectors", "load_vectors"]
