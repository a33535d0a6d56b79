"""What an adapted model learns from: the user's labels, and for all else its parent's answers."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import polars as pl

from umbrage.datasets import YES
from umbrage.errors import InputError
from umbrage.models import Model
from umbrage.models.model import _IMPLY_OFFENCE as IMPLY_OFFENCE
from umbrage.models.probabilities import probabilities
from umbrage.models.runtimes import Explainer
from umbrage.text.batches import has_words
from umbrage.text.windows import windows
from umbrage.training.adapting.bases import Base
from umbrage.training.adapting.disputes import by_parent, without_disputed
from umbrage.training.adapting.settings import AdaptSettings
from umbrage.training.generated import dilute, disguise, generate
from umbrage.training.spans import SPANS, cleaned

_DISGUISED_SHARE = 0.25
# One in this many replayed texts is long, with or without one bad line in it.
_LONG_EVERY = 20
_REPLAY_WEIGHT = 1.0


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
        own = _filled(self.examples, self.base.outputs).with_columns(weight=1.0)
        replay = self.undisputed().with_columns(weight=_REPLAY_WEIGHT)
        plain = pl.concat([*[own] * self.epochs, replay], how="diagonal_relaxed")
        chosen = np.random.default_rng(self.seed).random(len(plain)) < _DISGUISED_SHARE
        disguised = cleaned(disguise(plain.filter(chosen), self.seed), self.base.profile)
        return pl.concat([plain.filter(~chosen), disguised], how="diagonal_relaxed")

    def undisputed(self) -> pl.DataFrame:
        return without_disputed(self.replay, self.examples) if len(self.replay) else self.replay


def plan_course(base: Base, examples: pl.DataFrame, settings: AdaptSettings) -> Course:
    examples = cleaned(examples, base.profile)
    examples = examples.filter(has_words(examples["text"]))
    if examples.is_empty():
        raise InputError("The texts have no words to learn from.")
    epochs = settings.epochs_for(len(examples), from_scratch=base.parent is None)
    replay = examples.clear()
    if base.parent:
        examples = _with_answers(examples, base.parent)
        rows = settings.replay_for(epochs * len(examples))
        if rows and "en" in base.parent.manifest.languages:
            replay = _replay(base.parent, rows, settings.seed)
    return Course(base, examples, replay, epochs, settings.seed)


def _replay(parent: Model, rows: int, seed: int) -> pl.DataFrame:
    """Generated texts of every kind, labelled by the parent alone."""
    pool = generate("train", seed)
    long = dilute(
        pool.filter(offensive=1), pool.filter(offensive=0), rows // _LONG_EVERY // 2, seed
    )
    texts = pl.concat([long.select("text"), pool.select("text")]).head(rows)
    texts = cleaned(texts.sample(fraction=1, shuffle=True, seed=seed), parent.manifest.profile)
    answers = {name: by_parent(name) for name in parent.manifest.outputs}
    return _with_answers(texts, parent).with_columns(**answers)


def _with_answers(examples: pl.DataFrame, parent: Model) -> pl.DataFrame:
    """Cleaned examples with the parent's answers, each cut to the window that it finds worst.

    The answers are those of its weights, before calibration, so learning them changes nothing and
    its calibration stays true.
    """
    size, overlap = parent.manifest.windows.size, parent.manifest.windows.overlap
    pieces = [[t[start:end] for start, end in windows(t, size, overlap)] for t in examples["text"]]
    rows = examples.with_row_index("row").with_columns(text=pl.Series(pieces)).explode("text")
    outputs = parent.manifest.outputs
    scores = probabilities(parent.runtime.logits(rows["text"]), outputs)
    rows = rows.hstack(pl.DataFrame(scores, [by_parent(name) for name in outputs], orient="row"))
    offence = pl.col(by_parent("offensive"))
    worst = rows.filter((pl.int_range(pl.len()) == offence.arg_max()).over("row")).drop("row")
    blamed = [
        _blamed(parent, text) if score >= YES else None
        for text, score in worst.select("text", offence).rows()
    ]
    return worst.with_columns(spans=pl.Series(blamed, dtype=SPANS))


def _blamed(parent: Model, text: str) -> list[list[int]] | None:
    if not isinstance(parent.runtime, Explainer):
        return None
    return [list(span) for span, blame in parent.runtime.blame(text) if blame >= YES]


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
