"""`umbrage scan`"""

import os
import sys
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from umbrage.cli import options
from umbrage.printing import say

if TYPE_CHECKING:
    from umbrage.scanning.job import Scan

_INPUTS = "Files, folders or quoted patterns; '-' is standard input."
_OUTPUT = "The file to write: .csv, .tsv, .jsonl, .parquet or .xlsx."
_FORMAT = "The input's format: csv, tsv, jsonl, json, parquet, xlsx, lines or whatsapp."


def command(
    files: Annotated[list[str], typer.Argument(help=_INPUTS)],
    output: Annotated[Path | None, typer.Option("-o", "--output", help=_OUTPUT)] = None,
    column: options.ColumnOption = None,
    sheet: options.SheetOption = None,
    format: Annotated[str | None, typer.Option(help=_FORMAT)] = None,
    all_scores: Annotated[
        bool, typer.Option("--all-scores", help="Add the score of every output.")
    ] = False,
    spans: Annotated[
        bool, typer.Option("--spans", help="Add the offsets of the offending words.")
    ] = False,
    censor: Annotated[
        bool, typer.Option("--censor", help="Mask the offending words in the text.")
    ] = False,
    model: options.ModelOption = "default",
    threshold: options.ThresholdOption = None,
    policy: options.PolicyOption = None,
    force: options.ForceOption = False,
    threads: Annotated[int | None, typer.Option(min=1, help="How many cores to use.")] = None,
    ray: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Judge on this Ray cluster.")
    ] = None,
) -> None:
    """Add verdicts to each row of a file. After an interruption, run it again to resume."""
    if threads:
        os.environ["POLARS_MAX_THREADS"] = str(threads)  # Polars reads it once, on import.
    from umbrage.cli import scan_report
    from umbrage.scanning.inputs import open_inputs
    from umbrage.scanning.job import Scan
    from umbrage.scanning.judge import Judge
    from umbrage.scanning.options import Judging, Reading
    from umbrage.scanning.paths import is_one_file
    from umbrage.tables.atomic import check_output
    from umbrage.tables.formats import output_format

    output = None if output == Path("-") else output
    if output:
        output_format(output)
        check_output(output, force=True)
    judge = Judge(Judging(model, threshold, policy, all_scores, spans, censor), threads)
    with open_inputs(files, Reading(column, sheet, format), output, say) as inputs:
        if output:
            check_output(output, force=force)
        scan_report.say_inputs(inputs)
        with scan_report.progress(inputs) as progress:
            name_sources = not is_one_file(files)
            scan = Scan(inputs, judge, name_sources=name_sources, progress=progress, ray=ray)
            worst = []
            if output:
                scan.to_file(output, force=force)
            elif not sys.stdout.isatty():
                _to_pipe(scan)
            elif inputs[0].path is None:
                scan_report.print_each(scan.judged())
            else:
                worst = scan_report.worst_rows(scan.judged(), name_sources)
    scan_report.say_summary(scan.summary, output)
    scan_report.print_worst(worst)


def _to_pipe(scan: "Scan") -> None:
    pipe = sys.stdout
    try:
        scan.to_stream(pipe.buffer)
    except OSError as error:
        with suppress(OSError):
            pipe.close()  # Or Python would try again at exit, and complain.
        if isinstance(error, BrokenPipeError):  # The reader, such as `head`, has had enough.
            raise typer.Exit from error
        raise
