"""`umbrage reproduce`"""

from pathlib import Path
from typing import Annotated

import typer

from umbrage.cli import options
from umbrage.printing import say


def command(
    paper: Annotated[str, typer.Argument(help="'thesis' or 'hhu'.")],
    output: Annotated[
        Path | None,
        typer.Option("-o", "--output", help="The results' folder; by default, results-PAPER."),
    ] = None,
    only: Annotated[
        list[str] | None, typer.Option(help="Start only the runs whose names match, as in 'cnn*'.")
    ] = None,
    list_runs: Annotated[bool, typer.Option("--list", help="List the runs; start none.")] = False,
    device: options.DeviceOption = "auto",
) -> None:
    """Run a paper's experiments, skip those already finished, and print figures beside its own."""
    from umbrage.training.reproduce import REPORT, find_paper, reproduce
    from umbrage.training.reproduce.runs import Lab

    lab = Lab((output or Path(f"results-{paper.lower()}")).expanduser(), device)
    if list_runs:
        for run in find_paper(paper).RUNS:
            print(run.name + ("  (finished)" if lab.finished(run.name) else ""))
        return
    report, failures = reproduce(paper, lab, only or ["*"], say)
    print(report)
    say(f"Wrote {lab.folder / REPORT}.")
    if failures:
        say(f"These runs failed, and are tried again next time: {', '.join(failures)}.")
        raise typer.Exit(1)
