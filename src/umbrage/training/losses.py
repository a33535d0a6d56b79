"""One loss for every network: each known label teaches its output, and the unknown nothing."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits

from umbrage.models.probabilities import target_columns
from umbrage.results import TARGETS


def label_losses(logits: Tensor, labels: Tensor, outputs: Sequence[str] = ()) -> Tensor:
    """The cross-entropy of each label. The three targets compete; all else is yes or no."""
    truth = labels.nan_to_num()
    losses = binary_cross_entropy_with_logits(logits.float(), truth, reduction="none")
    if targets := target_columns(outputs):
        losses[:, targets] = -truth[:, targets] * logits[:, targets].float().log_softmax(dim=1)
    return torch.where(labels.isnan(), 0, losses)


def balancing_weights(labels: np.ndarray, outputs: Sequence[str]) -> np.ndarray:
    """A weight for each label, inversely proportional to how common its class is."""
    known = ~np.isnan(labels)
    truth = np.nan_to_num(labels)
    share = np.clip(truth.sum(axis=0) / np.maximum(known.sum(axis=0), 1), 0.01, 0.99)
    competing = np.array([name in TARGETS for name in outputs])
    yes_or_no = (truth / share + (1 - truth) / (1 - share)) / 2
    return np.where(competing, 1 / (len(TARGETS) * share), yes_or_no).astype(np.float32)
