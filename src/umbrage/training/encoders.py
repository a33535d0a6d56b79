"""Fine-tuning a transformer: the part that every encoder recipe shares."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import chain

import numpy as np
import polars as pl
from pydantic import Field, NonNegativeFloat, PositiveFloat, PositiveInt
from tokenizers import Tokenizer

from umbrage.errors import InputError
from umbrage.features.pretrained import MINILM, load_encoder, most_tokens
from umbrage.models import Manifest
from umbrage.networks.encoder import EncoderClassifier
from umbrage.text import clean
from umbrage.text.batches import as_list
from umbrage.training.batches import label_matrix, sequence_rows
from umbrage.training.export import export_encoder, rebuild_encoder
from umbrage.training.job import Job, is_umbrage_model
from umbrage.training.languages import reads_only_english, require_english
from umbrage.training.loop import Schedule, fit
from umbrage.training.recipe import Settings
from umbrage.training.spans import cleaned, token_labels

_ROWS_AT_ONCE = 20_000  # the tokenizer's answers are large


class EncoderSettings(Settings):
    base: str = MINILM
    profile: str = "standard"
    epochs: PositiveInt = 3
    batch_size: int = Field(default=32, ge=2)
    learning_rate: PositiveFloat = 1e-4
    head_learning_rate: PositiveFloat = 1e-3
    weight_decay: NonNegativeFloat = 0.01
    # For training only: scoring always reads a whole text.
    max_tokens: int = Field(default=128, ge=4)
    freeze_embeddings: bool = True

    def schedule(self) -> Schedule:
        return Schedule(
            self.epochs,
            self.batch_size,
            self.head_learning_rate,
            rates={"encoder.": self.learning_rate},
            weight_decay=self.weight_decay,
            decay=True,
            mixed_precision=True,
        )


def fine_tune(
    job: Job, settings: EncoderSettings, outputs: tuple[str, ...], head: str = "attention"
) -> Manifest:
    """Fine-tune `settings.base` on the job's examples, and export it."""
    if job.start:
        network, tokenizer = rebuild_encoder(job.start.folder, job.start.manifest)
        if job.start.manifest.outputs != outputs:
            network = EncoderClassifier(network.encoder, head, len(outputs))
    elif is_umbrage_model(settings.base):
        raise InputError(f"Only the recipe 'adapt' goes on from a model such as '{settings.base}'.")
    else:
        encoder, tokenizer = load_encoder(settings.base)
        network = EncoderClassifier(encoder, head, len(outputs))
    if reads_only_english(tokenizer) and not settings.languages:
        require_english(job.train, settings.base)
    fit_encoder(network, tokenizer, cleaned(job.train, settings.profile), outputs, settings, job)
    return save_encoder(network, tokenizer, outputs, settings.profile, job)


def fit_encoder(
    network: EncoderClassifier,
    tokenizer: Tokenizer,
    lessons: pl.DataFrame,
    outputs: Sequence[str],
    settings: EncoderSettings,
    job: Job,
    stage: str = "training",
) -> None:
    """Train on cleaned examples, which may have `spans` and a `weight`."""
    limit = min(most_tokens(network.encoder), settings.max_tokens)
    ids, offsets = tokenize(lessons["text"], tokenizer, limit)
    rows = sequence_rows(ids, label_matrix(lessons, outputs))
    if "weight" in lessons.columns:
        rows = replace(rows, weights=lessons["weight"].to_numpy())
    if network.span_head is not None:
        marks = list(map(token_labels, offsets, lessons["spans"].to_list()))
        rows = replace(rows, token_labels=marks)
    network.encoder.get_input_embeddings().requires_grad_(not settings.freeze_embeddings)
    fit(network, outputs, rows, None, settings.schedule(), job, stage)


def tokenize(
    texts: pl.Series, tokenizer: Tokenizer, limit: int
) -> tuple[list[np.ndarray], list[np.ndarray]]:
    """The ids of each text's first `limit` tokens, and their offsets into it."""
    tokenizer = Tokenizer.from_str(tokenizer.to_str())
    tokenizer.encode_special_tokens = True
    tokenizer.enable_truncation(limit)
    ids, offsets = [], []
    for start in range(0, len(texts), _ROWS_AT_ONCE):
        for encoding in tokenizer.encode_batch(texts.slice(start, _ROWS_AT_ONCE).to_list()):
            ids.append(np.array(encoding.ids, dtype=np.int64))
            offsets.append(np.fromiter(chain(*encoding.offsets), np.int32).reshape(-1, 2))
    return ids, offsets


def save_encoder(
    network: EncoderClassifier,
    tokenizer: Tokenizer,
    outputs: tuple[str, ...],
    profile: str,
    job: Job,
) -> Manifest:
    sample = as_list(clean(job.validation["text"], profile))
    config = export_encoder(network, tokenizer, job.folder, sample)
    extras = () if profile in ("none", "standard") else ("train",)
    return Manifest(
        runtime="encoder", extras=extras, config=config, profile=profile, outputs=outputs
    )
