"""Fitting a network over frozen word vectors, frozen contextual embeddings, or both."""

from collections.abc import Mapping, Sequence
from typing import Annotated, Any, ClassVar, Literal, Self

import numpy as np
from pydantic import (
    Field,
    NonNegativeFloat,
    NonNegativeInt,
    PositiveFloat,
    PositiveInt,
    model_validator,
)
from safetensors.torch import load_file, save_file

from umbrage.features.contextual import Embedder, load_embedder
from umbrage.features.vectors import DEFAULT_VECTORS, MOST_WORDS, load_vectors
from umbrage.models import Manifest
from umbrage.models.runtimes.network import EMBEDDER, WEIGHTS
from umbrage.networks.inputs import sentences_of, word_inputs
from umbrage.networks.recurrent import Cell
from umbrage.networks.words import WordNetwork
from umbrage.results import LEVEL_OUTPUTS, Level
from umbrage.text import clean
from umbrage.text.batches import as_list
from umbrage.training.batches import Rows, label_matrix
from umbrage.training.devices import mixed_precision
from umbrage.training.job import Job
from umbrage.training.loop import Schedule, fit
from umbrage.training.losses import balancing_weights
from umbrage.training.progress import progress_bar
from umbrage.training.recipe import Settings
from umbrage.training.splits import labelled_for

Share = Annotated[float, Field(ge=0, lt=1)]
Layers = Literal[
    "last", "second-to-last", "sum-last-four", "concat-last-four", "sum-all", "mix-three"
]


class NetworkSettings(Settings):
    """The settings that a subclass adds are the arguments of the body named `kind`."""

    kind: ClassVar[str]

    level: Level = "a"
    profile: str = "glove"
    # Word vectors, and a contextual embedder. Either may be empty.
    embeddings: str = DEFAULT_VECTORS
    base: str = ""
    layers: Layers = "sum-all"
    # So many of the commonest words keep their vectors, besides the words of the training data.
    most_words: PositiveInt = MOST_WORDS
    epochs: PositiveInt = 50
    # 0 trains to the end, and keeps the last epoch.
    patience: NonNegativeInt = 10
    batch_size: PositiveInt = 100
    learning_rate: PositiveFloat = 1e-3
    balance: bool = False
    mixed_precision: bool = False
    # For training only: scoring always reads a whole text.
    max_tokens: PositiveInt = 45

    @model_validator(mode="after")
    def _has_input(self) -> Self:
        if not (self.embeddings or self.base):
            raise ValueError("'embeddings' and 'base' cannot both be empty")
        return self

    def changed(self, changes: Mapping[str, Any]) -> Self:
        """These two sets of vectors lack the marks that the `glove` profile writes."""
        named = str(changes.get("embeddings")).lower() in ("word2vec", "fasttext")
        if named and self.profile == "glove":
            changes = {"profile": "word2vec", **changes}
        return super().changed(changes)

    def architecture(self) -> dict[str, Any]:
        own = _BODY_SETTINGS[self.kind].model_fields.keys() - NetworkSettings.model_fields.keys()
        return {"kind": self.kind, **self.model_dump(mode="json", include=own)}


class MlpSettings(NetworkSettings):
    kind = "mlp"

    hidden_dim: int = Field(default=120, ge=2)
    dropout: Share = 0.5


class CnnSettings(NetworkSettings):
    kind = "cnn"

    kernel_sizes: tuple[PositiveInt, ...] = Field(default=(2, 3, 4), min_length=1)
    # Of each size; 0 is as many as a word's vector has numbers.
    filters: NonNegativeInt = 0
    dropout: Share = 0.5


class RecurrentSettings(NetworkSettings):
    kind = "recurrent"

    cell: Cell = "lstm"
    hidden_dim: PositiveInt = 50
    hidden_layers: PositiveInt = 1
    bidirectional: bool = False
    attention: bool = False
    dropout: Share = 0.0
    input_dropout: Share = 0.0
    # The size of a dense layer before the recurrent ones, which `l2` is for; 0 is none.
    input_dim: NonNegativeInt = 0
    l2: NonNegativeFloat = 0.0


_BODY_SETTINGS = {body.kind: body for body in (MlpSettings, CnnSettings, RecurrentSettings)}


def fit_network(job: Job, settings: NetworkSettings) -> Manifest:
    """Train the network on the job's examples, and save it with all that it reads."""
    outputs = LEVEL_OUTPUTS[settings.level]
    train = labelled_for(job.train, settings.level)
    validation = job.validation.drop_nulls(outputs)
    texts = [*train["text"], *validation["text"]]
    sentences = sentences_of(as_list(clean(texts, settings.profile)))

    vectors = embedder = layers = None
    # The prefix says how the layers are combined, and the rest which they are.
    taken = settings.layers.removeprefix("sum-").removeprefix("concat-").removeprefix("mix-")
    if settings.embeddings:
        words = {word for sentence in sentences for word in sentence}
        vectors = load_vectors(settings.embeddings, words, settings.most_words)
        vectors.save(job.folder)
    if settings.base:
        embedder = load_embedder(settings.base, taken)
        embedder.save(job.folder / EMBEDDER)
        layers = _embed(embedder, sentences, job)
    shape: dict[str, Any] = {
        "width": vectors.width if vectors else 0,
        "context": [embedder.depth, embedder.width] if embedder else [0, 0],
        "mix": not settings.layers.startswith("concat-"),
        "outputs": len(outputs),
        "architecture": settings.architecture(),
    }
    network = WordNetwork(**shape)
    if job.start:
        network.load_state_dict(load_file(job.start.folder / WEIGHTS))

    def rows(part: slice, labels: np.ndarray) -> Rows:
        inputs = word_inputs(sentences[part], vectors, layers and layers[part], settings.max_tokens)
        weights = balancing_weights(labels, outputs) if settings.balance else None
        return Rows(inputs, inputs.lengths, labels, weights)

    schedule = Schedule(
        settings.epochs,
        settings.batch_size,
        settings.learning_rate,
        patience=settings.patience or None,
        mixed_precision=settings.mixed_precision,
        penalty=network.body.penalty,
    )
    lessons = rows(slice(len(train)), label_matrix(train, outputs))
    checks = rows(slice(len(train), None), label_matrix(validation, outputs))
    state = fit(network, outputs, lessons, checks if len(validation) else None, schedule, job)
    save_file(network.cpu().state_dict(), job.folder / WEIGHTS)
    return Manifest(
        runtime="network",
        extras=("train",),
        config={"network": shape, "layers": taken if embedder else None},
        profile=settings.profile,
        outputs=outputs,
        training={"best_epoch": state.best_epoch or settings.epochs},
    )


def _embed(embedder: Embedder, sentences: Sequence[Sequence[str]], job: Job) -> list[np.ndarray]:
    bar = progress_bar(f"{job.name}: embedding", len(sentences), 0, job.quiet)
    with bar as advance, mixed_precision(job.device):
        return embedder.to(job.device).embed(sentences, advance)
