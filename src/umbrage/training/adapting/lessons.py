"""What an adapted model learns from: the user's labels, and for all else its parent's answers."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import polars as pl

from umbrage.datasets import YES
from umbrage.errors import InputError
from umbrage.models.model import IMPLY_OFFENCE
from umbrage.text.batches import has_words
from umbrage.training.adapting.bases import Base
from umbrage.training.adapting.disputes import without_disputed
from umbrage.training.adapting.replay import by_parent, replay_of, with_answers
from umbrage.training.adapting.settings import AdaptSettings
from umbrage.training.generated import disguise
from umbrage.training.spans import cleaned

_DISGUISED_SHARE = 0.25
_REPLAY_WEIGHT = 2.0
# The outputs that are only kept are many, and must not crowd out those that are taught.
_KEPT_WEIGHT = 0.3


@dataclass(frozen=True)
class Course:
    """The user's examples and the replay, both cleaned, and with the parent's answers if any."""

    base: Base
    examples: pl.DataFrame
    replay: pl.DataFrame
    epochs: int
    seed: int

    def without(self, fold: int) -> Self:
        rest = self.examples.filter(pl.col("fold") != fold)
        share = self.replay.head(len(self.replay) * len(rest) // len(self.examples))
        return replace(self, examples=rest, replay=share)

    def lessons(self) -> pl.DataFrame:
        """A whole run: the examples `epochs` times and the replay once, some of each disguised."""
        outputs = self.base.outputs
        weights = np.array([1 if name in self.examples else _KEPT_WEIGHT for name in outputs])
        own = _weighted(_filled(self.examples, outputs), weights)
        replay = _weighted(self.undisputed(), weights * _REPLAY_WEIGHT)
        plain = pl.concat([*[own] * self.epochs, replay], how="diagonal_relaxed")
        chosen = np.random.default_rng(self.seed).random(len(plain)) < _DISGUISED_SHARE
        disguised = cleaned(disguise(plain.filter(chosen), self.seed), self.base.profile)
        return pl.concat([plain.filter(~chosen), disguised], how="diagonal_relaxed")

    def undisputed(self) -> pl.DataFrame:
        return without_disputed(self.replay, self.examples) if len(self.replay) else self.replay


def plan_course(base: Base, examples: pl.DataFrame, settings: AdaptSettings, quiet: bool) -> Course:
    examples = cleaned(examples, base.profile)
    examples = examples.filter(has_words(examples["text"]))
    if examples.is_empty():
        raise InputError("The texts have no words to learn from.")
    epochs = settings.epochs_for(len(examples), from_scratch=base.parent is None)
    replay = examples.clear()
    if base.parent:
        examples = with_answers(examples, base.parent, quiet)
        rows = settings.replay_for(epochs * len(examples))
        if rows and "en" in base.parent.manifest.languages:
            replay = replay_of(base.parent, rows, settings.seed, quiet)
    return Course(base, examples, replay, epochs, settings.seed)


def _weighted(examples: pl.DataFrame, weights: np.ndarray) -> pl.DataFrame:
    return examples.with_columns(weight=np.tile(weights.astype(np.float32), (len(examples), 1)))


def _filled(examples: pl.DataFrame, outputs: tuple[str, ...]) -> pl.DataFrame:
    """The examples with the parent's answer wherever the user gave none."""
    examples = examples.with_columns(
        pl.coalesce(c for c in (name, by_parent(name)) if c in examples.columns).alias(name)
        for name in outputs
    )
    # A confident score for one of these would flag a text by itself, against the user's word.
    allowed = pl.col("offensive") < YES
    return examples.with_columns(
        pl.when(allowed).then(pl.min_horizontal(name, "offensive")).otherwise(name).alias(name)
        for name in IMPLY_OFFENCE
        if name in outputs
    )
