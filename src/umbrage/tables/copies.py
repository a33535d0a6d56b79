"""Masking a text's other copies. Exports often hold it twice: plain, and as HTML or in pieces."""

import re
from typing import Any

import polars as pl

from umbrage.tables import markup
from umbrage.tables.names import has_text_word
from umbrage.tables.values import from_json, to_json

_WORD = re.compile(r"[^\W_]+")
# A tweet that was cut short ends in half a word and a link, and a retweet names its source.
_CUT_WORD = re.compile(r"\b\w+(?=…)")
_ADDED = re.compile(rf"\ART @\w+:|https?://\S+|{_CUT_WORD.pattern}")
_SHARED_WORDS = 0.75
_MAX_DEPTH = 64


def with_masked_copies(frame: pl.DataFrame, texts: pl.Series, masked: pl.Series) -> pl.DataFrame:
    """Hide in each row's copies of its text what `masked`, where not null, hides in the text."""
    rows = (masked != texts).arg_true()
    if rows.is_empty():
        return frame
    masks = [*map(_Mask, texts.gather(rows), masked.gather(rows))]
    for column in frame:
        if column.dtype == pl.String or column.dtype.is_nested():
            cells = zip(rows, masks, column.gather(rows).to_list(), strict=True)
            edits = ((row, old, mask.over(column.name, old)) for row, mask, old in cells)
            if changed := {row: new for row, old, new in edits if new is not old}:
                added = pl.Series(column.name, list(changed.values()), column.dtype)
                order = pl.int_range(len(column), eager=True)
                order.scatter(list(changed), range(len(column), len(column) + len(added)))
                frame = frame.with_columns(pl.concat([column, added]).gather(order))
    return frame


class _Mask:
    """What was hidden in one text."""

    def __init__(self, text: str, masked: str) -> None:
        self._lines, self._masked = f"\n{text}\n", masked
        self._words = set(_words(text))
        runs = (text[slice(*stars.span())] for stars in re.finditer(r"\*+", masked))
        self._hidden = {markup.decode(run).strip("*") for run in runs} - {""}

    def over(self, name: str, value: Any, depth: int = 0) -> Any:
        """The value with any copies in it masked; the very same object if it has none."""
        if depth > _MAX_DEPTH:
            return value
        if isinstance(value, dict):
            fields = {key: self.over(key, inner, depth + 1) for key, inner in value.items()}
            return value if fields == value else fields
        if isinstance(value, list):
            items = [self.over(name, item, depth + 1) for item in value]
            return value if items == value else items
        if not isinstance(value, str):
            return value
        if (start := self._lines.find(f"\n{value}\n")) >= 0:  # A text may join several fields.
            masked = self._masked[start : start + len(value)]
            return value if masked == value else masked
        if value.startswith(("{", "[")) and (nested := from_json(value)) is not None:
            edited = self.over(name, nested, depth + 1)
            return value if edited is nested else to_json(edited)
        return self._hide(value) if has_text_word(name) and self._is_copy(value) else value

    def _is_copy(self, text: str) -> bool:
        words = _words(_ADDED.sub("", text))
        return sum(word in self._words for word in words) >= _SHARED_WORDS * len(words)

    def _hide(self, written: str) -> str:
        seen = markup.decode(written)
        for piece in sorted(self._hidden, key=len, reverse=True):
            whole_word = f"(?<![A-Za-z]){re.escape(piece)}(?![A-Za-z])"
            seen = re.sub(whole_word, "*" * len(piece), seen)
        masked = markup.with_mask(written, _CUT_WORD.sub(self._hide_start, seen))
        return written if masked == written else masked

    def _hide_start(self, cut: re.Match[str]) -> str:
        is_hidden = any(piece.startswith(cut[0]) for piece in self._hidden)
        return "*" * len(cut[0]) if is_hidden else cut[0]


def _words(text: str) -> list[str]:
    return _WORD.findall(markup.decode(markup.decode(text)))  # Reddit escapes its HTML.
