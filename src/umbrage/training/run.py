"""From data and a recipe's name to a model folder."""

import hashlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from umbrage.datasets import Labelled, read_labelled, text_keys
from umbrage.datasets.labelled import is_named
from umbrage.errors import InputError
from umbrage.models import Model, Source, load_model
from umbrage.training.build import build
from umbrage.training.devices import choose_device
from umbrage.training.job import Job, tell
from umbrage.training.languages import languages_of
from umbrage.training.outcome import outcome
from umbrage.training.recipe import Recipe
from umbrage.training.recipes import find_recipe
from umbrage.training.transfer import reads_further_files
from umbrage.training.workspace import workspace


def train(
    data: Any,
    output: str | Path,
    recipe: str | Recipe[Any] = "adapt",
    *,
    labels: Iterable[Any] | None = None,
    column: str | None = None,
    label_column: str | None = None,
    positive: str | None = None,
    sheet: str | None = None,
    device: str = "auto",
    force: bool = False,
    quiet: bool = False,
    **settings: Any,
) -> Model:
    """Train a model into the folder `output`. Called again, an interrupted run resumes.

    Args:
        data: A named data set, a labelled file, a data frame, a dict of lists, what
            `umbrage.datasets.read_labelled` returned, or texts to go with `labels`.
        recipe: A name that `umbrage recipes` lists.
        labels: One for each text, written as in a file.
        column: With `label_column`, `positive` and `sheet`, as the command's options. They hold
            for every file that the recipe reads.
        force: Replace a model that is already in `output`.
        quiet: Print no notes on the data, progress or figures.
        settings: Changes to the recipe's settings, such as `epochs=2`.
    """
    chosen = (find_recipe(recipe) if isinstance(recipe, str) else recipe).using(**settings)
    reading = {"column": column, "label_column": label_column, "positive": positive, "sheet": sheet}
    labelled = read_data(data, labels, reading, chosen)
    with open_job(labelled, output, chosen, device, force, quiet, reading) as job:
        build(chosen, job)
    model = load_model(Path(output))
    tell(outcome(model.manifest), quiet)
    return model


def read_data(
    data: Any, labels: Iterable[Any] | None, reading: dict[str, str | None], recipe: Recipe[Any]
) -> Labelled:
    if labels is not None:
        data, reading = _paired(data, labels), reading | {"column": "text", "label_column": "label"}
    if is_named(data) and reads_further_files(recipe):
        reading = {}  # the options are meant for those files
    return data if isinstance(data, Labelled) else read_labelled(data, **reading)


def _paired(texts: Iterable[Any], labels: Iterable[Any]) -> dict[str, list[Any]]:
    def listed(values: Any) -> list[Any]:
        if hasattr(values, "iloc"):  # pandas has several ways to say "missing"
            values = values.astype(object).where(values.notna(), None)
        return values.tolist() if hasattr(values, "tolist") else list(values)

    if isinstance(texts, str | Path) or isinstance(labels, str):
        raise InputError("Give `labels` with a list of texts; name a column with `label_column`.")
    table = {"text": listed(texts), "label": listed(labels)}
    if len(table["text"]) != len(table["label"]):
        raise InputError(
            f"There are {len(table['text']):,} texts and {len(table['label']):,} labels."
        )
    return table


@contextmanager
def open_job(
    labelled: Labelled,
    output: str | Path,
    recipe: Recipe[Any],
    device: str = "auto",
    force: bool = False,
    quiet: bool = False,
    reading: dict[str, str | None] | None = None,
) -> Iterator[Job]:
    """A job whose folder becomes `output` when the block ends without an error."""
    output = Path(output).expanduser().resolve()
    chosen_device = choose_device(device)
    keys = text_keys(labelled.examples)
    labelled = labelled.for_training(recipe.level)
    tell(labelled.notes, quiet)
    training, validation = recipe.split(labelled.examples, recipe.settings)
    run = f"{recipe.name}{recipe.settings.model_dump_json()}{reading}"
    run += labelled.examples.write_ndjson()
    with workspace(output, hashlib.sha256(run.encode()).hexdigest()[:16], force) as work:
        yield Job(
            name=output.name,
            train=training,
            validation=validation,
            folder=work / "model",
            work=work,
            shelf=work / "shelf",
            reading=reading or {},
            device=chosen_device,
            quiet=quiet,
            languages=(labelled.language,) if labelled.language else languages_of(training),
            sources=[Source(**labelled.source())],
            keys=keys,
        )
