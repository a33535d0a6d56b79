"""A scan's inputs: each one's table and text column."""

import shutil
import sys
import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from io import BufferedReader, UnsupportedOperation
from itertools import accumulate
from pathlib import Path
from typing import IO, cast

import polars as pl

from umbrage.errors import InputError
from umbrage.scanning.options import Reading
from umbrage.scanning.paths import STANDARD_INPUT, find_files, first_of, is_same_file
from umbrage.tables import Table, find_text_column, open_table
from umbrage.tables.columns import written_texts
from umbrage.tables.copies import with_masked_copies
from umbrage.tables.editing import with_replies_removed, with_texts
from umbrage.tables.formats import input_format
from umbrage.tables.reading import file_format, open_text
from umbrage.tables.replies import has_text
from umbrage.tables.sources import GZIP, PipeSource
from umbrage.tables.table import RECORD
from umbrage.tables.texts import TextFinder, with_spill
from umbrage.tables.values import from_json

# An input's batches have two more columns: the text, and whether it is not the text column's.
_TEXT, ELSEWHERE = "\0text", "\0elsewhere"
_STANDARD_INPUT_NAME = "standard input"
_LINE_FORMATS = ("lines", "whatsapp", "jsonl", "csv", "tsv")


class _NoMessagesError(InputError):
    """A JSON file in which nothing is named like a text."""


@dataclass(frozen=True)
class Input:
    """One file to scan, or a pipe, which has no `path`.

    `column` is None if it is empty; `named` says that the user chose it.
    """

    name: str
    path: Path | None
    format: str
    table: Table
    column: str | None
    named: bool = False

    def batches(self, skip: int = 0) -> Iterator[pl.DataFrame]:
        """The rows after the first `skip`. A file that grows is read as it was when opened."""
        end = self.table.rows if self.path else sys.maxsize
        done, finder = 0, None
        for batch in self.table.batches():
            finder = finder or TextFinder(batch, self._text_columns, self.named)
            if len(wanted := batch[: end - done].slice(max(0, skip - done))):
                texts, elsewhere = finder.texts(wanted)
                yield wanted.hstack([texts.alias(_TEXT), elsewhere.alias(ELSEWHERE)])
            if (done := done + batch.height) >= end:
                return
        if self.path and done < end:
            raise InputError(f"{self.name} became shorter while it was being scanned.")

    def texts(self, batch: pl.DataFrame) -> pl.Series:
        return batch[_TEXT].alias("text")

    def with_masks(self, batch: pl.DataFrame, masked: pl.Series) -> pl.DataFrame:
        """The batch with the texts of `masked`, where not null, in place of its own."""
        texts, elsewhere = self.texts(batch), batch[ELSEWHERE]
        chosen = self.column if self.named else None
        batch = with_replies_removed(batch.drop(_TEXT, ELSEWHERE), chosen)
        lengths = [written_texts(batch, name).str.len_chars() for name in self._text_columns]
        batch = with_masked_copies(batch, texts, masked)
        masked = masked.set(elsewhere, None)  # Those were masked as copies.
        start = pl.repeat(0, batch.height, eager=True)
        for name, length in zip(self._text_columns, lengths, strict=True):
            pieces = pl.select(pl.lit(masked).str.slice(start, length)).to_series()
            batch = with_texts(batch, name, pieces)
            start += length + ((length > 0) | (name == self.column))
        return batch

    @property
    def _text_columns(self) -> list[str]:
        layout = self.table.layout
        unnamed = layout.unnamed if self.format == "csv" else ()
        return with_spill(cast(str, self.column), list(layout.schema), unnamed)


def remaining(inputs: Sequence[Input], done: int) -> list[tuple[Input, int]]:
    """The inputs that have rows after the first `done` of all, and how many of each to skip."""
    starts = accumulate((source.table.rows for source in inputs), initial=0)
    skips = ((source, max(0, done - start)) for source, start in zip(inputs, starts, strict=False))
    return [(source, skip) for source, skip in skips if skip < source.table.rows]


@contextmanager
def open_inputs(
    names: Sequence[str], reading: Reading, output: Path | None, note: Callable[[str], None]
) -> Iterator[list[Input]]:
    """Open and check every input, so that a fault shows before any time is spent on scoring."""
    target = output or _descriptor(sys.stdout)
    if STANDARD_INPUT not in names:
        files = _without_output(find_files(names, bool(reading.format), note), target, reading)
        inputs = _open_files(files, names, reading, note)
        if all(source.column is None for source in inputs):
            raise InputError(f"{inputs[0].name} is empty.")
        yield inputs
        return
    if len(names) > 1:
        raise InputError("Standard input cannot be scanned together with files.")
    if is_same_file(_descriptor(sys.stdin), target):
        raise _replaces_input(_STANDARD_INPUT_NAME)
    format = input_format(None, reading.format)
    stream = cast(BufferedReader, sys.stdin.buffer)
    live = not (output or stream.seekable()) and format in _LINE_FORMATS
    if live and not stream.peek(2).startswith(GZIP):
        yield [_open_pipe(stream, format, reading)]
        return
    with tempfile.TemporaryDirectory(prefix="umbrage-") as folder:
        copy = Path(folder, f"input.{format}")
        with copy.open("wb") as file:
            shutil.copyfileobj(stream, file)
        yield [_open_file(copy, _STANDARD_INPUT_NAME, reading)]


def _descriptor(stream: IO[str]) -> int | None:
    with suppress(UnsupportedOperation):
        return stream.fileno()
    return None


def _without_output(files: list[Path], output: Path | int | None, reading: Reading) -> list[Path]:
    """A folder or pattern may take in the output of an earlier run, which is not input."""
    others = [file for file in files if not is_same_file(file, output)]
    for file in set(files) - set(others):
        if not others or _holds_comments(file, reading):
            raise _replaces_input(str(file))
    return others


def _holds_comments(path: Path, reading: Reading) -> bool:
    with suppress(InputError):
        table = open_table(path, sheet=reading.sheet, column=reading.column)
        names = {name.replace("umbrage_", "") for name in table.layout.schema}
        return table.rows > 0 and not {"source_file", "offensive", "status"} <= names
    return True


def _replaces_input(name: str) -> InputError:
    return InputError(f"The output would replace an input, {name}. Choose another name.")


def _open_files(
    files: list[Path], names: Sequence[str], reading: Reading, note: Callable[[str], None]
) -> list[Input]:
    """An export's folder also has JSON files of members and channels, which are left out."""
    inputs, refusals = [], {}
    for path in files:
        try:
            inputs.append(_open_file(path, str(path), reading))
        except _NoMessagesError as error:
            if path in map(Path, names):
                raise
            refusals[path] = error
    if refusals:
        if not any(source.table.rows for source in inputs):
            raise next(iter(refusals.values()))
        note(f"Left out, as no field is named like a text: {first_of(list(refusals))}.")
    return inputs


def _open_file(path: Path, name: str, reading: Reading) -> Input:
    format = file_format(path, reading.format)
    table = open_table(path, sheet=reading.sheet, format=format, column=reading.column, name=name)
    return input_of(name, path, format, table, reading)


def _open_pipe(stream: BufferedReader, format: str, reading: Reading) -> Input:
    source = PipeSource(stream, _STANDARD_INPUT_NAME)
    table = open_text(source, format, None, reading.column)
    while not table.rows and source.wait():
        table = open_text(source, format, None, reading.column)
    return input_of(source.name, None, format, table, reading)


def input_of(name: str, path: Path | None, format: str, table: Table, reading: Reading) -> Input:
    """A table with its text column; an `InputError` if it is not clear which that is."""
    if not table.layout.schema:
        return Input(name, path, format, table, None)
    chosen = reading.column and reading.column.removeprefix(f"{table.part}.")
    first = next(table.batches()) if table.rows else table.first_batch()
    is_json = RECORD in first.columns
    try:
        column = find_text_column(first.drop(RECORD, strict=False), chosen, mixed=is_json)
    except InputError as error:
        if is_json and not any(has_text(from_json(text), None) for text in first[RECORD]):
            raise _NoMessagesError(f"{name}: {error}") from error
        raise InputError(f"{name}: {error}") from error
    return Input(name, path, format, table, column, named=bool(chosen))
