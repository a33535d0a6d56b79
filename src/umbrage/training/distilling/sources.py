"""The public data behind the bundled models, and the validation mix that steers them."""

from functools import cache
from typing import Any

import polars as pl

from umbrage import datasets
from umbrage.results import OUTPUTS
from umbrage.training.generated import generate
from umbrage.training.job import Job
from umbrage.training.spans import SPANS
from umbrage.training.splits import hold_out

# For each set: how many of its rows the teacher learns from, and how much each counts.
# Davidson over-represents African-American English among its offensive rows, so it counts least.
MIX = {
    "davidson": (10_000, 0.3),
    "civil_comments": (5_000, 1.0),
    "toxic_spans": (12_000, 0.7),
    "jigsaw_wikipedia": (2_000, 1.0),
    "wikipedia_context": (10_000, 0.7),
    "paradetox": (8_000, 0.5),
    "dynahate": (33_000, 0.7),
    "hatemoji": (5_000, 0.7),
    "edos": (14_000, 0.7),
    "banking77": (1_500, 0.5),
    "goemotions": (12_000, 0.3),
    "ubuntu_irc": (0, 0.0),
    "generated": (24_000, 0.5),
    "given": (1_000_000, 2.0),  # the data that the recipe is run on, which is OLID
}
HATE_SETS = ("dynahate", "hatemoji", "edos")
_VALIDATION_ROWS = {
    "civil_comments": 600,
    "jigsaw_wikipedia": 1_000,
    "wikipedia_context": 1_000,
    "dynahate": 800,
    "hatemoji": 200,
    "edos": 400,
    "generated": 1_500,
}
_COLUMNS: dict[str, Any] = {"text": pl.String, **dict.fromkeys(OUTPUTS, pl.Float32), "spans": SPANS}


def from_source(name: str, examples: pl.DataFrame) -> pl.DataFrame:
    """The examples with every column that a mix has, and no other."""
    whole = pl.concat([pl.DataFrame(schema=_COLUMNS), examples], how="diagonal_relaxed")
    columns = (pl.col(column).cast(kind) for column, kind in _COLUMNS.items())
    return whole.select(*columns, source=pl.lit(name))


def at_most(examples: pl.DataFrame, rows: int, seed: int = 0) -> pl.DataFrame:
    return examples.sample(min(rows, len(examples)), seed=seed, shuffle=True)


def validation_mix(given: pl.DataFrame) -> pl.DataFrame:
    """The given validation examples, and some from each other kind of text."""
    parts = [from_source("given", given)]
    for name, rows in _VALIDATION_ROWS.items():
        if name == "generated":
            examples = generate("validation", seed=0)
        elif not datasets.available(name):
            continue
        elif "validation" in datasets.describe(name).splits:
            examples = datasets.load(name, "validation")
        else:
            examples = hold_out(datasets.load(name), 0.15)[1]
        if name in HATE_SETS:
            # They know offence only on their hateful rows, which would skew its calibration.
            examples = examples.select("text", "identity_attack")
        elif name != "generated":
            # Their "obscene" takes in plain insults, where our profanity is swearing.
            examples = examples.drop("profanity", strict=False)
        parts.append(from_source(name, at_most(examples, rows)))
    return unseen(pl.concat(parts))


def training_mix(job: Job) -> pl.DataFrame:
    """Every training row of every set that can be had, as it was published."""
    parts = [from_source("given", job.train), from_source("generated", generate("train", seed=0))]
    for name in MIX:
        if name in datasets.CATALOGUE and datasets.available(name):
            examples = job.read(name)
            if name == "paradetox":
                # Many of its polite rewrites still insult, so the teacher decides on those.
                kept = pl.when(pl.col("kind") != "rewrite").then("offensive")
                examples = examples.with_columns(offensive=kept)
            parts.append(from_source(name, examples))
    return unseen(pl.concat(parts), job.validation)


def unseen(examples: pl.DataFrame, *held: pl.DataFrame) -> pl.DataFrame:
    """The examples that are in no test set and not `held`, even with other punctuation."""

    def loose(keys: pl.Series) -> pl.Series:
        return keys.str.replace_all(r"\p{P}", "")

    banned = loose(pl.concat([_test_keys(), *map(datasets.text_keys, held)]))
    return examples.filter(~loose(datasets.text_keys(examples)).is_in(banned.implode()))


_test_keys = cache(datasets.held_out_keys)
