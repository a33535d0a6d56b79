"""Ways for any recipe to learn from more data. Each gives a recipe with a few more settings."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any

import polars as pl
from pydantic import Field, PositiveInt, create_model

from umbrage import datasets
from umbrage.datasets import YES, read_labelled, text_keys, without
from umbrage.datasets.examples import conform
from umbrage.datasets.rows import read_rows
from umbrage.errors import InputError
from umbrage.models import Manifest, Model, Source
from umbrage.results import LEVEL_OUTPUTS, OUTPUTS, TARGETS, Level
from umbrage.training.job import Job, tell
from umbrage.training.members import takes
from umbrage.training.recipe import Recipe
from umbrage.training.shelf import made
from umbrage.training.splits import hold_out

# Only calibration and the card's figures use the other set's validation rows.
_PRETRAINING_HOLD_OUT = 0.05
_FURTHER_DATA = ("pretrain_on", "pseudo_label", "add")


def pretrained(recipe: Recipe[Any], data: str | Path) -> Recipe[Any]:
    """The recipe, trained first on other labelled data, for `pretrain_epochs`.

    One that is not trained in epochs has no weights to go on from, and learns both sets together.
    """
    if takes(recipe.settings, "pretrain_on"):
        return recipe.using(pretrain_on=str(data))

    def fit(job: Job, inner: Recipe[Any], settings: Any) -> Manifest:
        if settings.pretrain_on:
            other = further_examples(job, settings.pretrain_on, inner.level)
            if "epochs" in dict(inner.settings):
                train, validation = hold_out(other, _PRETRAINING_HOLD_OUT)
                first = _for_epochs(inner, settings.pretrain_epochs)
                start = made(first, replace(job, train=train, validation=validation))
                job = replace(job, start=start)
            else:
                job = with_examples(job, other)
        return inner.fit(job, inner.settings)

    return _extended(recipe, fit, pretrain_on=(str, str(data)), pretrain_epochs=(PositiveInt, 2))


def pseudo_labelled(recipe: Recipe[Any], data: str | Path) -> Recipe[Any]:
    """The recipe, trained once to label other texts, then afresh with the confident ones too.

    The first model has a seed of its own, so that several seeds of the second can share it.
    """
    if takes(recipe.settings, "pseudo_label"):
        return recipe.using(pseudo_label=str(data))

    def fit(job: Job, inner: Recipe[Any], settings: Any) -> Manifest:
        if not settings.pseudo_label:
            return inner.fit(job, inner.settings)
        other = _unseen(job, _read_texts(job, settings.pseudo_label), settings.pseudo_label)
        # A teacher that had learned the validation rows would pass them on.
        held_out = {"refit": False} if takes(inner.settings, "refit") else {}
        teacher = made(inner.using(seed=settings.teacher_seed, **held_out), job)
        labelled = pseudo_labels(teacher, other, settings.confidence)
        draft = inner.fit(with_examples(job, labelled), inner.settings)
        counts = {
            name: {"yes": int(column.sum()), "no": int((column == 0).sum())}
            for name, column in labelled.drop("text").to_dict().items()
        }
        return draft.model_copy(update={"training": draft.training | {"pseudo_labels": counts}})

    return _extended(
        recipe,
        fit,
        pseudo_label=(str, str(data)),
        confidence=(Annotated[float, Field(ge=0.5, lt=1)], 0.7),
        teacher_seed=(int, 0),
    )


def pseudo_labels(teacher: Model, examples: pl.DataFrame, confidence: float) -> pl.DataFrame:
    """The texts of which the teacher gives a class a higher probability than `confidence`."""
    outputs = teacher.manifest.outputs
    # Level B is asked only of offensive texts, and level C only of targeted ones.
    for above in OUTPUTS[: min(2, OUTPUTS.index(outputs[0]))]:
        if above in examples.columns:
            examples = examples.filter(pl.col(above).fill_null(1) >= YES)
    scores = pl.DataFrame(teacher.score(examples["text"]), schema=outputs, orient="row")

    def label(name: str) -> pl.Expr:
        score = pl.col(name)
        best = pl.max_horizontal(TARGETS if name in TARGETS else (score, 1 - score))
        return pl.when(best > confidence).then(score > YES).alias(name)

    # A model gives zeros, and no opinion, for a text without words.
    judged = scores.with_columns(examples["text"]).filter(pl.sum_horizontal(outputs) > 0)
    labelled = conform(judged.with_columns(map(label, outputs)))
    return labelled.filter(pl.any_horizontal(pl.col(outputs).is_not_null()))


def refitted(recipe: Recipe[Any]) -> Recipe[Any]:
    """The recipe, trained once more on the validation rows too, for its best number of epochs.

    The validation figures, calibration and thresholds remain those of the first model.
    """

    def fit(job: Job, inner: Recipe[Any], settings: Any) -> Manifest:
        if not settings.refit:
            return inner.fit(job, inner.settings)
        final = replace(whole, settings=settings)
        first = made(final.using(refit=False), job).manifest
        if "best_epoch" in first.training:
            final = _for_epochs(final, first.training["best_epoch"])
        draft = inner.fit(with_examples(job, job.validation), final.settings)
        kept = ("calibration", "thresholds", "metrics")
        return draft.model_copy(update={name: getattr(first, name) for name in kept})

    whole = _extended(recipe, fit, refit=(bool, True))
    return whole


def further_examples(job: Job, data: str, level: Level) -> pl.DataFrame:
    """Other labelled data, without the job's own texts. A label is yes if most votes were."""
    name, split = _named(data)
    reading = {} if name in datasets.CATALOGUE else job.reading
    with _naming(data):
        labelled = read_labelled(name, split=split, **reading)
    if not set(LEVEL_OUTPUTS[level]) <= set(labelled.examples.columns):
        raise InputError(f"'{data}' has no labels for level {level.upper()}.")
    _credit(job, Source(**labelled.source()), labelled.notes)
    labels = [name for name in OUTPUTS if name in labelled.examples.columns and name in job.train]
    return _unseen(job, conform(labelled.examples.select("text", pl.col(labels) > YES)), data)


def with_examples(job: Job, examples: pl.DataFrame) -> Job:
    return replace(job, train=pl.concat([job.train, examples], how="diagonal"))


def reads_further_files(recipe: Recipe[Any]) -> bool:
    settings = dict(recipe.settings)
    settings |= settings.get("passed_on", {})
    given = [str(settings[name]) for name in _FURTHER_DATA if settings.get(name)]
    return any(_named(data)[0] not in datasets.CATALOGUE for data in given)


def _read_texts(job: Job, data: str) -> pl.DataFrame:
    """A named set, or a file that needs no labels."""
    name, split = _named(data)
    if name in datasets.CATALOGUE:
        return job.read(name, split or datasets.describe(name).splits[0])
    with _naming(data):
        chosen = job.reading.get("column")
        rows = read_rows(data, job.reading.get("sheet"), chosen)
        column = rows.text_column(chosen)
        texts = rows.texts(column, chosen is not None)
    source = Source(name=Path(data).name, rows=len(texts))
    _credit(job, source, [f"Text from the column '{column}'."])
    return texts.to_frame("text")


@contextmanager
def _naming(data: str) -> Iterator[None]:
    """A run reads several files, so an error has to say which is at fault."""
    try:
        yield
    except InputError as error:
        raise InputError(f"In '{data}': {error}") from error


def _credit(job: Job, source: Source, notes: Iterable[str]) -> None:
    """Credit the data, and the first time say how it was read."""
    if source not in job.sources:
        tell((f"{source.name}: {note}" for note in notes), job.quiet)
    job.credit(source)


def _named(data: str) -> tuple[str, str | None]:
    name, _, split = data.partition(":")
    return (name, split or None) if name in datasets.CATALOGUE else (data, None)


def _unseen(job: Job, examples: pl.DataFrame, data: str) -> pl.DataFrame:
    unseen = without(examples, pl.concat([text_keys(job.train), text_keys(job.validation)]))
    if unseen.is_empty():
        raise InputError(f"'{data}' has no text that is not in the training data already.")
    return unseen


def _for_epochs(recipe: Recipe[Any], epochs: int) -> Recipe[Any]:
    """The recipe, trained for just so many epochs."""
    stopping = {"patience": 0} if "patience" in dict(recipe.settings) else {}
    return recipe.using(epochs=epochs, **stopping)


def _extended(
    recipe: Recipe[Any], fit: Callable[[Job, Recipe[Any], Any], Manifest], **fields: Any
) -> Recipe[Any]:
    """A recipe with more settings. `fit` is also given the original, with its share of them."""
    original = type(recipe.settings)
    extended = create_model(original.__name__, __base__=original, **fields)

    def whole_fit(job: Job, settings: Any) -> Manifest:
        own = original(**{name: getattr(settings, name) for name in original.model_fields})
        return fit(job, replace(recipe, settings=own), settings)

    return replace(recipe, settings=extended(**dict(recipe.settings)), fit=whole_fit)
