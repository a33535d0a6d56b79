"""Files of word vectors. Text and word2vec files are streamed, and only chosen words are kept."""

import gzip
import re
import zlib
from codecs import BOM_UTF8
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import chain
from pathlib import Path
from typing import IO, Any
from zipfile import BadZipFile, ZipFile

import numpy as np

from umbrage.errors import InputError
from umbrage.features.vectors.table import WordVectors

# Whether to keep a word, given its place in the file. All these formats put common words first.
Keep = Callable[[int, str], bool]
Entries = Iterator[tuple[str, np.ndarray]]

_HEADER = re.compile(rb"\s*(\d+)\s+(\d+)\s*")
_CHUNK_BYTES = 1 << 20


def read_file(path: Path, keep: Keep) -> WordVectors:
    try:
        with _opened(path) as (file, name):
            first = file.readline(_CHUNK_BYTES).removeprefix(BOM_UTF8)
            if not (header := _HEADER.fullmatch(first)):
                if name.lower().endswith(".bin"):
                    return _fasttext(path, keep)
                return collect(_text(chain([first], file), max(1, len(first.split()) - 1), keep))
            count, width = map(int, header.groups())
            if name.lower().endswith((".txt", ".vec")):
                return collect(_text(file, width, keep))
            return collect(_binary(file, count, width, keep))
    except (ValueError, EOFError, BadZipFile, gzip.BadGzipFile, zlib.error) as error:
        raise InputError(
            f"Could not read word vectors from {path.name}: {error}. "
            "It should be GloVe text, word2vec binary, or fastText .vec or .bin."
        ) from error


def collect(entries: Entries) -> WordVectors:
    rows: dict[str, int] = {}
    vectors: list[np.ndarray] = []
    for word, vector in entries:
        if not np.abs(vector).max() <= np.finfo(np.float16).max:
            raise ValueError("it holds numbers that are too large, or are not numbers")
        if word not in rows:
            rows[word] = len(vectors)
            vectors.append(vector.astype(np.float16))
    if not vectors:
        raise ValueError("it holds no vectors")
    return WordVectors(rows, np.array(vectors))


@contextmanager
def _opened(path: Path) -> Iterator[tuple[Any, str]]:
    """The bytes, uncompressed, and the name that they go by."""
    if path.suffix.lower() == ".zip":
        with ZipFile(path) as archive, archive.open(name := _widest(archive)) as member:
            yield member, name
    elif path.suffix.lower() == ".gz":
        with gzip.open(path) as unpacked:
            yield unpacked, path.stem
    else:
        with path.open("rb") as file:
            yield file, path.name


def _widest(archive: ZipFile) -> str:
    """GloVe's archives hold the same words at several widths, so the largest file is the widest."""
    if not archive.infolist():
        raise ValueError("the archive is empty")
    return max(archive.infolist(), key=lambda member: member.file_size).filename


def _text(lines: Iterator[bytes], width: int, keep: Keep) -> Entries:
    # Bytes, because GloVe-Twitter has a word that Python's strings would take for a line break.
    for place, line in enumerate(lines):
        start = line.split(maxsplit=1)
        if start and keep(place, word := start[0].decode(errors="replace")):
            numbers = start[-1].split()
            if len(start) < 2 or len(numbers) < width:
                raise ValueError(f"vector {place + 1:,} has fewer than {width} numbers")
            # More than that is a "word" with spaces in it, which no text is ever split into.
            if len(numbers) == width:
                try:
                    yield word, np.array(numbers, dtype=np.float32)
                except ValueError:
                    raise ValueError(f"vector {place + 1:,} is not all numbers") from None


def _binary(file: IO[bytes], count: int, width: int, keep: Keep) -> Entries:
    """Each entry is a word, a space, the float32 numbers and, from some writers, a line break."""
    chunk, at = b"", 0
    for place in range(count):
        while (space := chunk.find(b" ", at)) < 0 or len(chunk) < space + 1 + 4 * width:
            if len(chunk) - at > _CHUNK_BYTES or not (more := file.read(_CHUNK_BYTES)):
                raise ValueError(f"it ends after {place:,} of its {count:,} words")
            chunk, at = chunk[at:] + more, 0
        word = chunk[at:space].lstrip(b"\n").decode(errors="replace")
        if keep(place, word):
            yield word, np.frombuffer(chunk, "<f4", width, space + 1)
        at = space + 1 + 4 * width


def _fasttext(path: Path, keep: Keep) -> WordVectors:
    from gensim.models.fasttext import load_facebook_vectors

    if path.suffix.lower() == ".zip":
        raise ValueError("a fastText .bin has to be unzipped first")
    try:
        model = load_facebook_vectors(str(path))
    except Exception as error:  # gensim lets assertions and struct's errors through
        raise ValueError(
            f"it is damaged, or is a kind that gensim cannot read ({error})"
        ) from error
    entries = zip(model.index_to_key, model.vectors, strict=True)
    words = collect(entry for place, entry in enumerate(entries) if keep(place, entry[0]))
    if not model.bucket:
        return words
    table = np.concatenate([words.table, model.vectors_ngrams], dtype=np.float16)
    return WordVectors(words.rows, table, ngrams=(model.min_n, model.max_n, model.bucket))
