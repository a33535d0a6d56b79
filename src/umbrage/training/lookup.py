"""Training the `lookup` runtime's network, anew or from a model folder."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np
import polars as pl
import torch
from pydantic import Field, NonNegativeFloat, PositiveFloat, PositiveInt
from safetensors.numpy import load_file, save
from torch import Tensor

from umbrage.errors import InputError, ModelError
from umbrage.models import Manifest, Model
from umbrage.models.probabilities import sigmoid
from umbrage.models.runtimes.lookup import UNIT, WEIGHTS, Lookup
from umbrage.networks.lookup import LookupClassifier
from umbrage.text.spelling import find_words, letter_grams, padded_numbers
from umbrage.training.batches import Rows, label_matrix
from umbrage.training.job import Job
from umbrage.training.loop import Schedule, fit
from umbrage.training.recipe import Settings
from umbrage.training.spans import token_labels

_SIZES = {"grams", "width", "window", "filters", "hidden", "leeway"}
_ROWS_AT_ONCE = 50_000
_MOST_WORDS_A_TEXT = 400  # for training only: a batch is padded to its longest text
# Rounding moves a probability by about 0.001 on average; a fault moves it far more.
_PARITY_LIMIT = 0.02
_PARITY_TEXTS = 1024


class LookupSettings(Settings):
    epochs: PositiveInt = 6
    batch_size: int = Field(default=1024, ge=2)
    learning_rate: PositiveFloat = 2e-3
    vector_learning_rate: PositiveFloat = 5e-3
    weight_decay: NonNegativeFloat = 0.05
    dropout: float = Field(default=0.1, ge=0, lt=1)
    # The commonest words get a vector of their own, if they are seen often enough.
    words: PositiveInt = 80_000
    min_count: PositiveInt = 3
    # A model that is trained further keeps its own sizes.
    grams: int = Field(default=65_536, ge=2)
    width: int = Field(default=32, ge=1, le=256)
    window: int = Field(default=3, ge=2, le=9)
    filters: PositiveInt = 96
    hidden: PositiveInt = 64
    leeway: NonNegativeFloat = 0.75

    def schedule(self) -> Schedule:
        return Schedule(
            self.epochs,
            self.batch_size,
            self.learning_rate,
            rates=dict.fromkeys(("words", "grams"), self.vector_learning_rate),
            weight_decay=self.weight_decay,
            decay=True,
        )


class Corpus:
    """Texts as numbers into `keys`, the sorted hashes of their distinct words."""

    def __init__(self, lessons: pl.DataFrame, buckets: int) -> None:
        parts = [find_words(part["text"]) for part in lessons.iter_slices(_ROWS_AT_ONCE)]
        self.keys, chosen = np.unique(np.concatenate([p.keys for p in parts]), return_index=True)
        if not len(self.keys):
            raise InputError("The texts have no words to learn from.")
        self.grams = letter_grams(np.concatenate([p.spellings for p in parts])[chosen], buckets)
        self.numbers = np.concatenate([self.keys.searchsorted(p.keys)[p.numbers] for p in parts])
        self.uses = np.bincount(self.numbers)
        counts = np.concatenate([part.counts for part in parts])
        self.firsts = counts.cumsum() - counts
        self.counts = np.minimum(counts, _MOST_WORDS_A_TEXT)

    def commonest(self, most: int, min_count: int) -> np.ndarray:
        ranked = np.argsort(-self.uses, kind="stable")[:most]
        return self.keys[ranked[self.uses[ranked] >= min(min_count, self.uses.max())]]

    def entries(self, vocabulary: np.ndarray) -> np.ndarray:
        """Each word's place in a sorted vocabulary, counted from 1; 0 if it is not there."""
        return (vocabulary.searchsorted(self.keys) + 1) * np.isin(self.keys, vocabulary)

    def rows(self, vocabulary: np.ndarray, labels: np.ndarray) -> Rows:
        entries = self.entries(vocabulary)
        rarity = (0.02 + 1 / (1 + np.sqrt(self.uses))).astype(np.float32)

        def inputs(rows: np.ndarray) -> tuple[Tensor, ...]:
            numbers = padded_numbers(self.numbers, self.firsts[rows], self.counts[rows]).T
            if not numbers.size:
                numbers = np.full((len(rows), 1), -1)
            used = np.unique(np.maximum(numbers, 0))
            renumbered = np.full(len(entries) + 1, -1)
            renumbered[used] = np.arange(len(used))
            parts = renumbered[numbers], entries[used], self.grams[used], rarity[used]
            return tuple(map(torch.from_numpy, parts))

        return Rows(inputs, self.counts, labels)


def fit_lookup(
    job: Job,
    lessons: pl.DataFrame,
    outputs: tuple[str, ...],
    settings: LookupSettings,
    start: Model | None = None,
) -> Manifest:
    """Train on cleaned examples, which may have `spans` and a `weight`, and write the weights.

    With `start`, go on from that model's weights; its logits are not calibrated.
    """
    old = load_file(start.folder / WEIGHTS) if start else {}
    sizes = start.manifest.config["sizes"] if start else settings.model_dump(include=_SIZES)
    corpus = Corpus(lessons, sizes["grams"])
    vocabulary = np.sort(corpus.commonest(settings.words, settings.min_count))
    if start:
        vocabulary = np.union1d(vocabulary, old["keys"])
    network = LookupClassifier(
        words=len(vocabulary), outputs=len(outputs), dropout=settings.dropout, **sizes
    )
    entries = corpus.entries(vocabulary)
    taught, spellings = entries[entries > 0], torch.from_numpy(corpus.grams[entries > 0])
    # Words that the lessons lack cannot be spelled from their hashes, and stay as they were.
    vectors = np.zeros((len(vocabulary), sizes["width"]), dtype=np.int8)
    if start:
        vectors[vocabulary.searchsorted(old["keys"])] = old["words"]
        _resume(network, old, start.manifest.outputs, outputs)
        # A stored vector has the word's letters added in already.
        own = vectors[taught - 1] / np.float32(UNIT) - network.spelled(spellings).detach().numpy()
        known = np.isin(vocabulary[taught - 1], old["keys"])
        network.words.data[taught[known]] = torch.from_numpy(own[known])

    marked = "spans" in lessons.columns and lessons["spans"].is_not_null().any()
    rows = replace(
        corpus.rows(vocabulary, label_matrix(lessons, outputs)),
        weights=lessons["weight"].to_numpy() if "weight" in lessons.columns else None,
        token_labels=_word_labels(lessons, corpus.counts) if marked else None,
    )
    fit(network, outputs, rows, None, settings.schedule(), job)

    vectors[taught - 1] = _int8(network.cpu().vectors(torch.from_numpy(taught), spellings))
    weights = {name: value.numpy() for name, value in network.state_dict().items()}
    weights |= {"keys": vocabulary, "words": vectors, "grams": _int8(network.grams)}
    (job.folder / WEIGHTS).write_bytes(save(weights))
    config = {
        "sizes": sizes,
        "spans": marked or bool(start and start.manifest.config["spans"]),
        "int8_error": _parity(network, rows, lessons["text"], job),
    }
    return Manifest(runtime="lookup", config=config, profile="standard", outputs=outputs)


def _resume(
    network: LookupClassifier,
    stored: Mapping[str, np.ndarray],
    old_outputs: tuple[str, ...],
    outputs: tuple[str, ...],
) -> None:
    """Load all but the words' own vectors. An output that is new starts from nothing."""
    state = network.state_dict()
    for name in state.keys() - {"words"}:
        value = torch.tensor(stored[name])
        if name.startswith(("output.", "context.")):
            for output in set(outputs) & set(old_outputs):
                state[name][outputs.index(output)] = value[old_outputs.index(output)]
        else:
            state[name].copy_(value / UNIT if name == "grams" else value)


def _word_labels(lessons: pl.DataFrame, counts: np.ndarray) -> list[np.ndarray]:
    unknown = np.full(_MOST_WORDS_A_TEXT, np.nan, dtype=np.float32)
    labels = [unknown[:count] for count in counts.tolist()]
    marked = lessons.select("text", "spans").with_row_index().drop_nulls("spans")
    for row, text, spans in marked.iter_rows():
        if spans:
            words = find_words([text])
            labels[row] = token_labels(np.c_[words.starts, words.ends][: counts[row]], spans)
        else:
            labels[row] = np.zeros(counts[row], dtype=np.float32)
    return labels


def _int8(values: Tensor) -> np.ndarray:
    return (values.detach().clamp(-1, 1) * UNIT).round().to(torch.int8).numpy()


def _parity(network: LookupClassifier, rows: Rows, texts: pl.Series, job: Job) -> dict[str, float]:
    """How far the written weights' probabilities are from the network's."""
    sample = np.flatnonzero(rows.lengths < _MOST_WORDS_A_TEXT)
    sample = sample[:: 1 + len(sample) // _PARITY_TEXTS]
    if not len(sample):
        return {}
    with torch.no_grad():
        expected = network(*rows.inputs(sample))[0].numpy()
    found = Lookup(load_file(job.folder / WEIGHTS), threads=1).logits(texts.gather(sample))
    gap = np.abs(sigmoid(found) - sigmoid(expected))
    if not gap.mean() <= _PARITY_LIMIT:
        raise ModelError(
            f"The int8 weights differ from the trained network by {gap.mean():.3f} on average, "
            f"and {_PARITY_LIMIT} is the most allowed. Try a lower learning rate."
        )
    return {"mean": round(float(gap.mean()), 4), "max": round(float(gap.max()), 4)}
