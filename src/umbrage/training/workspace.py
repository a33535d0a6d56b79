"""A model folder appears whole or not at all; until then the work lies beside it."""

import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from umbrage.errors import InputError, UmbrageError
from umbrage.models.folder import CARD, FORMAT, MANIFEST

_CLUTTER = (".DS_Store", "Thumbs.db", "desktop.ini")


@contextmanager
def workspace(output: Path, run: str, force: bool) -> Iterator[Path]:
    """Yield a folder that outlasts interruptions, and move its `model` to `output` on success.

    `run` tells runs apart: the checkpoints of other data or settings are not resumed.
    """
    _check_output(output, force)
    partial = output.with_name(f"{output.name}.umbrage-partial")
    partial.mkdir(parents=True, exist_ok=True)
    lock = FileLock(partial / "lock")
    try:
        held = lock.acquire(blocking=False)
    except Timeout as error:
        raise InputError(f"Another run is already training '{output}'.") from error
    with held:
        replaced = partial / "replaced"
        if replaced.exists() and not output.exists():  # killed between the two renames below
            replaced.rename(output)
        for stale in partial.iterdir():
            if stale.is_dir() and stale.name != run:
                shutil.rmtree(stale)
        try:
            yield partial / run
        except UmbrageError:
            # A run that was refused at its start has nothing to resume.
            if not any(path.is_file() for path in (partial / run).rglob("*")):
                lock.release()
                shutil.rmtree(partial)
            raise
        _check_output(output, force)
        if output.exists():
            output.rename(replaced)
        try:
            (partial / run / "model").rename(output)
        except BaseException:
            if replaced.exists():
                replaced.rename(output)
            raise
    shutil.rmtree(partial)


def _check_output(output: Path, force: bool) -> None:
    if Path.cwd().is_relative_to(output):
        raise InputError(f"The model cannot replace '{output}', where you are. Name a new folder.")
    if not output.exists() or (output.is_dir() and not any(output.iterdir())):
        return
    manifest = output / MANIFEST
    if not (manifest.is_file() and FORMAT.encode() in manifest.read_bytes()):
        raise InputError(f"'{output}' exists and is not a model folder. Choose another name.")
    if not force:
        raise InputError(f"There is already a model in '{output}'. Add --force to replace it.")
    # Read by pattern, since a damaged model is the likeliest to be replaced.
    listed = re.findall(r'"([^"/]+)[^"]*": "[0-9a-f]{64}"', manifest.read_text("utf-8", "replace"))
    for entry in output.iterdir():
        if entry.name not in (MANIFEST, CARD, *listed, *_CLUTTER):
            raise InputError(f"Replacing the model would delete '{entry}'. Move that away first.")
