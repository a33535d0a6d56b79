"""The experiments of the HHU paper. They share one shelf, so that no member is trained twice."""

from dataclasses import replace
from importlib.util import find_spec
from typing import Any

from umbrage import datasets
from umbrage.models import load_model
from umbrage.training.build import measure
from umbrage.training.recipes import find_recipe
from umbrage.training.reproduce.hhu_report import (
    ABLATIONS,
    SEEDS,
    SPACY_VECTORS,
    ablation_name,
    report,
)
from umbrage.training.reproduce.runs import Lab, Result, Run
from umbrage.training.run import open_job
from umbrage.training.shelf import keep, made
from umbrage.training.splits import labelled_for

__all__ = ["RUNS", "report"]


def _run(name: str, recipe_name: str = "", test: bool = True, **settings: Any) -> Run:
    def make(lab: Lab) -> Result:
        recipe = find_recipe(recipe_name or name).using(**settings)
        olid, folder = datasets.read_labelled("olid"), lab.model_folder(name)
        with open_job(olid, folder, recipe, lab.device, force=True, quiet=lab.quiet) as job:
            job = replace(job, shelf=lab.folder / "shelf")
            keep(made(recipe, job), job, ".")
        model = load_model(folder)
        result = {
            "validation": model.manifest.metrics["validation"],
            "training": model.manifest.training,
        }
        if test:
            examples = labelled_for(datasets.load("olid", "test"), recipe.level)
            result["test"] = measure(model, examples)
        return result

    return Run(name, make)


def _with_spacy_vectors(system: str, seed: int) -> Run:
    name = f"{system}-spacy-seed-{seed}"
    run = _run(name, system, test=False, seed=seed, embeddings=f"spacy:{SPACY_VECTORS}")
    return replace(run, at_hand=lambda: find_spec(SPACY_VECTORS) is not None)


RUNS = [
    *map(_run, ("hhu-baseline-a", "hhu-a1", "hhu-a2", "hhu-a3", "hhu-a4", "hhu-a5")),
    *map(_run, ("hhu-a6", "hhu-union-a")),
    _run("hhu-union-a-chi2", "hhu-union-a", test=False, refit=False, select=4),
    *map(_run, ("hhu-baseline-b", "hhu-b1", "hhu-b2", "hhu-union-b", "hhu-vote-b")),
    *map(_run, ("hhu-lr-c", "hhu-svm-c", "hhu-vote-c")),
    *map(_run, ("hhu-lr-c-tuned", "hhu-svm-c-tuned", "hhu")),
    _run("hhu-lr-c-paper", "hhu-lr-c", c=0.011),
    _run("hhu-svm-c-paper", "hhu-svm-c", c=6, gamma=1e-4),
    *(
        _run(ablation_name(system, features), system, test=False, features=features)
        for system, sets in ABLATIONS.items()
        for features in sets
        if features != "all"
    ),
    *(
        _run(f"{system}-seed-{seed}", system, test=False, seed=seed)
        for seed in SEEDS[1:]
        for system in ("hhu-a3", "hhu-a4", "hhu-a5")
    ),
    *(_with_spacy_vectors(system, seed) for seed in SEEDS for system in ("hhu-a4", "hhu-a5")),
]
