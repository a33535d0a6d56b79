"""The model card, written from the manifest alone, so that it holds no training text."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from umbrage.models import Manifest

_TASKS = {"a": "A: offensive", "b": "B: targeted", "c": "C: target"}
_LIMITS = """\
A verdict supports a moderator's decision and does not replace it. The model sees one text, without
the conversation, the speaker or the community, so it mistakes quotation, irony, banter and
reclaimed slurs. It shares the biases of its data and of those who labelled it, such as taking
African-American English and other dialects for offence, and does worse on text unlike that data.
Measure it on your own with `umbrage evaluate`.
"""


def model_card(manifest: Manifest) -> str:
    training = manifest.training
    sources = [
        (source.name, source.split, f"{source.rows:,}", source.credit, source.licence)
        for source in manifest.sources
    ]
    sections = [
        f"# {manifest.name}",
        f"An Umbrage model for finding offensive language, made with the recipe "
        f"`{training['recipe']}` (version {manifest.version}). "
        f"Languages: {', '.join(manifest.languages) or 'any'}. "
        f"Give its folder to `--model` or to `Detector`.",
        "## Outputs",
        table(("Output", "Threshold"), ((n, manifest.thresholds[n]) for n in manifest.outputs)),
        "## Figures on validation data",
        "The same rows set the calibration and thresholds. Intervals are 95%, by bootstrap.",
        _figures(manifest.metrics["validation"]),
        "## Data",
        table(("Source", "Split", "Rows", "Credit", "Licence"), sources),
        "## Settings",
        table(("Setting", "Value"), training["settings"].items()),
        "## Limits",
        _LIMITS,
    ]
    return "\n\n".join(sections)


def table(header: Sequence[str], rows: Iterable[Sequence[Any]]) -> str:
    lines = [header, ["---"] * len(header), *rows]
    return "\n".join(f"| {' | '.join(map(str, line))} |" for line in lines)


def _figures(metrics: Mapping[str, Any]) -> str:
    if not metrics:
        return "No row could be checked: the base had learned them all."
    rows = [
        (
            _TASKS.get(task, task),
            f"{figures['rows']:,}",
            f"{figures['macro_f1']:.3f}",
            "{:.3f} to {:.3f}".format(*figures["macro_f1_interval"]),
        )
        for task, figures in metrics.items()
    ]
    return table(("Task", "Rows", "Macro-F1", "Interval"), rows)
