"""A text's sentences, with offsets in UTF-16 code units, as JavaScript and Java count."""

import re
from itertools import accumulate, pairwise
from typing import NamedTuple

_ENDING = re.compile(r"""(?<![.!?…])[.!?…]+["'”’)\]]*\s+|[。！？]+\s*|\n\s*""")
_ABBREVIATION = re.compile(r"\b(?:mrs?|ms|dr|prof|vs|e\.g|i\.e)\Z", re.IGNORECASE)


class Sentence(NamedTuple):
    text: str
    begin: int
    end: int


def whole(text: str) -> Sentence:
    return Sentence(text, 0, _units(text))


def sentences(text: str) -> list[Sentence]:
    """Each has the space that follows it, so that together they cover the text."""
    first_word = len(text) - len(text.lstrip())
    cuts = [
        ending.end()
        for ending in _ENDING.finditer(text, first_word)
        if ending.end() < len(text) and not _is_abbreviation(text, ending)
    ]
    pieces = [text[start:end] for start, end in pairwise([0, *cuts, len(text)])]
    offsets = pairwise(accumulate(map(_units, pieces), initial=0))
    return [Sentence(piece, *place) for piece, place in zip(pieces, offsets, strict=True)]


def _is_abbreviation(text: str, ending: re.Match[str]) -> bool:
    at = ending.start()
    return ending[0] == ". " and bool(_ABBREVIATION.search(text, max(0, at - 4), at))


def _units(text: str) -> int:
    return len(text.encode("utf-16-le")) // 2
