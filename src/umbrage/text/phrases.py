"""Finding listed words and phrases, whole, in normalised text."""

import re
from collections.abc import Iterator, Mapping
from typing import Generic, NamedTuple, TypeVar

import numpy as np

from umbrage.text.batches import Texts
from umbrage.text.rules import HANDLE

T = TypeVar("T")

# Chinese, Japanese and Thai put no spaces between words, so each character stands alone.
_UNSPACED = "\u0e00-\u0eff\u3041-\u30ff\u3400-\u9fff"
# Letters are named by what they are not, because \w leaves out the vowel signs of Indic scripts.
_NOT_LETTERS = r"\x00-/:-@\[-`{-¿،؛؟।॥\u2010-\u2bff\u3000-\u303f"
# Other punctuation only separates words; these symbols tell "c++" from "c".
_WORD = re.compile(rf"{HANDLE}\b|[^{_NOT_LETTERS}{_UNSPACED}]+(?:'t\b)?|[+#$%&{_UNSPACED}]")
_INSIDE_BRACKETS = re.compile(r"[a-z0-9 ]{0,200}\]")


class Phrase(NamedTuple):
    words: tuple[str, ...]
    # An emoji matches its own name only between the brackets that the normaliser gives it.
    is_emoji: bool = False


def words_of(text: str) -> tuple[str, ...]:
    return tuple(_WORD.findall(text))


class Phrases(Generic[T]):
    """Phrases, each with a value. Search time does not grow with their number."""

    def __init__(self, values: Mapping[Phrase, T]) -> None:
        self._values = values
        self._first_words = {phrase.words[0] for phrase in values}
        self._lengths = sorted({len(phrase.words) for phrase in values}, reverse=True)
        self._keys = list({max(phrase.words, key=len) for phrase in values})

    def may_be_in(self, texts: Texts) -> np.ndarray:
        """In a column, false where a text lacks the longest word of every phrase."""
        if isinstance(texts, list) or not self._keys:
            return np.full(len(texts), bool(self._keys))
        lists = texts.str.split(" ")
        tokens = lists.explode()
        distinct = tokens.unique().to_frame("token")
        words = distinct.with_columns(word=distinct["token"].str.extract_all(_WORD.pattern))
        words = words.explode("word")
        listed = words["token"].filter(words["word"].is_in(self._keys))
        ends = lists.list.len().cum_sum().to_numpy()
        rows = ends.searchsorted(tokens.is_in(listed.implode()).arg_true().to_numpy(), "right")
        return np.bincount(rows, minlength=len(texts)) > 0

    def find(self, text: str) -> Iterator[tuple[int, int, T]]:
        """Start, end and value of each phrase. In an overlap the earlier wins, then the longer."""
        words = words_of(text)
        if self._first_words.isdisjoint(words):
            return
        places = [match.span() for match in _WORD.finditer(text)]
        done = 0
        for at, word in enumerate(words):
            if at < done or word not in self._first_words:
                continue
            kinds = (True, False) if _INSIDE_BRACKETS.match(text, places[at][1]) else (False,)
            tries = (Phrase(words[at : at + n], kind) for n in self._lengths for kind in kinds)
            if phrase := next(filter(self._values.__contains__, tries), None):
                done = at + len(phrase.words)
                yield places[at][0], places[done - 1][1], self._values[phrase]
