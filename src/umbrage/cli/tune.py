"""`umbrage tune`"""

from pathlib import Path
from typing import Annotated

import typer

from umbrage.cli import options
from umbrage.printing import say


def command(
    data: options.DataArgument,
    output: Annotated[Path, typer.Option("-o", "--output", help="The folder for the best model.")],
    recipe: Annotated[str, typer.Option(help="The recipe whose settings to search.")],
    trials: Annotated[
        int | None, typer.Option(min=1, help="The most to run: 30 for TPE, all of a grid.")
    ] = None,
    base: options.BaseOption = None,
    embeddings: options.EmbeddingsOption = None,
    level: options.LevelOption = None,
    epochs: options.EpochsOption = None,
    seed: options.SeedOption = None,
    assignments: options.SetOption = None,
    column: options.ColumnOption = None,
    label_column: options.LabelColumnOption = None,
    positive: options.PositiveOption = None,
    sheet: options.SheetOption = None,
    device: options.DeviceOption = "auto",
    force: options.ForceOption = False,
) -> None:
    """Search for a recipe's best settings. Run the same command again to resume."""
    from umbrage.training.outcome import how_to_use
    from umbrage.training.recipes import find_recipe
    from umbrage.training.tuning.run import TRIALS, tune

    changes = options.changed_settings(
        assignments, base=base, embeddings=embeddings, level=level, epochs=epochs, seed=seed
    )
    # Refuses a name such as `trials`, which `tune` would take for one of its own arguments.
    find_recipe(recipe).using(**changes)
    tune(
        data,
        output,
        recipe,
        column=column,
        label_column=label_column,
        positive=positive,
        sheet=sheet,
        trials=trials,
        device=device,
        force=force,
        on_trial=lambda number, trial: say(f"Trial {number}: macro-F1 {trial.macro_f1:.3f}"),
        **changes,
    )
    print((output.expanduser() / TRIALS).read_text(encoding="utf-8"))
    say(f"Wrote the best model and this table to {output}. {how_to_use(output)}")
