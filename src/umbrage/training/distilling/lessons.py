"""What a student learns from: the teacher's labels, generated text, and both made harder."""

import polars as pl

from umbrage.datasets import YES
from umbrage.models import Source
from umbrage.results import OUTPUTS, TARGETS
from umbrage.training.distilling.sources import at_most, from_source, training_mix, unseen
from umbrage.training.distilling.teacher import TeacherSettings, taught
from umbrage.training.generated import dilute, disguise
from umbrage.training.job import Job
from umbrage.training.spans import cleaned

_GIVEN_COPIES = 2
# A lower level is still taught on doubtful texts, since a user's threshold may flag them.
_LEAST_ABOVE = 0.15
_SHORT = pl.col("text").str.len_chars() <= 160


class StudentSettings(TeacherSettings):
    disguised_rows: int = 80_000
    diluted_rows: int = 50_000
    window_penalty: float = 0.8
    span_threshold: float = 0.4


def lessons(job: Job, settings: StudentSettings) -> pl.DataFrame:
    """Cleaned examples with soft labels and spans."""
    mix = training_mix(job)
    generated = cleaned(mix.filter(source="generated"))
    job.credit(generated_source(len(generated)))
    plain = pl.concat([taught(mix, settings, job), generated])
    harder = pl.concat([_disguised(plain, settings), _diluted(plain, settings)])
    given = [plain.filter(source="given")] * (_GIVEN_COPIES - 1)
    return conditional(pl.concat([plain, *given, unseen(harder, cleaned(job.validation))]))


def generated_source(rows: int) -> Source:
    return Source(
        name="generated",
        split="train",
        rows=rows,
        credit="Umbrage; model-written and model-labelled",
        licence="Apache-2.0",
    )


def conditional(examples: pl.DataFrame) -> pl.DataFrame:
    """Blank the lower levels where the level above is plainly no."""
    for above, below in (("offensive", ("targeted",)), ("targeted", TARGETS)):
        if above in examples.columns:
            examples = examples.with_columns(
                pl.when(pl.col(above) >= _LEAST_ABOVE).then(name).alias(name)
                for name in below
                if name in examples.columns
            )
    return examples


def _natural(plain: pl.DataFrame) -> pl.DataFrame:
    return plain.filter(~pl.col("source").is_in(["perturbed", "swapped"]))


def _disguised(plain: pl.DataFrame, settings: StudentSettings) -> pl.DataFrame:
    """As many harmless texts as offensive ones, so that a disguise is no sign of either."""
    short = _natural(plain).filter(_SHORT, pl.col("offensive").is_not_null())
    sides = short.with_columns(side=pl.col("offensive") >= YES).partition_by("side")
    chosen = pl.concat(at_most(side, settings.disguised_rows // 2) for side in sides)
    return cleaned(from_source("disguised", disguise(chosen, settings.seed)))


def _diluted(plain: pl.DataFrame, settings: StudentSettings) -> pl.DataFrame:
    natural = _natural(plain).select("text", *OUTPUTS, "spans", "source")
    bad = natural.filter(_SHORT, pl.col("offensive") >= 0.8)
    calm = natural.filter(pl.col("offensive") <= 0.15)
    # An equal share of each source, or all the padding would be talk of Ubuntu.
    calm = pl.concat(at_most(part, 12_000) for part in calm.partition_by("source"))
    return cleaned(from_source("diluted", dilute(bad, calm, settings.diluted_rows, settings.seed)))
