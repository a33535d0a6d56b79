"""Rows of cells, from delimited text or a sheet, as a table: finding the header, sizing it."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import zip_longest
from statistics import mode
from typing import NamedTuple

import polars as pl

from umbrage.errors import InputError
from umbrage.tables.names import has_heading_word, is_heading, is_text_name, name_key, unique_names
from umbrage.tables.table import Layout, Table, without_empty_rows

SAMPLE_ROWS = 200
MAX_COLUMNS = 16_384
_MAX_TITLE_ROWS = 30
_NUMBER_OR_DATE = re.compile(r"\s*[-+]?\d[\d.,:/ TZ+-]*")

Row = Sequence[str]


class Header(NamedTuple):
    """Where the header is; `sure` when it has the name of the text column."""

    row: int
    sure: bool


def check_width(cells: int) -> None:
    if cells > MAX_COLUMNS:
        raise InputError(f"A row has {cells:,} cells, and the limit is {MAX_COLUMNS:,}.")


def grid(rows: Sequence[Row]) -> pl.DataFrame:
    """Ragged rows as a frame of String columns."""
    check_width(max(map(len, rows), default=0))
    columns = zip_longest(*rows, fillvalue="")
    return pl.DataFrame([pl.Series(str(at), cells, pl.String) for at, cells in enumerate(columns)])


def extent(row: Row) -> int:
    """How far a row reaches, not counting blank cells at its end."""
    return max((at for at, cell in enumerate(row, 1) if cell.strip()), default=0)


def find_header(rows: Sequence[Row], column: str | None) -> Header | None:
    """The header among a table's first non-empty rows, below any title. None if it has none."""
    if not rows:
        return None
    usual = mode(map(extent, reversed(rows)))
    top = rows[:_MAX_TITLE_ROWS]
    named = [
        at
        for at, row in enumerate(top)
        if _names_the_text(row, column)
        and extent(row) >= min(usual, 2)
        and (at == 0 or _is_under_titles(rows, at))
    ]
    if named:
        return Header(max(named, key=lambda at: min(extent(rows[at]), usual)), sure=True)
    for at, row in enumerate(top):
        if extent(row) >= usual or _filled(row) > max(2, usual / 2):
            return None if _is_data(row, rows[at + 1 :]) else Header(at, sure=False)
    return Header(0, sure=False)


def _filled(row: Row) -> int:
    return sum(bool(cell.strip()) for cell in row)


def _names_the_text(row: Row, column: str | None) -> bool:
    return any(is_text_name(cell) or name_key(cell) == name_key(column or "\0") for cell in row)


def _is_under_titles(rows: Sequence[Row], at: int) -> bool:
    """Tell a header from a row of data that happens to hold a word such as "comment"."""
    row = rows[at]
    if any(map(_NUMBER_OR_DATE.fullmatch, row)) or _is_data(row, rows[at + 1 :]):
        return False
    if extent(row) == 1:
        return at <= 2 and not _names_the_text(rows[0], None)
    return all(_filled(above) < max(_filled(row), 3) for above in rows[:at])


def is_name(cell: str, words: int = 2) -> bool:
    """Whether a cell is short, or else a form's question."""
    return len(cell.split()) <= words or cell.rstrip().endswith(("?", ":"))


def _is_data(row: Row, below: Sequence[Row]) -> bool:
    """Whether a row is like those below it, rather than a row of names."""
    if extent(row) == 1:
        # In doubt it is a row: a heading judged as a text does less harm than a text not judged.
        return not is_heading(row[0].strip())
    others = [other for other in below if list(other) != list(row)]
    alike, headed = False, any(map(has_heading_word, row))
    for at, cell in enumerate(row):
        under = {other[at].strip().casefold() for other in others if at < len(other)}
        if under and all(map(_NUMBER_OR_DATE.fullmatch, under)) and cell.strip():
            if not _NUMBER_OR_DATE.fullmatch(cell):
                return False  # A word above numbers is their name.
            alike = True
        elif cell.strip() and not is_text_name(cell):
            alike |= cell.strip().casefold() in under or not is_name(cell, words=4)
            above_phrases = any(not is_name(other) for other in under)
            alike |= above_phrases and not headed and len(cell.split()) > 1 and not cell.istitle()
    return alike


def grid_table(
    name: str,
    preview: Iterable[pl.DataFrame],
    grids: Callable[[], Iterable[pl.DataFrame]],
    column: str | None,
) -> Table:
    """Make a table of `grids()`, with columns enough for the widest row in `preview`."""
    sample: list[Row] = []
    rows = width = 0
    for frame in map(without_empty_rows, preview):
        sample += frame.head(SAMPLE_ROWS - len(sample)).rows()
        rows += frame.height
        width = _width(frame, width)
    header = find_header(sample, column)
    skipped = header.row + 1 if header else 0
    headings = [*(sample[header.row] if header else ()), *[""] * width][:width]
    names = unique_names(map(str.strip, headings))

    def batches() -> Iterator[pl.DataFrame]:
        skip = skipped
        for frame in map(without_empty_rows, grids()):
            frame, skip = frame.slice(skip), max(0, skip - frame.height)
            if _width(frame, width) > width:
                raise InputError(
                    f"A row of {name} has more cells than the first rows had. "
                    "Save it to a file and scan that."
                )
            if frame.height:
                blank = pl.repeat("", frame.height, eager=True)
                yield pl.DataFrame(
                    dict(zip_longest(names, frame.get_columns()[:width], fillvalue=blank))
                )

    spelled = dict(zip(names, headings, strict=True)) if header else {}
    return Table(Layout(dict.fromkeys(names, pl.String()), spelled), batches, rows - skipped)


def _width(frame: pl.DataFrame, at_least: int) -> int:
    """The number of columns up to the last that holds anything."""
    for width in range(frame.width, at_least, -1):
        if frame.to_series(width - 1).str.contains(r"\S").any():
            return width
    return at_least
