"""Models that other models are made of. Within a run, none is trained twice."""

import hashlib
import os
import shutil
from contextlib import suppress
from pathlib import Path
from typing import Any

from umbrage.files import sha256
from umbrage.models import Model, load_model
from umbrage.models.folder import CARD
from umbrage.results import OUTPUTS
from umbrage.training.build import build
from umbrage.training.job import Job
from umbrage.training.recipe import Recipe

# Files from this size up, such as a frozen encoder, are stored once however many members have them.
_LARGE = 1 << 20


def made(recipe: Recipe[Any], job: Job) -> Model:
    """The recipe's model of the job's examples: from the shelf, or else trained onto it."""
    shelf = job.shelf or job.work / "shelf"
    work = shelf / f"{recipe.name}-{_key(recipe, job)}"
    folder = work / "model"
    if not (folder / CARD).exists():
        places = {"folder": work / "unfinished", "work": work, "shelf": shelf}
        own = job.helper(recipe.name, sources=list(job.sources), **places)
        build(recipe, own)
        _store_once(own.folder, shelf / "files")
        shutil.rmtree(folder, ignore_errors=True)
        own.folder.rename(folder)
    model = load_model(folder)
    job.credit(*model.manifest.sources)
    return model


def keep(model: Model, job: Job, name: str) -> None:
    """Put a model inside the job's folder, as the member of this name."""
    shelved = (job.shelf or job.work / "shelf") in model.folder.parents
    job.credit(*model.manifest.sources)
    # A user's own folder is copied: a link would change if they trained over it.
    shutil.copytree(
        model.folder, job.folder / name, copy_function=_link if shelved else shutil.copy
    )


def _key(recipe: Recipe[Any], job: Job) -> str:
    digest = hashlib.sha256(repr(dict(recipe.settings)).encode())
    for examples in (job.train, job.validation):
        taught = examples.select(name for name in ("text", *OUTPUTS) if name in examples.columns)
        digest.update(f"{taught.write_ndjson()}|".encode())
    return digest.hexdigest()[:16]


def _store_once(folder: Path, store: Path) -> None:
    store.mkdir(exist_ok=True)
    for path in list(folder.rglob("*")):
        if path.is_file() and path.stat().st_size >= _LARGE:
            stored = store / sha256(path)
            if not stored.exists():
                # Moved rather than copied, so that the store never holds half a file.
                path.rename(stored)
            path.unlink(missing_ok=True)
            _link(stored, path)


def _link(source: str | Path, target: str | Path) -> None:
    """A hard link to a large file, where the file system has them; else a copy."""
    if Path(source).stat().st_size >= _LARGE:
        with suppress(OSError):
            os.link(source, target)
            return
    shutil.copyfile(source, target)
