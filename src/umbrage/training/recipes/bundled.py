"""The recipes of the two bundled models. Run on `olid`, they fetch the other sets themselves."""

from dataclasses import replace

import numpy as np
import polars as pl
from pydantic import Field

from umbrage.features.pretrained import load_encoder
from umbrage.models import Manifest, Model
from umbrage.models.folder import FIRST_PASS
from umbrage.models.manifest import Windows
from umbrage.networks.encoder import EncoderClassifier
from umbrage.results import OUTPUTS
from umbrage.training.build import build, calibrated
from umbrage.training.distilling.lessons import StudentSettings, lessons
from umbrage.training.distilling.sources import validation_mix
from umbrage.training.encoders import EncoderSettings, fit_encoder, save_encoder
from umbrage.training.job import Job
from umbrage.training.lookup import LookupSettings, fit_lookup
from umbrage.training.perspective import fit_scale
from umbrage.training.recipe import Recipe
from umbrage.training.splits import hold_out


class FastSettings(StudentSettings, LookupSettings):
    pass


class DefaultSettings(StudentSettings, EncoderSettings):
    # The share of the texts that the transformer flags which the first pass may clear; 0 for none.
    first_pass_loss: float = Field(default=0.002, ge=0, lt=1)
    # How far the trained encoder is moved back to the pretrained one, which helps on new sources.
    pull_back: float = Field(default=0.25, ge=0, lt=1)


def _fast(job: Job, settings: FastSettings) -> Manifest:
    return _finished(fit_lookup(job, lessons(job, settings), OUTPUTS, settings), job, settings)


def _default(job: Job, settings: DefaultSettings) -> Manifest:
    taught = lessons(job, settings)
    encoder, tokenizer = load_encoder(settings.base)
    network = EncoderClassifier(encoder, "attention", len(OUTPUTS), spans=True)
    pretrained = [weight.detach().clone() for weight in encoder.parameters()]
    fit_encoder(network, tokenizer, taught, OUTPUTS, settings, job)
    for weight, before in zip(encoder.cpu().parameters(), pretrained, strict=True):
        weight.data.lerp_(before, settings.pull_back)
    draft = calibrated(save_encoder(network, tokenizer, OUTPUTS, "standard", job), job)
    if settings.first_pass_loss:
        recipe = replace(FAST, fit=lambda member, own: fit_lookup(member, taught, OUTPUTS, own))
        first_pass = build(recipe, job.member(FIRST_PASS))
        cutoff = _cutoff(first_pass, Model(job.folder, draft), job, settings.first_pass_loss)
        draft = draft.model_copy(update={"first_pass_cutoff": cutoff})
    return _finished(draft, job, settings)


def _cutoff(first_pass: Model, transformer: Model, job: Job, loss: float) -> float:
    """The highest cut-off that clears no more than `loss` of the flagged texts of any source.

    The generated source is where the threats and veiled abuse are.
    """
    texts = job.validation["text"]
    flagged = transformer.score(texts)[:, 0] >= transformer.manifest.thresholds["offensive"]
    rough = job.validation.with_columns(rough=first_pass.score(texts)[:, 0]).filter(flagged)
    limits = [np.quantile(part["rough"], loss) for part in rough.partition_by("source")]
    return max(0.0001, round(float(min(limits, default=0)), 4))


def _finished(draft: Manifest, job: Job, settings: StudentSettings) -> Manifest:
    reading = {
        "windows": Windows(penalty=settings.window_penalty),
        "span_threshold": settings.span_threshold,
    }
    draft = calibrated(draft.model_copy(update=reading), job)
    job.read("perspective_scores", "fit")
    return draft.model_copy(update={"perspective_scale": fit_scale(Model(job.folder, draft))})


def _split(examples: pl.DataFrame, settings: StudentSettings) -> tuple[pl.DataFrame, pl.DataFrame]:
    training, validation = hold_out(examples, settings.validation_share)
    return training, validation_mix(validation)


FAST = Recipe(
    "fast",
    "The bundled word model, distilled from a large teacher (wants a GPU)",
    FastSettings(epochs=7, learning_rate=5e-3, window_penalty=0.55),
    _fast,
    _split,
)
RECIPES = [
    Recipe(
        "default",
        "The bundled transformer, distilled from a large teacher (wants a GPU)",
        DefaultSettings(epochs=6, batch_size=640, learning_rate=2.5e-4, freeze_embeddings=False),
        _default,
        _split,
    ),
    FAST,
]
