"""Scoring rows that a model did not learn from: for its calibration, and for before and after."""

from dataclasses import asdict
from itertools import chain
from typing import Any

import numpy as np
import polars as pl

from umbrage.datasets.training_set import FEW, FEWEST
from umbrage.evaluation.metrics import (
    TASK_OUTPUTS,
    UNKNOWN,
    compare,
    gold_by_task,
    gold_classes,
    macro_f1,
    predicted_classes,
)
from umbrage.models import Manifest, Model
from umbrage.models.manifest import Calibration, Windows
from umbrage.text.windows import sentences, window_texts
from umbrage.training.adapting.lessons import Course
from umbrage.training.calibration import bare, calibrate_on
from umbrage.training.drafts import Drafts
from umbrage.training.job import Job
from umbrage.training.learned import learned_by
from umbrage.training.spans import cleaned


class Check:
    """The held-out rows or, where the training rows have a `fold`, all of those in turn.

    Attributes:
        rows: Those rows. One that `origin` had learned has no labels for that model's outputs.
        learned: How many of them it had learned.
        model: Gives a draft as a model that has not learned from `rows`.
    """

    def __init__(self, course: Course, draft: Manifest, origin: Model | None, job: Job) -> None:
        rows, self.folds, logits = job.validation, 1, {}
        if "fold" in job.train.columns:
            rows, self.folds = job.train, job.train["fold"].n_unique()
        self.learned = 0
        if origin:
            learned = learned_by(origin, rows, job)
            self.learned = int(learned.sum())
            known = [name for name in origin.manifest.outputs if name in rows.columns]
            rows = rows.with_columns(pl.when(pl.Series(~learned)).then(n).alias(n) for n in known)
        if self.folds > 1 and gold_by_task(rows):
            logits = _out_of_fold(course, draft.windows, job)
        self.rows, self.model = rows, Drafts(job.folder, logits).model


def _out_of_fold(course: Course, reading: Windows, job: Job) -> dict[str, np.ndarray]:
    """The logits of each window, from a model that had not seen its text."""
    logits: dict[str, np.ndarray] = {}
    folds = cleaned(job.train, course.base.profile).sort("fold").partition_by("fold")
    for number, held in enumerate(folds, 1):
        pieces = pl.Series(piece for text in held["text"] for piece in _pieces(text, reading))
        lessons = course.without(held["fold"][0]).lessons()
        check = job.helper(f"check {number} of {len(folds)}")
        logits.update(zip(pieces, course.base.rehearse(lessons, pieces, check), strict=True))
    return logits


def _pieces(text: str, reading: Windows) -> list[str]:
    """All that `Model` may ask a runtime about this text."""
    cut = window_texts(text, reading.size, reading.overlap)
    return cut if len(cut) == 1 else [*cut, *chain(*map(sentences, cut))]


def recalibrated(
    draft: Manifest, check: Check, taught: tuple[str, ...], parent: Model | None
) -> Manifest:
    """The draft with its calibration and thresholds corrected for the outputs that were taught."""
    fits, cuts = calibrate_on(check.rows.select("text", *taught), check.model(bare(draft)))
    calibration, thresholds = dict(draft.calibration), dict(draft.thresholds)
    for name, fit in fits.items():
        trust = _trust(check.rows, name) if parent and name in parent.manifest.outputs else 1
        scale, old = 1 + trust * (fit.scale - 1), calibration[name]
        calibration[name] = Calibration(
            scale=round(scale * old.scale, 4), shift=round(scale * old.shift + trust * fit.shift, 4)
        )
        thresholds[name] = round(thresholds[name] + trust * (cuts[name] - thresholds[name]), 3)
    return draft.model_copy(update={"calibration": calibration, "thresholds": thresholds})


def _trust(rows: pl.DataFrame, output: str) -> float:
    """How far to move from the parent's calibration: a few rows would move it at random."""
    classes = gold_classes(rows, next(t for t, names in TASK_OUTPUTS.items() if output in names))
    rarest = int(np.bincount(classes[classes != UNKNOWN]).min())
    return rarest / (rarest + FEW)


def before_and_after(old: Model | None, new: Model, held: pl.DataFrame) -> dict[str, Any]:
    """Level A on the held rows. With no old model, the new one has to beat the commonest answer."""
    held = held.filter(gold_classes(held, "a") != UNKNOWN)
    gold = gold_classes(held, "a")
    # A bootstrap of a few rows that all agree would call any change certain.
    if np.bincount(gold, minlength=2).min() < FEWEST:
        return {}

    def verdicts(model: Model) -> np.ndarray:
        scores = {"offensive": model.score(held["text"])[:, 0]}
        return predicted_classes(scores, model.manifest.thresholds, "a")

    before = verdicts(old) if old else np.full(len(gold), np.bincount(gold).argmax())
    after = verdicts(new)
    figures = {
        moment: {
            "macro_f1": macro_f1(gold, said),
            "missed": int((gold > said).sum()),
            "false_alarms": int((gold < said).sum()),
        }
        for moment, said in (("before", before), ("after", after))
    }
    return figures | {"gain": asdict(compare(gold, before, after))}
