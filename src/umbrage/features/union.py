"""Any features side by side, as one sparse matrix."""

import json
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, Self

import numpy as np
from safetensors.numpy import load_file, save_file
from scipy import sparse

from umbrage.errors import InputError
from umbrage.features.linguistic import COUNTS, parse
from umbrage.features.ngrams import NGRAMS, vectorizer

LSTM = "lstm"
FEATURES = (*NGRAMS, *COUNTS, LSTM)
PARSED = ("dep", *COUNTS)
_TERMS = "terms.json"
_IDF = "idf.safetensors"

Matrix = Any  # SciPy's compressed rows


class Union:
    """`network` gives the `lstm` feature, a trained network's output for each text."""

    def __init__(
        self,
        names: Sequence[str],
        longest: int = 1,
        network: Callable[[list[str]], np.ndarray] | None = None,
    ) -> None:
        self.names = tuple(names)
        self._longest = longest
        self._network = network
        self._vectorizers: dict[str, Any] = {}

    def fit(self, texts: list[str], least_count: int = 1) -> dict[str, Matrix]:
        """Learn the n-grams found in at least so many of the texts, and give their `blocks`."""

        def learn(name: str, documents: Sequence[Any]) -> Matrix:
            self._vectorizers[name] = vectorizer(name, self._longest, min_df=least_count)
            try:
                return self._vectorizers[name].fit_transform(documents)
            except ValueError as error:
                raise InputError(
                    f"The feature '{name}' finds nothing that is in {least_count} or more of the "
                    "training texts. Leave it out, or give more data."
                ) from error

        return self._blocks(texts, learn)

    def blocks(self, texts: list[str]) -> dict[str, Matrix]:
        """Each feature's columns."""
        return self._blocks(texts, lambda name, read: self._vectorizers[name].transform(read))

    def _blocks(
        self, texts: list[str], weigh: Callable[[str, Sequence[Any]], Matrix]
    ) -> dict[str, Matrix]:
        parses = parse(texts) if set(self.names) & set(PARSED) else []
        blocks = {}
        for name in self.names:
            if name in NGRAMS:
                block = weigh(name, parses if name in PARSED else texts)
            elif name in COUNTS:
                block = np.array([COUNTS[name](tokens) for tokens in parses])
            else:
                assert self._network is not None
                block = self._network(texts)
            blocks[name] = sparse.csr_matrix(block, dtype=np.float64)
        return blocks

    def save(self, folder: Path) -> None:
        fitted = self._vectorizers.items()
        terms = {name: part.get_feature_names_out().tolist() for name, part in fitted}
        (folder / _TERMS).write_text(json.dumps(terms), encoding="utf-8")
        save_file({name: part.idf_ for name, part in fitted}, folder / _IDF)

    def load(self, folder: Path) -> Self:
        idf = load_file(folder / _IDF)
        for name, terms in json.loads((folder / _TERMS).read_bytes()).items():
            self._vectorizers[name] = vectorizer(name, self._longest, vocabulary=terms)
            self._vectorizers[name].idf_ = idf[name]
        return self


def joined(blocks: dict[str, Matrix], names: Sequence[str]) -> Matrix:
    return sparse.hstack([blocks[name] for name in names], format="csr")
