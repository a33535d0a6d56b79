"""Options that several commands share."""

from typing import Annotated

import typer

ModelOption = Annotated[
    str, typer.Option("--model", help="'default', 'fast', a model folder or 'hf:owner/name'.")
]
ThresholdOption = Annotated[
    float | None,
    typer.Option("--threshold", min=0, max=1, help="Flag texts from this score up."),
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
SheetOption = Annotated[str | None, typer.Option("--sheet", help="The sheet of an xlsx file.")]
DataArgument = Annotated[
    str, typer.Argument(help="A labelled file, or a name that 'umbrage data' lists.")
]
JsonOption = Annotated[bool, typer.Option("--json", help="Print JSON.")]
ForceOption = Annotated[bool, typer.Option("--force", help="Replace an existing output.")]
DeviceOption = Annotated[
    str, typer.Option("--device", help="'auto', 'cpu', 'cuda', 'cuda:N' or 'mps'.")
]
