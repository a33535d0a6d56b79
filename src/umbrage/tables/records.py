"""JSON and JSON Lines: a column for each key that any record has."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from itertools import islice

import polars as pl

from umbrage.errors import InputError
from umbrage.tables.grids import MAX_COLUMNS
from umbrage.tables.json_documents import DECODER, Document, Record, invalid_json
from umbrage.tables.names import is_text_name, listed, unique_names
from umbrage.tables.replies import (
    empty_list,
    has_text,
    inner_lists,
    inner_records,
    is_only_a_holder,
)
from umbrage.tables.sources import CHUNK_BYTES, PipeSource, Source, beginning, whole_lines
from umbrage.tables.table import RECORD, Layout, Table
from umbrage.tables.values import as_text, kind, shared_types

_BATCH_LENGTH = 1 << 20
_BATCH_CELLS = 1 << 20
_SAMPLE_RECORDS = 50
# "items/comments" names the lists called "comments" inside the records of the list "items".
_INSIDE = "/"

# A reader yields None where its input has run dry, so that a pipe's rows are answered at once.
Reader = Callable[[Iterable[bytes]], Iterator[Record | None]]


def open_records(source: Source, lines: bool, part: str | None, column: str | None) -> Table:
    """Open JSON Lines or a JSON document. `lines` is which to expect; the content decides."""
    outer, inside, inner = part.rpartition(_INSIDE) if part and _INSIDE in part else (part, "", "")
    outer, read = _reader(source, lines, None if outer == "." else outer, column)
    if not inside:
        inner = _only_inner_list(read(source.preview()), column)

    def records(chunks: Iterable[bytes]) -> Iterator[Record | None]:
        found = read(chunks)
        return _objects(inner_records(found, inner) if inner else found, source.name)

    def named(inner: str) -> str:
        return f"{outer or '.'}{_INSIDE}{inner}"

    kinds: defaultdict[str, set[str]] = defaultdict(set)
    nested: Counter[str] = Counter()
    rows = 0
    for fields, text in filter(None, records(source.preview())):
        rows += 1
        for name in inner_lists((fields, text)):
            nested[named(name)] += 1
        for key, value in fields.items():
            found = kinds[key]
            if value is not None:
                found.add(kind(value))
        if len(kinds) > MAX_COLUMNS:
            raise InputError(f"{source.name} has more than {MAX_COLUMNS:,} different keys.")
    if inside and not rows:
        raise InputError(f"{source.name} has no list '{part}'.")
    keys = dict(zip(unique_names(kinds), kinds, strict=True))
    types = shared_types({name: kinds[key] for name, key in keys.items()})
    return Table(
        Layout(dict.fromkeys(keys, pl.String()), types=types),
        lambda: _batches(records(source.chunks()), keys),
        rows,
        named(inner) if inner else outer or None,
        nested,
    )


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


def _only_inner_list(records: Iterable[Record | None], column: str | None) -> str:
    """Where the messages are, if the records are chats or pages that only hold them."""
    names: set[str] = set()
    for record in islice(filter(None, records), _SAMPLE_RECORDS):
        if not is_only_a_holder(record[0], column):
            return ""
        names.update(inner_lists(record))
    return names.pop() if len(names) == 1 else ""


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
                    yield DECODER.decode(text), text
                except (ValueError, RecursionError) as error:
                    raise invalid_json(name, number, error) from error
        yield None


def _items(document: Document, part: str | None) -> Iterator[Record]:
    if part is None:
        return document.values()
    return (record for name, record in document.list_items() if name == part)


def _choose_list(document: Document, name: str, part: str | None, column: str | None) -> str | None:
    """The dotted name of the list of records, or None if the top-level values are the records."""
    samples: defaultdict[str, list[Record]] = defaultdict(list)
    for path, (value, text) in document.list_items():
        if (isinstance(value, dict | str) or not path) and len(samples[path]) < _SAMPLE_RECORDS:
            samples[path].append((value, text))
    if part is not None:
        if part not in samples:
            raise InputError(f"{name} has no list '{part}'. It has: {listed(samples)}.")
        return part
    if "" in samples:
        return ""
    if document.roots > 1:
        return None
    candidates = (
        [path for path in samples if f"{column}.".startswith(f"{path}.")]
        or [path for path, items in samples.items() if any(has_text(v, column) for v, _ in items)]
        or [path for path, items in samples.items() if any(map(inner_lists, items))]
        or [path for path in samples if is_text_name(path.split(".")[-1])]
        or [path for path, items in samples.items() if isinstance(items[0][0], dict)]
    )
    depth = min((path.count(".") for path in candidates), default=0)
    candidates = [path for path in candidates if path.count(".") == depth]
    if len(candidates) > 1:
        raise InputError(f"{name} has several lists: {listed(candidates)}. Choose with --sheet.")
    return candidates[0] if candidates else None


def _objects(records: Iterable[Record | None], name: str) -> Iterator[Record | None]:
    """The records that hold anything, each as an object."""
    for record in records:
        if record is None or (isinstance(record[0], dict) and record[0]):
            yield record
        elif isinstance(record[0], list) and record[0]:
            raise InputError(f"{name} has a list where a record, in {{ }}, should be.")
        elif record[0] not in (None, {}, []):
            yield {"text": record[0]}, f'{{"text":{record[1]}}}'


def _batches(records: Iterable[Record | None], keys: dict[str, str]) -> Iterator[pl.DataFrame]:
    batch: list[Record] = []
    length = 0
    for record in records:
        if record:
            batch.append(record)
            length += len(record[1])
        if batch and (
            not record or length > _BATCH_LENGTH or len(batch) * len(keys) > _BATCH_CELLS
        ):
            yield _frame(batch, keys)
            batch, length = [], 0
    if batch:
        yield _frame(batch, keys)


def _frame(batch: list[Record], keys: dict[str, str]) -> pl.DataFrame:
    columns = {name: [as_text(row.get(key)) for row, _ in batch] for name, key in keys.items()}
    # A line break in JSON text is only ever layout.
    texts = pl.Series([text for _, text in batch]).str.replace_all(r"[\r\n]\s*", "")
    frame = pl.DataFrame({key: pl.Series(cells, dtype=pl.String) for key, cells in columns.items()})
    return frame.with_columns(texts.alias(RECORD))
