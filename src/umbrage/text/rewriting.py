"""Rewrite rules, and text that remembers through them where its characters came from."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache, partial
from typing import NamedTuple, TypeVar

T = TypeVar("T")

LONGEST_REMEMBERED = 64
MOST_REMEMBERED = 1 << 16


@dataclass(frozen=True)
class Rule:
    """Replace each match of `pattern` by a template, or by a function of the matched text."""

    pattern: str
    replacement: str | Callable[[str], str]

    @cached_property
    def regex(self) -> re.Pattern[str]:
        return re.compile(self.pattern)

    def replace(self, match: re.Match[str]) -> str:
        if isinstance(self.replacement, str):
            return match.expand(self.replacement) if match.lastindex else self.replacement
        return self.replacement(match[0])

    @cached_property
    def apply(self) -> Callable[[str], str]:
        new = self.replacement
        return partial(self.regex.sub, new if isinstance(new, str) else lambda match: new(match[0]))


class When:
    """Rules for just the texts in which `pattern` is found."""

    def __init__(self, pattern: str, *rules: Step) -> None:
        self.pattern = pattern
        self.rules = rules

    @classmethod
    def any_of(cls, *rules: Rule) -> When:
        """Rules that seldom match, behind one search."""
        return cls("|".join(rule.pattern for rule in rules), *rules)

    @cached_property
    def regex(self) -> re.Pattern[str]:
        return re.compile(self.pattern)

    def apply(self, text: str) -> str:
        return rewrite(text, self.rules) if self.regex.search(text) else text


Step = Rule | When


class Screened(NamedTuple):
    """A step that only Python can run, and how Polars finds the few texts that need it.

    The step changes no more than the case of a text, unless `sign` is found in that text or,
    if `on_hints`, one of the lexicon's hints is.
    """

    sign: str
    step: Step
    on_hints: bool = False


def rewrite(text: str, steps: Iterable[Step]) -> str:
    for step in steps:
        text = step.apply(text)
    return text


def remembering(change: Callable[[str], T], most: int = MOST_REMEMBERED) -> Callable[[str], T]:
    """`change`, worked out only once for each of the latest `most` short words."""
    remembered = lru_cache(most)(change)
    return lambda word: remembered(word) if len(word) <= LONGEST_REMEMBERED else change(word)


@dataclass(slots=True)
class Tracked:
    """Character `i` of `text` came from `[starts[i], ends[i])` of the original."""

    text: str
    starts: list[int]
    ends: list[int]

    @staticmethod
    def of(text: str) -> Tracked:
        return Tracked(text, list(range(len(text))), list(range(1, len(text) + 1)))

    @staticmethod
    def join(pieces: Iterable[Tracked]) -> Tracked:
        texts: list[str] = []
        starts: list[int] = []
        ends: list[int] = []
        for piece in pieces:
            texts.append(piece.text)
            starts += piece.starts
            ends += piece.ends
        return Tracked("".join(texts), starts, ends)

    def __getitem__(self, part: slice) -> Tracked:
        return Tracked(self.text[part], self.starts[part], self.ends[part])

    def replaced(self, at: int, token: Tracked) -> Tracked:
        """A token that was tracked by itself, traced back from where it stands in this text."""
        starts = [self.starts[at + start] for start in token.starts]
        return Tracked(token.text, starts, [self.ends[at + end - 1] for end in token.ends])

    def lower(self) -> Tracked:
        return self._become(self.text.lower())

    def through(self, steps: Iterable[Step]) -> Tracked:
        for step in steps:
            if isinstance(step, Rule):
                self = self._through_rule(step)
            elif step.regex.search(self.text):
                self = self.through(step.rules)
        return self

    def _through_rule(self, rule: Rule) -> Tracked:
        return Tracked.join(self._pieces(rule)) if rule.regex.search(self.text) else self

    def _pieces(self, rule: Rule) -> Iterator[Tracked]:
        done = 0
        for match in rule.regex.finditer(self.text):
            if (new := rule.replace(match)) != match[0]:
                yield self[done : match.start()]
                yield self[slice(*match.span())]._become(new)
                done = match.end()
        yield self[done:]

    def _become(self, new: str) -> Tracked:
        """Map letter to letter where the rewrite allows it, and otherwise to the whole."""
        old = self.text
        if not new:
            return Tracked("", [], [])
        if len(new) == len(old) and new.count(" ") == old.count(" "):
            return Tracked(new, self.starts, self.ends)
        places = [at for at, character in enumerate(old) if character.isalnum()]
        if places and len(places) == sum(map(str.isalnum, new)):
            remaining, at, sources = iter(places), places[0], []
            for character in new:
                at = next(remaining) if character.isalnum() else at
                sources.append(at)
            return Tracked(new, [self.starts[i] for i in sources], [self.ends[i] for i in sources])
        first = min(len(old) - len(old.lstrip(" ")), len(old) - 1)
        last = max(len(old.rstrip(" ")) - 1, first)
        return Tracked(new, [self.starts[first]] * len(new), [self.ends[last]] * len(new))
