"""Reading an uploaded file's texts, and writing it back with verdicts, both as `scan` does."""

import gzip
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any, Literal, get_args

import polars as pl
from pydantic import BaseModel, Field

from umbrage.errors import InputError
from umbrage.scanning.inputs import Input, input_of
from umbrage.scanning.options import Reading
from umbrage.scanning.rows import Rows
from umbrage.server import limits
from umbrage.server.native import Verdict
from umbrage.server.refusals import Reason, Refusal
from umbrage.tables import open_table, write_table
from umbrage.tables.editing import with_texts
from umbrage.tables.formats import READ, WRITTEN, input_format
from umbrage.tables.lines import text_format
from umbrage.tables.markup import decode_column
from umbrage.tables.sources import FileSource
from umbrage.tables.table import RECORD, Layout, SeveralPartsError
from umbrage.tables.writing import Writer

Decision = Literal["offensive", "ok"]
_HUMAN_LABEL = "human_label"
_VERDICTS = {
    "offensive": pl.Boolean(),
    "score": pl.Float64(),
    "targeted": pl.Boolean(),
    "target": pl.String(),
    "categories": pl.List(pl.String),
    "status": pl.String(),
}


class Upload(BaseModel):
    """What the page says about a file.

    `column` is given only if a person chose it. `decisions` is keyed by the row's place, from 0.
    """

    name: str = Field(max_length=300)
    column: str | None = None
    sheet: str | None = None
    verdicts: list[Verdict] = Field([], max_length=limits.UPLOAD_ROWS)
    decisions: dict[int, Decision] = Field({}, max_length=limits.UPLOAD_ROWS)


def describe(path: Path, upload: Upload) -> dict[str, Any]:
    """The file's columns, and its texts if it is clear which column holds them.

    If it is not clear which sheet does, only the `sheets` to choose from.
    """
    try:
        source = _open(path, upload)
    except SeveralPartsError as error:
        return {"sheets": error.parts}
    batches = () if source.column is None else _texts(source)
    return {
        "columns": list(source.table.layout.schema),
        "column": source.column,
        "sheet": source.table.part,
        "texts": [text for texts in batches for text in decode_column(texts)],
    }


def write_scanned(path: Path, upload: Upload) -> Path:
    """The file with `scan`'s columns, and `human_label` if a person has decided any row."""
    source = _open(path, upload)
    if source.column is None or len(upload.verdicts) != source.table.rows:
        raise InputError(f"The verdicts are not those of {upload.name}. Open the file again.")
    verdicts = pl.DataFrame([dict(verdict) for verdict in upload.verdicts], _VERDICTS)
    format = source.format if source.format in WRITTEN else "csv"
    format = "jsonl" if source.format == "json" else format
    rows = Rows([source], verdicts.schema, format, name_sources=False)
    decisions, layout = _decisions(upload, source), rows.layout
    if upload.decisions:
        decisions = decisions.alias(_decisions_heading(source, layout))
        layout = replace(layout, schema={**layout.schema, decisions.name: pl.String()})
    writer = Writer(format, layout)
    spool, done = path.with_name("spool"), 0
    with spool.open("wb") as file:
        writer.start(file)
        for batch in source.batches():
            joined = rows.join(source, batch, verdicts.slice(done, batch.height))
            if upload.decisions:
                joined = _with_decisions(joined, decisions.slice(done, batch.height))
            writer.append(file, joined)
            done += batch.height
    return writer.finish(spool).rename(path.with_name(f"scanned.{format}"))


def write_labels(path: Path, upload: Upload) -> Path:
    """Only the rows that a person decided, so that no model learns from its own verdicts."""
    source = _open(path, upload)
    if source.column is None:
        raise InputError(f"Choose the column of {upload.name} that holds the text.")
    labels = pl.DataFrame(
        {"text": pl.concat(_texts(source)), "label": _decisions(upload, source)}
    ).with_row_index("id", offset=1)
    output = path.with_name("labels.csv")
    write_table(labels.drop_nulls("label"), output)
    return output


def _decisions(upload: Upload, source: Input) -> pl.Series:
    return pl.Series(map(upload.decisions.get, range(source.table.rows)), dtype=pl.String)


def _decisions_heading(source: Input, layout: Layout) -> str:
    """The one that `train` reads, whatever `scan`'s columns are called, if it is free or ours."""
    name = _HUMAN_LABEL
    if layout.schema.get(name) == pl.String and all(map(_was_reviewed, source.batches())):
        return name
    while name in map(str.casefold, layout.schema):
        name = f"umbrage_{name}"
    return name


def _was_reviewed(batch: pl.DataFrame) -> bool:
    """Whether `human_label` is as an earlier download left it: in every row, and in our words."""
    in_all = RECORD not in batch or batch[RECORD].str.contains(f'"{_HUMAN_LABEL}"').all()
    return in_all and set(batch[_HUMAN_LABEL]) <= {None, "", *get_args(Decision)}


def _with_decisions(batch: pl.DataFrame, decisions: pl.Series) -> pl.DataFrame:
    if decisions.name in batch:
        return with_texts(batch, decisions.name, decisions)
    return batch.with_columns(decisions)


def _open(path: Path, upload: Upload) -> Input:
    name = upload.name
    if _unpacks_too_far(path):
        raise _too_large(f"{name} unpacks to more than {limits.UNPACKED_BYTES // 10**6} MB")
    format = _format(path, name)
    table = open_table(path, sheet=upload.sheet, format=format, column=upload.column, name=name)
    if not table.rows:
        raise InputError(f"{name} has no rows.")
    if table.rows > limits.UPLOAD_ROWS:
        raise _too_large(f"{name} has more than {limits.UPLOAD_ROWS:,} rows")
    try:
        return input_of(name, path, format, table, Reading(upload.column))
    except InputError:
        if upload.column is not None:
            raise
        return Input(name, path, format, table, None)


def _format(path: Path, name: str) -> str:
    try:
        format = input_format(Path(name), None)
    except InputError as error:
        endings = ", ".join("txt" if kind == "lines" else kind for kind in READ)
        raise InputError(
            f"{name} is not a kind of file that Umbrage reads. Save it as: {endings}."
        ) from error
    return text_format(FileSource(path, name)) if format == "lines" else format


def _texts(source: Input) -> Iterator[pl.Series]:
    """As written, with any markup: `train` decodes the labels' texts itself."""
    size = 0
    for batch in source.batches():
        texts = source.texts(batch)
        size += int(texts.str.len_bytes().cast(pl.Int64).sum())
        if size > limits.UPLOAD_BYTES:
            raise _too_large(f"{source.name} has over {limits.UPLOAD_BYTES // 10**6} MB of text")
        yield texts


def _unpacks_too_far(path: Path) -> bool:
    # The readers have better words for a file that is damaged.
    with suppress(zipfile.BadZipFile), zipfile.ZipFile(path) as archive:
        return sum(part.file_size for part in archive.infolist()) > limits.UNPACKED_BYTES
    with suppress(gzip.BadGzipFile, EOFError, zlib.error), gzip.open(path) as file:
        return file.seek(limits.UNPACKED_BYTES + 1) > limits.UNPACKED_BYTES
    return False


def _too_large(fault: str) -> Refusal:
    return Refusal(Reason.too_large, f"{fault}, the limit here. 'umbrage scan' has none.")
