"""The `standard` profile: undo disguises and markup, and leave everything else alone."""

from __future__ import annotations

import re
from collections.abc import Iterable
from functools import cache, lru_cache
from typing import TYPE_CHECKING

from umbrage.text.lexicon import Lexicon
from umbrage.text.offsets import Tracked
from umbrage.text.rules import BEFORE, Rule, after_rules, token_rules

if TYPE_CHECKING:
    from umbrage.text import Texts

_REMEMBERED_TOKENS = 1 << 16
_LONGEST_REMEMBERED = 64
_TOKEN = re.compile("[^ ]+")
_TIDY = (Rule(r"\s+", " "), Rule("^ | $", ""))


class Normaliser:
    """The rules, with `listed` words added to those that a disguise may stand for."""

    def __init__(self, listed: Iterable[str] = ()) -> None:
        self.lexicon = Lexicon(listed)
        self.token_rules = token_rules(self.lexicon)
        self.after_rules = after_rules(self.lexicon)
        self._remembered = lru_cache(_REMEMBERED_TOKENS)(self._rewrite)

    def __call__(self, texts: Texts) -> Texts:
        if isinstance(texts, list):
            return [self.text(text) for text in texts]
        from umbrage.text.columns import normalise_column

        return normalise_column(texts, self)

    def text(self, text: str) -> str:
        for rule in BEFORE:
            text = rule.apply(text)
        text = " ".join(filter(None, map(self.token, text.split(" "))))
        for rule in self.after_rules:
            text = rule.apply(text)
        return text

    def token(self, token: str) -> str:
        return (self._remembered if len(token) <= _LONGEST_REMEMBERED else self._rewrite)(token)

    def _rewrite(self, token: str) -> str:
        for rule in self.token_rules:
            token = rule.apply(token)
        return " ".join(token.lower().split())

    def with_offsets(self, text: str) -> tuple[str, list[int], list[int]]:
        tracked = Tracked.of(text).through(BEFORE)
        pieces, done = [], 0
        for match in _TOKEN.finditer(tracked.text):
            token = tracked[match.start() : match.end()]
            if self.token(token.text) != token.text.lower():
                token = token.through(self.token_rules)
            pieces += [tracked[done : match.start()], token.lower()]
            done = match.end()
        cleaned = Tracked.join(pieces).through((*_TIDY, *self.after_rules))
        return cleaned.text, cleaned.starts, cleaned.ends


@cache
def standard() -> Normaliser:
    return Normaliser()


def normalise(texts: Texts) -> Texts:
    """Clean a list or a Polars column of texts; both give the same strings."""
    return standard()(texts)


def normalise_with_offsets(text: str) -> tuple[str, list[int], list[int]]:
    """The cleaned text, and for each of its characters the [start, end) that it came from."""
    return standard().with_offsets(text)
