"""Hashtags and stretched words, read with the help of WordSegment's word counts."""

from functools import lru_cache
from itertools import product

import regex

from umbrage.text.thesis.segmenting import segment, word_counts

_HASHTAG = regex.compile(r"#(?=[\d_]*+\p{L})(\w+)")
_HASHTAG_PART = regex.compile(r"\p{Lu}+(?!\p{Ll})|\p{Lu}?[^\W\d_\p{Lu}]+|\d+")
_LETTERS = regex.compile(r"\p{L}+")
_STRETCH = regex.compile(r"(\p{L})\1{2,}")
# A longer run of letters is no phrase.
_LONGEST_PHRASE = 60
_MOST_STRETCHES = 4


def segment_hashtags(text: str) -> str:
    return _HASHTAG.sub(lambda hashtag: f" {_hashtag_words(hashtag[1])} ", text)


def shorten_elongation(text: str) -> str:
    return _unstretch(text, "")


def mark_elongation(text: str) -> str:
    return _unstretch(text, " <elong> ")


@lru_cache(maxsize=2**14)
def _hashtag_words(name: str) -> str:
    """The writer's own capitals and underscores come first; the counts split what is left."""
    words: list[str] = []
    for part in map(str.lower, _HASHTAG_PART.findall(name)):
        phrase = part.isascii() and part.isalpha() and len(part) <= _LONGEST_PHRASE
        words += segment(part) if phrase else [part]
    return " ".join(words)


def _unstretch(text: str, marker: str) -> str:
    def read(word: regex.Match[str]) -> str:
        return _commonest_spelling(word[0]) + marker if _STRETCH.search(word[0]) else word[0]

    return _LETTERS.sub(read, text) if _STRETCH.search(text) else text


def _commonest_spelling(word: str) -> str:
    """Each stretch stands for one letter or two: wayyyy is way, and cooool is cool."""
    parts = _STRETCH.split(word)
    if len(set(word)) == 1:  # www and kkk are not w and k
        return word[:3]
    if len(parts) // 2 > _MOST_STRETCHES:
        return "".join(parts)
    choices = [(part, part * 2) if place % 2 else (part,) for place, part in enumerate(parts)]
    counts = word_counts().unigrams
    # The doubled spelling wins unless it is far rarer: asssss is ass, though "as" is commoner.
    spellings = ["".join(choice) for choice in product(*choices)]
    return max(spellings, key=lambda spelling: counts.get(spelling, 0) * 100 ** len(spelling))
