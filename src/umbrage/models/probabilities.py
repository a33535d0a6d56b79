"""From a runtime's logits to probabilities, and back."""

from collections.abc import Sequence

import numpy as np

from umbrage.results import TARGETS

_EDGE = 1e-7


def probabilities(logits: np.ndarray, outputs: Sequence[str]) -> np.ndarray:
    """Each output stands alone, except that the three targets share one probability."""
    result = sigmoid(logits)
    if targets := target_columns(outputs):
        odds = np.exp(logits[:, targets] - logits[:, targets].max(axis=1, keepdims=True))
        result[:, targets] = odds / odds.sum(axis=1, keepdims=True)
    return result


def logits_of(scores: np.ndarray, outputs: Sequence[str]) -> np.ndarray:
    """The inverse of `probabilities`, for runtimes that combine other models' scores."""
    scores = np.clip(scores.astype(np.float64), _EDGE, 1 - _EDGE)
    alone = np.array([name not in TARGETS for name in outputs])
    return np.log(scores) - alone * np.log1p(-scores)


def sigmoid(logits: np.ndarray) -> np.ndarray:
    return 0.5 + 0.5 * np.tanh(0.5 * logits)


def target_columns(outputs: Sequence[str]) -> slice | None:
    if TARGETS[0] not in outputs:
        return None
    first = outputs.index(TARGETS[0])
    return slice(first, first + len(TARGETS))
