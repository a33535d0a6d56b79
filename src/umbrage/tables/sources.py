"""A file or a pipe as pieces of UTF-8, which is what Polars works on."""

import codecs
import gzip
import json
import zlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from io import BufferedIOBase
from itertools import chain, dropwhile, islice
from pathlib import Path

import polars as pl

from umbrage.errors import InputError

CHUNK_BYTES = 1 << 21
MAX_ROW_LENGTH = 64_000_000

GZIP = b"\x1f\x8b"
_NOT_TEXT = {
    b"PK\x03\x04": "a workbook or a zip archive",
    b"PAR1\x15": "Parquet",
    b"\xd0\xcf\x11\xe0": "an old or password-protected Office file",
    b"%PDF-": "a PDF",
    b"\x89PNG": "a picture",
    b"\xff\xd8\xff": "a picture",
}


@dataclass
class FileSource:
    """A text file, plain or gzipped. Readers go through it twice: to check it, then for rows."""

    path: Path
    name: str

    def preview(self) -> Iterator[bytes]:
        return _as_utf8(self._bytes(), self._encoding, self.name)

    def chunks(self) -> Iterator[bytes]:
        return self._bytes() if self._encoding == "utf-8" else self.preview()

    def _bytes(self) -> Iterator[bytes]:
        with self.path.open("rb") as file:
            stream = gzip.GzipFile(fileobj=file) if file.peek(2).startswith(GZIP) else file
            try:
                yield from iter(lambda: stream.read(CHUNK_BYTES), b"")
            except (EOFError, zlib.error, gzip.BadGzipFile) as error:
                raise InputError(f"{self.name} is a damaged or incomplete gzip file.") from error

    @cached_property
    def _encoding(self) -> str:
        encoding = _unicode_encoding(next(self._bytes(), b""), self.name)
        if encoding != "utf-8":
            return encoding
        # Two chunks, since the first may end in the middle of its only telling character.
        telling = dropwhile(lambda chunk: chunk.isascii(), self._bytes())
        return _byte_encoding(b"".join(islice(telling, 2)))


class PipeSource:
    """A stream that is read as it arrives, so a reader can check only what has come so far."""

    def __init__(self, stream: BufferedIOBase, name: str) -> None:
        self.name = name
        arrivals = iter(lambda: stream.read1(CHUNK_BYTES), b"")
        first = next(arrivals, b"")
        encoding = _unicode_encoding(first, name)
        chunks: Iterable[bytes] = chain([first], arrivals)
        if encoding != "utf-8":
            chunks = _as_utf8(chunks, encoding, name)
        self._lines = map(_mended, whole_lines(chunks, name))
        self._first = next(self._lines, b"")

    def wait(self) -> bool:
        """Add the next arrival to the preview; False when there will be none."""
        more = next(self._lines, b"")
        self._first += more
        return bool(more)

    def preview(self) -> Iterator[bytes]:
        return iter([self._first])

    def chunks(self) -> Iterator[bytes]:
        return chain([self._first], self._lines)


Source = FileSource | PipeSource


def beginning(chunks: Iterable[bytes], length: int) -> bytes:
    """The first chunks, up to the one that reaches `length`."""
    text = b""
    for chunk in chunks:
        if len(text := text + chunk) >= length:
            break
    return text


def whole_lines(chunks: Iterable[bytes], name: str) -> Iterator[bytes]:
    """The same text, cut only at line ends, and with one after the last line."""
    rest = b""
    for chunk in chunks:
        end = (chunk.rfind(b"\n") + 1) or (chunk.rfind(b"\r", 0, -1) + 1)
        if end:
            yield rest + chunk[:end]
            rest = b""
        rest += chunk[end:]
        check_row_length(len(rest), name)
    if rest:
        yield rest + b"\n"


def check_row_length(length: int, name: str) -> None:
    if length > MAX_ROW_LENGTH:
        raise InputError(
            f"{name} has a row of more than {MAX_ROW_LENGTH:,} bytes, which is the limit. "
            "Is a quote left open, or is the file in another format?"
        )


def _unicode_encoding(start: bytes, name: str) -> str:
    for mark, kind in _NOT_TEXT.items():
        if start.startswith(mark):
            raise InputError(f"{name} is not a text file: it looks like {kind}.")
    return json.detect_encoding(start)


def _byte_encoding(sample: bytes) -> str:
    # Damaged UTF-8 is also valid Windows-1252, and must not be garbled as such.
    beyond_ascii = len(sample) - len(sample.decode("ascii", "ignore"))
    invalid = len(sample) - len(sample.decode("utf-8", "ignore").encode())
    if invalid <= beyond_ascii * 0.9:
        return "utf-8"
    from charset_normalizer import from_bytes

    match = from_bytes(sample, cp_isolation=["cp1252"], threshold=0.5).best()
    return match.encoding if match else "utf-8"


def _mended(lines: bytes) -> bytes:
    """A pipe cannot be checked beforehand, and one bad line must not end a scan of days."""
    return lines.decode(_byte_encoding(lines), "replace").encode()


def _as_utf8(chunks: Iterable[bytes], encoding: str, name: str) -> Iterator[bytes]:
    decoder = codecs.getincrementaldecoder(encoding)()
    line = 1
    try:
        for chunk in chunks:
            text = decoder.decode(chunk)
            yield chunk if encoding == "utf-8" else text.encode()
            line += chunk.count(b"\n")
        decoder.decode(b"", final=True)
    except UnicodeDecodeError as error:
        line += error.object.count(b"\n", 0, error.start)
        raise InputError(
            f"Line {line} of {name} is not valid {error.encoding.upper()} text: the file is "
            "damaged or in another encoding. Save it as UTF-8."
        ) from error


def as_cell(text: bytes) -> pl.Series:
    """A block of text as a Polars string, for the speed of its regular expressions."""
    return pl.Series("text", [text], pl.Binary).cast(pl.String)
