"""Writing results without harming the files that they came from."""

from collections.abc import Iterable
from pathlib import Path

from umbrage.errors import InputError
from umbrage.tables.atomic import atomic_output, check_output


def check_outputs(
    outputs: Iterable[Path | None], inputs: Iterable[Path | None], force: bool
) -> None:
    """Refuse, before any work is done, outputs that would replace an input or each other."""
    paths = [path for path in outputs if path]
    existing = [path for path in inputs if path and path.is_file()]
    if len({path.resolve() for path in paths}) < len(paths):
        raise InputError(f"Two outputs would both be written to {paths[0]}.")
    for path in paths:
        if path.exists() and any(map(path.samefile, existing)):
            raise InputError(f"{path} is an input, and is never replaced. Choose another name.")
        check_output(path, force=force)


def check_page(path: Path | None) -> None:
    if path and path.suffix.lower() not in ("", ".html", ".htm"):
        raise InputError(f"The page is HTML, so give {path} the ending .html.")


def write_page(page: str, path: Path, force: bool) -> None:
    with atomic_output(path, force=force) as temporary:
        # A file name from the command line can hold bytes that are not text.
        temporary.write_text(page, encoding="utf-8", errors="replace")
