"""CSV and TSV. Polars reads the blocks that keep the rules, and a slower splitter the rest."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice
from statistics import mode

import polars as pl

from umbrage.errors import InputError
from umbrage.tables.grids import (
    SAMPLE_ROWS,
    check_width,
    extent,
    find_header,
    grid,
    grid_table,
    is_name,
)
from umbrage.tables.sources import (
    FileSource,
    Source,
    as_cell,
    beginning,
    check_row_length,
    whole_lines,
)
from umbrage.tables.table import Table

_SAMPLE_LENGTH = 1 << 17
_QUOTED = r'"(?:[^"]++|"")*+"'
_LEFT_OPEN = re.compile(r' *"(?:[^"]++|"")*+\Z')
# Stands in for the separator of a file that has one column.
_NO_SEPARATOR = "\x1f"


@dataclass(frozen=True)
class _Dialect:
    separator: str
    quoted: bool = True
    padded: bool = False
    width: int = 1


@dataclass
class _Split:
    """Rows, the start of one that is still open, and the rows in which a quote led nowhere."""

    rows: list[list[str]]
    rest: str
    stray: list[list[str]]


def open_delimited(source: Source, separator: str, column: str | None) -> Table:
    """Open a table whose separator is probably `separator`."""

    def preview() -> Iterator[bytes]:
        return whole_lines(source.preview(), source.name)

    whole = isinstance(source, FileSource)
    start = beginning(preview(), _SAMPLE_LENGTH)
    sample = start[: start.find(b"\n", _SAMPLE_LENGTH) + 1 or None].decode()
    if sample.startswith("```"):
        raise InputError(f"{source.name} is inside a Markdown code fence. Remove the ``` lines.")
    dialect = _sniff(sample, separator, column)
    check_width(dialect.width)
    if dialect.separator == "\t" or (separator == "\t" and dialect.separator == _NO_SEPARATOR):
        unknown = not whole and '"' not in sample
        dialect = replace(dialect, quoted=unknown or _uses_quoting(preview(), source.name, whole))
    grids = partial(_grids, dialect=dialect, name=source.name, regular={})
    return grid_table(
        source.name,
        grids(preview(), whole),
        lambda: grids(whole_lines(source.chunks(), source.name), True),
        column,
    )


def _sniff(sample: str, expected: str, column: str | None) -> _Dialect:
    """Take the separator that shows a known header, or else gives rows of one width."""
    best, best_rank = _Dialect(_NO_SEPARATOR), (False, 0.5)
    for separator in dict.fromkeys(expected + ",;\t|"):
        if separator not in sample:
            continue
        split = _split(sample, _Dialect(separator, quoted=separator != "\t"), last=False)
        rows = list(islice(filter(extent, split.rows), SAMPLE_ROWS))
        if separator == "\t":
            rows = [[cell.strip('"') for cell in row] for row in rows]
        if not rows:
            continue
        header = find_header(rows, column)
        body = rows[header.row if header else 0 :]
        top = body[0]
        padded = all(cell.startswith(" ") for cell in top[1:])
        sure = bool(header and header.sure)
        # Prose too has a space after its commas, but not names or numbers between them.
        names = top is rows[0] and all(map(is_name, top))
        tabular = sure or names or all(row[0].isdigit() for row in body[1:] or body)
        if len(top) < 2 or (padded and separator != "\t" and not tabular):
            continue
        usual = mode(map(len, body))
        rank = (sure, sum(len(row) == usual > 1 for row in body) / len(body))
        if separator == expected and header and header.row == 0:
            rank = (sure, max(rank[1], 0.9))
        if rank > best_rank:
            best, best_rank = _Dialect(separator, padded=padded, width=len(top)), rank
    return best


def _uses_quoting(blocks: Iterable[bytes], name: str, whole: bool) -> bool:
    """Whether a TSV file quotes cells as CSV does, or its quote marks are just text.

    It does if every cell that opens a quote closes it, and some cell needed the quotes.
    """
    needed, rest = False, ""
    cell = r'(?:"(?:[^"]|"")*"|(?:[^"\t\r\n][^\t\r\n]*)?)'
    quoted_cell = re.compile(rf"(?<![^\t\r\n]){_QUOTED}(?=[\t\r\n])")
    for number, block in enumerate(blocks):
        text = rest + block.decode()
        rest = pl.Series([text]).str.replace(rf"\A(?:{cell}[\t\r\n])*", "").item()
        if rest and not _LEFT_OPEN.match(rest):
            return False
        check_row_length(len(rest), name)
        if not needed and '"' in text:
            quoted = (match[0][1:-1] for match in quoted_cell.finditer(text))
            header_quoted = number == 0 and re.match(r'(?:[^\n]*\t)?"\w+"\s', text)
            # Excel also quotes every cell that has a comma.
            commas_quoted = "," in text and "," not in quoted_cell.sub("", text)
            needed = bool(header_quoted) or any(
                _needs_quotes(inside, text, commas_quoted) for inside in quoted
            )
    return not whole if rest else needed


def _needs_quotes(inside: str, text: str, commas_quoted: bool) -> bool:
    if "\n" in inside and "\t" in inside:
        # Two stray quotes, rows apart, look like one cell; but then each line is a whole row.
        tabs = {line.count("\t") for line in text.split("\n", SAMPLE_ROWS)[:-1] if "\t" in line}
        start = text.find(f'"{inside}"')
        lines = text[text.rfind("\n", 0, start) + 1 : text.find("\n", start + len(inside) + 1)]
        return not (len(tabs) == 1 and {line.count("\t") for line in lines.split("\n")} == tabs)
    return bool(re.search(r'["\t\r\n]', inside)) or not inside or commas_quoted


def _grids(
    blocks: Iterable[bytes],
    whole: bool,
    dialect: _Dialect,
    name: str,
    regular: dict[tuple[int, int], int],
) -> Iterator[pl.DataFrame]:
    """`regular` keeps each block's `_regular_length` from the first pass for the second."""
    rest = b""
    for number, block in enumerate(blocks):
        text = rest + block
        if (length := regular.get(key := (number, len(text)))) is None:
            length = _regular_length(text, dialect)
            if len(text) > _SAMPLE_LENGTH:  # A live stream has no end of small blocks.
                regular[key] = length
        frame, rest = _parse(text, length, dialect, name, last=False)
        check_row_length(len(rest), name)
        yield frame
    if rest and whole:
        yield _parse(rest, 0, dialect, name, last=True)[0]


def _regular_length(text: bytes, dialect: _Dialect) -> int:
    """How much of a block Polars can read: all but a row that is still open, or else none."""
    if dialect.padded:
        return 0
    rest = as_cell(text).str.replace(_regular_rows(dialect), "").cast(pl.Binary).item()
    return len(text) - len(rest) if not rest or _is_open(rest.decode(), dialect) else 0


def _parse(
    text: bytes, regular: int, dialect: _Dialect, name: str, *, last: bool
) -> tuple[pl.DataFrame, bytes]:
    """The whole rows in a block of lines, and what is left of it."""
    if regular:
        # Polars refuses a row with more cells than expected.
        with suppress(pl.exceptions.PolarsError):
            return _read_regular(text[:regular], dialect), text[regular:]
    split = _split(text.decode(), dialect, last=last)
    for row in split.stray:
        # A cell may begin with a quote mark as text, but then the row must still fit the table.
        if len(row) != dialect.width and len(row) > 1:
            raise InputError(
                f"{name} has a quote that is never closed, or one inside a quoted cell that is "
                f"not doubled, in the row that begins: {dialect.separator.join(row)[:60]}"
            )
    return grid(split.rows), split.rest.encode()


def _regular_rows(dialect: _Dialect) -> str:
    """A pattern for the leading rows that Polars reads just as `_split` does."""
    if not dialect.quoted:
        return r"\A(?:[^\r\n]*\r?\n)*"
    separator = f"\\x{ord(dialect.separator):02x}"
    cell = rf'(?:"(?:[^"]|"")*"|[^"{separator}\r\n]*)'
    return rf"\A(?:{cell}(?:{separator}{cell})*\r?\n)*"


def _is_open(rest: str, dialect: _Dialect) -> bool:
    cell = rf'(?:{_QUOTED}|[^"{dialect.separator}\r\n]*+)'
    start = re.match(rf"(?:{cell}[{dialect.separator}])*+", rest)
    return bool(dialect.quoted and start and _LEFT_OPEN.match(rest, start.end()))


def _read_regular(text: bytes, dialect: _Dialect) -> pl.DataFrame:
    # With a header of ours, nothing depends on how the block's first row looks.
    header = dialect.separator.join(map(str, range(dialect.width)))
    return pl.read_csv(
        f"{header}\n".encode() + text,
        separator=dialect.separator,
        quote_char='"' if dialect.quoted else None,
        infer_schema=False,
        empty_string_is_null=False,
    ).fill_null("")


def _split(text: str, dialect: _Dialect, *, last: bool) -> _Split:
    """Split lines into cells. A cell counts as quoted only if its quote closes at its end."""
    quoted = _QUOTED if dialect.quoted else "(?!)"
    separator = dialect.separator
    cell = re.compile(rf"(?: *+({quoted}) *+|([^{separator}\r\n]*+))([{separator}]|\r?\r?\n|\r)")
    split, start, stray = _Split([], "", []), 0, False
    row: list[str] = []
    for match in cell.finditer(text):
        in_quotes, bare, end = match.groups()
        if in_quotes:
            row.append(in_quotes[1:-1].replace('""', '"'))
            if dialect.width == 1 and match[0][0] == " " and separator != _NO_SEPARATOR:
                row[-1] = " " + row[-1]  # While sniffing, the padding is evidence.
        else:
            if dialect.quoted and bare.lstrip(" ").startswith('"'):
                if not last and _LEFT_OPEN.match(text, match.start()):
                    split.rest = text[start:]
                    break
                stray = True
            row.append(bare.removeprefix(" ") if dialect.padded and row else bare)
        if end != separator:
            split.rows.append(row)
            if stray:
                split.stray.append(row)
            row, start, stray = [], match.end(), False
    return split
