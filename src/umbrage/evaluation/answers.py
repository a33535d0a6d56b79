"""What one system said about each example."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import polars as pl
from rich.console import Console
from rich.progress import track

from umbrage.detector import Detector
from umbrage.detector.verdicts import Verdicts
from umbrage.evaluation.metrics import TASK_OUTPUTS, UNKNOWN, predicted_classes
from umbrage.models.manifest import Source
from umbrage.results import STATUSES

_BATCH = 2000


@dataclass(frozen=True)
class Answers:
    """`classes` go by task and may be `UNKNOWN`; `scores` go by output and may be NaN.

    `status` says of each row why it was not judged, if it was not. `ruled` is level A's score
    under a policy's categories: 1 if they flag the text at any threshold, -1 if they excuse it.
    """

    name: str
    classes: Mapping[str, np.ndarray]
    scores: Mapping[str, np.ndarray]
    status: pl.Series
    thresholds: Mapping[str, float]
    checksum: str | None = None
    sources: tuple[Source, ...] = ()
    notes: tuple[str, ...] = ()
    ruled: np.ndarray | None = None


def score_column(output: str) -> str:
    return "score" if output == "offensive" else f"score_{output}"


def ask(detector: Detector, texts: pl.Series, name: str) -> Answers:
    """Score the texts. Lower levels are read from their own scores, whatever the verdict above."""
    console = Console(stderr=True)
    starts = track(
        range(0, len(texts), _BATCH),
        "Scoring",
        console=console,
        transient=True,
        disable=not console.is_terminal,
    )
    table = pl.concat(detector.score(texts.slice(at, _BATCH), all_scores=True) for at in starts)
    manifest = detector.model.manifest
    scores = {output: table[score_column(output)].to_numpy() for output in manifest.outputs}
    classes = {
        task: predicted_classes(scores, detector.thresholds, task)
        for task, outputs in TASK_OUTPUTS.items()
        if outputs[0] in scores
    }
    if "a" in classes:  # A policy can overrule the score.
        classes["a"] = table["offensive"].cast(pl.Int64).fill_null(UNKNOWN).to_numpy()
    return Answers(
        name,
        classes,
        scores,
        table["status"].cast(pl.String),
        dict(detector.thresholds),
        detector.model.checksum,
        manifest.sources,
        ruled=_ruled(detector, scores, table["status"]),
    )


def _ruled(
    detector: Detector, scores: Mapping[str, np.ndarray], status: pl.Series
) -> np.ndarray | None:
    rules = detector.policy.thresholds if detector.policy else {}
    if not (house := {name: cut for name, cut in rules.items() if name != "offensive"}):
        return None
    codes = status.cast(pl.Enum(STATUSES)).to_physical().to_numpy()
    lowest, highest = (
        Verdicts(scores, codes, detector.thresholds | {"offensive": cut}, house).offensive
        for cut in (0.0, np.inf)
    )
    return np.select([highest == 1, lowest == 0], [1.0, -1.0], scores["offensive"])
