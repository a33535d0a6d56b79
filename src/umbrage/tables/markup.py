"""Reading the HTML that chat and video sites leave in texts, without harming plain text."""

import html
import re
from collections.abc import Iterator
from html.entities import html5

import polars as pl

_INLINE = "a|b|i|u|s|em|strong|span|code|del|ins|strike|sub|sup|small|font|mark|abbr|emoji|at"
_BREAKING = "p|div|li|ul|ol|blockquote|pre|h[1-6]|table|tr|td|th|html|body|br|hr|img"
_UNPAIRED = {"p", "br", "hr", "img", "li"}
# Only known tags with well-formed attributes count, so "a <b and c> d" and "<3" are text.
_TAG = rf"""<(/?)({_INLINE}|{_BREAKING})(?:\s+[\w:-]+=(?:"[^"<]*"|'[^'<]*'|[^\s"'<>]+))*\s*/?>"""
_ENTITY = r"&(?:#[0-9]{1,7}|#x[0-9a-f]{1,6}|[a-z][a-z0-9]{1,30});"
_MARKUP = re.compile(f"{_TAG}|{_ENTITY}", re.IGNORECASE | re.ASCII)
_MAYBE_MARKUP = r"&#?[0-9A-Za-z]+;|<[/A-Za-z][^<]*>"
_COMMON = {entity: html.unescape(entity) for entity in ("&amp;", "&lt;", "&gt;", "&quot;", "&#39;")}
_BREAKS = re.compile(_BREAKING)


def _replacements(text: str) -> Iterator[tuple[int, int, str]]:
    """The start and end of each piece of markup, and what a reader sees in its place."""
    matches = list(_MARKUP.finditer(text))
    closed = {match[2].lower() for match in matches if match[1]}
    for match in matches:
        if tag := (match[2] or "").lower():
            if tag in closed or tag in _UNPAIRED or "=" in match[0]:
                yield *match.span(), "\n" if _BREAKS.fullmatch(tag) else ""
        elif match[0][1] == "#" or match[0][1:] in html5:
            yield *match.span(), html.unescape(match[0])


def decode(text: str) -> str:
    pieces: list[str] = []
    done = 0
    for start, end, seen in _replacements(text):
        pieces += text[done:start], seen
        done = end
    return "".join(pieces) + text[done:]


def origins(text: str) -> list[tuple[int, int]]:
    """For each character of `decode(text)`, the start and end of what it came from."""
    found: list[tuple[int, int]] = []
    done = 0
    for start, end, seen in [*_replacements(text), (len(text), len(text), "")]:
        found += [(at, at + 1) for at in range(done, start)] + [(start, end)] * len(seen)
        done = end
    return found


def with_mask(text: str, masked: str) -> str:
    """The text, markup and all, with the changes that `masked` makes to `decode(text)`."""
    if (seen := decode(text)) == text:
        return masked
    characters = list(text)
    for (start, end), before, after in zip(origins(text), seen, masked, strict=True):
        if after != before:
            characters[start:end] = after * (end - start)
    return "".join(characters)


def decode_column(texts: pl.Series) -> pl.Series:
    rows = texts.str.contains(_MAYBE_MARKUP).arg_true()
    if rows.is_empty():
        return texts
    marked = texts.gather(rows)
    # Most markup in tweets is a few entities, which need no Python.
    decoded = marked.str.replace_many(_COMMON)
    hard = marked.str.replace_all("|".join(_COMMON), "_").str.contains(_MAYBE_MARKUP).arg_true()
    decoded.scatter(hard, pl.Series(map(decode, marked.gather(hard)), dtype=pl.String))
    return texts.clone().scatter(rows, decoded)
