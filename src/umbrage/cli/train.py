"""`umbrage train`"""

from pathlib import Path
from typing import Annotated

import typer

from umbrage.cli import options
from umbrage.printing import say


def command(
    data: options.DataArgument,
    output: Annotated[Path, typer.Option("-o", "--output", help="The model folder to write.")],
    recipe: Annotated[str, typer.Option(help="One that 'umbrage recipes' lists.")] = "adapt",
    base: options.BaseOption = None,
    embeddings: options.EmbeddingsOption = None,
    level: options.LevelOption = None,
    epochs: options.EpochsOption = None,
    seed: options.SeedOption = None,
    pretrain: Annotated[
        str | None, typer.Option(help="Labelled data to learn from first: a file or a name.")
    ] = None,
    pseudo_label: Annotated[
        str | None, typer.Option(help="Texts to label and then learn from too: a file or a name.")
    ] = None,
    assignments: options.SetOption = None,
    column: options.ColumnOption = None,
    label_column: options.LabelColumnOption = None,
    positive: options.PositiveOption = None,
    sheet: options.SheetOption = None,
    device: options.DeviceOption = "auto",
    force: options.ForceOption = False,
) -> None:
    """Teach a model your labels. Run the same command again to resume after an interruption."""
    from umbrage.training import train
    from umbrage.training.outcome import how_to_use
    from umbrage.training.recipes import find_recipe
    from umbrage.training.transfer import pretrained, pseudo_labelled

    changes = options.changed_settings(
        assignments, base=base, embeddings=embeddings, level=level, epochs=epochs, seed=seed
    )
    chosen = find_recipe(recipe)
    if pretrain:
        chosen = pretrained(chosen, pretrain)
    if pseudo_label:
        chosen = pseudo_labelled(chosen, pseudo_label)
    chosen = chosen.using(**changes)
    train(
        data,
        output,
        chosen,
        column=column,
        label_column=label_column,
        positive=positive,
        sheet=sheet,
        device=device,
        force=force,
    )
    say(f"Wrote {output}. {how_to_use(output)}")
