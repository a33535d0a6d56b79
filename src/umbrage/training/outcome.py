"""What a finished run tells the user."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from umbrage.models import Manifest
from umbrage.models.folder import BUNDLED


def how_to_use(folder: Path) -> str:
    # A bare "fast" would mean the bundled model.
    return f"Use it with: --model {'./' * (str(folder) in BUNDLED)}{folder}"


def outcome(manifest: Manifest) -> list[str]:
    """The figures on held-out rows and, where the recipe compared, whether it got better."""
    change = manifest.metrics.get("change")
    lines = [
        f"{f'Level {task.upper()}' if len(task) == 1 else task}: "
        f"macro-F1 {figures['macro_f1']:.3f} on {figures['rows']:,} validation rows"
        for task, figures in manifest.metrics["validation"].items()
        if not (change and task == "a")
    ]
    return [*lines, *_comparison(change)] if change else lines


def _comparison(change: Mapping[str, Any]) -> list[str]:
    folds, old, learned = change["folds"], change["against"], change["learned_before"]
    lines = []
    if learned:
        lines.append(f"Rows left out of the check because {old} had learned them: {learned:,}.")
    if not (gain := change.get("gain")):
        advice = "Compare the two on other labelled data with 'umbrage evaluate'."
        return [
            *lines,
            "Too few rows could be checked to tell whether the new model is better.",
            advice,
        ]
    if change["may_overlap"]:
        lines.append(f"Warning: {old} learned data of this name. Shared rows flatter both figures.")
    how = f"each held out in turn ({folds} folds)" if folds > 1 else "held out from training"
    lines.append(f"On {gain['rows']:,} of your rows, {how}:")
    for moment in ("before", "after"):
        figures = change[moment]
        lines.append(
            f"  {moment + ':':7} macro-F1 {figures['macro_f1']:.3f}, {figures['missed']:,} missed, "
            f"{figures['false_alarms']:,} flagged wrongly"
        )
    low, high = gain["interval"]
    size = f"{gain['macro_f1']:+.3f} (95% interval {low:+.3f} to {high:+.3f})"
    if low > 0:
        return [*lines, f"The new model is better than {old}: {size}."]
    if gain["macro_f1"] > 0:
        verdict = f"The new model may be no better than {old}: {size} could be chance."
    else:
        verdict = f"The new model is no better than {old}: {size}."
    return [*lines, verdict, "More rows, or more consistent labels, would help."]
