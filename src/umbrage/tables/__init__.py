"""Users' files in and out, as streams of batches."""

from umbrage.tables.atomic import atomic_output
from umbrage.tables.columns import cells, find_column, find_text_column
from umbrage.tables.formulas import without_apostrophes
from umbrage.tables.reading import open_table, read_table
from umbrage.tables.table import Table
from umbrage.tables.writing import write_table

__all__ = [
    "Table",
    "atomic_output",
    "cells",
    "find_column",
    "find_text_column",
    "open_table",
    "read_table",
    "without_apostrophes",
    "write_table",
]
