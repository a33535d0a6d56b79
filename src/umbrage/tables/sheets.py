"""Writing an xlsx workbook in which text stays text and nothing is cut or rounded.

The sheet's XML is made a column at a time in Polars. The libraries go a cell at a time in Python,
which takes many times as long as judging the row.
"""

import zipfile
from collections.abc import Iterable
from pathlib import Path

import polars as pl

from umbrage.errors import InputError
from umbrage.tables.grids import MAX_COLUMNS
from umbrage.tables.values import as_bytes, as_strings

MAX_ROWS = 1_048_575
MAX_CELL_LENGTH = 32_767
_ELSEWHERE = "Write CSV, JSON Lines or Parquet instead."
_LARGEST_EXACT = 10**15 - 1
# A sheet counts days from 1900, and gets that year wrong. These count from 1970.
_EPOCH, _FIRST_DAY, _LAST_DAY = 25_569, -25_202, 2_932_896
_MILLISECONDS_A_DAY = 86_400_000

# XML cannot carry most control characters, so xlsx spells them _x001B_.
_UNFIT = [*range(0x09), *range(0x0B, 0x20), 0xFFFE, 0xFFFF]
_ESCAPES = {"&": "&amp;", "<": "&lt;", ">": "&gt;"} | {chr(c): f"_x{c:04X}_" for c in _UNFIT}

_SCHEMAS = "http://schemas.openxmlformats.org"
_MAIN = f'xmlns="{_SCHEMAS}/spreadsheetml/2006/main"'
_RELATIONS = f"{_SCHEMAS}/officeDocument/2006/relationships"
_TYPE = "application/vnd.openxmlformats-"
_FORMATS = {pl.Date: "yyyy-mm-dd", pl.Datetime: "yyyy-mm-dd hh:mm:ss", pl.Time: "hh:mm:ss"}
_STYLES = {dtype: style for style, dtype in enumerate(_FORMATS, 1)}
_SHEET_START = (
    f"<worksheet {_MAIN}>{{size:40}}"
    '<sheetViews><sheetView workbookViewId="0">'
    '<pane ySplit="1" topLeftCell="A2" activePane="bottomLeft" state="frozen"/>'
    "</sheetView></sheetViews><sheetData>"
)


def check_size(rows: int, columns: int) -> None:
    if rows > MAX_ROWS or columns > MAX_COLUMNS:
        raise InputError(
            f"An xlsx sheet holds {MAX_ROWS:,} rows of {MAX_COLUMNS:,} columns, and this table "
            f"has {rows:,} of {columns:,}. {_ELSEWHERE}"
        )


def check_cells(batch: pl.DataFrame) -> None:
    for column in map(as_strings, batch):
        column = column.filter(column.str.len_bytes() > MAX_CELL_LENGTH)
        # Spreadsheets count UTF-16 units, so most emoji count twice.
        lengths = column.str.len_chars() + column.str.count_matches(r"[\x{10000}-\x{10FFFF}]")
        if (lengths > MAX_CELL_LENGTH).any():
            raise InputError(
                f"An xlsx cell holds {MAX_CELL_LENGTH:,} characters, and one in the column "
                f"'{column.name}' has {lengths.max()!r}. {_ELSEWHERE}"
            )


def write(path: Path, header: list[str], batches: Iterable[pl.DataFrame]) -> None:
    # A zip file must know a part's size beforehand, or use a form that not every reader takes.
    sheet, done = path.with_name("sheet.xml"), 1
    with sheet.open("wb") as file:
        file.write(_SHEET_START.format(size="").encode())
        file.write(_rows(pl.DataFrame([header], orient="row"), 0))
        for batch in batches:
            file.write(_rows(batch, done))
            done += batch.height
        file.write(b"</sheetData></worksheet>")
        file.seek(0)
        size = f'<dimension ref="A1:{_letters(len(header))}{done}"/>'
        file.write(_SHEET_START.format(size=size).encode())
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as book:
        for name, xml in _other_parts().items():
            book.writestr(name, xml)
        book.write(sheet, "xl/worksheets/sheet1.xml")
    sheet.unlink()


def _rows(batch: pl.DataFrame, done: int) -> bytes:
    numbers = pl.int_range(done + 1, done + 1 + batch.height, eager=True).cast(pl.String)
    cells = [f'<c r="{_letters(at)}' + numbers + _cells(c) for at, c in enumerate(batch, 1)]
    pieces = ['<row r="' + numbers + '">', *cells, pl.lit("</row>")]
    return as_bytes(pl.select(pl.concat_str(pieces, ignore_nulls=True)).to_series())


def _letters(number: int) -> str:
    before, last = divmod(number - 1, 26)
    return (_letters(before) if before else "") + chr(ord("A") + last)


def _cells(column: pl.Series) -> pl.Series:
    """Each cell's XML after its address; null for an empty one."""
    if column.dtype == pl.Boolean:
        return '" t="b"><v>' + column.cast(pl.UInt8).cast(pl.String) + "</v></c>"
    # A text's own "_x000D_" is escaped too.
    texts = as_strings(column).replace("", None)
    escaped = texts.str.replace_all("_(x[0-9A-Fa-f]{4})", "_x005F_$1").str.replace_many(_ESCAPES)
    as_text = '" t="inlineStr"><is><t xml:space="preserve">' + escaped + "</t></is></c>"
    if (numbers := _exact_numbers(column)) is None:
        return as_text
    style = _STYLES.get(column.dtype.base_type(), 0)
    return (f'" s="{style}"><v>' + numbers.cast(pl.String) + "</v></c>").fill_null(as_text)


def _exact_numbers(column: pl.Series) -> pl.Series | None:
    """Numbers, dates and times as a sheet stores them; null where that would change them."""
    dtype = column.dtype
    if dtype.is_integer():
        return _where(column.cast(pl.Float64).abs() <= _LARGEST_EXACT, column)
    if dtype.is_float():
        return _where(column.is_finite(), column)
    if dtype == pl.Time:
        column = column.to_physical().cast(pl.Datetime("ns"))
    elif dtype != pl.Date and not (isinstance(dtype, pl.Datetime) and not dtype.time_zone):
        return None
    rounded = column.cast(pl.Datetime("ms"))
    days = rounded.to_physical() / _MILLISECONDS_A_DAY
    exact = (rounded.cast(column.dtype) == column) & days.is_between(_FIRST_DAY, _LAST_DAY)
    return _where(exact, days if dtype == pl.Time else days + _EPOCH)


def _where(condition: pl.Series, values: pl.Series) -> pl.Series:
    return pl.select(pl.when(condition).then(values)).to_series()


def _other_parts() -> dict[str, str]:
    """The least that a workbook needs around its sheet."""
    kinds = {"workbook": "sheet.main", "worksheets/sheet1": "worksheet", "styles": "styles"}
    types = "".join(
        f'<Override PartName="/xl/{part}.xml" '
        f'ContentType="{_TYPE}officedocument.spreadsheetml.{kind}+xml"/>'
        for part, kind in kinds.items()
    )
    formats = dict(enumerate(_FORMATS.values(), 164))  # Lower numbers are built in.
    codes = "".join(f'<numFmt numFmtId="{n}" formatCode="{code}"/>' for n, code in formats.items())
    styles = "".join(f'<xf numFmtId="{n}" xfId="0" applyNumberFormat="1"/>' for n in (0, *formats))
    return {
        "[Content_Types].xml": f'<Types xmlns="{_SCHEMAS}/package/2006/content-types">'
        f'<Default Extension="rels" ContentType="{_TYPE}package.relationships+xml"/>'
        f"{types}</Types>",
        "_rels/.rels": _relations(officeDocument="xl/workbook"),
        "xl/_rels/workbook.xml.rels": _relations(worksheet="worksheets/sheet1", styles="styles"),
        "xl/workbook.xml": f'<workbook {_MAIN} xmlns:r="{_RELATIONS}">'
        "<bookViews><workbookView/></bookViews>"
        '<sheets><sheet name="Sheet1" sheetId="1" r:id="rId1"/></sheets></workbook>',
        "xl/styles.xml": f"<styleSheet {_MAIN}><numFmts>{codes}</numFmts>"
        '<fonts><font><sz val="11"/><name val="Calibri"/></font></fonts>'
        '<fills><fill><patternFill patternType="none"/></fill>'
        '<fill><patternFill patternType="gray125"/></fill></fills><borders><border/></borders>'
        f'<cellStyleXfs><xf numFmtId="0"/></cellStyleXfs><cellXfs>{styles}</cellXfs>'
        '<cellStyles><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles></styleSheet>',
    }


def _relations(**parts: str) -> str:
    links = "".join(
        f'<Relationship Id="rId{number}" Type="{_RELATIONS}/{kind}" Target="{part}.xml"/>'
        for number, (kind, part) in enumerate(parts.items(), 1)
    )
    return f'<Relationships xmlns="{_SCHEMAS}/package/2006/relationships">{links}</Relationships>'
