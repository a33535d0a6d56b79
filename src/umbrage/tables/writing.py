"""Writing tables.

Every format is written in two steps, so that a scan can stop and go on after any batch: batches
are appended to a spool file, and the spool is then finished. For the text formats the spool is
already the result, and may be a pipe.
"""

import io
import json
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

import polars as pl
from polars.io.plugins import register_io_source

from umbrage.tables import sheets
from umbrage.tables.atomic import atomic_output
from umbrage.tables.formats import SEPARATORS, output_format
from umbrage.tables.formulas import defuse
from umbrage.tables.table import RECORD, Layout, polars_errors
from umbrage.tables.values import as_bytes, as_strings, to_json, with_types

_SIZE_BYTES = 8
_ROW_GROUP_ROWS = 50_000
_ROW_GROUP_BYTES = 1 << 24
_BYTES_A_CELL = 16


@dataclass
class Writer:
    """Writes batches that have one layout. `defused` counts the cells given an apostrophe."""

    format: str
    layout: Layout
    defused: int = 0

    def check_size(self, rows: int) -> None:
        if self.format == "xlsx":
            sheets.check_size(rows, len(self.layout.schema))

    def start(self, spool: BinaryIO) -> None:
        if self.format in SEPARATORS:
            header = pl.DataFrame([self.layout.header], orient="row")
            spool.write(self._delimited(header))

    def append(self, spool: BinaryIO, batch: pl.DataFrame) -> None:
        with polars_errors(f"A cell cannot be written as {self.format}"):
            self._append(spool, batch)

    def _append(self, spool: BinaryIO, batch: pl.DataFrame) -> None:
        if self.format == "jsonl":
            spool.write(self._json_lines(batch))
        elif self.format in SEPARATORS:
            spool.write(self._delimited(batch.drop(RECORD, strict=False)))
        else:
            batch = with_types(batch.drop(RECORD, strict=False), self.layout.types)
            if self.format == "xlsx":
                sheets.check_cells(batch)
            # Compressing the spool would take as long as making the file from it.
            buffer = batch.write_ipc(None, compat_level=pl.CompatLevel.oldest()).getbuffer()
            spool.write(len(buffer).to_bytes(_SIZE_BYTES))
            spool.write(buffer)

    def finish(self, spool: Path) -> Path:
        """The finished file, beside the spool."""
        finished = spool.with_name("finished")
        if self.format == "parquet":
            schema = {**self.layout.schema, **self.layout.types}
            rows = register_io_source(lambda *_: _spooled(spool), schema=pl.Schema(schema))
            with finished.open("wb") as file, polars_errors("Could not write the Parquet file"):
                rows.sink_parquet(file, compression_level=1, row_group_size=_row_group_size(spool))
        elif self.format == "xlsx":
            sheets.write(finished, self.layout.header, _spooled(spool))
        else:
            return spool
        return finished

    def _delimited(self, batch: pl.DataFrame) -> memoryview:
        columns = []
        for column in batch:
            if not (column.dtype.is_numeric() or column.dtype == pl.Boolean):
                column, count = defuse(as_strings(column))
                column = column.set(column == "", None)  # Polars would write "" in quotes.
                self.defused += count
            columns.append(column)
        buffer = io.BytesIO()
        pl.DataFrame(columns).write_csv(
            buffer, include_header=False, separator=SEPARATORS[self.format]
        )
        return buffer.getbuffer()

    def _json_lines(self, batch: pl.DataFrame) -> bytes:
        if RECORD not in batch.columns:
            lines = _json_objects(with_types(batch, self.layout.types))
        else:
            added = _json_objects(batch[:, batch.get_column_index(RECORD) + 1 :])
            lines = batch[RECORD].str.strip_suffix("}") + "," + added.str.strip_prefix("{")
        return as_bytes(lines + "\n")


def _json_objects(frame: pl.DataFrame) -> pl.Series:
    if any("Binary" in str(dtype) for dtype in frame.dtypes):  # Polars has no JSON for bytes.
        rows = map(to_json, frame.iter_rows(named=True))
        # JSON has no NaN or infinity. Polars too writes them as null.
        valid = (to_json(json.loads(row, parse_constant=lambda _: None)) for row in rows)
        return pl.Series(valid, dtype=pl.String)
    return frame.to_struct().struct.json_encode()


def _spooled(spool: Path) -> Iterator[pl.DataFrame]:
    with spool.open("rb") as file:
        while size := int.from_bytes(file.read(_SIZE_BYTES)):
            yield pl.read_ipc(file.read(size))


def _row_group_size(spool: Path) -> int:
    """Several of Parquet's row groups are in memory at once, so wide rows need smaller ones."""
    first = next(_spooled(spool), pl.DataFrame())
    row_bytes = first.estimated_size() / max(first.height, 1) + _BYTES_A_CELL * first.width
    return min(_ROW_GROUP_ROWS, int(_ROW_GROUP_BYTES / (row_bytes + 1)) + 1)


def write_table(frame: pl.DataFrame, path: str | Path, *, force: bool = False) -> None:
    """Write a whole table, or nothing, in the format that the path's ending names."""
    writer = Writer(output_format(Path(path)), Layout(frame.schema))
    writer.check_size(frame.height)
    with atomic_output(path, force=force) as temporary:
        with temporary.open("wb") as spool:
            writer.start(spool)
            writer.append(spool, frame)
        writer.finish(temporary).replace(temporary)
