"""What every reader returns and every writer takes."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field

import polars as pl

from umbrage.errors import InputError
from umbrage.tables.names import listed

# Batches read from JSON carry each record's own text in a column of this name. It stands for all
# the columns before it, and lets JSON go out as it came in: absent keys, big numbers, mixed types.
RECORD = "\0record"


class SeveralPartsError(InputError):
    """A workbook has several sheets of texts, or a JSON document several lists: `parts`."""

    def __init__(self, name: str, noun: str, parts: list[str]) -> None:
        super().__init__(f"{name} has several {noun}: {listed(parts)}. Choose with --sheet.")
        self.parts = parts


@contextmanager
def polars_errors(problem: str) -> Iterator[None]:
    """Report Polars' refusal of a user's data as `problem`, with its reason."""
    try:
        yield
    except (pl.exceptions.PolarsError, pl.exceptions.PanicException) as error:
        reason = str(error).partition("\n")[0]
        raise InputError(f"{problem} ({reason}).") from error


@dataclass(frozen=True)
class Layout:
    """The columns of a table.

    Attributes:
        schema: Their unique names, and their types in a batch: String, except from Parquet.
        headings: The header as the file spells it, where a name is blank, padded or repeated.
        types: The type that all of a String column's cells had in the file, where it had one.
    """

    schema: Mapping[str, pl.DataType]
    headings: Mapping[str, str] = field(default_factory=dict)
    types: Mapping[str, pl.DataType] = field(default_factory=dict)

    @property
    def header(self) -> list[str]:
        return [self.headings.get(name, name) for name in self.schema]

    @property
    def unnamed(self) -> tuple[str, ...]:
        """The columns that have no heading in the file."""
        return tuple(name for name, heading in self.headings.items() if not heading)


@dataclass(frozen=True)
class Table:
    """A file that has been checked from end to end, ready to be read a batch at a time.

    Attributes:
        batches: Reads the rows, from the start at each call.
        rows: How many there are; for a pipe, how many had arrived when it was opened.
        part: The workbook's sheet, or the JSON document's list, that holds them.
    """

    layout: Layout
    batches: Callable[[], Iterator[pl.DataFrame]]
    rows: int
    part: str | None = None

    def first_batch(self) -> pl.DataFrame:
        empty = pl.DataFrame(schema=self.layout.schema)
        return next(self.batches(), empty).drop(RECORD, strict=False) if self.rows else empty


def without_empty_rows(frame: pl.DataFrame) -> pl.DataFrame:
    """Drop the rows in which every String cell is missing or blank."""
    empty = pl.repeat(True, frame.height, eager=True)
    for column in frame:
        empty &= ~column.str.contains(r"\S").fill_null(False)
        if not empty.any():
            return frame
    return frame.filter(~empty)
