"""Training the teacher, and keeping what it says of every text."""

import hashlib
from random import Random

import numpy as np
import polars as pl
from pydantic import PositiveInt
from tokenizers import Tokenizer

from umbrage.datasets import YES
from umbrage.features.pretrained import load_encoder
from umbrage.files import cache_folder
from umbrage.models.probabilities import probabilities
from umbrage.networks.encoder import EncoderClassifier
from umbrage.results import OUTPUTS
from umbrage.tables import atomic_output
from umbrage.training.batches import sequence_rows
from umbrage.training.distilling import variations
from umbrage.training.distilling.gaps import advice, fill_gaps
from umbrage.training.distilling.sources import MIX, at_most, from_source, unseen
from umbrage.training.encoders import EncoderSettings, fit_encoder, tokenize
from umbrage.training.job import Job
from umbrage.training.loop import answers
from umbrage.training.recipe import Settings
from umbrage.training.spans import SPANS, cleaned, marked_spans

_MOST_TOKENS = 128
# Chat about Ubuntu is plentiful and all alike.
_MOST_FROM_A_SOURCE = 90_000


class TeacherSettings(Settings):
    validation_share: float = 0.1
    teacher: str = "FacebookAI/roberta-large"
    teacher_epochs: PositiveInt = 2
    teacher_learning_rate: float = 2e-5


def taught(mix: pl.DataFrame, settings: TeacherSettings, job: Job) -> pl.DataFrame:
    """The mix and its variations, cleaned, with the teacher's labels. Both students share them."""
    recipe = [settings.teacher, settings.teacher_epochs, settings.teacher_learning_rate]
    key = hashlib.sha256(f"{recipe}{mix.write_ndjson()}".encode()).hexdigest()[:16]
    cached = cache_folder() / "teachers" / f"{key}.parquet"
    if not cached.exists():
        mix = cleaned(mix)
        network, tokenizer = _trained(mix, settings, job)
        labelled = label(network, tokenizer, _with_variations(mix), job)
        cached.parent.mkdir(parents=True, exist_ok=True)
        with atomic_output(cached) as path:
            labelled.sort("text").write_parquet(path, compression_level=12)
    return unseen(pl.read_parquet(cached), job.validation, cleaned(job.validation))


def label(
    network: EncoderClassifier, tokenizer: Tokenizer, examples: pl.DataFrame, job: Job
) -> pl.DataFrame:
    """The network's labels and spans. Where people gave a label, the two are averaged."""
    ids, offsets = tokenize(examples["text"], tokenizer, _MOST_TOKENS)
    scores = np.empty((len(ids), len(OUTPUTS)), dtype=np.float32)
    spans: list[list[list[int]] | None] = [None] * len(ids)
    for batch, (logits, marks) in answers(network, sequence_rows(ids, np.empty(0)), job, 512):
        scores[batch] = probabilities(logits, OUTPUTS)
        for place in np.flatnonzero(scores[batch, 0] >= YES):
            spans[batch[place]] = marked_spans(offsets[batch[place]], marks[place])
    return examples.with_columns(
        *(
            pl.mean_horizontal(name, pl.Series(column)).round(3)
            for name, column in zip(OUTPUTS, scores.T, strict=True)
        ),
        pl.col("spans").fill_null(pl.Series(spans, dtype=SPANS)),
    )


def _trained(
    mix: pl.DataFrame, settings: TeacherSettings, job: Job
) -> tuple[EncoderClassifier, Tokenizer]:
    has_label = pl.any_horizontal(pl.col(OUTPUTS).is_not_null()) | (
        pl.col("source") == "goemotions"
    )
    lessons = pl.concat(
        at_most(mix.filter(has_label, source=name), rows).with_columns(weight=weight)
        for name, (rows, weight) in MIX.items()
    )
    lessons = fill_gaps(lessons, advice(lessons["text"], job))
    encoder, tokenizer = load_encoder(settings.teacher)
    network = EncoderClassifier(encoder, "attention", len(OUTPUTS), spans=True)
    fitting = EncoderSettings(
        epochs=settings.teacher_epochs,
        batch_size=128,
        learning_rate=settings.teacher_learning_rate,
        head_learning_rate=2e-4,
        max_tokens=_MOST_TOKENS,
    )
    fit_encoder(network, tokenizer, lessons, OUTPUTS, fitting, job, "teacher")
    return network, tokenizer


def _with_variations(mix: pl.DataFrame) -> pl.DataFrame:
    random = Random(0)
    parts = [at_most(part, _MOST_FROM_A_SOURCE) for part in mix.partition_by("source")]
    # The given data is little and matters most, so it is varied most.
    given = [at_most(mix.filter(source="given"), len(mix), seed) for seed in range(8)]
    varied = [at_most(part, 16_000) for part in parts] + given
    prose = mix.filter(~pl.col("source").is_in(["ubuntu_irc", "banking77", "generated"]))["text"]
    made = {
        "sentences": variations.sentences(prose),
        "swapped": variations.with_other_identities(mix["text"], random),
        "perturbed": variations.perturbed(pl.concat(varied)["text"], random),
    }
    parts += [from_source(name, texts.to_frame("text")) for name, texts in made.items()]
    everything = pl.concat(parts).filter(pl.col("text").str.contains(r"\p{L}"))
    return everything.unique("text", keep="first", maintain_order=True)
