"""The normaliser on a Polars column: Python sees only the distinct tokens that may need it."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

import polars as pl

from umbrage.text.rules import BEFORE, ODD_TOKEN, Rule

if TYPE_CHECKING:
    from umbrage.text.normalise import Normaliser


def normalise_column(texts: pl.Series, normaliser: Normaliser) -> pl.Series:
    if texts.is_empty():
        return texts
    tokens = _apply(texts, BEFORE).str.split(" ")
    distinct = tokens.explode().unique()
    cleaned = distinct.str.to_lowercase()
    odd = distinct.str.contains(ODD_TOKEN) | cleaned.str.contains_any(normaliser.lexicon.hints)
    rewritten = [normaliser.token(token) for token in distinct.filter(odd).to_list()]
    cleaned = cleaned.scatter(odd.arg_true(), pl.Series(rewritten, dtype=pl.String))
    swap = pl.element().replace_strict(distinct, cleaned.replace("", None))
    return _apply(tokens.list.eval(swap).list.join(" "), normaliser.after_rules)


def _apply(texts: pl.Series, rules: Sequence[Rule]) -> pl.Series:
    for rule in rules:
        if isinstance(rule.replacement, str):
            texts = texts.str.replace_all(rule.pattern, rule.replacement)
        elif len(rows := texts.str.contains(rule.pattern).arg_true()):
            rewritten = [rule.apply(text) for text in texts.gather(rows).to_list()]
            texts = texts.clone().scatter(rows, pl.Series(rewritten))
    return texts
