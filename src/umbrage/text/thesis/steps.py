"""The small cleaning steps. A step may leave spare spaces, which are removed at the end."""

import html
from collections.abc import Callable
from functools import partial

import regex

from umbrage.text.tokens import split_words

# OLID writes every handle as @USER and every link as URL.
_HANDLE = regex.compile(r"(?<!\w)@\w+|@USER")
_LINK = regex.compile(r"(?i:https?://|\bwww\.(?=\w)|\bpic\.twitter\.com/)\S*|\bURL\b")
_SURROGATE = regex.compile("[\ud800-\udfff]")
_ENTITY = regex.compile(r"&#?\w{1,8};")
_NUMBER = regex.compile(r"(?<!\w)(?>\d+(?:[.,:]\d+)*)(\w*)")
_CAPITALS = regex.compile(r"(?<![\w'*])\p{Lu}(?:['*]*+\p{Lu})++(?!\w)")
_REPEATED = regex.compile(r"([!?.])[!?.]+|([^\w\s<>*]|_)\2+")
_POSSESSIVE = regex.compile(r"(?<=\w)'s\b")
_INSIDE_NUMBER = regex.compile(r"(?<=\d)[.,](?=\d)")
_PUNCTUATION = regex.compile(r"[\W_]+")
_DIGITS = regex.compile(r"\d{2,}")


def plain_characters(text: str) -> str:
    text = _ENTITY.sub(lambda entity: html.unescape(entity[0]), _SURROGATE.sub(" ", text))
    return text.replace("’", "'").replace("‘", "'").replace("…", "...")


def handles_and_links(handle: str, link: str) -> Callable[[str], str]:
    return lambda text: _HANDLE.sub(f" {handle} ", _LINK.sub(f" {link} ", text))


def mark_numbers(text: str) -> str:
    """Digits that belong to a word (2nd, b4) stay."""
    return _NUMBER.sub(lambda number: number[0] if number[1] else " <number> ", text)


def mask_digits(text: str) -> str:
    """The Google News vectors have the digits 0 to 9, and then ##, ### and so on."""
    return _DIGITS.sub(lambda digits: "#" * len(digits[0]), text)


def mark_capitals(text: str) -> str:
    return _CAPITALS.sub(r"\g<0> <allcaps> ", text)


def repeated_punctuation(marker: str) -> Callable[[str], str]:
    return partial(_REPEATED.sub, lambda run: f"{run[0][0]} {marker} ")


def remove_punctuation(text: str) -> str:
    return _PUNCTUATION.sub(" ", _INSIDE_NUMBER.sub("", _POSSESSIVE.sub("", text)))


def separate_words(text: str) -> str:
    return " ".join(split_words(_POSSESSIVE.sub(" 's", text)))


def remove_stop_words(text: str) -> str:
    # Only this profile pays for the import.
    from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

    return " ".join(word for word in text.split() if word not in ENGLISH_STOP_WORDS)
