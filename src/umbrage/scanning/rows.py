"""The output's rows: the columns of all the inputs, and then ours."""

from collections.abc import Sequence

import polars as pl

from umbrage.scanning.inputs import Input
from umbrage.scanning.judge import MASKED
from umbrage.tables.table import RECORD, Layout
from umbrage.tables.values import as_strings

SOURCE = "source_file"
_PREFIX = "umbrage_"
_WITHOUT_LISTS = ("csv", "tsv", "xlsx")


class Rows:
    """Joins each batch with its verdicts, in one layout whichever input it came from."""

    def __init__(
        self, inputs: Sequence[Input], verdicts: pl.Schema, format: str, name_sources: bool
    ) -> None:
        self._theirs = _union([source.table.layout for source in inputs])
        self._flat = format in _WITHOUT_LISTS
        self._name_sources = name_sources
        ours = self._ours(inputs[0], pl.DataFrame(schema=verdicts)).schema
        taken = {name.casefold() for name in self._theirs.schema}
        self.prefix = ""
        while any(f"{self.prefix}{name}".casefold() in taken for name in ours):
            self.prefix += _PREFIX
        schema = {**self._theirs.schema, **{self.prefix + name: ours[name] for name in ours}}
        types = dict(self._theirs.types)
        if MASKED in verdicts:
            for source in inputs:
                if source.column in schema:  # Whatever it held, it may now hold stars.
                    schema[source.column] = pl.String()
                    types.pop(source.column, None)
        self.layout = Layout(schema, self._theirs.headings, types)

    def join(self, source: Input, batch: pl.DataFrame, verdicts: pl.DataFrame) -> pl.DataFrame:
        if MASKED in verdicts.columns:
            batch = source.with_masks(batch, verdicts[MASKED])
        columns = [self._conformed(batch, name) for name in self._theirs.schema]
        if RECORD in batch.columns:
            columns.append(batch[RECORD])
        ours = self._ours(source, verdicts)
        return pl.DataFrame([*columns, *(new.alias(self.prefix + new.name) for new in ours)])

    def _conformed(self, batch: pl.DataFrame, name: str) -> pl.Series:
        dtype = self.layout.schema[name]
        if name not in batch.columns:
            return pl.Series(name, dtype=dtype).clear(batch.height)
        return batch[name] if batch[name].dtype == dtype else as_strings(batch[name])

    def _ours(self, source: Input, verdicts: pl.DataFrame) -> pl.DataFrame:
        ours = verdicts.drop(MASKED, strict=False)
        if self._flat:
            ours = ours.with_columns(pl.col(pl.List(pl.String)).list.join(";"))
        if self._name_sources:
            name = source.name.encode(errors="replace").decode()  # A path need not be UTF-8.
            ours = ours.insert_column(0, pl.repeat(name, ours.height, eager=True).alias(SOURCE))
        return ours


def _union(layouts: Sequence[Layout]) -> Layout:
    """Every column, in order of appearance. One whose type differs between files is text."""
    schema: dict[str, pl.DataType] = {}
    types: dict[str, set[pl.DataType | None]] = {}
    headings: dict[str, str] = {}
    for layout in layouts:
        headings = {**layout.headings, **headings}
        for name, dtype in layout.schema.items():
            schema[name] = dtype if schema.get(name, dtype) == dtype else pl.String()
            types.setdefault(name, set()).add(layout.types.get(name))
    agreed = {name: found.pop() for name, found in types.items() if len(found) == 1}
    return Layout(schema, headings, {n: dtype for n, dtype in agreed.items() if dtype is not None})
