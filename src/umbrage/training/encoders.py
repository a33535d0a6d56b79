"""Fine-tuning a transformer: the part that every encoder recipe shares."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import polars as pl
from pydantic import Field, NonNegativeFloat, PositiveFloat, PositiveInt
from tokenizers import Tokenizer

from umbrage.features.pretrained import MINILM, load_encoder, most_tokens
from umbrage.models import Manifest
from umbrage.networks.encoder import EncoderClassifier
from umbrage.text import clean
from umbrage.text.batches import as_list
from umbrage.training.batches import label_matrix, sequence_rows
from umbrage.training.export import export_encoder
from umbrage.training.job import Job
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
    encoder, tokenizer = load_encoder(settings.base)
    network = EncoderClassifier(encoder, head, len(outputs))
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
    tokenizer = cutting(tokenizer, min(most_tokens(network.encoder), settings.max_tokens))
    marks_tokens = network.span_head is not None
    ids: list[np.ndarray] = []
    marks: list[np.ndarray] = []
    for part in lessons.iter_slices(_ROWS_AT_ONCE):
        encodings = tokenizer.encode_batch(part["text"].to_list())
        ids += [np.array(encoding.ids, dtype=np.int64) for encoding in encodings]
        if marks_tokens:
            offsets = (encoding.offsets for encoding in encodings)
            marks += map(token_labels, offsets, part["spans"].to_list())
    rows = replace(
        sequence_rows(ids, label_matrix(lessons, outputs)),
        weights=lessons["weight"].to_numpy() if "weight" in lessons.columns else None,
        token_labels=marks if marks_tokens else None,
    )
    network.encoder.get_input_embeddings().requires_grad_(not settings.freeze_embeddings)
    fit(network, outputs, rows, None, settings.schedule(), job, stage)


def cutting(tokenizer: Tokenizer, max_tokens: int) -> Tokenizer:
    """A copy of the tokenizer that cuts texts short."""
    copy = Tokenizer.from_str(tokenizer.to_str())
    copy.encode_special_tokens = True
    copy.enable_truncation(max_tokens)
    return copy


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
