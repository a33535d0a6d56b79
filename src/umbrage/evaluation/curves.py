"""What the choice of threshold buys, and whether scores can be read as probabilities."""

from dataclasses import dataclass

import numpy as np

_BINS = 10


@dataclass(frozen=True)
class Cut:
    """The effect of flagging every score from `threshold` up. Nothing flagged has no precision."""

    threshold: float
    precision: float | None
    recall: float
    flagged: float


@dataclass(frozen=True)
class Curve:
    """The cut at each distinct score, highest first."""

    thresholds: np.ndarray
    precision: np.ndarray
    recall: np.ndarray
    flagged: np.ndarray

    @classmethod
    def of(cls, gold: np.ndarray, scores: np.ndarray) -> "Curve":
        """`gold` holds 0 and 1, and at least one 1. No threshold flags a negative score."""
        order = np.argsort(-scores, kind="stable")
        ordered = scores[order].astype(np.float32)
        last_of_tie = np.append(ordered[1:] != ordered[:-1], True) & (ordered >= 0)
        hits, taken = gold[order].cumsum()[last_of_tie], np.flatnonzero(last_of_tie) + 1
        return cls(ordered[last_of_tie], hits / taken, hits / gold.sum(), taken / len(gold))

    @property
    def average_precision(self) -> float:
        return float(np.diff(self.recall, prepend=0) @ self.precision)

    def at(self, threshold: float) -> Cut:
        i = int((self.thresholds >= np.float32(threshold)).sum()) - 1
        if i < 0:
            return Cut(threshold, None, 0.0, 0.0)
        return Cut(threshold, *(float(v[i]) for v in (self.precision, self.recall, self.flagged)))

    def for_precision(self, wanted: float) -> Cut | None:
        """The cut that catches most at that precision or better, if any does."""
        enough = np.flatnonzero(self.precision >= wanted)
        return self._cut(enough[self.recall[enough].argmax()]) if len(enough) else None

    def for_recall(self, wanted: float) -> Cut | None:
        """The most precise cut with that recall or better, if any has it."""
        enough = np.flatnonzero(self.recall >= wanted)
        return self._cut(enough[self.precision[enough].argmax()]) if len(enough) else None

    def _cut(self, i: int) -> Cut:
        """With the shortest threshold that, typed back in, flags exactly the same texts."""
        score = float(self.thresholds[i])
        below = float(self.thresholds[i + 1]) if i + 1 < len(self.thresholds) else 0.0
        rounded = (round((score + below) / 2, digits) for digits in range(2, 12))
        return self.at(next((cut for cut in rounded if below < np.float32(cut) < score), score))


def calibration(gold: np.ndarray, scores: np.ndarray) -> tuple[np.ndarray, np.ndarray, float]:
    """For each tenth of the scale in use, its mean score and true share; and their mean gap."""
    bins = np.minimum((scores * _BINS).astype(int), _BINS - 1)
    sizes = np.bincount(bins)
    used = sizes > 0
    said, true = (np.bincount(bins, values)[used] / sizes[used] for values in (scores, gold))
    return said, true, float(np.average(np.abs(said - true), weights=sizes[used]))
