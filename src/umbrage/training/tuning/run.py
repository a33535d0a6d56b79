"""Running a search: a model for each trial, of which the best is kept."""

import json
import shutil
import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import asdict
from importlib import import_module
from itertools import count
from pathlib import Path
from pkgutil import iter_modules
from typing import Any

from umbrage.errors import InputError
from umbrage.models import Model, load_model
from umbrage.models.folder import read_manifest
from umbrage.tables import atomic_output
from umbrage.training import recipes
from umbrage.training.build import build, publish
from umbrage.training.card import table
from umbrage.training.job import Job
from umbrage.training.recipe import Recipe
from umbrage.training.recipes import find_recipe
from umbrage.training.run import open_job, read_data
from umbrage.training.tuning.search import Search, Trial

TRIALS = "trials.md"


def tune(
    data: Any,
    output: str | Path,
    recipe: str,
    *,
    labels: Iterable[Any] | None = None,
    column: str | None = None,
    label_column: str | None = None,
    positive: str | None = None,
    sheet: str | None = None,
    trials: int | None = None,
    device: str = "auto",
    force: bool = False,
    quiet: bool = False,
    on_trial: Callable[[int, Trial], None] | None = None,
    **settings: Any,
) -> Model:
    """Search a recipe's settings, and leave the best model and a table of trials in `output`.

    Called again, an interrupted search resumes. Arguments are as for `train`, and:

    Args:
        trials: The most to run, in place of the search's own number.
        on_trial: Called with each trial's number and result as it ends.
        settings: Changes that hold in every trial, even where the search would vary them.
    """
    chosen = find_recipe(recipe).using(**settings)
    search = _find_search(chosen.name)
    if trials is not None and trials < 1:
        raise InputError("Tuning needs at least one trial.")
    fixed = {name.replace("-", "_") for name in settings}

    def varied(proposal: dict[str, Any]) -> dict[str, Any]:
        return {name: value for name, value in proposal.items() if name not in fixed}

    reading = {"column": column, "label_column": label_column, "positive": positive, "sheet": sheet}
    labelled = read_data(data, labels, reading, chosen)
    with open_job(labelled, output, chosen, device, force, quiet, reading) as job:
        study = job.helper("-".join(["trials", *sorted(fixed)]))
        record = study.work / "trials.json"
        done = [Trial(**t) for t in json.loads(record.read_bytes())] if record.exists() else []
        for number in count(len(done) + 1):
            if number > (trials or search.trials or number):
                break
            if (proposal := search.propose(done, chosen.settings.seed)) is None:
                break
            changes = varied(proposal)
            if same := [trial for trial in done if varied(trial.settings) == changes]:
                done.append(Trial(proposal, same[0].macro_f1, 0))
            else:
                done.append(_try(chosen.using(**changes), proposal, _trial_job(study, number)))
            with atomic_output(record, force=True) as path:
                path.write_text(json.dumps([asdict(trial) for trial in done]), encoding="utf-8")
            for loser in set(range(1, number + 1)) - {_best(done)}:
                shutil.rmtree(_trial_job(study, loser).work, ignore_errors=True)
            if on_trial:
                on_trial(number, done[-1])
        _finish(job, _trial_job(study, _best(done)).folder, search, done, fixed)
    return load_model(Path(output))


def _find_search(name: str) -> Search:
    """A module of recipes lists their searches in `SEARCHES`."""
    searches: dict[str, Search] = {}
    for module in iter_modules(recipes.__path__, f"{recipes.__name__}."):
        searches |= getattr(import_module(module.name), "SEARCHES", {})
    if name not in searches:
        raise InputError(f"The recipe '{name}' has no search. Choose from: {', '.join(searches)}.")
    return searches[name]


def _trial_job(study: Job, number: int) -> Job:
    return study.helper(f"trial-{number}")


def _try(recipe: Recipe[Any], proposal: dict[str, Any], job: Job) -> Trial:
    started = time.monotonic()
    figures = build(recipe, job).manifest.metrics["validation"]
    level = recipe.level
    if level not in figures:
        raise InputError(f"The validation rows have no labels for level {level.upper()}.")
    return Trial(proposal, figures[level]["macro_f1"], time.monotonic() - started)


def _best(done: Sequence[Trial]) -> int:
    scores = [trial.macro_f1 for trial in done]
    return scores.index(max(scores)) + 1


def _finish(job: Job, best: Path, search: Search, done: Sequence[Trial], fixed: set[str]) -> None:
    # A copy, so that an interruption here still leaves the best trial to resume from.
    shutil.rmtree(job.folder, ignore_errors=True)
    shutil.copytree(best, job.folder)
    manifest = read_manifest(job.folder)
    names = list(dict.fromkeys(n for trial in done for n in trial.settings if n not in fixed))
    rows = [
        (
            number,
            f"{trial.macro_f1:.4f}",
            *(trial.settings.get(name, "") for name in names),
            f"{trial.seconds:.0f}",
        )
        for number, trial in sorted(enumerate(done, 1), key=lambda pair: -pair[1].macro_f1)
    ]
    trials = table(("Trial", "Validation macro-F1", *names, "Seconds"), rows)
    (job.folder / TRIALS).write_bytes(f"Search: {search.label}\n\n{trials}\n".encode())
    tuning = {"search": search.label, "trials": len(done), "best_trial": _best(done)}
    changes = {"name": job.name, "training": manifest.training | {"tuning": tuning}}
    publish(job.folder, manifest.model_copy(update=changes))
