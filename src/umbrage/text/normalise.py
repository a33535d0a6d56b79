"""The `standard` profile: undo disguises and markup, and leave everything else alone."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from functools import cache
from typing import TYPE_CHECKING

from umbrage.text.lexicon import Lexicon
from umbrage.text.rewriting import Step, Tracked, remembering, rewrite
from umbrage.text.rules import BEFORE, HINT_BREAKS, ODD, SHORTCUTS, TIDY, after_rules, token_rules

if TYPE_CHECKING:
    from umbrage.text.batches import Texts

_ODD = re.compile(ODD)
_HINT_BREAKS = re.compile(HINT_BREAKS)


class Normaliser:
    """The rules, with `listed` words added to those that a disguise may stand for."""

    def __init__(self, listed: Iterable[str] = ()) -> None:
        self.lexicon = Lexicon(listed)
        self.screened_rules = token_rules(self.lexicon)
        self.token_rules = [screened.step for screened in self.screened_rules]
        self.after_rules = after_rules(self.lexicon)
        self.token = remembering(self._clean_token)
        self._tracked = remembering(self._track_token, most=1 << 12)
        # What the token rules made of the tokens in recent columns.
        self.hard_tokens: dict[str, str] = {}

    def __call__(self, texts: Texts) -> Texts:
        if isinstance(texts, list):
            return [self.text(text) for text in texts]
        from umbrage.text.columns import normalise_column

        return normalise_column(texts, self)

    def text(self, text: str) -> str:
        tokens = rewrite(text, BEFORE).split(" ")
        return rewrite(" ".join(filter(None, map(self.token, tokens))), self.after_rules)

    def _clean_token(self, token: str) -> str:
        return " ".join(rewrite(token, self._steps_for(token)).lower().split())

    def _steps_for(self, token: str) -> Sequence[Step]:
        shortcut = next((case for case in SHORTCUTS if case.regex.search(token)), None)
        if shortcut is None and _ODD.search(token):
            return self.token_rules
        if self.lexicon.is_hinted(_HINT_BREAKS.sub("", token.lower())):
            return self.token_rules
        return shortcut.rules if shortcut else ()

    def with_offsets(self, text: str) -> Tracked:
        tracked = Tracked.of(text).through(BEFORE)
        pieces, at, done = [], 0, 0
        for token in tracked.text.split(" "):
            if self.token(token) != token.lower():
                pieces += [tracked[done:at].lower(), tracked.replaced(at, self._tracked(token))]
                done = at + len(token)
            at += len(token) + 1
        return Tracked.join([*pieces, tracked[done:].lower()]).through((*TIDY, *self.after_rules))

    def _track_token(self, token: str) -> Tracked:
        return Tracked.of(token).through(self._steps_for(token)).lower()


@cache
def standard() -> Normaliser:
    return Normaliser()


def normalise(texts: Texts) -> Texts:
    """Clean a list or a Polars column of texts; both give the same strings."""
    return standard()(texts)


def normalise_with_offsets(text: str) -> tuple[str, list[int], list[int]]:
    """The cleaned text, and for each of its characters the [start, end) that it came from."""
    cleaned = standard().with_offsets(text)
    return cleaned.text, cleaned.starts, cleaned.ends
