"""`umbrage train`"""

from pathlib import Path
from typing import Annotated

import typer

from umbrage.cli import options
from umbrage.cli.printing import say


def command(
    data: options.DataArgument,
    output: Annotated[Path, typer.Option("-o", "--output", help="The model folder to write.")],
    recipe: Annotated[str, typer.Option(help="One that 'umbrage recipes' lists.")] = "multitask",
    base: Annotated[
        str | None, typer.Option(help="The Hugging Face encoder to start from.")
    ] = None,
    embeddings: Annotated[str | None, typer.Option(help="Word vectors: a file or a name.")] = None,
    level: Annotated[str | None, typer.Option(help="The level to learn: a, b or c.")] = None,
    epochs: Annotated[int | None, typer.Option(help="Passes over the data.")] = None,
    seed: Annotated[int | None, typer.Option(help="The random seed.")] = None,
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
    """Train a model. Run the same command again to resume after an interruption."""
    from umbrage.datasets import read_labelled
    from umbrage.training import train
    from umbrage.training.recipes import find_recipe
    from umbrage.training.transfer import pretrained, pseudo_labelled

    changes = options.changed_settings(
        assignments,
        base=base,
        embeddings=embeddings,
        level=level and level.lower(),
        epochs=epochs,
        seed=seed,
    )
    chosen = find_recipe(recipe)
    if pretrain:
        chosen = pretrained(chosen, pretrain)
    if pseudo_label:
        chosen = pseudo_labelled(chosen, pseudo_label)
    chosen = chosen.using(**changes)
    labelled = read_labelled(
        data, column=column, label_column=label_column, positive=positive, sheet=sheet
    )
    for note in labelled.for_training(getattr(chosen.settings, "level", "a")).notes:
        say(note)
    model = train(labelled, output, chosen, device=device, force=force)
    for task, figures in model.manifest.metrics["validation"].items():
        name = f"Level {task.upper()}" if len(task) == 1 else task
        say(f"{name}: macro-F1 {figures['macro_f1']:.3f} on {figures['rows']:,} validation rows")
    say(f"Wrote {output}. Use it with: --model {output}")
