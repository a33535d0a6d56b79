"""Regenerating a paper's tables. Its module has `RUNS` and `report(results, folder) -> str`."""

from collections.abc import Callable, Sequence
from fnmatch import fnmatch
from importlib import import_module
from types import ModuleType

from umbrage.errors import InputError, UmbrageError, needs_extra
from umbrage.tables import atomic_output
from umbrage.training.devices import choose_device
from umbrage.training.reproduce.runs import Lab

PAPERS = ("thesis", "hhu")
REPORT = "report.md"


def find_paper(name: str) -> ModuleType:
    if name.lower() not in PAPERS:
        raise InputError(f"There is no paper '{name}'. Choose from: {', '.join(PAPERS)}.")
    with needs_extra("train"):
        return import_module(f"{__name__}.{name.lower()}")


def reproduce(
    name: str, lab: Lab, only: Sequence[str] = ("*",), say: Callable[[str], None] = print
) -> tuple[str, list[str]]:
    """Make the unfinished runs that match a pattern, and report on all that are finished.

    A run that fails, say for want of a download, does not stop the rest; their names are returned.
    """
    paper = find_paper(name)
    choose_device(lab.device)
    for pattern in only:
        if not any(fnmatch(run.name, pattern) for run in paper.RUNS):
            raise InputError(f"No run matches '{pattern}'. Their names are shown by --list.")
    lab.folder.mkdir(parents=True, exist_ok=True)
    failures = []
    for run in paper.RUNS:
        matches = any(fnmatch(run.name, pattern) for pattern in only)
        if not lab.finished(run.name) and (run.name in only or (matches and run.at_hand())):
            say(f"Running {run.name}")
            try:
                lab.record(run.name, run.make(lab))
            except UmbrageError as error:
                say(f"{run.name} failed: {error}")
                failures.append(run.name)
    results = {run.name: lab.result(run.name) for run in paper.RUNS if lab.finished(run.name)}
    report = paper.report(results, lab.folder)
    with atomic_output(lab.folder / REPORT, force=True) as path:
        path.write_text(f"{report}\n", encoding="utf-8")
    return report, failures
