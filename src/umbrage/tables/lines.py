"""Plain text, with a row for each line."""

import re
from collections.abc import Iterable, Iterator
from pathlib import PurePath

import polars as pl

from umbrage.tables.grids import is_name
from umbrage.tables.names import is_text_name
from umbrage.tables.sources import Source, as_cell, whole_lines
from umbrage.tables.table import Layout, Table, without_empty_rows

# "31/01/2024, 09:30 - Ann: hi" from Android, and "[1/31/24, 9:30:00 AM] Ann: hi" from iPhones.
_TIME = r"\d{1,4}[./-]\d\d?[./-]\d{1,4},? \d\d?[:.]\d\d(?:[:.]\d\d)?(?:\s?[AaPp]\.?\s?[Mm]\.?)?"
_WHATSAPP = (
    rf'\A(?:\u200e?\[?(?<time>{_TIME})(?:\] | - )(?:(?<sender>[^:"“]{{1,40}}): )?)?(?<text>.*)'
)
_EXPORT_NAME = re.compile(r"whatsapp|\A_chat\.", re.IGNORECASE)
# Programs' logs put the year first, or have seconds without the iPhone's brackets.
_LIKE_A_LOG = re.compile(r"\[?\d{4}|\d\S+ \d+:\d\d:\d\d")
_SAMPLE_LINES = 50


def text_format(source: Source) -> str:
    """What a .txt file holds, by its first lines."""
    start = next(source.preview(), b"").decode(errors="replace")
    lines = start.split("\n", _SAMPLE_LINES)[:_SAMPLE_LINES]
    header = lines[0].split("\t")  # Spreadsheets save tab-separated tables as .txt.
    if len(header) > 1 and any(map(is_text_name, header)) and all(map(is_name, header)):
        return "tsv"
    return "whatsapp" if _is_whatsapp(PurePath(source.name).name, lines) else "lines"


def _is_whatsapp(name: str, lines: list[str]) -> bool:
    """In doubt it is not, as the words that are taken for a sender go unjudged."""
    messages = _messages(pl.Series(lines))
    is_log = ".log" in name.lower() or _LIKE_A_LOG.match(lines[0])
    is_chat = _EXPORT_NAME.search(name) or (messages["sender"].count() and not is_log)
    return bool(messages["time"][0] and is_chat)


def open_lines(source: Source, whatsapp: bool) -> Table:
    """In WhatsApp's export the time and the sender get columns, so that no name is judged."""

    def batches() -> Iterator[pl.DataFrame]:
        for frame in _lines(source.chunks(), source.name):
            yield _messages(frame["text"]) if whatsapp else frame

    names = ("time", "sender", "text") if whatsapp else ("text",)
    rows = sum(map(len, _lines(source.preview(), source.name)))
    return Table(Layout(dict.fromkeys(names, pl.String())), batches, rows)


def _messages(lines: pl.Series) -> pl.DataFrame:
    return lines.str.extract_groups(_WHATSAPP).struct.unnest()


def _lines(chunks: Iterable[bytes], name: str) -> Iterator[pl.DataFrame]:
    for block in whole_lines(chunks, name):
        lines = as_cell(block.replace(b"\r", b"\n")).str.split("\n").explode()
        if len(frame := without_empty_rows(lines.to_frame())):
            yield frame
