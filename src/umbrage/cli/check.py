"""`umbrage check`"""

import json
import sys
from functools import partial
from typing import Annotated

import typer

from umbrage.cli.options import JsonOption, ModelOption, PolicyOption, ThresholdOption
from umbrage.printing import printable
from umbrage.results import MAX_TEXT_LENGTH, VERDICT_COLUMNS, Result, Span, restyled

_NOT_JUDGED = "not judged: it is in a language that the model does not know"
_AIMS = {"individual": "at an individual", "group": "at a group", "other": "at something else"}


def command(
    texts: Annotated[
        list[str],
        typer.Argument(help="One or more texts, each in quotes, or - for one on standard input."),
    ],
    as_json: JsonOption = False,
    model: ModelOption = "default",
    threshold: ThresholdOption = None,
    policy: PolicyOption = None,
) -> None:
    """Judge texts given on the command line."""
    from umbrage.detector import Detector

    detector = Detector(model, threshold, policy=policy)
    for text in [_piped()] if texts == ["-"] else texts:
        result = detector.check(text)
        if as_json:
            columns = {name: getattr(result, name) for name in VERDICT_COLUMNS}
            print(json.dumps({"text": text, **columns, "scores": result.scores}))
        else:
            spans = detector.locate([text])[0] if result.offensive else []
            typer.echo(_highlighted(text, spans))
            typer.secho(f"  {_verdict(result)}", fg="red" if result.offensive else None)


def _piped() -> str:
    # A character takes at most four bytes, so a longer text is still seen to be too long.
    data = sys.stdin.buffer.read(4 * MAX_TEXT_LENGTH + 8)
    return data.decode("utf-8-sig", "replace").removesuffix("\n").removesuffix("\r")


def _highlighted(text: str, spans: list[Span]) -> str:
    line = printable(text.replace("\r", " ").replace("\n", " "))
    return restyled(line, spans, partial(typer.style, reverse=True))


def _verdict(result: Result) -> str:
    if result.status == "unsupported_language":
        return _NOT_JUDGED
    parts = []
    if result.offensive is not None:
        parts.append(f"{'offensive' if result.offensive else 'not offensive'} ({result.score:.2f})")
    if result.target:
        parts.append(f"aimed {_AIMS[result.target]}")
    elif result.targeted is not None:
        parts.append("targeted" if result.targeted else "not targeted")
    if result.status == "rule":
        parts.append("decided by a rule")
    return ", ".join([*parts, *result.categories])
