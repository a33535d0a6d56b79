"""A logistic regression or support vector machine over a union of features, as plain arrays."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from itertools import combinations
from pathlib import Path
from typing import Any

import numpy as np
from safetensors.numpy import load_file
from scipy import sparse
from scipy.special import log_expit
from sklearn.metrics.pairwise import pairwise_kernels

from umbrage.features.linguistic import parser
from umbrage.features.union import LSTM, PARSED, Matrix, Union, joined
from umbrage.models.manifest import Manifest
from umbrage.models.members import in_chunks, load_member
from umbrage.models.model import Model
from umbrage.results import TARGETS
from umbrage.text import Texts, clean
from umbrage.text.batches import as_list

WEIGHTS = "classifier.safetensors"


@dataclass(frozen=True)
class Classifier:
    """Its decisions are `inputs @ weights + bias`.

    Attributes:
        config: `classifier`, and for an SVM that is not linear, `kernel` and its parameters. Its
            inputs are then the kernel's values against the support vectors.
        arrays: `weights`, `bias`, any support vectors, and any `columns` that selection kept.
    """

    config: Mapping[str, Any]
    arrays: Mapping[str, np.ndarray]

    def logits(self, features: Matrix) -> np.ndarray:
        arrays = self.arrays
        inputs = features[:, arrays["columns"]] if "columns" in arrays else features
        if kernel := self.config.get("kernel"):
            support = sparse.csr_matrix(
                (arrays["data"], arrays["indices"], arrays["indptr"]),
                shape=(len(arrays["weights"]), inputs.shape[1]),
            )
            support.check_format()  # SciPy does not check indices when it multiplies
            inputs = pairwise_kernels(inputs, support, filter_params=True, **kernel)
        decisions = inputs @ arrays["weights"] + arrays["bias"]
        if decisions.shape[1] == 1:
            return decisions
        # One against the rest: the softmax of these is each probability's share of their sum.
        return _duels(decisions) if self.config["classifier"] == "svm" else log_expit(decisions)


def _duels(decisions: np.ndarray) -> np.ndarray:
    """One against one: each class's wins. Margins add under half a win, so they only break ties."""
    classes = np.eye(len(TARGETS))
    first, second = classes[np.transpose(list(combinations(range(len(classes)), 2)))]
    wins = (decisions >= 0) @ first + (decisions < 0) @ second
    margins = decisions @ (first - second)
    return wins + margins / (3 * (np.abs(margins) + 1))


def network_features(model: Model) -> Callable[[list[str]], np.ndarray]:
    runtime: Any = model.runtime
    return lambda texts: runtime.features(clean(texts, model.manifest.profile))


class Classical:
    def __init__(self, union: Union, classifier: Classifier) -> None:
        self._union = union
        self._classifier = classifier

    def logits(self, texts: Texts) -> np.ndarray:
        return in_chunks(self._read, texts)

    def _read(self, texts: Texts) -> np.ndarray:
        blocks = self._union.blocks(as_list(texts))
        return self._classifier.logits(joined(blocks, self._union.names))


def load(folder: Path, manifest: Manifest, threads: int | None) -> Classical:
    config = manifest.config
    names = config["features"]
    if set(names) & set(PARSED):
        parser()  # so that its absence is reported now, not in the middle of a job
    network = network_features(load_member(folder, LSTM, threads)) if LSTM in names else None
    union = Union(names, config["ngrams"], network).load(folder)
    return Classical(union, Classifier(config, load_file(folder / WEIGHTS)))
