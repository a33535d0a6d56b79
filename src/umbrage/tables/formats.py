"""The formats that are read and written, and the file endings that mean them."""

from pathlib import Path

from umbrage.errors import InputError

_ENDINGS = {
    "csv": "csv",
    "tsv": "tsv",
    "tab": "tsv",
    "jsonl": "jsonl",
    "ndjson": "jsonl",
    "json": "json",
    "parquet": "parquet",
    "pq": "parquet",
    "xlsx": "xlsx",
    "xlsm": "xlsx",
    "lines": "lines",
    "txt": "lines",
    "text": "lines",
    "log": "lines",
}
_NAMES = _ENDINGS | {"whatsapp": "whatsapp"}
READ = tuple(dict.fromkeys(_ENDINGS.values()))
WRITTEN = ("csv", "tsv", "jsonl", "parquet", "xlsx")
SEPARATORS = {"csv": ",", "tsv": "\t"}


def format_of(path: Path) -> str | None:
    """The format that a file's ending stands for, looking past `.gz`."""
    return _ENDINGS.get(Path(path.name.lower().removesuffix(".gz")).suffix[1:])


def input_format(path: Path | None, chosen: str | None) -> str:
    """The format to read a file in; None is standard input."""
    if chosen:
        if found := _NAMES.get(chosen.lower().lstrip(".")):
            return found
        names = ", ".join(dict.fromkeys(_NAMES.values()))
        raise InputError(f"Unknown format '{chosen}'. Choose from: {names}.")
    if found := "lines" if path is None else format_of(path):
        return found
    if path and path.suffix.lower() == ".js":  # Only when named: most in a folder are programs.
        return "json"
    raise InputError(
        f"The ending of {path} is not one that Umbrage reads. "
        f"Save it as, or name with --format, one of: {', '.join(READ)}."
    )


def output_format(path: Path) -> str:
    found = _ENDINGS.get(path.suffix.lower()[1:])
    if found not in WRITTEN or path.suffix.lower() == ".xlsm":
        endings = ", ".join(f".{name}" for name in WRITTEN)
        raise InputError(f"Cannot write {path}: its name must end in one of {endings}.")
    return found
