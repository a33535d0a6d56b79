"""More text for the teacher to label, made from the cleaned text at hand."""

import re
from random import Random

import polars as pl

from umbrage.training.generated import identity_terms

_STAND_INS = {"plural": "people", "singular": "person", "adjective": "local"}


def sentences(texts: pl.Series) -> pl.Series:
    """The sentences of the texts that have several: they show which part of a text offends."""
    found = texts.str.extract_all(r"[^.!?]{12,}[.!?]*")
    return found.filter(found.list.len() > 1).explode().str.strip_chars()


def without_identities(texts: pl.Series) -> pl.Series:
    for form, stand_in in _STAND_INS.items():
        texts = texts.str.replace_all(_pattern(identity_terms()[form]), stand_in)
    return texts


def with_other_identities(texts: pl.Series, random: Random) -> pl.Series:
    """The texts that name a group, naming another: the same words should be judged alike."""
    alike = {term.lower(): terms for terms in identity_terms().values() for term in terms}
    pattern = _pattern(list(alike))
    swap = re.compile(pattern).sub
    naming = texts.filter(texts.str.contains(pattern))
    swapped = [swap(lambda term: random.choice(alike[term[0]]).lower(), text) for text in naming]
    return pl.Series("text", swapped, dtype=pl.String)


def perturbed(texts: pl.Series, random: Random) -> pl.Series:
    """Each text cut short, spliced with its neighbour, or with some words dropped or replaced."""
    split = [text.split() for text in texts]
    results = []
    for words, others in zip(split, split[-1:] + split, strict=False):
        cut, other_cut = random.randint(0, len(words)), random.randint(0, len(others))
        way = random.random()
        if way < 0.25:
            words = max(words[:cut], words[cut:], key=len)
        elif way < 0.55:
            words = words[:cut] + others[other_cut:]
        elif way < 0.75:
            words = [word for word in words if random.random() > 0.15]
        else:
            words = [w if random.random() > 0.15 else random.choice(others or words) for w in words]
        results.append(" ".join(words))
    return pl.Series("text", results, dtype=pl.String)


def _pattern(terms: list[str]) -> str:
    longest_first = sorted({term.lower() for term in terms}, key=lambda term: (-len(term), term))
    return rf"\b(?:{'|'.join(pl.escape_regex(term) for term in longest_first)})\b"
