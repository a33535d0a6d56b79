"""The typed values of JSON and xlsx as text, and the type that a column of them shares."""

import datetime as dt
import json
from collections.abc import Iterable, Mapping
from contextlib import suppress
from types import NoneType
from typing import Any

import polars as pl

from umbrage.text.characters import repaired

_INT64 = range(-(2**63), 2**63)
_EXACT_IN_A_FLOAT = range(-(2**53), 2**53)
_PLAIN_TYPES = {str: pl.String(), int: pl.Int64(), bool: pl.Boolean()}
_SHARED_TYPES: dict[frozenset[str], pl.DataType] = {
    frozenset({"bool"}): pl.Boolean(),
    frozenset({"int"}): pl.Int64(),
    frozenset({"long"}): pl.Int64(),
    frozenset({"int", "long"}): pl.Int64(),
    frozenset({"float"}): pl.Float64(),
    frozenset({"int", "float"}): pl.Float64(),
    frozenset({"date"}): pl.Date(),
    frozenset({"datetime"}): pl.Datetime("us"),
    frozenset({"time"}): pl.Time(),
}


class SpelledFloat(float):
    """A number that remembers its digits, which a float alone would round."""

    def __init__(self, digits: str) -> None:
        self.digits = digits

    def __str__(self) -> str:
        return self.digits


def to_json(value: object) -> str:
    """JSON that is valid UTF-8 even if a string holds half of a surrogate pair."""
    text = _ENCODER.encode(value)
    return text if text.isascii() else text.encode(errors="backslashreplace").decode()


def from_json(text: str | None) -> Any:
    """What a cell holds as JSON, or None if it is not JSON."""
    try:
        return json.loads(text or "null")
    except (ValueError, RecursionError):
        return None


def _not_json(value: object) -> str:
    return value.hex() if isinstance(value, bytes) else str(value)


_ENCODER = json.JSONEncoder(ensure_ascii=False, check_circular=False, default=_not_json)


def as_text(value: object) -> str | None:
    if isinstance(value, str):
        return repaired(value)
    if isinstance(value, bool | dict | list):
        return to_json(value)
    return None if value is None else str(value)


def as_texts(name: str, values: list[Any]) -> pl.Series:
    """`as_text` of each value. Polars takes the commonest columns whole."""
    types = set(map(type, values)) - {NoneType}
    if types in ({str}, {int}, {bool}):
        # It refuses half a surrogate pair, and a number of very many digits.
        with suppress(ValueError, TypeError, OverflowError):
            return pl.Series(name, values, _PLAIN_TYPES[types.pop()]).cast(pl.String)
    return pl.Series(name, map(as_text, values), pl.String)


def kinds_of(values: list[Any]) -> set[str]:
    """`kind` of each value but None, from one of each type and the extremes of the integers."""
    examples = dict(zip(map(type, values), values, strict=True))
    whole = [value for value in values if type(value) is int] if int in examples else []
    extremes = (min(whole), max(whole)) if whole else ()
    return {kind(value) for value in (*examples.values(), *extremes) if value is not None}


def kind(value: object) -> str:
    if isinstance(value, bool):
        return "bool"
    if isinstance(value, int):
        return "int" if value in _EXACT_IN_A_FLOAT else "long" if value in _INT64 else "text"
    if isinstance(value, float):
        return "float"
    return type(value).__name__ if isinstance(value, dt.date | dt.time) else "text"


def shared_types(kinds: Mapping[str, Iterable[str]]) -> dict[str, pl.DataType]:
    """The columns whose kinds of value all fit one type. The others stay text."""
    types = {name: _SHARED_TYPES.get(frozenset(found)) for name, found in kinds.items()}
    return {name: dtype for name, dtype in types.items() if dtype is not None}


def with_types(frame: pl.DataFrame, types: Mapping[str, pl.DataType]) -> pl.DataFrame:
    """Turn columns made by `as_text` back into their shared type."""
    return frame.with_columns(_parse(frame[name], dtype) for name, dtype in types.items())


def _parse(column: pl.Series, dtype: pl.DataType) -> pl.Series:
    column = column.replace("", None)
    if dtype == pl.Boolean:
        return column == "true"
    if dtype == pl.Datetime:
        return column.str.to_datetime("%F %T%.f", time_unit="us")
    if dtype == pl.Date:
        return column.str.to_date("%F")
    return column.str.to_time("%T%.f") if dtype == pl.Time else column.cast(dtype)


def as_bytes(texts: pl.Series) -> bytes:
    """The texts end to end, in UTF-8."""
    return texts.str.join("").cast(pl.Binary).item()


def as_strings(column: pl.Series) -> pl.Series:
    """A column of any type as text: JSON for lists and structs, hexadecimal for bytes."""
    if isinstance(column.dtype, pl.BaseExtension):
        column = column.ext.storage()
    if column.dtype.is_nested():
        return pl.Series(column.name, map(as_text, column.to_list()), pl.String)
    if column.dtype == pl.Binary:
        return column.bin.encode("hex")
    if column.dtype in (pl.Duration, pl.Time):  # A cast would drop a time's fraction of a second.
        return column.dt.to_string()
    return column.cast(pl.String)
