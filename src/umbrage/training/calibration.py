"""Calibration and thresholds, from validation data."""

from collections.abc import Sequence
from itertools import product

import numpy as np
import polars as pl
from scipy.optimize import minimize

from umbrage.datasets import YES
from umbrage.models import Manifest, Model
from umbrage.models.manifest import Calibration
from umbrage.models.probabilities import logits_of, probabilities, target_columns
from umbrage.results import TARGETS, pick_target
from umbrage.training.batches import label_matrix


def bare(manifest: Manifest) -> Manifest:
    """With each output on its own: not raised by a category, nor guessed by a first pass."""
    changes = {"first_pass_cutoff": None, "thresholds": dict.fromkeys(manifest.outputs, 2)}
    return manifest.model_copy(update=changes)


def calibrate_on(
    examples: pl.DataFrame, model: Model
) -> tuple[dict[str, Calibration], dict[str, float]]:
    outputs = model.manifest.outputs
    scores = model.score(examples["text"])
    worded = scores.any(axis=1)
    labels = label_matrix(examples, outputs)
    return calibrate(logits_of(scores[worded], outputs), labels[worded], outputs)


def calibrate(
    logits: np.ndarray, labels: np.ndarray, outputs: Sequence[str]
) -> tuple[dict[str, Calibration], dict[str, float]]:
    """Platt scaling for each output, and the thresholds with the best expected macro-F1.

    Counting calibrated probabilities in place of labels gives a smooth curve, whose peak is far
    steadier than that of the measured F1. An output with no yes or no no is left out.
    """
    groups = [slice(at, at + 1) for at, name in enumerate(outputs) if name not in TARGETS]
    if targets := target_columns(outputs):
        groups.append(targets)
    calibration, thresholds = {}, {}
    for group in groups:
        names = outputs[group]
        known = ~np.isnan(labels[:, group]).any(axis=1)
        given = labels[known, group]
        truth = given >= YES if len(names) == 1 else np.eye(len(names))[given.argmax(axis=1)]
        if len(np.unique(truth, axis=0)) < 2:
            continue
        raw = logits[known, group].astype(np.float64)
        scale, shifts = _platt(raw, truth, names)
        scores = probabilities(raw * scale + shifts, names)
        cuts = [_best_cut(scores[:, 0])] if len(names) == 1 else _best_divisors(scores)
        for name, shift, cut in zip(names, shifts, cuts, strict=True):
            calibration[name] = Calibration(scale=round(scale, 4), shift=round(shift, 4))
            thresholds[name] = round(float(cut), 3)
    return calibration, thresholds


def _platt(logits: np.ndarray, truth: np.ndarray, names: Sequence[str]) -> tuple[float, np.ndarray]:
    def loss(fit: np.ndarray) -> float:
        scores = probabilities(logits * np.exp(fit[0]) + fit[1:], names)
        right = np.where(truth, scores, 1 - scores if len(names) == 1 else 1)
        # The pull towards "no change" matters only where there are few examples.
        return (-np.log(right + 1e-12).sum() + fit[0] ** 2 + 0.1 * fit[1:] @ fit[1:]) / len(truth)

    fit = minimize(loss, np.zeros(1 + len(names))).x
    return float(np.exp(fit[0])), fit[1:]


def _expected_macro_f1(scores: np.ndarray, chosen: np.ndarray) -> float:
    picked = np.eye(scores.shape[1])[chosen]
    hits = (scores * picked).sum(axis=0)
    return float(np.mean(2 * hits / (scores.sum(axis=0) + picked.sum(axis=0) + 1e-9)))


def _best_cut(scores: np.ndarray) -> float:
    both = np.column_stack([1 - scores, scores])
    # Among equals, the cut nearest the middle wins.
    cuts = sorted(np.arange(0.05, 0.96, 0.01), key=lambda cut: abs(cut - 0.5))
    return max(cuts, key=lambda cut: _expected_macro_f1(both, (scores >= cut).astype(int)))


def _best_divisors(scores: np.ndarray) -> tuple[float, ...]:
    by_name = dict(zip(TARGETS, scores.T, strict=True))
    choices = [0.5, 0.4, 0.6, 0.3, 0.8, 0.25, 1.0, 0.2, 0.15, 0.1]

    def expected(divisors: tuple[float, ...]) -> float:
        thresholds = dict(zip(TARGETS, divisors, strict=True))
        return _expected_macro_f1(scores, pick_target(by_name, thresholds))

    return max(product([0.5], choices, choices), key=expected)
