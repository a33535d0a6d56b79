"""Pretrained word vectors, from every source that `--embeddings` takes."""

from umbrage.features.vectors.sources import DEFAULT_VECTORS, load_vectors
from umbrage.features.vectors.table import WordVectors

__all__ = ["DEFAULT_VECTORS", "WordVectors", "load_vectors"]
