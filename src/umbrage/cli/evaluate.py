"""`umbrage evaluate`: measure models against labelled data."""

from __future__ import annotations

import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from umbrage.cli import options
from umbrage.errors import InputError
from umbrage.printing import printable, say

if TYPE_CHECKING:
    from umbrage.evaluation.assessment import Evaluation


def command(
    data: options.DataArgument,
    models: Annotated[
        list[str] | None,
        typer.Option("--model", help="A model, as for 'scan'. Give two to compare them."),
    ] = None,
    predictions: Annotated[
        list[Path] | None, typer.Option(help="A file of another system's answers, by id.")
    ] = None,
    split: Annotated[str | None, typer.Option(help="A named set's split; by default test.")] = None,
    column: options.ColumnOption = None,
    label_column: options.LabelColumnOption = None,
    positive: options.PositiveOption = None,
    sheet: options.SheetOption = None,
    threshold: options.ThresholdOption = None,
    policy: options.PolicyOption = None,
    group_by: Annotated[
        list[str] | None, typer.Option(help="Also give results for each value of this column.")
    ] = None,
    precision: Annotated[
        float | None, typer.Option(min=0, max=1, help="Find the threshold for this precision.")
    ] = None,
    recall: Annotated[
        float | None, typer.Option(min=0, max=1, help="Find the threshold for this recall.")
    ] = None,
    report: Annotated[Path | None, typer.Option(help="Write an HTML page here.")] = None,
    no_text: Annotated[bool, typer.Option("--no-text", help="Keep texts off the page.")] = False,
    save_predictions: Annotated[
        Path | None, typer.Option(help="Write the model's answers here, by id.")
    ] = None,
    as_json: options.JsonOption = False,
    force: options.ForceOption = False,
) -> None:
    """Measure a model on a labelled file or a named data set, or compare two."""
    from umbrage import Detector, tables
    from umbrage.datasets.labelled import is_named, read_labelled
    from umbrage.datasets.named import split_for_testing
    from umbrage.evaluation.answers import ask
    from umbrage.evaluation.assessment import Evaluation, gold_labels, group_values
    from umbrage.evaluation.outputs import check_outputs, check_page, write_page
    from umbrage.evaluation.predictions import predictions_table, read_predictions
    from umbrage.evaluation.report import report_page
    from umbrage.tables.formats import output_format

    predictions = predictions or []
    models = models or ([] if predictions else ["default"])
    if save_predictions:
        output_format(save_predictions)
        if len(models) != 1:
            raise InputError("--save-predictions writes one model's answers: give --model once.")
    if policy and not models:
        raise InputError("--policy applies to a model, not to --predictions: add --model.")
    check_outputs([report, save_predictions], [Path(data), policy, *predictions], force)
    check_page(report)
    labelled = read_labelled(
        data,
        split=split or (split_for_testing(data) if is_named(data) else None),
        column=column,
        label_column=label_column,
        positive=positive,
        sheet=sheet,
    )
    for note in labelled.notes:
        say(note)

    # Everything that can be refused is refused before the slow part, the scoring.
    gold_labels(labelled)
    groups = {name: group_values(labelled, name) for name in group_by or []}
    ids, texts = labelled.examples["id"], labelled.examples["text"]
    # Beside a model, --threshold is that model's: another system's scores have their own scale.
    cut = None if models else threshold
    outside = [read_predictions(path, ids, cut, positive) for path in predictions]
    detectors = [Detector(model, threshold, policy=policy) for model in models]
    ours = [ask(d, texts, name) for d, name in zip(detectors, _short(models), strict=True)]
    goals = {"precision": precision, "recall": recall}
    wanted = {goal: level for goal, level in goals.items() if level is not None}
    evaluation = Evaluation(labelled, [*ours, *outside], groups, wanted)

    if save_predictions:
        tables.write_table(predictions_table(ids, ours[0]), save_predictions, force=force)
        say(f"Wrote {save_predictions}.")
    if report:
        write_page(report_page(evaluation, quote_texts=not no_text), report, force)
        say(f"Wrote {report}.")
    if as_json:
        print(json.dumps(evaluation.as_dict(), allow_nan=False))
    else:
        _print(evaluation)


def _short(models: list[str]) -> list[str]:
    """Names without their folders, since reports get shared, unless two would then be alike."""
    names = [Path(model).name or model for model in models]
    return names if len(set(names)) == len(names) else models


def _print(evaluation: Evaluation) -> None:
    from umbrage.evaluation import summary

    for part in summary.outline(evaluation):
        print(printable(part if isinstance(part, str) else part.as_text()))
