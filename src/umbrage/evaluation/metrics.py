"""Classification metrics. Classes are small integers (or booleans), indices into their names."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl
from numpy.typing import ArrayLike

from umbrage.datasets.examples import YES
from umbrage.results import CATEGORIES, LEVEL_OUTPUTS, TARGETS, pick_target

RESAMPLES = 2000
Interval = tuple[float, float]

# A task is one decision: a level of OLID, or a category.
TASK_OUTPUTS: Mapping[str, tuple[str, ...]] = {
    **{str(level): outputs for level, outputs in LEVEL_OUTPUTS.items()},
    **{category: (category,) for category in CATEGORIES},
}
TASK_CLASSES: Mapping[str, tuple[str, ...]] = {
    "a": ("not offensive", "offensive"),
    "b": ("untargeted", "targeted"),
    "c": TARGETS,
    **{category: (f"not {category}", category) for category in CATEGORIES},
}
UNKNOWN = -1


@dataclass(frozen=True)
class ClassMetrics:
    precision: float
    recall: float
    f1: float
    support: int


@dataclass(frozen=True)
class Metrics:
    """Intervals hold 95%. `confusion` has a row for each true class."""

    rows: int
    macro_f1: float
    macro_f1_interval: Interval
    accuracy: float
    accuracy_interval: Interval
    classes: dict[str, ClassMetrics]
    confusion: list[list[int]]


@dataclass(frozen=True)
class Difference:
    """The second system's macro-F1 less the first's, on the rows that both judged."""

    rows: int
    macro_f1: float
    interval: Interval
    p_value: float


def confusion_matrix(gold: ArrayLike, predicted: ArrayLike, classes: int = 2) -> np.ndarray:
    cells = np.asarray(gold, dtype=np.intp) * classes + np.asarray(predicted, dtype=np.intp)
    return np.bincount(cells, minlength=classes**2).reshape(classes, classes)


def macro_f1(gold: ArrayLike, predicted: ArrayLike, classes: int = 2) -> float:
    """The mean F1 of the classes that occur in either, as scikit-learn has it."""
    return float(macro_f1_of(confusion_matrix(gold, predicted, classes)))


def macro_f1_of(confusion: np.ndarray) -> np.ndarray:
    """Macro-F1 of one confusion matrix, or of each in a stack of them."""
    present = confusion.sum(-1) + confusion.sum(-2) > 0
    return _share(_f1(confusion).sum(-1), present.sum(-1))


def measure(gold: ArrayLike, predicted: ArrayLike, names: Sequence[str], seed: int = 0) -> Metrics:
    """Every metric, for at least one row."""
    confusion = confusion_matrix(gold, predicted, len(names))
    rows, hits, support = int(confusion.sum()), confusion.diagonal(), confusion.sum(1)
    precision, recall, f1 = _share(hits, confusion.sum(0)), _share(hits, support), _f1(confusion)
    return Metrics(
        rows=rows,
        macro_f1=float(macro_f1_of(confusion)),
        macro_f1_interval=interval(macro_f1_of(resample(confusion, seed))),
        accuracy=float(hits.sum() / rows),
        accuracy_interval=_wilson(int(hits.sum()), rows),
        classes={
            name: ClassMetrics(float(precision[i]), float(recall[i]), float(f1[i]), int(support[i]))
            for i, name in enumerate(names)
        },
        confusion=confusion.tolist(),
    )


def compare(
    gold: np.ndarray, first: np.ndarray, second: np.ndarray, classes: int = 2, seed: int = 0
) -> Difference:
    """A paired bootstrap: both systems are scored on the same resampled rows."""
    joint = np.zeros((classes,) * 3, dtype=np.int64)
    np.add.at(joint, tuple(np.asarray(v, dtype=np.intp) for v in (gold, first, second)), 1)

    def gain(counts: np.ndarray) -> np.ndarray:
        return macro_f1_of(counts.sum(-2)) - macro_f1_of(counts.sum(-1))

    gains = gain(resample(joint, seed))
    against = min((gains <= 0).sum(), (gains >= 0).sum())
    p_value = min(1.0, 2 * float(against + 1) / (RESAMPLES + 1))
    return Difference(len(gold), float(gain(joint)), interval(gains), p_value)


def resample(counts: np.ndarray, seed: int = 0) -> np.ndarray:
    """Bootstrap a table of counts.

    Drawing rows with replacement is one multinomial draw over the table's cells, so the cost does
    not grow with the number of rows.
    """
    rows = counts.sum()
    drawn = np.random.default_rng(seed).multinomial(rows, counts.ravel() / rows, size=RESAMPLES)
    return drawn.reshape(RESAMPLES, *counts.shape)


def interval(resampled: np.ndarray) -> Interval:
    low, high = np.percentile(resampled, [2.5, 97.5])
    return float(low), float(high)


def gold_classes(examples: pl.DataFrame, task: str) -> np.ndarray:
    """Each row's true class, or `UNKNOWN`."""
    outputs = TASK_OUTPUTS[task]
    if not set(outputs) <= set(examples.columns):
        return np.full(len(examples), UNKNOWN)
    labels = examples.select(outputs).to_numpy().astype(np.float32)
    classes = labels.argmax(1) if task == "c" else labels[:, 0] >= YES
    return np.where(np.isnan(labels).any(1), UNKNOWN, classes)


def gold_by_task(examples: pl.DataFrame) -> dict[str, np.ndarray]:
    """The true classes of each task that has any."""
    gold = {task: gold_classes(examples, task) for task in TASK_OUTPUTS}
    return {task: classes for task, classes in gold.items() if (classes != UNKNOWN).any()}


def predicted_classes(
    scores: Mapping[str, np.ndarray], thresholds: Mapping[str, float], task: str
) -> np.ndarray:
    """The class that each row's scores give, or `UNKNOWN` where a score is NaN."""
    first = TASK_OUTPUTS[task][0]
    classes = pick_target(scores, thresholds) if task == "c" else scores[first] >= thresholds[first]
    return np.where(np.isnan(scores[first]), UNKNOWN, classes)


def level_metrics(
    examples: pl.DataFrame, scores: Mapping[str, np.ndarray], thresholds: Mapping[str, float]
) -> dict[str, Metrics]:
    """Metrics for "a", "b", "c" and each category, where there are both labels and scores.

    As in the shared task, B and C are scored on the rows that have such a label, whatever the model
    said at the level above.
    """
    found = {}
    for task, outputs in TASK_OUTPUTS.items():
        if all(output in scores for output in outputs):
            gold = gold_classes(examples, task)
            predicted = predicted_classes(scores, thresholds, task)
            known = (gold != UNKNOWN) & (predicted != UNKNOWN)
            if known.any():
                found[task] = measure(gold[known], predicted[known], TASK_CLASSES[task])
    return found


def _wilson(hits: int, rows: int) -> Interval:
    """Wilson's interval. A bootstrap would be certain of a small group with no mistakes."""
    z = 1.96
    middle, reach = hits + z**2 / 2, z * (hits * (rows - hits) / rows + z**2 / 4) ** 0.5
    return max(0.0, (middle - reach) / (rows + z**2)), min(1.0, (middle + reach) / (rows + z**2))


def _f1(confusion: np.ndarray) -> np.ndarray:
    hits = confusion.diagonal(axis1=-2, axis2=-1)
    return _share(2 * hits, confusion.sum(-1) + confusion.sum(-2))


def _share(part: np.ndarray, whole: np.ndarray) -> np.ndarray:
    """A share of nothing counts as 0."""
    return part / np.maximum(whole, 1)
