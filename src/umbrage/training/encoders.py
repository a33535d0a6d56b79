"""Fine-tuning a transformer: the part that every encoder recipe shares."""

from collections.abc import Sequence

import numpy as np
import polars as pl
from pydantic import Field, NonNegativeFloat, PositiveFloat, PositiveInt
from tokenizers import Tokenizer

from umbrage.features.pretrained import MINILM, load_encoder, most_tokens
from umbrage.models import Manifest
from umbrage.networks.encoder import EncoderClassifier
from umbrage.text import clean
from umbrage.text.batches import as_list
from umbrage.training.batches import Rows, label_matrix, sequence_rows
from umbrage.training.export import export_encoder
from umbrage.training.job import Job
from umbrage.training.loop import Schedule, fit
from umbrage.training.recipe import Settings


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
    rows = token_rows(job.train, outputs, tokenizer, settings, most_tokens(encoder))
    fit_encoder(network, outputs, rows, settings, job)
    return save_encoder(network, tokenizer, outputs, settings.profile, job)


def token_rows(
    examples: pl.DataFrame,
    outputs: Sequence[str],
    tokenizer: Tokenizer,
    settings: EncoderSettings,
    limit: int,
) -> Rows:
    texts = as_list(clean(examples["text"], settings.profile))
    encodings = cutting(tokenizer, min(limit, settings.max_tokens)).encode_batch_fast(texts)
    ids = [np.array(encoding.ids, dtype=np.int64) for encoding in encodings]
    return sequence_rows(ids, label_matrix(examples, outputs))


def cutting(tokenizer: Tokenizer, max_tokens: int) -> Tokenizer:
    """A copy of the tokenizer that cuts texts short."""
    copy = Tokenizer.from_str(tokenizer.to_str())
    copy.encode_special_tokens = True
    copy.enable_truncation(max_tokens)
    return copy


def fit_encoder(
    network: EncoderClassifier,
    outputs: Sequence[str],
    rows: Rows,
    settings: EncoderSettings,
    job: Job,
    stage: str = "training",
) -> None:
    network.encoder.get_input_embeddings().requires_grad_(not settings.freeze_embeddings)
    fit(network, outputs, rows, None, settings.schedule(), job, stage)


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
