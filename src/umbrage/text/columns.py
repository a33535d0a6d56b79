"""The normaliser on a Polars column: Python sees only the distinct tokens that may need it."""

from __future__ import annotations

import re
from collections.abc import Iterable
from typing import TYPE_CHECKING

import numpy as np
import polars as pl

from umbrage.text.batches import lengths, merge_repeats
from umbrage.text.rewriting import LONGEST_REMEMBERED, MOST_REMEMBERED, Rule, Step, When
from umbrage.text.rules import BEFORE, FOREIGN_WORD, HINT_BREAKS, ODD, SHORTCUTS, TIDY

if TYPE_CHECKING:
    from umbrage.text.normalise import Normaliser

_ANY_SHORTCUT = "|".join(case.pattern for case in SHORTCUTS)
# Fewer new tokens than this are quicker in Python alone.
_WORTH_SCREENING = 500


def normalise_column(texts: pl.Series, normaliser: Normaliser) -> pl.Series:
    if texts.is_empty():
        return texts
    # BEFORE leaves no line break, so one more token can mark where each text ends.
    lists = (_rewrite(texts, BEFORE) + " \n").str.split(" ")
    tokens = lists.explode()
    rows, places = merge_repeats(tokens.hash().to_numpy())
    cleaned = _clean(tokens.gather(rows), normaliser).append(pl.Series(["\n"]))
    places = places.copy()
    places[lists.list.len().cum_sum().to_numpy() - 1] = len(rows)
    lines = cleaned.rechunk().gather(places).str.join(" ").str.split("\n").explode()
    return _rewrite(lines[:-1].str.strip_chars(" "), normaliser.after_rules).rename(texts.name)


def _clean(distinct: pl.Series, normaliser: Normaliser) -> pl.Series:
    """Each token cleaned, or null, which a join leaves out, where nothing is left of it."""
    lower = distinct.str.to_lowercase()
    hinted = lower.str.replace_all(HINT_BREAKS, "").str.contains_any(normaliser.lexicon.hints)
    odd = distinct.str.contains(ODD)
    easy = odd.arg_true()
    easy = easy.filter(distinct.gather(easy).str.contains(_ANY_SHORTCUT))
    foreign = distinct.str.contains(FOREIGN_WORD).arg_true()
    foreign = foreign.filter(~_is_stretched(lower.gather(foreign)))
    hard = (hinted | odd.scatter(easy, False).scatter(foreign, False)).arg_true()
    lower = _put(lower, easy, _rewrite(distinct.gather(easy), SHORTCUTS).str.to_lowercase())
    lower = _put(lower, hard, _clean_hard(distinct.gather(hard), normaliser))
    return lower.replace("", None)


def _is_stretched(words: pl.Series) -> np.ndarray:
    """Whether a character comes three times in a row, which no Rust pattern can tell."""
    codes = np.frombuffer(words.str.join(" ").item().encode("utf-32-le"), dtype="<u4")
    threes = np.flatnonzero((codes[2:] == codes[1:-1]) & (codes[2:] == codes[:-2]))
    rows = (lengths(words) + 1).cumsum().searchsorted(threes, "right")
    return np.bincount(rows, minlength=len(words)) > 0


def _clean_hard(tokens: pl.Series, normaliser: Normaliser) -> pl.Series:
    known = normaliser.hard_tokens
    cleaned = pl.Series(list(map(known.get, tokens.to_list())), dtype=pl.String)
    rows = cleaned.is_null().arg_true()
    new = tokens.gather(rows)
    if len(new) < _WORTH_SCREENING:
        return _put(cleaned, rows, list(map(normaliser.token, new.to_list())))
    found = _by_token_rules(new, normaliser)
    if len(known) > MOST_REMEMBERED:
        known.clear()
    kept = (new.str.len_bytes() <= LONGEST_REMEMBERED).arg_true().head(MOST_REMEMBERED)
    known.update(zip(new.gather(kept).to_list(), found.gather(kept).to_list(), strict=True))
    return _put(cleaned, rows, found)


def _by_token_rules(tokens: pl.Series, normaliser: Normaliser) -> pl.Series:
    for sign, step, on_hints in normaliser.screened_rules:
        wanted = tokens.str.contains(sign)
        if on_hints:
            wanted |= tokens.str.contains_any(normaliser.lexicon.hints, ascii_case_insensitive=True)
        if len(rows := wanted.arg_true()):
            tokens = _put(tokens, rows, list(map(step.apply, tokens.gather(rows).to_list())))
    return _rewrite(tokens.str.to_lowercase(), TIDY)


def _rewrite(texts: pl.Series, steps: Iterable[Step]) -> pl.Series:
    for step in steps:
        if isinstance(step, Rule) and isinstance(step.replacement, str):
            template = re.sub(r"\\(\d)", r"${\1}", step.replacement)
            texts = texts.str.replace_all(step.pattern, template)
        elif len(rows := texts.str.contains(step.pattern).arg_true()):
            found = texts.gather(rows)
            if isinstance(step, When):
                texts = _put(texts, rows, _rewrite(found, step.rules))
            else:
                texts = _put(texts, rows, list(map(step.apply, found.to_list())))
    return texts


def _put(texts: pl.Series, rows: pl.Series, values: pl.Series | list[str]) -> pl.Series:
    return texts.clone().scatter(rows, pl.Series(values, dtype=pl.String))
