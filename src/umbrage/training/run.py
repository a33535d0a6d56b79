"""From data and a recipe's name to a model folder."""

import hashlib
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from umbrage.datasets import Labelled, read_labelled
from umbrage.errors import InputError
from umbrage.models import Model, Source, load_model
from umbrage.training.adapting.languages import languages_of
from umbrage.training.build import build
from umbrage.training.devices import choose_device
from umbrage.training.job import Job
from umbrage.training.outcome import outcome
from umbrage.training.recipe import Recipe
from umbrage.training.recipes import find_recipe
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
        column: With `label_column`, `positive` and `sheet`, as the command's options.
        force: Replace a model that is already in `output`.
        quiet: Print no notes on the data, progress or figures.
        settings: Changes to the recipe's settings, such as `epochs=2`.
    """
    chosen = (find_recipe(recipe) if isinstance(recipe, str) else recipe).using(**settings)
    if labels is not None:
        data, column, label_column = _paired(data, labels), "text", "label"
    if not isinstance(data, Labelled):
        data = read_labelled(
            data, column=column, label_column=label_column, positive=positive, sheet=sheet
        )
    with open_job(data, output, chosen, device, force, quiet) as job:
        build(chosen, job)
    model = load_model(Path(output))
    _tell(outcome(model.manifest), quiet)
    return model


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


def _tell(lines: Iterable[str], quiet: bool) -> None:
    for line in () if quiet else lines:
        # Notes quote the user's headings and labels.
        print("".join(c if c.isprintable() else "\ufffd" for c in line), file=sys.stderr)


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
    _tell(labelled.notes, quiet)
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
            languages=(labelled.language,) if labelled.language else languages_of(training),
            sources=[Source(**labelled.source())],
        )
