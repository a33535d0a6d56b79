"""JSON and JSON Lines: a column for each key that any record has."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from itertools import islice

import polars as pl

from umbrage.errors import InputError
from umbrage.tables.grids import MAX_COLUMNS
from umbrage.tables.json_documents import DECODER, Document, Record, invalid_json
from umbrage.tables.names import is_text_name, listed, unique_names
from umbrage.tables.replies import are_holders, empty_list, has_replies, has_text, with_replies
from umbrage.tables.sources import CHUNK_BYTES, PipeSource, Source, beginning, whole_lines
from umbrage.tables.table import RECORD, Layout, SeveralPartsError, Table
from umbrage.tables.values import as_texts, kinds_of, shared_types

_BATCH_LENGTH = 1 << 20
_BATCH_CELLS = 1 << 20
_SAMPLE_RECORDS = 50

# A reader yields None where its input has run dry, so that a pipe's rows are answered at once.
Reader = Callable[[Iterable[bytes]], Iterator[Record | None]]


def open_records(source: Source, lines: bool, part: str | None, column: str | None) -> Table:
    """Open JSON Lines or a JSON document. `lines` is which to expect; the content decides."""
    part, read = _reader(source, lines, part, column)
    holders = are_holders(islice(filter(None, read(source.preview())), _SAMPLE_RECORDS), column)

    def batches(chunks: Iterable[bytes]) -> Iterator[list[Record]]:
        return _batches(with_replies(read(chunks), column, holders), source.name)

    kinds: defaultdict[str, set[str]] = defaultdict(set)
    rows = 0
    for batch in batches(source.preview()):
        rows += len(batch)
        values = defaultdict(list)
        for fields, _ in batch:
            for key, value in fields.items():
                values[key].append(value)
        for key, found in values.items():
            kinds[key] |= kinds_of(found)
        if len(kinds) > MAX_COLUMNS:
            raise InputError(f"{source.name} has more than {MAX_COLUMNS:,} different keys.")
    keys = dict(zip(unique_names(kinds), kinds, strict=True))
    types = shared_types({name: kinds[key] for name, key in keys.items()})

    def frames() -> Iterator[pl.DataFrame]:
        size = _BATCH_CELLS // (len(keys) + 1)
        for batch in batches(source.chunks()):
            yield from (_frame(batch[at : at + size], keys) for at in range(0, len(batch), size))

    return Table(Layout(dict.fromkeys(keys, pl.String()), types=types), frames, rows, part)


def _reader(
    source: Source, lines: bool, part: str | None, column: str | None
) -> tuple[str | None, Reader]:
    """The name of the list that holds the outermost records, and their reader."""
    if isinstance(source, PipeSource) or _is_lines(beginning(source.preview(), CHUNK_BYTES), lines):
        return None, lambda chunks: _lines(chunks, source.name)
    document = Document(source.preview(), source.name)
    chosen = _choose_list(document, source.name, part, column)
    if chosen is None and document.roots == 1:
        root, _ = next(Document(source.preview(), source.name).values())
        chosen = empty_list(root, column)
    return chosen, lambda chunks: _items(Document(chunks, source.name), chosen)


def _is_lines(start: bytes, expected: bool) -> bool:
    first, *rest = re.split(rb"[\r\n]", start.strip(), maxsplit=1)
    try:
        return not isinstance(DECODER.decode(first.decode()), list) and (expected or bool(rest))
    except (ValueError, RecursionError):
        return False


def _lines(chunks: Iterable[bytes], name: str) -> Iterator[Record | None]:
    number = 0
    for block in whole_lines(chunks, name):
        for line in block.splitlines():
            number += 1
            if text := line.decode().strip().lstrip("\ufeff"):
                try:
                    value, end = DECODER.raw_decode(text)
                except (ValueError, RecursionError) as error:
                    raise invalid_json(name, number, error) from error
                if end < len(text):
                    raise invalid_json(name, number, "Extra data")
                yield value, text
        yield None


def _items(document: Document, part: str | None) -> Iterator[Record]:
    if part is None:
        return document.values()
    return (record for name, record in document.list_items() if name == part)


def _choose_list(document: Document, name: str, part: str | None, column: str | None) -> str | None:
    """The dotted name of the list of records, or None if the top-level values are the records."""
    samples: defaultdict[str, list[Record]] = defaultdict(list)
    for path, (value, text) in document.list_items():
        if path == (part or ""):
            return path
        if isinstance(value, dict | str) and len(samples[path]) < _SAMPLE_RECORDS:
            samples[path].append((value, text))
    if part:
        raise InputError(f"{name} has no list '{part}'. It has: {listed(samples)}.")
    if document.roots > 1:
        return None
    candidates = (
        [path for path in samples if f"{column}.".startswith(f"{path}.")]
        or [path for path, items in samples.items() if any(has_text(v, column) for v, _ in items)]
        or [
            path for path, items in samples.items() if any(has_replies(v, column) for v, _ in items)
        ]
        or [path for path in samples if is_text_name(path.split(".")[-1])]
        or [path for path, items in samples.items() if isinstance(items[0][0], dict)]
    )
    depth = min((path.count(".") for path in candidates), default=0)
    candidates = [path for path in candidates if path.count(".") == depth]
    if len(candidates) > 1:
        raise SeveralPartsError(name, "lists", candidates)
    return candidates[0] if candidates else None


def _batches(records: Iterable[Record | None], name: str) -> Iterator[list[Record]]:
    """The records that hold anything, each as an object."""
    batch: list[Record] = []
    length = 0
    for record in records:
        if record:
            value, text = record
            length += len(text)
            if isinstance(value, dict):
                if value:
                    batch.append(record)
            elif isinstance(value, list):
                if value:
                    raise InputError(f"{name} has a list where a record, in {{ }}, should be.")
            elif value is not None:
                batch.append(({"text": value}, f'{{"text":{text}}}'))
        if batch and (not record or length > _BATCH_LENGTH):
            yield batch
            batch, length = [], 0
    if batch:
        yield batch


def _frame(batch: list[Record], keys: dict[str, str]) -> pl.DataFrame:
    columns = [as_texts(name, [row.get(key) for row, _ in batch]) for name, key in keys.items()]
    # A line break in JSON text is only ever layout.
    texts = pl.Series(RECORD, [text for _, text in batch]).str.replace_all(r"[\r\n]\s*", "")
    return pl.DataFrame([*columns, texts])
