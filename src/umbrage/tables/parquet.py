"""Reading Parquet, with its types."""

from collections.abc import Iterator
from pathlib import Path

import polars as pl

from umbrage.tables.names import unique_names
from umbrage.tables.table import Layout, Table, polars_errors

_FIRST_ROWS = 2_000
_BATCH_BYTES = 1 << 22


def open_parquet(path: Path, name: str) -> Table:
    damaged = f"{name} is not a Parquet file, or is damaged"

    def scan() -> pl.LazyFrame:
        rows = pl.scan_parquet(path, glob=False, hive_partitioning=False)
        header = rows.collect_schema().names()
        return rows.rename(dict(zip(header, unique_names(header), strict=True)))

    def batches() -> Iterator[pl.DataFrame]:
        # A slice decodes only its own rows. Polars' stream would hold several row groups, and
        # one of those is often a million rows.
        with polars_errors(damaged):
            rows, done, size = scan(), 0, _FIRST_ROWS
            while len(batch := rows.slice(done, size).collect()):
                done += batch.height
                # Polars' estimate leaves out the 16 bytes that even an empty string takes.
                row_bytes = batch.estimated_size() / batch.height + 16 * batch.width
                size = max(1, int(_BATCH_BYTES / row_bytes))
                yield batch

    with polars_errors(damaged):
        height = scan().select(pl.len()).collect().item()
        return Table(Layout(scan().collect_schema()), batches, height)
