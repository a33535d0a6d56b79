"""From data and a recipe's name to a model folder."""

import hashlib
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import polars as pl

from umbrage.datasets import Labelled, read_labelled
from umbrage.models import Model, Source, load_model
from umbrage.text import clean
from umbrage.text.language import identify
from umbrage.training.build import build
from umbrage.training.devices import choose_device
from umbrage.training.job import Job
from umbrage.training.recipe import Recipe
from umbrage.training.recipes import find_recipe
from umbrage.training.workspace import workspace

_LANGUAGE_SAMPLE = 2_000
_LEAST_LANGUAGE_SHARE = 0.1


def train(
    data: Any,
    output: str | Path,
    recipe: str | Recipe[Any] = "multitask",
    *,
    device: str = "auto",
    force: bool = False,
    quiet: bool = False,
    **settings: Any,
) -> Model:
    """Train a model into the folder `output`. Called again, an interrupted run resumes.

    Args:
        data: A named data set, a labelled file, a data frame, a dict of lists, or what
            `umbrage.datasets.read_labelled` returned.
        recipe: A name that `umbrage recipes` lists.
        force: Replace a model that is already in `output`.
        quiet: Show no progress.
        settings: Changes to the recipe's settings, such as `epochs=2`.
    """
    chosen = (find_recipe(recipe) if isinstance(recipe, str) else recipe).using(**settings)
    labelled = data if isinstance(data, Labelled) else read_labelled(data)
    with open_job(labelled, output, chosen, device, force, quiet) as job:
        build(chosen, job)
    return load_model(Path(output))


@contextmanager
def open_job(
    labelled: Labelled,
    output: str | Path,
    recipe: Recipe[Any],
    device: str = "auto",
    force: bool = False,
    quiet: bool = False,
) -> Iterator[Job]:
    """A job whose folder becomes `output` when the block ends without an error."""
    output = Path(output).expanduser().resolve()
    chosen_device = choose_device(device)
    labelled = labelled.for_training(getattr(recipe.settings, "level", "a"))
    training, validation = recipe.split(labelled.examples, recipe.settings)
    run = recipe.name + recipe.settings.model_dump_json() + labelled.examples.write_ndjson()
    with workspace(output, hashlib.sha256(run.encode()).hexdigest()[:16], force) as work:
        yield Job(
            name=output.name,
            train=training,
            validation=validation,
            folder=work / "model",
            work=work,
            shelf=work / "shelf",
            device=chosen_device,
            quiet=quiet,
            languages=(labelled.language,) if labelled.language else _languages(training),
            sources=[Source(**labelled.source())],
        )


def _languages(examples: pl.DataFrame) -> tuple[str, ...]:
    """The languages of which the examples have a fair share, commonest first."""
    sample = examples["text"].sample(min(len(examples), _LANGUAGE_SAMPLE), seed=0)
    counts = Counter(filter(None, map(identify, clean(sample, "standard"))))
    least = _LEAST_LANGUAGE_SHARE * counts.total()
    return tuple(language for language, count in counts.most_common() if count >= least)
