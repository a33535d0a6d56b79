"""Walking a JSON document of any size, with one record in memory at a time."""

import codecs
import json
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import repeat
from typing import Any, NoReturn

from umbrage.errors import InputError
from umbrage.tables.sources import check_row_length
from umbrage.tables.values import SpelledFloat

DECODER = json.JSONDecoder(parse_float=SpelledFloat)
_COMMA = re.compile(r"\s*,\s*")
# Twitter's archive has its lists in scripts: "window.YTD.tweets.part0 = [".
_ASSIGNMENT = re.compile(r"window\.[\w.]+\s*=")
_NOT_SPACE = re.compile(r"\S")
# A number, word or escape that a chunk's end cuts short looks wrong no further back than this.
_CUT_LENGTH = 16

Record = tuple[Any, str]


def invalid_json(name: str, line: int, error: Exception | str) -> InputError:
    if isinstance(error, json.JSONDecodeError):
        error = error.msg.removesuffix(" at").removesuffix(" starting")
    elif isinstance(error, RecursionError):
        error = "Nested too deeply"
    return InputError(f"Line {line} of {name} is not valid JSON. {error}.")


class Document:
    """One or more JSON values in a stream of text."""

    def __init__(self, chunks: Iterable[bytes], name: str) -> None:
        self._chunks, self._name = codecs.iterdecode(chunks, "utf-8"), name
        self._text, self._at, self._line = "", 0, 1
        self.roots = 0
        if self._peek() and (script := _ASSIGNMENT.match(self._text, self._at)):
            self._at = script.end()

    def values(self) -> Iterator[Record]:
        """Each top-level value, with its text."""
        while self._peek():
            yield self._value()

    def list_items(self) -> Iterator[tuple[str, Record]]:
        """Each item of each list that is in no other list, with the list's dotted name."""
        while self._peek():
            self.roots += 1
            try:
                yield from self._walk(())
            except RecursionError as error:
                self._fail(error)

    def _walk(self, path: tuple[str, ...]) -> Iterator[tuple[str, Record]]:
        if self._take("["):
            name = ".".join(path)
            for _ in self._until("]"):
                yield from zip(repeat(name), self._run())
                if self._peek() != "]":
                    yield name, self._value()
        elif self._take("{"):
            for _ in self._until("}"):
                key, _text = self._value()
                if not (isinstance(key, str) and self._take(":")):
                    self._fail("Expecting a name in quotes and ':'")
                yield from self._walk((*path, key))
        else:
            self._value()

    def _run(self) -> Iterator[Record]:
        """A list's items, quickly, for as long as they are whole and a comma follows each."""
        text = self._text
        with suppress(ValueError, RecursionError):  # `_value` reads on, or says what is wrong.
            while True:
                value, end = DECODER.raw_decode(text, start := self._at)
                if not (comma := _COMMA.match(text, end)):
                    return
                self._at = comma.end()
                yield value, text[start:end]

    def _until(self, closer: str) -> Iterator[None]:
        while not self._take(closer):
            yield
            if not self._take(",") and self._peek() != closer:
                self._fail(f"Expecting ',' or '{closer}'")

    def _value(self) -> Record:
        self._peek()
        while True:
            try:
                value, end = DECODER.raw_decode(self._text, self._at)
            except json.JSONDecodeError as error:
                cut = error.pos > len(self._text) - _CUT_LENGTH or "Unterminated" in error.msg
                if not (cut and self._read()):
                    self._at = error.pos
                    self._fail(error)
            except (ValueError, RecursionError) as error:
                self._fail(error)
            else:
                if end <= len(self._text) - _CUT_LENGTH or not self._read():
                    start, self._at = self._at, end
                    return value, self._text[start:end]

    def _take(self, character: str) -> bool:
        found = self._peek() == character
        self._at += found
        return found

    def _peek(self) -> str:
        while not (found := _NOT_SPACE.search(self._text, self._at)):
            if not self._read():
                return ""
        self._at = found.start()
        return found[0]

    def _read(self) -> bool:
        if (chunk := next(self._chunks, None)) is None:
            return False
        check_row_length(len(self._text) - self._at, self._name)
        self._line += self._text.count("\n", 0, self._at)
        self._text, self._at = self._text[self._at :] + chunk, 0
        return True

    def _fail(self, error: Exception | str) -> NoReturn:
        raise invalid_json(self._name, self._line + self._text.count("\n", 0, self._at), error)
