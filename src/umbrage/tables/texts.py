"""Each row's text: that of the text column, unless the row keeps its text somewhere else."""

import re
from collections.abc import Collection, Iterator, Sequence
from typing import Any

import polars as pl

from umbrage.tables.columns import cells, written_texts
from umbrage.tables.names import (
    HEADLINES,
    NOT_ITS_OWN,
    SECOND_COPY,
    is_text_name,
    is_wording,
    name_key,
)
from umbrage.tables.replies import is_list_of_messages
from umbrage.tables.table import RECORD
from umbrage.tables.values import as_text, from_json

# Twitter cuts `text` short, and has the whole of it in one of these.
_IN_FULL = (
    "text",
    "full_text",
    "extended_tweet.full_text",
    "note_tweet.text",
    "retweeted_status.text",
    "retweeted_status.full_text",
    "retweeted_status.extended_tweet.full_text",
)
# Bots and shared pictures have their words here, whether or not other messages do.
_ATTACHED = re.compile("embeds|attachments|blocks|caption")
_SAMPLE_ROWS = 200
_MAX_DEPTH = 8


def with_spill(column: str, names: list[str], unnamed: Collection[str]) -> list[str]:
    """A text in a CSV file's last column spills past the header if its commas were not quoted."""
    after = names[names.index(column) + 1 :] if column in names else []
    return [column, *after] if all(name in unnamed for name in after) else [column]


class TextFinder:
    """Finds the texts in the batches of a table that begins with `first`.

    `columns` are the text column and any that its unquoted commas made it spill into.
    A column that the user `named` is meant strictly: no fuller copy is preferred to it, and no
    field that records have beside it stands in for it.
    """

    def __init__(self, first: pl.DataFrame, columns: Sequence[str], named: bool) -> None:
        column, *self._overflow = columns
        self._column = column
        prefix, dot, last = column.rpartition(".")
        endings = _IN_FULL if last in _IN_FULL and not named else ()
        self._copies = [prefix + dot + ending for ending in endings if ending != last]
        # A field that stands beside the text, such as a video's title or a reply, is context.
        self._context: set[str] = set()
        if RECORD in first.columns:
            own = written_texts(first, column)
            rows = (own != "").arg_true().head(_SAMPLE_ROWS)
            self._context = {
                name
                for record, text in zip(first[RECORD].gather(rows), own.gather(rows), strict=True)
                for name, other in _strings(from_json(record))
                if named or not _may_stand_in(name, other, text)
            }

    def texts(self, batch: pl.DataFrame) -> tuple[pl.Series, pl.Series]:
        """The texts as written, "" for a missing one; and which are from another field."""
        own = written_texts(batch, self._column)
        for part in (written_texts(batch, name) for name in self._overflow):
            own = own.zip_with(part == "", own + "," + part)
        other = self._elsewhere(batch, own)
        elsewhere = other.is_not_null()
        return other.fill_null(own) if elsewhere.any() else own, elsewhere

    def _elsewhere(self, batch: pl.DataFrame, own: pl.Series) -> pl.Series:
        """The text of each row for which that is not `own`, the column's; null for the others."""
        found = own.clear(len(own))
        for name in self._copies:
            if (copy := _field(batch, name)) is not None:
                longer = copy.str.len_chars() > found.fill_null(own).str.len_chars()
                found = copy.zip_with(longer.fill_null(False), found)
        if RECORD in batch.columns and len(rows := ((own == "") & found.is_null()).arg_true()):
            absent = cells(batch[rows], self._column).is_null()
            texts = map(self._other_text, batch[RECORD].gather(rows), absent)
            found.scatter(rows, pl.Series(texts, dtype=pl.String))
        return found

    def _other_text(self, record: str, absent: bool) -> str | None:
        """A record's fields that are named as texts, or else read like them, one to a line."""
        fields = [field for field in _strings(from_json(record)) if field[0] not in self._context]
        named = [field for field in fields if self._is_text(_last(field[0]))]
        plain = [field for field in named if not SECOND_COPY.search(field[0])]
        chosen = plain or named or [field for field in fields if absent and is_wording(*field)]
        return as_text("\n".join(dict.fromkeys(text for _, text in chosen))) or None

    def _is_text(self, key: str) -> bool:
        return is_text_name(key) or name_key(key) in (*HEADLINES, name_key(_last(self._column)))


def _may_stand_in(name: str, other: str, text: str) -> bool:
    """Whether a field beside a record's text is an attachment or a copy of that text."""
    is_copy = other in text or text in other or SECOND_COPY.search(name)
    return bool(_ATTACHED.search(name) or (is_text_name(_last(name)) and is_copy))


def _last(name: str) -> str:
    return name.rpartition(".")[2]


def _strings(value: Any, name: str = "", depth: int = 0) -> Iterator[tuple[str, str]]:
    """The strings in a record that are its own, with their dotted names."""
    if isinstance(value, str):
        if value.strip() and not value.isdigit() and not NOT_ITS_OWN.search(name):
            yield name, value
    elif isinstance(value, list) and depth < _MAX_DEPTH:
        for item in value:
            if not (isinstance(item, dict) and is_list_of_messages(name, value)):
                yield from _strings(item, name, depth + 1)
    elif isinstance(value, dict) and depth < _MAX_DEPTH:
        for key, inner in value.items():
            yield from _strings(inner, f"{name}.{key}" if name else key, depth + 1)


def _field(batch: pl.DataFrame, name: str) -> pl.Series | None:
    """A field's strings, if the table may have it: as a column, in a struct, or in JSON text."""
    top, *keys = [name] if name in batch.columns else name.split(".")
    column = batch.get_column(top, default=None)
    while column is not None and keys and column.dtype == pl.Struct:
        column = column.struct.unnest().get_column(keys.pop(0), default=None)
    if column is None or column.dtype != pl.String:
        return None
    if not keys:
        return column
    if not column.str.contains(f'"{keys[0]}"', literal=True).any():
        return None
    return column.str.json_path_match("$" + "".join(f"['{key}']" for key in keys))
