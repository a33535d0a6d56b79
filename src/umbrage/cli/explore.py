"""`umbrage explore`: a page that describes a labelled file."""

from pathlib import Path
from typing import Annotated

import typer

from umbrage.cli import options
from umbrage.errors import needs_extra
from umbrage.printing import say


def command(
    data: options.DataArgument,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", help="The page; by default NAME-explore.html.")
    ] = None,
    embeddings: Annotated[
        list[str] | None,
        typer.Option(help="Word vectors whose coverage to measure, or 'none'. May be repeated."),
    ] = None,
    split: Annotated[str | None, typer.Option(help="A named set's split.")] = None,
    column: options.ColumnOption = None,
    label_column: options.LabelColumnOption = None,
    positive: options.PositiveOption = None,
    sheet: options.SheetOption = None,
    force: options.ForceOption = False,
) -> None:
    """Write an HTML page on labelled data: classes, words, lengths, hashtags, emoji, coverage."""
    from umbrage.datasets import read_labelled
    from umbrage.evaluation.outputs import check_outputs, check_page, write_page

    output = output or Path(f"{Path(data).stem}-explore.html")
    check_outputs([output], map(Path, [data, *(embeddings or [])]), force)
    check_page(output)
    labelled = read_labelled(
        data, split=split, column=column, label_column=label_column, positive=positive, sheet=sheet
    )
    for note in labelled.notes:
        say(note)
    with needs_extra("train"):
        from umbrage.evaluation.exploration import exploration_page
        from umbrage.features.vectors import DEFAULT_VECTORS

        sources = [name for name in embeddings or [DEFAULT_VECTORS] if name.lower() != "none"]
        write_page(exploration_page(labelled, sources), output, force)
    say(f"Wrote {output}.")
