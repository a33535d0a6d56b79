"""Reading one sheet of an xlsx workbook."""

import datetime as dt
import re
import warnings
import zipfile
import zlib
from collections import defaultdict
from collections.abc import Generator, Iterable, Iterator
from contextlib import closing, contextmanager
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import Any

import polars as pl
from openpyxl.cell.text import Text
from openpyxl.reader.excel import ExcelReader
from openpyxl.xml.constants import SHARED_STRINGS
from openpyxl.xml.functions import iterparse

from umbrage.errors import InputError
from umbrage.tables.grids import SAMPLE_ROWS, extent, find_header, grid, grid_table
from umbrage.tables.names import listed, name_key
from umbrage.tables.table import SeveralPartsError, Table
from umbrage.tables.values import as_text, kind, shared_types

# A workbook keeps its texts in one list, which has to be in memory to read any row.
MAX_TEXT_BYTES = 100_000_000
_BATCH_ROWS = 10_000
_BATCH_LENGTH = 1 << 21
_ESCAPE = re.compile(r"_x((?i:00[01][0-9A-F]|005F|FFF[EF]))_")
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, KeyError, IndexError, SyntaxError, TypeError)


def open_workbook(path: Path, name: str, sheet: str | None, column: str | None) -> Table:
    """Read a sheet. That is slow, so it is done once, and the rows are kept, compressed."""
    # The kinds of value in each column, with the last row that had each.
    kinds: defaultdict[int, dict[str, int]] = defaultdict(dict)
    seen = 0

    def noting_kinds(rows: Iterable[list[Any]]) -> Iterator[list[str]]:
        nonlocal seen
        for values in rows:
            if "".join(texts := _texts(values)).strip():
                seen += 1
                for at, value in enumerate(values):
                    if texts[at]:
                        kinds[at][kind(value)] = seen
                yield texts

    with _workbook(path, name, formulas=True) as book:
        title = _choose_sheet(book, name, sheet, column)
        grids = _grids(noting_kinds(_rows(book[title], path, name)))
        kept = [frame.write_ipc(None, compression="zstd").getvalue() for frame in grids]
    table = grid_table(name, map(pl.read_ipc, kept), lambda: map(pl.read_ipc, kept), column)
    below_header = {
        heading: [found for found, row in kinds[at].items() if row > seen - table.rows]
        for at, heading in enumerate(table.layout.schema)
    }
    layout = replace(table.layout, types=shared_types(below_header))
    return replace(table, layout=layout, part=title)


class _Reader(ExcelReader):
    def read_strings(self) -> None:
        """openpyxl's own half undoes the escapes, so a typed "_x000D_" becomes a line break."""
        if part := self.package.find(SHARED_STRINGS):
            with self.archive.open(part.PartName[1:]) as xml:
                for _, node in iterparse(xml):
                    if node.tag.endswith("}si"):
                        self.shared_strings.append(Text.from_tree(node).content)
                        node.clear()


@contextmanager
def _workbook(path: Path, name: str, *, formulas: bool) -> Iterator[Any]:
    # openpyxl warns of each feature that it would lose on saving, and we never save.
    warnings.filterwarnings("ignore", module="openpyxl")
    with path.open("rb") as file:
        try:
            parts = zipfile.ZipFile(file).infolist()
            size = sum(part.file_size for part in parts if "sharedStrings" in part.filename)
            if size > MAX_TEXT_BYTES:
                raise InputError(
                    f"{name} holds more than {MAX_TEXT_BYTES // 10**6} MB of text, the limit for "
                    "a workbook. Save it as CSV, which has no limit."
                )
            reader = _Reader(file, read_only=True, data_only=not formulas)
            reader.read()
            with closing(reader.wb) as book:
                yield book
        except InputError:
            raise
        except (*_DAMAGE, ValueError) as error:
            raise InputError(
                f"{name} is not an xlsx workbook, or is damaged or protected by a password."
            ) from error


def _choose_sheet(book: Any, name: str, chosen: str | None, column: str | None) -> str:
    titles = [sheet.title for sheet in book.worksheets]
    if chosen is not None:
        for title in [t for t in titles if t == chosen] or titles:
            if name_key(title) == name_key(chosen):
                return title
        raise InputError(f"{name} has no sheet '{chosen}'. It has: {listed(titles)}.")
    filled, with_text = [], []
    for sheet in book.worksheets:
        rows = filter(extent, (_texts(map(_value, row)) for row in _cells(sheet)))
        if sheet.sheet_state == "visible" and (sample := list(islice(rows, SAMPLE_ROWS))):
            filled.append(sheet.title)
            if (header := find_header(sample, column)) and header.sure:
                with_text.append(sheet.title)
    candidates = with_text or filled or titles[:1]
    if len(candidates) != 1:
        raise SeveralPartsError(name, "sheets", filled)
    return candidates[0]


def _cells(sheet: Any) -> Iterator[Any]:
    sheet.reset_dimensions()  # Some programs state a size smaller than the sheet.
    return sheet.iter_rows()


def _rows(sheet: Any, path: Path, name: str) -> Iterator[list[Any]]:
    """A sheet's rows. A formula gives its saved result, or else its own text."""
    with closing(_results(path, name, sheet.title)) as results:
        for number, row in enumerate(_cells(sheet)):
            if "f" in [cell.data_type for cell in row]:
                saved = next(cells for at, cells in results if at == number)
                row = [
                    cell if _has_no_result(result) else result
                    for cell, result in zip(row, saved, strict=True)
                ]
            yield list(map(_value, row))


def _has_no_result(cell: Any) -> bool:
    """A text that begins with "=" or "-" becomes a formula in error when a sheet takes it in."""
    return cell.value == "#NAME?" or (cell.value is None and cell.data_type != "str")


def _results(path: Path, name: str, title: str) -> Generator[tuple[int, Any], None, None]:
    with _workbook(path, name, formulas=False) as book:
        yield from enumerate(_cells(book[title]))


def _value(cell: Any) -> Any:
    """What a cell means to the person who sees it."""
    value = getattr(cell.value, "text", cell.value)  # An array formula is an object.
    if isinstance(value, str):
        return _ESCAPE.sub(lambda match: chr(int(match[1], 16)), value) if "_x" in value else value
    if isinstance(value, dt.datetime):
        timeless = value.time() == dt.time() and "h" not in cell.number_format.lower()
        return value.date() if timeless else value
    if type(value) is int and cell.has_style and re.fullmatch("00+", cell.number_format):
        return str(value).zfill(len(cell.number_format))
    return value


def _texts(values: Iterable[Any]) -> list[str]:
    return [as_text(value) or "" for value in values]


def _grids(rows: Iterable[list[str]]) -> Iterator[pl.DataFrame]:
    batch, length = [], 0
    for row in rows:
        batch.append(row)
        length += len(row) + sum(map(len, row))
        if len(batch) == _BATCH_ROWS or length > _BATCH_LENGTH:
            yield grid(batch)
            batch, length = [], 0
    if batch:
        yield grid(batch)
