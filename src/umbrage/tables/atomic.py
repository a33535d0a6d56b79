"""Output that appears whole or not at all."""

import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from umbrage.errors import InputError


def check_output(path: Path, *, force: bool) -> None:
    """Refuse, before any work is done, a path that cannot or must not be written."""
    if not path.parent.is_dir():
        raise InputError(f"Cannot write {path}: there is no folder {path.parent}.")
    if path.exists() and not path.is_file():
        raise InputError(f"Cannot write {path}: it is not an ordinary file.")
    if path.exists() and not force:
        raise InputError(f"{path} already exists. Add --force to replace it.")


def put_in_place(finished: Path, path: Path, *, force: bool) -> None:
    """Move a finished file to `path`, which is on the same disk."""
    with finished.open("ab") as file:
        os.fsync(file.fileno())
    check_output(path, force=force)
    if path.exists():
        shutil.copymode(path, finished)  # A private file stays private.
    finished.replace(path.resolve())


@contextmanager
def atomic_output(path: str | Path, *, force: bool = False) -> Iterator[Path]:
    """Give a temporary path to write to, which becomes `path` if the block ends well."""
    path = Path(path)
    check_output(path, force=force)
    with tempfile.TemporaryDirectory(prefix=".umbrage-", dir=path.resolve().parent) as folder:
        temporary = Path(folder) / path.name
        yield temporary
        put_in_place(temporary, path, force=force)
