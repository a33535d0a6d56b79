"""A user's table in memory, and the texts that `scan` would judge in it."""

from dataclasses import dataclass
from os import PathLike
from pathlib import Path

import polars as pl

from umbrage import tables
from umbrage.results import VERDICT_COLUMNS
from umbrage.tables.markup import decode_column
from umbrage.tables.reading import file_format, whole_table
from umbrage.tables.table import RECORD
from umbrage.tables.texts import TextFinder, with_spill


@dataclass(frozen=True)
class Rows:
    """`whole` may have a `RECORD` column. `unnamed` are a CSV file's columns with no heading."""

    whole: pl.DataFrame
    unnamed: tuple[str, ...] = ()

    @property
    def table(self) -> pl.DataFrame:
        return self.whole.drop(RECORD, strict=False)

    def text_column(self, chosen: str | None) -> str:
        return tables.find_text_column(self.table, chosen, mixed=RECORD in self.whole.columns)

    def texts(self, column: str, named: bool, label_column: str | None = None) -> pl.Series:
        """As a reader saw them, with "" for a missing one. `named`: the user chose the column."""
        unnamed = set() if column in self.unnamed else set(self.unnamed) - {label_column}
        columns = with_spill(column, _before_verdicts(self.whole.columns), unnamed)
        texts, _ = TextFinder(self.whole, columns, named).texts(self.whole)
        return decode_column(texts).alias("text")


def _before_verdicts(names: list[str]) -> list[str]:
    """The columns that a file had before `scan` added its own."""
    plain = [name.removeprefix("umbrage_") for name in names]
    for at in range(len(names)):
        if tuple(plain[at : at + len(VERDICT_COLUMNS)]) == VERDICT_COLUMNS:
            return names[:at]
    return names


def read_rows(
    path: str | PathLike[str], sheet: str | None = None, column: str | None = None
) -> Rows:
    """A whole file, less the apostrophes that `scan` puts before formula-like cells."""
    path = Path(path).expanduser()
    table = tables.open_table(path, sheet=sheet, column=column)
    unnamed = table.layout.unnamed if file_format(path, None) == "csv" else ()
    return Rows(tables.without_apostrophes(whole_table(table, path)), unnamed)
