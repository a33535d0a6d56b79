"""Disguise words the way people do to get past a filter, keeping labels and spans true."""

import random
import re
from functools import cache
from typing import NamedTuple

import polars as pl

from umbrage.training.generated import tricks
from umbrage.training.generated.templates import slots
from umbrage.training.spans import SPANS

_WORD = re.compile(r"(?<![\w@#/'’])[^\W\d_]{3,}(?![\w/'’])")
_GAP = re.compile(r"(?<=\w) (?=\w)")
_RUN_TOGETHER_SHARE = 0.12
_MOST_WORDS = 3
_ATTEMPTS = 5

Spans = list[list[int]]


class Edit(NamedTuple):
    start: int
    end: int
    replacement: str


def disguise(examples: pl.DataFrame, seed: int = 0) -> pl.DataFrame:
    """The same rows with a few words of each text disguised, and the old text in `original`.

    It aims at the words in `spans` where there are any. Pass harmless rows too, or a model learns
    that disguise itself is offensive. A text without words stays as it is.
    """
    rng = random.Random(seed)
    has_spans = "spans" in examples.columns
    old_spans = examples["spans"].to_list() if has_spans else [None] * examples.height
    texts, new_spans = [], []
    for text, spans in zip(examples["text"], old_spans, strict=True):
        edits = _choose_edits(text, spans or [], rng)
        texts.append(_apply(text, edits))
        new_spans.append(spans and [_move(start, end, edits) for start, end in spans])
    disguised = examples.with_columns(original="text", text=pl.Series(texts, dtype=pl.String))
    if not has_spans:
        return disguised
    return disguised.with_columns(spans=pl.Series(new_spans, dtype=SPANS))


def _choose_edits(text: str, spans: Spans, rng: random.Random) -> list[Edit]:
    words = list(_WORD.finditer(text))
    if not words:
        return []
    aimed = [w for w in words if any(w.start() < end and start < w.end() for start, end in spans)]
    pool = aimed or words
    # People hide the words that carry the meaning: the rude ones, and else the longer ones.
    weights = [50 if _is_rude(word[0]) else min(len(word[0]), 7) - 2 for word in pool]
    chosen = rng.choices(pool, weights, k=rng.randint(1, _MOST_WORDS))
    if rng.random() < _RUN_TOGETHER_SHARE and (edits := _run_together(text, chosen[0], rng)):
        return edits
    for _ in range(_ATTEMPTS):
        [trick] = rng.choices(list(tricks.WEIGHTS), list(tricks.WEIGHTS.values()))
        edits = [Edit(*w.span(), _hide(w[0], trick, rng)) for w in dict.fromkeys(chosen)]
        if edits := [edit for edit in edits if edit.replacement != text[edit.start : edit.end]]:
            return sorted(edits)
    return []


def _run_together(text: str, word: re.Match[str], rng: random.Random) -> list[Edit]:
    reach = rng.randint(2, 16)
    gaps = _GAP.finditer(text, max(0, word.start() - reach), word.end() + reach)
    joiner = rng.choice(("", "", "", "", "_", ".", "-"))
    return [Edit(*gap.span(), joiner) for gap in gaps]


def _hide(word: str, trick: tricks.Trick, rng: random.Random) -> str:
    if _is_rude(word):
        is_blanked = trick is tricks.starred and rng.random() < 0.5
        return tricks.blanked(word, rng) if is_blanked else trick(word, rng)
    hidden = trick(word, rng)
    # "shirt" less its r, "sh*t" for "shot" or "cl ass" would make a harmless label wrong.
    return word if any(map(_is_rude, re.split("[ ._-]", hidden))) else hidden


@cache
def _rude_spellings() -> frozenset[str]:
    words = slots()["rude_word"]
    starred = (word[:at] + "*" + word[at + 1 :] for word in words for at in range(len(word)))
    return frozenset((*words, *starred))


def _is_rude(word: str) -> bool:
    return re.sub("[#%]", "*", word.lower()) in _rude_spellings()


def _apply(text: str, edits: list[Edit]) -> str:
    for start, end, replacement in reversed(edits):
        text = text[:start] + replacement + text[end:]
    return text


def _move(start: int, end: int, edits: list[Edit]) -> list[int]:
    """A span's place after the edits; it grows to cover any edited word that it cuts."""
    for edit in reversed(edits):
        growth = len(edit.replacement) - (edit.end - edit.start)
        if edit.end <= start:
            start, end = start + growth, end + growth
        elif edit.start < end:
            start, end = min(start, edit.start), max(end, edit.end) + growth
    return [start, end]
