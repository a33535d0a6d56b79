"""Ordinary text of each kind, and text that is built to be slow."""

import random
import string
from collections.abc import Callable, Iterator
from itertools import cycle

import corpora
import polars as pl

_EMOJI = [*map(chr, range(0x1F600, 0x1F650)), "👍🏽", "❤️", "🇬🇧", "👨‍👩‍👧", "🏳️‍🌈", "🤡", "🖕"]
# The first and last letter of each: Cyrillic, Greek, Arabic, Devanagari, Hangul and Han.
_SCRIPTS = ("ая", "αω", "بغ", "कह", "가깋", "一凿")


def _with_emoji(texts: pl.Series) -> Iterator[str]:
    chance = random.Random(0)
    for text in cycle(texts):
        runs = ("".join(chance.choices(_EMOJI, k=chance.choice((0, 0, 1, 3)))) for _ in text)
        yield " ".join(map(str.__add__, text.split(), runs))


def _in_other_scripts(texts: pl.Series) -> Iterator[str]:
    """English, letter for letter, so that words are as long and as frequent as real ones."""
    letters = ([*range(ord(first), ord(last) + 1)] * 2 for first, last in _SCRIPTS)
    tables = [dict(zip(string.ascii_lowercase.encode(), run, strict=False)) for run in letters]
    return (text.lower().translate(table) for text, table in zip(cycle(texts), cycle(tables)))


def ordinary() -> dict[str, Iterator[str]]:
    """Endless texts of each kind."""
    comments = corpora.distinct("civil_comments", "toxic_spans", "wikipedia_context")
    chat, everyday = corpora.distinct("ubuntu_irc"), corpora.distinct("goemotions")
    return {
        "Short chat": cycle(chat.filter(chat.str.len_chars() <= 60)),
        "Tweets": cycle(corpora.tweets()),
        "Long comments": cycle(comments.filter(comments.str.len_chars() >= 500)),
        "Emoji": _with_emoji(everyday),
        "Non-Latin": _in_other_scripts(everyday),
    }


def _repeated(piece: str, start: str = "") -> Callable[[int], str]:
    return lambda length: start + piece * (length // len(piece))


def _drawn(pieces: str | list[str], start: str = "") -> Callable[[int], str]:
    """Unlike a repeated piece, these leave nothing to collapse or remember."""
    chance = random.Random(0)
    return lambda length: start + "".join(chance.choices(pieces, k=length))[:length]


SLOW = {
    "One character": _repeated("a"),
    "One word": _drawn(string.ascii_lowercase),
    "One hashtag": _drawn(["you", "Are", "so", "very", "wrong", "About", "this"], start="#"),
    "Combining marks": _drawn([*map(chr, range(0x300, 0x370))], start="e"),
    "Spaced letters": _drawn([f"{letter} " for letter in string.ascii_lowercase]),
    "Dotted letters": _drawn([f"{letter}." for letter in string.ascii_lowercase]),
    "Leet words": _drawn(string.ascii_lowercase + "013457$@*!    "),
    "Punctuation": _drawn(string.punctuation),
    "Emoji": _drawn(_EMOJI),
    "White space": _drawn(" \t\n\u00a0\u200b", start="a"),
    "Open markup": _repeated("<a b=c &amp;[x]("),
    "Handles": _repeated("@a"),
    "Insults": _drawn(["you idiot ", "stupid moron ", "shut up "]),
}
