"""The `standard` profile: undo disguises and markup, and leave everything else alone."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from functools import cache
from typing import TYPE_CHECKING

from umbrage.text.lexicon import Lexicon
from umbrage.text.rewriting import Rule, Step, Tracked, remembering, rewrite
from umbrage.text.rules import BEFORE, HINT_BREAKS, ODD, SHORTCUTS, after_rules, token_rules

if TYPE_CHECKING:
    from umbrage.text.batches import Texts

_TOKEN = re.compile("[^ ]+")
_ODD = re.compile(ODD)
_HINT_BREAKS = re.compile(HINT_BREAKS)
_TIDY = (Rule(r"\s{2,}|[^\S ]", " "), Rule("^ | $", ""))


class Normaliser:
    """The rules, with `listed` words added to those that a disguise may stand for."""

    def __init__(self, listed: Iterable[str] = ()) -> None:
        self.lexicon = Lexicon(listed)
        self.token_rules = token_rules(self.lexicon)
        self.after_rules = after_rules(self.lexicon)
        self.token = remembering(self._clean_token)
        # For a token that is known to need the token rules.
        self.hard_token = remembering(lambda token: _cleaned(token, self.token_rules))

    def __call__(self, texts: Texts) -> Texts:
        if isinstance(texts, list):
            return [self.text(text) for text in texts]
        from umbrage.text.columns import normalise_column

        return normalise_column(texts, self)

    def text(self, text: str) -> str:
        tokens = rewrite(text, BEFORE).split(" ")
        return rewrite(" ".join(filter(None, map(self.token, tokens))), self.after_rules)

    def _clean_token(self, token: str) -> str:
        steps = self._steps_for(token)
        return self.hard_token(token) if steps is self.token_rules else _cleaned(token, steps)

    def _steps_for(self, token: str) -> Sequence[Step]:
        shortcut = next((case for case in SHORTCUTS if case.regex.search(token)), None)
        if shortcut is None and _ODD.search(token):
            return self.token_rules
        if self.lexicon.is_hinted(_HINT_BREAKS.sub("", token.lower())):
            return self.token_rules
        return shortcut.rules if shortcut else ()

    def with_offsets(self, text: str) -> tuple[str, list[int], list[int]]:
        tracked = Tracked.of(text).through(BEFORE)
        pieces, done = [], 0
        for match in _TOKEN.finditer(tracked.text):
            if self.token(match[0]) != match[0].lower():
                token = tracked[match.start() : match.end()].through(self._steps_for(match[0]))
                pieces += [tracked[done : match.start()], token]
                done = match.end()
        lower = Tracked.join([piece.lower() for piece in (*pieces, tracked[done:])])
        cleaned = lower.through((*_TIDY, *self.after_rules))
        return cleaned.text, cleaned.starts, cleaned.ends


def _cleaned(token: str, steps: Iterable[Step]) -> str:
    return " ".join(rewrite(token, steps).lower().split())


@cache
def standard() -> Normaliser:
    return Normaliser()


def normalise(texts: Texts) -> Texts:
    """Clean a list or a Polars column of texts; both give the same strings."""
    return standard()(texts)


def normalise_with_offsets(text: str) -> tuple[str, list[int], list[int]]:
    """The cleaned text, and for each of its characters the [start, end) that it came from."""
    return standard().with_offsets(text)
