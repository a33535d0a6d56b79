"""The normaliser on a Polars column: Python sees only the distinct tokens that may need it."""

from __future__ import annotations

import re
from collections.abc import Iterable
from typing import TYPE_CHECKING

import polars as pl

from umbrage.text.rewriting import Rule, Step, When
from umbrage.text.rules import BEFORE, HINT_BREAKS, ODD, SHORTCUTS

if TYPE_CHECKING:
    from umbrage.text.normalise import Normaliser


def normalise_column(texts: pl.Series, normaliser: Normaliser) -> pl.Series:
    if texts.is_empty():
        return texts
    # As categories, the tokens are hashed once and looked up by number from then on.
    categories = pl.List(pl.Categorical(pl.Categories.random()))
    tokens = _rewrite(texts, BEFORE).str.split(" ").cast(categories)
    distinct = tokens.explode().unique()
    # A join leaves out nulls, and so the gaps of tokens that were cleaned away.
    cleaned = _clean_tokens(distinct.cast(pl.String), normaliser).replace("", None)
    looked_up = pl.element().to_physical().replace_strict(distinct.to_physical(), cleaned)
    return _rewrite(tokens.list.eval(looked_up).list.join(" "), normaliser.after_rules)


def _clean_tokens(tokens: pl.Series, normaliser: Normaliser) -> pl.Series:
    bare = tokens.str.to_lowercase().str.replace_all(HINT_BREAKS, "")
    hinted = bare.str.contains_any(normaliser.lexicon.hints)
    odd = tokens.str.contains(ODD)
    rows = odd.arg_true()
    has_shortcut = tokens.gather(rows).str.contains("|".join(case.pattern for case in SHORTCUTS))
    easy = rows.filter(has_shortcut)
    hard = (hinted | odd.scatter(easy, False)).arg_true()
    cleaned = _put(tokens, easy, _rewrite(tokens.gather(easy), SHORTCUTS)).str.to_lowercase()
    return _put(cleaned, hard, list(map(normaliser.token, tokens.gather(hard).to_list())))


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
