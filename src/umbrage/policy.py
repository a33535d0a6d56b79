"""House rules without training: thresholds by category, allowed words and blocked words."""

from __future__ import annotations

import hashlib
import json
import math
import tomllib
from collections.abc import Collection, Iterable, Mapping
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from umbrage.errors import InputError
from umbrage.results import CATEGORIES, Span
from umbrage.text.batches import Texts, as_list, like, select
from umbrage.text.characters import plain_forms
from umbrage.text.normalise import Normaliser
from umbrage.text.phrases import Phrase, Phrases, words_of
from umbrage.text.rewriting import Tracked
from umbrage.text.rules import HANDLE, LINK

# What the model reads in place of an allowed word. A name keeps the sentence's shape and target.
NEUTRAL_WORD = "sam"
_LISTS = ("allow", "block")
_THRESHOLDS = ("offensive", *CATEGORIES)


class Screened(NamedTuple):
    """What the word lists found in a batch.

    Attributes:
        blocked: The rows that hold a blocked word.
        allowed: The rows that hold an allowed word.
        neutral: The texts of the `allowed` rows, with those words replaced.
    """

    blocked: list[int]
    allowed: list[int]
    neutral: Texts


class Policy:
    """A community's own rules, for `Detector(policy=...)`.

    Args:
        thresholds: For a category, the score from which it makes a text offensive, or "off" if
            it never does. "offensive" moves the overall cut.
        allow: Words and phrases that give no offence here, such as a surname.
        block: Words and phrases that always make a text offensive.
    """

    def __init__(
        self,
        thresholds: Mapping[str, float | str] | None = None,
        allow: Iterable[str] = (),
        block: Iterable[str] = (),
    ) -> None:
        self.thresholds = _read_thresholds({} if thresholds is None else thresholds)
        self.allow = _read_list("allow", allow)
        self.block = _read_list("block", block)
        literal = (plain_forms(e) if not e.isascii() else e for e in (*self.allow, *self.block))
        self.normaliser = Normaliser(word for entry in literal for word in words_of(entry.lower()))
        allowed = {self._phrase(entry): entry for entry in self.allow}
        blocked = dict.fromkeys(map(self._phrase, self.block), True)
        if both := [entry for phrase, entry in allowed.items() if phrase in blocked]:
            raise InputError(f"'{both[0]}' is both allowed and blocked. Keep it in one list.")
        self._is_blocked = Phrases(dict.fromkeys(allowed, False) | blocked)

    @classmethod
    def load(cls, path: str | Path) -> Policy:
        """Read a TOML file with any of `allow`, `block` and `[thresholds]`."""
        try:
            return cls(**_settings(tomllib.loads(Path(path).read_text(encoding="utf-8-sig"))))
        except OSError as error:
            raise InputError(f"Cannot read the policy {path}: {error.strerror}.") from error
        except UnicodeDecodeError as error:
            raise InputError(f"The policy {path} is not UTF-8 text. Save it as UTF-8.") from error
        except tomllib.TOMLDecodeError as error:
            raise InputError(
                f"The policy {path} is not valid TOML: {error}. "
                'Words go in quotes, as in: block = ["one", "two words"]'
            ) from error
        except InputError as error:
            raise InputError(f"In the policy {path}: {error}") from error

    @property
    def checksum(self) -> str:
        """Changes when a rule does, but not with the order or layout of the file."""
        rules = json.dumps([self.thresholds, self.allow, self.block], sort_keys=True)
        return hashlib.sha256(rules.encode()).hexdigest()

    def require(self, outputs: Collection[str]) -> None:
        """Refuse a model that lacks a score which the rules act on."""
        for name in ("offensive", *self.thresholds):
            if name not in outputs:
                raise InputError(f"The policy needs the score '{name}', which this model lacks.")

    def screen(self, cleaned: Texts) -> Screened:
        """Look for listed words in texts that `normaliser` has cleaned."""
        blocked, allowed, neutral = [], [], []
        possible = self._is_blocked.may_be_in(cleaned)
        rows = np.flatnonzero(possible).tolist()
        for row, text in zip(rows, as_list(select(cleaned, possible)), strict=True):
            blocked_spans, allowed_spans = self._find(text)
            if blocked_spans:
                blocked.append(row)
            if allowed_spans:
                allowed.append(row)
                neutral.append(NEUTRAL_WORD.join(text[part] for part in _between(allowed_spans)))
        return Screened(blocked, allowed, like(cleaned, neutral))

    def locate(self, cleaned: Tracked) -> tuple[list[Span], Tracked]:
        """The blocked spans of the original text, and the text as the model should read it."""
        blocked, allowed = self._find(cleaned.text)
        pieces = [cleaned[part] for part in _between(allowed)]
        for at, span in enumerate(allowed):
            # It comes from no characters, so that an allowed word is never masked.
            nowhere = [cleaned.starts[span.start]] * len(NEUTRAL_WORD)
            pieces[at] = Tracked.join([pieces[at], Tracked(NEUTRAL_WORD, nowhere, nowhere)])
        spans = [Span(cleaned.starts[start], cleaned.ends[end - 1]) for start, end in blocked]
        return spans, Tracked.join(pieces)

    def _find(self, cleaned: str) -> tuple[list[Span], list[Span]]:
        blocked: list[Span] = []
        allowed: list[Span] = []
        for start, end, is_blocked in self._is_blocked.find(cleaned):
            (blocked if is_blocked else allowed).append(Span(start, end))
        return blocked, allowed

    def _phrase(self, entry: str) -> Phrase:
        if entry.isascii() and entry.isalnum():
            return Phrase((entry,))
        cleaned = self.normaliser.text(entry)
        words = words_of(cleaned)
        if HANDLE in words or LINK in words:
            raise InputError(f"'{entry}' cannot be listed: all handles and links are read alike.")
        if not words or cleaned == "[flag]":
            raise InputError(f"'{entry}' cannot be listed: it holds no word.")
        return Phrase(words, is_emoji=cleaned[0] == "[" != entry[0])


def _between(spans: list[Span]) -> list[slice]:
    starts, ends = [0, *(span.end for span in spans)], [*(span.start for span in spans), None]
    return list(map(slice, starts, ends))


def _settings(table: dict[str, Any]) -> dict[str, Any]:
    settings = {name.lower(): value for name, value in table.items()}
    # TOML puts whatever is written below [thresholds] inside it.
    if isinstance(thresholds := settings.get("thresholds"), dict):
        for name in [name for name in thresholds if name.lower() in _LISTS]:
            if name.lower() not in settings:
                settings[name.lower()] = thresholds.pop(name)
    if unknown := sorted(settings.keys() - {"thresholds", *_LISTS}):
        raise InputError(f"'{unknown[0]}' is not a setting. Use allow, block and [thresholds].")
    return settings


def _read_thresholds(given: Mapping[str, float | str]) -> dict[str, float]:
    """A category that is switched off gets a threshold that no score reaches."""
    if not isinstance(given, Mapping):
        raise InputError("thresholds must be a table of names and numbers, such as insult = 0.4.")
    thresholds = {}
    for written, value in given.items():
        name = str(written).lower()
        if name not in _THRESHOLDS:
            raise InputError(
                f"'{written}' has no threshold. Choose from: {', '.join(_THRESHOLDS)}."
            )
        is_number = isinstance(value, int | float) and not isinstance(value, bool)
        if name != "offensive" and (str(value).lower() == "off" or (is_number and value == 1)):
            thresholds[name] = math.inf
        elif is_number and 0 <= float(value) <= 1:
            thresholds[name] = float(value)
        else:
            choices = "between 0 and 1" if name == "offensive" else 'between 0 and 1, or "off"'
            raise InputError(f"The threshold for {name} must be {choices}, not {value!r}.")
    return thresholds


def _read_list(name: str, given: Iterable[str]) -> list[str]:
    if isinstance(given, str | Mapping) or not isinstance(given, Iterable):
        raise InputError(f'{name} must be a list, such as {name} = ["one", "two words"].')
    entries = list(given)
    if odd := [entry for entry in entries if not isinstance(entry, str)]:
        raise InputError(f"{name} holds {odd[0]!r}, which is not text. Put it in quotes.")
    return sorted({" ".join(entry.lower().split()) for entry in entries} - {""})
