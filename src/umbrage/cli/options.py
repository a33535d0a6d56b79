"""Options that several commands share."""

from pathlib import Path
from typing import Annotated, Any

import typer

from umbrage.errors import InputError

ModelOption = Annotated[
    str, typer.Option("--model", help="'default', 'fast', a model folder or 'hf:owner/name'.")
]
ThresholdOption = Annotated[
    float | None,
    typer.Option("--threshold", min=0, max=1, help="Flag texts from this score up."),
]
PolicyOption = Annotated[
    Path | None,
    typer.Option("--policy", help="A TOML file of thresholds, allowed words and blocked words."),
]
ColumnOption = Annotated[
    str | None,
    typer.Option("--column", help="The column that holds the text; dotted for nested JSON."),
]
LabelColumnOption = Annotated[
    str | None, typer.Option("--label-column", help="The column that holds the labels.")
]
PositiveOption = Annotated[
    str | None, typer.Option("--positive", help="The label that means offensive.")
]
SheetOption = Annotated[
    str | None,
    typer.Option("--sheet", help="The sheet of an xlsx file, or the list in a JSON file."),
]
DataArgument = Annotated[
    str, typer.Argument(help="A labelled file, or a name that 'umbrage data' lists.")
]
JsonOption = Annotated[bool, typer.Option("--json", help="Print JSON.")]
ForceOption = Annotated[bool, typer.Option("--force", help="Replace an existing output.")]
DeviceOption = Annotated[
    str, typer.Option("--device", help="'auto', 'cpu', 'cuda', 'cuda:N' or 'mps'.")
]
SetOption = Annotated[
    list[str] | None,
    typer.Option("--set", metavar="NAME=VALUE", help="Change a setting of the recipe."),
]
BaseOption = Annotated[
    str | None,
    typer.Option("--base", help="What to start from: a model, or a Hugging Face encoder."),
]
EmbeddingsOption = Annotated[
    str | None, typer.Option("--embeddings", help="Word vectors: a file or a name.")
]
LevelOption = Annotated[
    str | None,
    typer.Option("--level", parser=str.lower, metavar="a|b|c", help="The level to learn."),
]
EpochsOption = Annotated[int | None, typer.Option("--epochs", help="Passes over the data.")]
SeedOption = Annotated[int | None, typer.Option("--seed", help="The random seed.")]


def changed_settings(assignments: list[str] | None, **shortcuts: object) -> dict[str, Any]:
    """The settings from `--set`, and from those options of their own that were given."""
    settings: dict[str, Any] = {}
    for assignment in assignments or ():
        name, equals, value = assignment.partition("=")
        if not equals:
            raise InputError(f"--set takes NAME=VALUE, not '{assignment}'.")
        settings[name.strip()] = value.strip()
    return settings | {name: value for name, value in shortcuts.items() if value is not None}
