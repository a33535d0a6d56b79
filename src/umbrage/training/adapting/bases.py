"""What `--base` names, and how each kind of base is trained further."""

import copy
from contextlib import suppress
from typing import Protocol

import numpy as np
import polars as pl
import torch
from tokenizers import Tokenizer

from umbrage.errors import DownloadError, InputError, ModelError
from umbrage.features.pretrained import load_encoder, most_tokens
from umbrage.models import Manifest, Model, load_model
from umbrage.models.folder import locate
from umbrage.networks.encoder import EncoderClassifier
from umbrage.results import OUTPUTS
from umbrage.training.adapting.settings import AdaptSettings
from umbrage.training.batches import sequence_rows
from umbrage.training.encoders import EncoderSettings, fit_encoder, save_encoder, tokenize
from umbrage.training.export import rebuild_encoder
from umbrage.training.job import Job, is_umbrage_model
from umbrage.training.languages import reads_only_english
from umbrage.training.lookup import LookupSettings, fit_lookup
from umbrage.training.loop import predict

_PARENT_RATE, _SCRATCH_RATE, _LOOKUP_RATE = 5e-5, 1e-4, 5e-4


class Base(Protocol):
    """Each call starts anew from the base's weights, and passes once over the cleaned lessons.

    Attributes:
        parent: The model that is continued; None for a bare encoder.
        outputs: The parent's, and any more that the data teaches.
    """

    parent: Model | None
    outputs: tuple[str, ...]
    profile: str
    only_english: bool

    def learn(self, lessons: pl.DataFrame, job: Job) -> Manifest:
        """Train, and write the weights into the job's folder."""

    def rehearse(self, lessons: pl.DataFrame, texts: pl.Series, job: Job) -> np.ndarray:
        """Train, and give only the logits of some cleaned texts."""


def open_base(settings: AdaptSettings, taught: tuple[str, ...], start: Model | None) -> Base:
    parent = start or umbrage_model(settings.base)
    if parent is None:
        return EncoderBase(None, taught, settings)
    manifest = parent.manifest
    if manifest.runtime not in ("encoder", "lookup") or "offensive" not in manifest.outputs:
        raise InputError(
            f"The model '{settings.base}' cannot be adapted. A base is 'default', 'fast', a model "
            "trained from one of them or by 'multitask', or a Hugging Face encoder."
        )
    outputs = tuple(name for name in OUTPUTS if name in (*manifest.outputs, *taught))
    return (EncoderBase if manifest.runtime == "encoder" else LookupBase)(parent, outputs, settings)


def umbrage_model(name: str) -> Model | None:
    """The model that a base names; None if it is a bare encoder."""
    if is_umbrage_model(name):
        return load_model(name)
    folder = None
    if name.startswith("hf:"):
        with suppress(ModelError, DownloadError):  # it may be a plain encoder
            folder = locate(name)
    return load_model(folder) if folder else None


class EncoderBase:
    def __init__(self, parent: Model | None, outputs: tuple[str, ...], settings: AdaptSettings):
        self.parent, self.outputs = parent, outputs
        self.profile = parent.manifest.profile if parent else "standard"
        self._network, self._tokenizer = self._load(settings.base)
        self.only_english = reads_only_english(self._tokenizer)
        rate = settings.learning_rate or (_PARENT_RATE if parent else _SCRATCH_RATE)
        self._settings = EncoderSettings(
            epochs=1,
            batch_size=settings.batch_size,
            learning_rate=rate,
            head_learning_rate=max(rate, 1e-3),
            max_tokens=settings.max_tokens,
        )

    def _load(self, name: str) -> tuple[EncoderClassifier, Tokenizer]:
        if self.parent is None:
            encoder, tokenizer = load_encoder(name)
            return EncoderClassifier(encoder, "attention", len(self.outputs)), tokenizer
        network, tokenizer = rebuild_encoder(self.parent.folder, self.parent.manifest)
        *_, last = (part for part in network.head.modules() if isinstance(part, torch.nn.Linear))
        wider = torch.nn.Linear(last.in_features, len(self.outputs))
        kept = [self.outputs.index(name) for name in self.parent.manifest.outputs]
        wider.weight.data[kept], wider.bias.data[kept] = last.weight.data, last.bias.data
        last.weight, last.bias = wider.weight, wider.bias
        return network, tokenizer

    def _trained(self, lessons: pl.DataFrame, job: Job) -> EncoderClassifier:
        # The embeddings are frozen, and most of a multilingual encoder: all copies share them.
        frozen = self._network.encoder.get_input_embeddings()
        network = copy.deepcopy(self._network, {id(frozen): frozen})
        fit_encoder(network, self._tokenizer, lessons, self.outputs, self._settings, job)
        return network

    def learn(self, lessons: pl.DataFrame, job: Job) -> Manifest:
        network = self._trained(lessons, job)
        return save_encoder(network, self._tokenizer, self.outputs, self.profile, job)

    def rehearse(self, lessons: pl.DataFrame, texts: pl.Series, job: Job) -> np.ndarray:
        network = self._trained(lessons, job)
        ids, _ = tokenize(texts, self._tokenizer, most_tokens(network.encoder))
        return predict(network, sequence_rows(ids, np.empty(0)), job, 32)


class LookupBase:
    profile = "standard"
    only_english = True

    def __init__(self, parent: Model, outputs: tuple[str, ...], settings: AdaptSettings):
        self.parent: Model | None = parent
        self.outputs = outputs
        rate = settings.learning_rate or _LOOKUP_RATE
        self._settings = LookupSettings(
            epochs=1,
            batch_size=settings.batch_size,
            learning_rate=rate,
            vector_learning_rate=10 * rate,
            weight_decay=0,
        )

    def learn(self, lessons: pl.DataFrame, job: Job) -> Manifest:
        return fit_lookup(job, lessons, self.outputs, self._settings, self.parent)

    def rehearse(self, lessons: pl.DataFrame, texts: pl.Series, job: Job) -> np.ndarray:
        job.folder.mkdir(parents=True, exist_ok=True)
        return Model(job.folder, self.learn(lessons, job)).runtime.logits(texts)
