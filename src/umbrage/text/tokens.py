"""Cutting a cleaned text into the words that networks look up."""

# Unlike `re`, this counts combining marks as letters, which keeps Hindi and Thai words whole.
import regex

_WORD = regex.compile(r"<\w+>|(?<!\S)'s\b|[@#]?\w+(?:['’*]+\w+)*|#+|\S")


def split_words(text: str) -> list[str]:
    """Words and single symbols. A marker (<user>), handle, hashtag, don't or f**k is one word."""
    return _WORD.findall(text)
