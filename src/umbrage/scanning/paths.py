"""From the names on the command line to the files to scan."""

import glob
import os
from collections.abc import Callable, Sequence
from pathlib import Path

from umbrage.errors import InputError
from umbrage.tables.formats import format_of

STANDARD_INPUT = "-"


def is_one_file(names: Sequence[str]) -> bool:
    """False for a folder or a pattern, however many files it holds today."""
    return len(names) == 1 and (names[0] == STANDARD_INPUT or Path(names[0]).is_file())


def find_files(names: Sequence[str], any_ending: bool, note: Callable[[str], None]) -> list[Path]:
    """Each file once: in the order given, and by name within a folder or a pattern."""
    files: dict[Path, Path] = {}
    for name in names:
        path = Path(name).expanduser()
        found = [path] if path.is_file() else _search(path)
        if not (any_ending or path.is_file()):
            if skipped := [file for file in found if not format_of(file)]:
                note(f"Left out, as not in a format that Umbrage reads: {first_of(skipped)}.")
            found = list(filter(format_of, found))
        if not found:
            raise InputError(f"Found no file to scan at {name}.")
        for file in found:
            files.setdefault(file.resolve(), file)
    return list(files.values())


def first_of(files: Sequence[Path]) -> str:
    return f"{files[0]} and {len(files) - 1:,} more" if len(files) > 1 else str(files[0])


def _search(path: Path) -> list[Path]:
    if path.is_dir():
        pattern = str(Path(glob.escape(str(path)), "**"))
    elif path.exists():
        raise InputError(f"{path} is not an ordinary file. For a pipe, use: umbrage scan -")
    else:
        pattern = str(path)
    found = []
    # Unlike Path.glob, this takes absolute patterns and passes over hidden files.
    for match in map(Path, sorted(glob.glob(pattern, recursive=True))):  # noqa: PTH207
        if match.is_file() and not match.name.startswith("~$"):  # Excel's lock file
            found.append(match)
        elif match.is_dir() and "**" not in pattern:
            found += _search(match)
    return found


def is_same_file(one: Path | int | None, other: Path | int | None) -> bool:
    """Whether two paths or file descriptors lead to one ordinary file."""
    if one is None or other is None or not (os.path.isfile(one) and os.path.isfile(other)):  # noqa: PTH113
        return False
    return os.path.samefile(one, other)  # noqa: PTH121
