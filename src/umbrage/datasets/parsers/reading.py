"""Reading the published files."""

from collections.abc import Sequence

import polars as pl

from umbrage.datasets.store import fetch


def read(file: str, header: Sequence[str] | None = None, quoted: bool = True) -> pl.DataFrame:
    """Every cell as a string. `header` names the columns of a file that has none."""
    return pl.read_csv(
        fetch(file),
        separator="," if file.endswith(".csv") else "\t",
        quote_char='"' if quoted else None,
        has_header=header is None,
        new_columns=header,
        infer_schema=False,
    )


def number(column: str) -> pl.Expr:
    return pl.col(column).cast(pl.Float32)


def rows_of(rows: pl.DataFrame, split: str) -> pl.DataFrame:
    """One split of a file that has them all, marked in a `split` column."""
    return rows.filter(pl.col("split") == published_name(split))


def published_name(split: str) -> str:
    return "dev" if split == "validation" else split
