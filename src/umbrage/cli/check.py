"""`umbrage check`"""

import json
from dataclasses import asdict
from typing import Annotated

import typer

from umbrage.cli.options import JsonOption, ModelOption, PolicyOption, ThresholdOption
from umbrage.printing import printable
from umbrage.results import VERDICT_COLUMNS, Result, Span

_NOT_JUDGED = "not judged: it is in a language that the model does not know"
_AIMS = {"individual": "at an individual", "group": "at a group", "other": "at something else"}


def command(
    texts: Annotated[list[str], typer.Argument(help="One or more texts, each in quotes.")],
    as_json: JsonOption = False,
    model: ModelOption = "default",
    threshold: ThresholdOption = None,
    policy: PolicyOption = None,
) -> None:
    """Judge texts given on the command line."""
    from umbrage.detector import Detector

    detector = Detector(model, threshold, policy=policy)
    for text in texts:
        result = detector.check(text)
        if as_json:
            fields = asdict(result)
            columns = {name: fields[name] for name in VERDICT_COLUMNS}
            print(json.dumps({"text": text, **columns, "scores": result.scores}))
        else:
            typer.echo(_highlighted(text, detector.explain(text) if result.offensive else []))
            typer.secho(f"  {_verdict(result)}", fg="red" if result.offensive else None)


def _highlighted(text: str, spans: list[Span]) -> str:
    text = printable(text).replace("\n", " ")
    for start, end in reversed(spans):
        text = text[:start] + typer.style(text[start:end], reverse=True) + text[end:]
    return text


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
