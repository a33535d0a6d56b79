"""One experiment, and the folder that holds the results of all."""

import json
import shutil
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import polars as pl
import torch

from umbrage import datasets
from umbrage.errors import InputError
from umbrage.models import load_model
from umbrage.tables import atomic_output
from umbrage.training.build import measure
from umbrage.training.recipe import Recipe
from umbrage.training.recipes import find_recipe
from umbrage.training.run import train

Result = dict[str, Any]

_CLOCKS = {"cpu_seconds": time.process_time, "wall_seconds": time.monotonic}


@dataclass(frozen=True)
class Lab:
    """A run is finished when the folder has its JSON file, wherever that was made."""

    folder: Path
    device: str = "auto"
    quiet: bool = False

    def finished(self, name: str) -> bool:
        return self.path(name).exists()

    def result(self, name: str) -> Result:
        try:
            return json.loads(self.path(name).read_bytes())
        except ValueError as error:
            raise InputError(f"{self.path(name)} is damaged. Delete it to run it again.") from error

    def record(self, name: str, result: Result) -> None:
        with atomic_output(self.path(name), force=True) as path:
            path.write_text(json.dumps(result, indent=1), encoding="utf-8")

    def model_folder(self, name: str) -> Path:
        return self.folder / "models" / name

    def path(self, name: str) -> Path:
        return self.folder / f"{name}.json"


@dataclass(frozen=True)
class Run:
    """A run whose parts are not `at_hand` is started only when it is asked for by name."""

    name: str
    make: Callable[[Lab], Result]
    at_hand: Callable[[], bool] = lambda: True


def trained(name: str, recipe: str, **settings: Any) -> Run:
    """A run of `train_and_test`."""
    return Run(name, lambda lab: train_and_test(lab, name, find_recipe(recipe).using(**settings)))


def train_and_test(lab: Lab, name: str, recipe: Recipe[Any]) -> Result:
    """Train on OLID and measure on its test sets. The model is then deleted.

    The times cover everything from reading the data to the finished folder, over all attempts but
    those that were killed outright.
    """
    folder = lab.model_folder(name)
    ledger = Lab(folder.parent)
    ledger.folder.mkdir(parents=True, exist_ok=True)
    before = ledger.result(name) if ledger.finished(name) else dict.fromkeys(_CLOCKS, 0)
    starts = {key: clock() - before[key] for key, clock in _CLOCKS.items()}
    try:
        model = train("olid", folder, recipe, device=lab.device, force=True, quiet=lab.quiet)
    finally:
        times = {key: clock() - starts[key] for key, clock in _CLOCKS.items()}
        ledger.record(name, times)
    ledger.path(name).unlink()
    test = datasets.load("olid", "test")
    result = {
        "validation": model.manifest.metrics["validation"],
        "test": measure(model, test),
        "training": model.manifest.training,
        "device": model.manifest.training["device"],
        **times,
        "texts_a_second": _texts_a_second(folder, test["text"]),
    }
    shutil.rmtree(folder)
    return result


def _texts_a_second(folder: Path, texts: pl.Series) -> float:
    """On one core, by processor time, with cleaning and without loading."""
    threads = torch.get_num_threads()
    try:
        model = load_model(folder, threads=1)
        started = time.process_time()
        model.score(texts)
        # Some systems count processor time in steps of 16 ms.
        return len(texts) / max(time.process_time() - started, 0.001)
    finally:
        torch.set_num_threads(threads)
