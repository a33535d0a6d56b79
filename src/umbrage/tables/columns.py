"""Finding a column, nested or not, and getting the text out of it."""

from collections.abc import Iterator
from typing import Any

import polars as pl

from umbrage.errors import InputError
from umbrage.tables.names import SECOND_COPY, is_text_name, listed, name_key
from umbrage.tables.values import as_strings, as_text, from_json

_SAMPLE_ROWS = 2_000
_MAX_DEPTH = 8
# YouTube's CSV export. The cells that we make of JSON objects have a space after the colon.
_YOUTUBE_PIECES = r'\A\{"(?:text":"|takeoutSegments":\[)'
_IN_PIECES = rf'\A\[\s*["{{]|{_YOUTUBE_PIECES}'

Keys = tuple[str, ...]


def find_column(frame: pl.DataFrame, name: str) -> str:
    """The column that a user means by `name`, in any letter case; dotted if it is nested."""
    if name in frame.columns:
        return name
    names = list(_sample(frame))
    for same in (str, name_key, lambda other: name_key(other).split(".")[-1]):
        matches = [other for other in names if same(other) in (name, name_key(name))]
        if len(matches) == 1:
            return matches[0]
    raise InputError(f"There is no column '{name}'. The columns are: {listed(names)}.")


def find_text_column(frame: pl.DataFrame, column: str | None = None, mixed: bool = False) -> str:
    """The column that the user chose, or else the one that obviously holds the texts.

    With `mixed`, the commonest of several of which no row has two: the caller reads the others.
    """
    if column is not None:
        return find_column(frame, column)
    sample = _sample(frame)
    plain = [name for name, values in sample.items() if not _holds_records(name, values)]
    worded = [name for name in plain if _share(sample[name], r"[^\d\s.,:/+-]") > 0]
    prose = [name for name in worded if _share(sample[name], r"\p{L}\S*\s+\S*\p{L}") >= 0.3]
    named = [name for name in plain if is_text_name(name.split(".")[-1])]
    empty = [name for name in named if not _share(sample[name], r"\S")]
    named = [name for name in named if name in worded]
    candidates = (
        _nearest([name for name in named if name in prose] or named)
        or _nearest(empty) + [name for name in prose if _is_wordy(sample[name])]
        or [name for name in sample if name_key(name) == "text"]
        or (prose if len(sample) > 1 and prose == worded else [])
        or (worded if len(sample) == 1 else [])
    )
    if len(candidates) == 1:
        return candidates[0]
    if mixed and candidates:
        filled = pl.DataFrame([written_texts(frame, name) != "" for name in candidates])
        if (filled.sum_horizontal() <= 1).all():
            return max(candidates, key=lambda name: filled[name].sum())
    raise InputError(
        f"Which column holds the text? Choose with --column. The columns are: {listed(sample)}."
    )


def _share(values: pl.Series, pattern: str) -> float:
    """The share of the non-empty cells that match."""
    values = values.filter(values != "")
    return int(values.str.contains(pattern).sum()) / max(len(values), 1)


def _holds_records(name: str, values: pl.Series) -> bool:
    """Whether the cells are lists of objects, such as replies. Telegram's `text` is in pieces."""
    return name.split(".")[-1] != "text" and _share(values, r'^\[(\{"|\]$)') >= 0.9


def _is_wordy(values: pl.Series) -> bool:
    """Whether the cells are longer than people's and places' names."""
    return _share(values, r"(\p{L}\S*\s+){2}\S") >= 0.3


def _nearest(names: list[str]) -> list[str]:
    """Of several texts, a record's own rather than those it quotes or repeats."""
    ranks = {
        name: (name.count("."), bool(SECOND_COPY.search(name)), not name.endswith("full_text"))
        for name in names
    }
    return [name for name in names if ranks[name] == min(ranks.values())]


def _sample(frame: pl.DataFrame) -> dict[str, pl.Series]:
    """Some cells of each column, and of each field nested in one."""
    frame = frame.gather_every(frame.height // _SAMPLE_ROWS + 1)
    sample = {}
    for column in frame:
        fields: dict[str, list[str | None]] = {}
        for value in _objects(column):
            for keys, leaf in _leaves(value):
                fields.setdefault(_dotted(column.name, keys), []).append(as_text(leaf))
        if not fields:
            # Not every date can be spelled: databases export "infinity" as the largest there is.
            sample[column.name] = _strings(
                column.to_physical() if column.dtype.is_temporal() else column
            )
        sample |= {name: pl.Series(values, dtype=pl.String) for name, values in fields.items()}
    return sample


def _objects(column: pl.Series) -> list[Any]:
    """The column's objects, if that is what it holds: structs, or JSON text."""
    if column.dtype == pl.Struct:
        return column.drop_nulls().to_list()
    if column.dtype != pl.String or _share(column, r"^\{") < 0.9:
        return []
    if _share(column, _YOUTUBE_PIECES) >= 0.9:
        return []
    return [value for value in map(from_json, column) if isinstance(value, dict)]


def _leaves(value: Any, keys: Keys = ()) -> Iterator[tuple[Keys, Any]]:
    if isinstance(value, dict) and len(keys) < _MAX_DEPTH:
        for key, inner in value.items():
            yield from _leaves(inner, (*keys, key))
    else:
        yield keys, value


def split_name(frame: pl.DataFrame, name: str) -> tuple[str, Keys]:
    """The column that holds a dotted name, and the keys that lead to it from there."""
    top = max((c for c in frame.columns if f"{name}.".startswith(f"{c}.")), key=len, default=None)
    if top is None:
        raise InputError(f"There is no column '{name}'. The columns are: {listed(frame.columns)}.")
    if top != name:  # A key may have dots of its own, so look for the field itself.
        for value in frame[top].drop_nulls():
            for keys, _ in _leaves(from_json(value) if isinstance(value, str) else value):
                if _dotted(top, keys) == name:
                    return top, keys
    return top, tuple(name[len(top) :].split(".")[1:])


def _dotted(top: str, keys: Keys) -> str:
    return as_text(".".join((top, *keys))) or ""


def cells(frame: pl.DataFrame, name: str) -> pl.Series:
    """A column, nested or not, as strings."""
    top, keys = split_name(frame, name)
    column = frame[top]
    if keys and column.dtype == pl.String:
        values = (dig(from_json(text), keys) for text in column)
        return pl.Series(name, map(as_text, values), pl.String)
    for key in keys:
        column = column.struct.field(key)
    return _strings(column).alias(name)


def dig(value: Any, keys: Keys) -> Any:
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def _strings(column: pl.Series) -> pl.Series:
    if column.dtype == pl.Binary:  # Some programs write Parquet strings with no such label.
        texts = ((value and value.decode(errors="replace")) or None for value in column)
        return pl.Series(column.name, texts, pl.String)
    return as_strings(column)


def written_texts(frame: pl.DataFrame, name: str) -> pl.Series:
    """The texts in a column, with "" for a missing one. Spans are offsets into these."""
    texts = cells(frame, name).fill_null("")
    rows = texts.str.contains(_IN_PIECES).arg_true()
    return texts.scatter(rows, [*map(_joined, texts.gather(rows))]) if len(rows) else texts


def _joined(text: str) -> str:
    """Telegram and YouTube split a text into strings and objects with a `text`."""
    pieces = from_json(text if text.startswith("[") else f"[{text}]")
    if text.startswith('{"takeoutSegments"') and pieces:
        pieces = pieces[0]["takeoutSegments"]
    if not (isinstance(pieces, list) and any(isinstance(piece, dict) for piece in pieces)):
        return text
    pieces = [piece.get("text", "") if isinstance(piece, dict) else piece for piece in pieces]
    return (as_text("".join(pieces)) or text) if all(isinstance(p, str) for p in pieces) else text
