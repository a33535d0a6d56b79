"""Putting new texts in place of a column's own."""

import json
from typing import Any

import polars as pl

from umbrage.tables.columns import Keys, cells, split_name
from umbrage.tables.replies import MAY_HOLD_REPLIES, without_replies
from umbrage.tables.table import RECORD
from umbrage.tables.values import from_json, to_json


def with_texts(frame: pl.DataFrame, name: str, texts: pl.Series) -> pl.DataFrame:
    """The frame with `texts`, where they are not null, in a column that may be nested."""
    top, keys = split_name(frame, name)
    column = _replaced(frame[top], keys, texts) if keys else texts.fill_null(cells(frame, name))
    frame = frame.with_columns(column.alias(top))
    if RECORD in frame.columns:
        frame = frame.with_columns(_replaced(frame[RECORD], (top, *keys), texts))
    return frame


def with_replies_removed(frame: pl.DataFrame, chosen: str | None) -> pl.DataFrame:
    """The frame without the copies that JSON records hold of replies that have their own rows."""
    if RECORD not in frame.columns:
        return frame
    rows = frame[RECORD].str.contains(MAY_HOLD_REPLIES.pattern).arg_true()
    for column in frame if len(rows) else ():
        edited = [_cell_without_replies(column.name, cell, chosen) for cell in column.gather(rows)]
        frame = frame.with_columns(column.clone().scatter(rows, pl.Series(edited, dtype=pl.String)))
    return frame


def _cell_without_replies(name: str, cell: str | None, chosen: str | None) -> str | None:
    value = from_json(cell) if cell and cell.startswith(("{", "[")) else None
    edited = without_replies({name: value}, chosen)[name]
    return cell if edited == value else to_json(edited)


def _replaced(column: pl.Series, keys: Keys, texts: pl.Series) -> pl.Series:
    rows = texts.is_not_null().arg_true()
    if rows.is_empty():
        return column
    if not keys:
        return texts.cast(column.dtype).zip_with(texts.is_not_null(), column).alias(column.name)
    if column.dtype == pl.Struct:
        field = _replaced(column.struct.field(keys[0]), keys[1:], texts)
        return pl.select(pl.lit(column).struct.with_fields(field)).to_series()
    pairs = zip(column.gather(rows), texts.gather(rows), strict=True)
    edited = [to_json(_with_leaf(json.loads(old), keys, text)) for old, text in pairs]
    return column.clone().scatter(rows, edited)


def _with_leaf(value: Any, keys: Keys, text: str) -> Any:
    return value | {keys[0]: _with_leaf(value[keys[0]], keys[1:], text)} if keys else text
