"""`umbrage tune`"""

from pathlib import Path
from typing import Annotated

import typer

from umbrage.cli import options
from umbrage.cli.printing import say


def command(
    data: options.DataArgument,
    output: Annotated[Path, typer.Option("-o", "--output", help="The folder for the best model.")],
    recipe: Annotated[str, typer.Option(help="The recipe whose settings to search.")],
    trials: Annotated[
        int | None, typer.Option(min=1, help="The most to run: 30 for TPE, all of a grid.")
    ] = None,
    base: Annotated[
        str | None, typer.Option(help="The Hugging Face encoder to start from.")
    ] = None,
    embeddings: Annotated[str | None, typer.Option(help="Word vectors: a file or a name.")] = None,
    level: Annotated[str | None, typer.Option(help="The level to learn: a, b or c.")] = None,
    epochs: Annotated[int | None, typer.Option(help="Passes over the data.")] = None,
    seed: Annotated[int | None, typer.Option(help="The random seed.")] = None,
    assignments: options.SetOption = None,
    column: options.ColumnOption = None,
    label_column: options.LabelColumnOption = None,
    positive: options.PositiveOption = None,
    sheet: options.SheetOption = None,
    device: options.DeviceOption = "auto",
    force: options.ForceOption = False,
) -> None:
    """Search for a recipe's best settings. Run the same command again to resume."""
    from umbrage.datasets import read_labelled
    from umbrage.training.recipes import find_recipe
    from umbrage.training.tuning.run import TRIALS, tune

    changes = options.changed_settings(
        assignments,
        base=base,
        embeddings=embeddings,
        level=level and level.lower(),
        epochs=epochs,
        seed=seed,
    )
    chosen = find_recipe(recipe).using(**changes)
    labelled = read_labelled(
        data, column=column, label_column=label_column, positive=positive, sheet=sheet
    )
    for note in labelled.for_training(getattr(chosen.settings, "level", "a")).notes:
        say(note)
    tune(
        labelled,
        output,
        recipe,
        trials=trials,
        device=device,
        force=force,
        on_trial=lambda number, trial: say(f"Trial {number}: macro-F1 {trial.macro_f1:.3f}"),
        **changes,
    )
    print((output.expanduser() / TRIALS).read_text(encoding="utf-8"))
    say(f"Wrote the best model and this table to {output}. Use it with: --model {output}")
