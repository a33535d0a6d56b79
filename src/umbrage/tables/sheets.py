"""Writing an xlsx workbook in which text stays text and nothing is cut or rounded."""

import datetime as dt
import math
import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import polars as pl
from openpyxl import Workbook
from openpyxl.cell import WriteOnlyCell

from umbrage.errors import InputError
from umbrage.tables.values import as_strings

MAX_ROWS = 1_048_575
MAX_COLUMNS = 16_384
MAX_CELL_LENGTH = 32_767
_DIGITS = 15
_ELSEWHERE = "Write CSV, JSON Lines or Parquet instead."
# XML cannot carry these characters, so xlsx spells them _x001B_, and escapes that spelling too.
_NEEDS_ESCAPE = re.compile("[\x00-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")


def check_size(rows: int, columns: int) -> None:
    if rows > MAX_ROWS or columns > MAX_COLUMNS:
        raise InputError(
            f"An xlsx sheet holds {MAX_ROWS:,} rows of {MAX_COLUMNS:,} columns, and this table "
            f"has {rows:,} of {columns:,}. {_ELSEWHERE}"
        )


def check_cells(batch: pl.DataFrame) -> None:
    for column in map(as_strings, batch):
        # Spreadsheets count UTF-16 units, so most emoji count twice.
        lengths = column.str.len_chars() + column.str.count_matches(r"[\x{10000}-\x{10FFFF}]")
        if (lengths > MAX_CELL_LENGTH).any():
            raise InputError(
                f"An xlsx cell holds {MAX_CELL_LENGTH:,} characters, and one in the column "
                f"'{column.name}' has {lengths.max()!r}. {_ELSEWHERE}"
            )


def write(path: Path, header: list[str], batches: Iterable[pl.DataFrame]) -> None:
    book = Workbook(write_only=True)
    sheet = book.create_sheet("Sheet1")
    sheet.freeze_panes = "A2"
    sheet.append([_text_cell(sheet, heading) for heading in header])
    for batch in batches:
        for row in zip(*map(_values, batch), strict=True):
            sheet.append([_text_cell(sheet, v) if isinstance(v, str) else v for v in row])
    book.save(path)


def _text_cell(sheet: Any, text: str) -> Any:
    if not text:
        return None
    cell = WriteOnlyCell(sheet)
    # Setting `value` would make a formula of "=1+1", and cut a text that escapes made longer.
    cell._value = _NEEDS_ESCAPE.sub(lambda match: f"_x{ord(match[0]):04X}_", text)
    cell.data_type = "s"
    return cell


def _values(column: pl.Series) -> list[Any]:
    """Numbers, dates and booleans that a sheet holds exactly; everything else as text."""
    texts = as_strings(column)
    if column.dtype == pl.Float32:
        column = texts.cast(pl.Float64)
    elif column.dtype == pl.String or column.dtype.is_nested():
        return texts.to_list()
    return [value if _fits(value) else text for value, text in zip(column, texts, strict=True)]


def _fits(value: object) -> bool:
    if isinstance(value, int):
        return abs(value) < 10**_DIGITS
    if isinstance(value, float):
        return math.isfinite(value) and float(f"{value:.16g}") == value
    if isinstance(value, dt.datetime | dt.time) and (value.tzinfo or value.microsecond % 1000):
        return False
    return isinstance(value, dt.time) or (isinstance(value, dt.date) and value.year > 1900)
