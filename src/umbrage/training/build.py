"""Running a recipe and finishing its model folder: calibration, figures, manifest and card."""

import re
import shutil
from collections.abc import Mapping
from dataclasses import asdict, replace
from datetime import date
from importlib.metadata import version
from pathlib import Path
from typing import Any

import polars as pl
import torch

from umbrage.evaluation.metrics import level_metrics
from umbrage.features.cache import caching
from umbrage.models import Manifest, Model
from umbrage.models.folder import CARD, seal
from umbrage.training.calibration import bare, calibrate_on
from umbrage.training.card import model_card
from umbrage.training.drafts import Drafts
from umbrage.training.job import Job
from umbrage.training.recipe import Recipe


@caching()
def build(recipe: Recipe[Any], job: Job) -> Model:
    """Make a whole model in the job's folder. A recipe calls this for its members too."""
    settings = recipe.settings
    job = replace(job, seed=settings.seed)
    if job.folder.exists():
        shutil.rmtree(job.folder)
    job.folder.mkdir(parents=True)
    torch.manual_seed(job.seed)
    draft = recipe.fit(job, settings)
    drafts = Drafts(job.folder)
    if settings.calibrate:
        draft = calibrated(draft, job, drafts)
    training = {
        "recipe": recipe.name,
        "settings": without_paths(settings.model_dump(mode="json")),
        "device": job.device.type,
        "libraries": {name: version(name) for name in ("umbrage", "torch", "transformers")},
    }
    metrics = draft.metrics
    if "validation" not in metrics:
        metrics = {"validation": measure(drafts.model(draft), job.validation)} | metrics
    finished = {
        "name": job.name,
        "version": date.today().isoformat(),
        "languages": draft.languages or settings.languages or job.languages,
        "training": training | draft.training,
        "sources": tuple(job.sources),
        "metrics": metrics,
    }
    return publish(job.folder, draft.model_copy(update=finished))


def publish(folder: Path, manifest: Manifest) -> Model:
    """Write the manifest and the card that goes with it."""
    manifest = seal(folder, manifest)
    (folder / CARD).write_bytes(model_card(manifest).encode())
    return Model(folder, manifest)


def measure(model: Model, examples: pl.DataFrame) -> dict[str, Any]:
    """The figures of each level and category that both the model and the examples have."""
    scores = dict(zip(model.manifest.outputs, model.score(examples["text"]).T, strict=True))
    figures = level_metrics(examples, scores, model.manifest.thresholds)
    return {task: asdict(metrics) for task, metrics in figures.items()}


def without_paths(value: Any) -> Any:
    """Settings with each local path cut to its last part, since folders get shared."""
    if isinstance(value, Mapping):
        return {key: without_paths(item) for key, item in value.items()}
    if isinstance(value, list):
        return [without_paths(item) for item in value]
    if isinstance(value, str) and (parts := re.fullmatch(r"(spacy:|hf:|)(.+)", value)):
        prefix, path = parts.groups()
        if Path(path).expanduser().exists():
            return prefix + Path(path).resolve().name
    return value


def calibrated(draft: Manifest, job: Job, drafts: Drafts | None = None) -> Manifest:
    """The draft with calibration and thresholds for the outputs that its recipe left open."""
    if draft.calibration.keys() >= set(draft.outputs):
        return draft
    raw = bare(draft).model_copy(update={"calibration": {}})
    fits, cuts = calibrate_on(job.validation, (drafts or Drafts(job.folder)).model(raw))
    open_cuts = {name: cut for name, cut in cuts.items() if name not in draft.calibration}
    return draft.model_copy(
        update={"calibration": fits | draft.calibration, "thresholds": draft.thresholds | open_cuts}
    )
