"""From what callers pass to a batch of texts. A missing text is an empty one."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from numbers import Number
from typing import TYPE_CHECKING, Any

from umbrage.errors import InputError
from umbrage.text.characters import repaired

if TYPE_CHECKING:
    import polars as pl


def as_text(value: Any) -> str:
    if isinstance(value, str):
        return repaired(str.__str__(value))
    if value is None or type(value).__name__ == "NAType":
        return ""
    if isinstance(value, Number):  # data frames read the comment "42" as one, and a blank as NaN
        return str(value) if value == value else ""
    raise InputError(f"A text must be a string, not {type(value).__name__}.")


def each_text(texts: Iterable[Any]) -> Iterator[str]:
    _require_batch(texts)
    return map(as_text, as_column(texts) if _is_arrow(texts) else texts)


def as_column(texts: Any) -> pl.Series:
    import polars as pl

    _require_batch(texts)
    if _is_arrow(texts):
        column = texts if isinstance(texts, pl.Series) else pl.Series(texts)
        if column.dtype in (pl.String, pl.Categorical, pl.Enum):
            return column.cast(pl.String).fill_null("")
        texts = column.to_list()
    values = texts.tolist() if hasattr(texts, "tolist") else list(texts)
    if set(map(type, values)) <= {str, type(None)}:
        try:
            return pl.Series(values, dtype=pl.String).fill_null("")
        except UnicodeEncodeError:
            pass
    return pl.Series([as_text(value) for value in values], dtype=pl.String)


def _is_arrow(texts: Any) -> bool:
    # pandas offers this interface too, but only with pyarrow installed.
    has_interface = hasattr(texts, "__arrow_c_stream__") or hasattr(texts, "__arrow_c_array__")
    return has_interface and not hasattr(texts, "iloc")


def _require_batch(texts: Any) -> None:
    if isinstance(texts, str | bytes):
        raise InputError("Expected several texts and got one. Use check(text), or pass [text].")
    if isinstance(texts, Mapping) or len(getattr(texts, "shape", (0,))) != 1:
        raise InputError("Expected one column of texts and got a table. Pass its text column.")
    if not isinstance(texts, Iterable):
        raise InputError(f"Expected several texts, not {type(texts).__name__}.")
