"""Opening a file in any format."""

from pathlib import Path

import polars as pl

from umbrage.errors import InputError
from umbrage.tables.delimited import open_delimited
from umbrage.tables.formats import SEPARATORS, input_format
from umbrage.tables.lines import open_lines, text_format
from umbrage.tables.parquet import open_parquet
from umbrage.tables.records import open_records
from umbrage.tables.sources import FileSource, Source
from umbrage.tables.table import RECORD, Table


def read_table(
    path: str | Path,
    *,
    sheet: str | None = None,
    format: str | None = None,
    column: str | None = None,
) -> pl.DataFrame:
    """A whole file. Cells are strings, as the file spells them, except from Parquet."""
    table = open_table(path, sheet=sheet, format=format, column=column)
    return whole_table(table, path).drop(RECORD, strict=False)


def whole_table(table: Table, path: str | Path) -> pl.DataFrame:
    if not table.layout.schema:
        raise InputError(f"{path} is empty.")
    return pl.concat(list(table.batches()) or [table.first_batch()])


def open_table(
    path: str | Path,
    *,
    sheet: str | None = None,
    format: str | None = None,
    column: str | None = None,
    name: str | None = None,
) -> Table:
    """Check a file and find its columns, in memory that does not grow with its size.

    Args:
        sheet: The workbook's sheet, or the JSON document's list, where there are several.
        format: One of `formats.READ`; by default, the file's ending decides.
        column: The text column's name, which helps to find the header, sheet or list.
        name: What messages call the file.
    """
    name = name or str(path)
    path = Path(path).absolute()  # The table may be read from another process.
    if not path.is_file():
        raise InputError(f"{name} is a folder." if path.is_dir() else f"There is no file {name}.")
    format = file_format(path, format)
    if format == "parquet":
        return open_parquet(path, name)
    if format == "xlsx":
        from umbrage.tables.workbooks import open_workbook

        return open_workbook(path, name, sheet, column)
    return open_text(FileSource(path, name), format, sheet, column)


def file_format(path: Path, chosen: str | None) -> str:
    format = input_format(path, chosen)
    if format == "lines" and not chosen:
        return text_format(FileSource(path, str(path)))
    return format


def open_text(source: Source, format: str, sheet: str | None, column: str | None) -> Table:
    if format in SEPARATORS:
        return open_delimited(source, SEPARATORS[format], column)
    if format in ("lines", "whatsapp"):
        return open_lines(source, format == "whatsapp")
    try:
        return open_records(source, format == "jsonl", sheet, column)
    except RecursionError as error:
        raise InputError(f"{source.name} is nested too deeply.") from error
