"""Cutting a long text into overlapping windows, and a window into sentences."""

import re

from umbrage.results import Span

# At least a few words each, which also bounds their number.
_SENTENCE = re.compile(r"\S.{0,11}.*?(?:[.!?](?= )|$)", re.DOTALL)


def windows(text: str, size: int, overlap: int) -> list[Span]:
    """Windows of at most `size` characters that cover the text, cut at spaces where it has any.

    Any run of whole words up to `overlap` characters long lies whole in one of them.
    """
    slack = (size - overlap) // 4
    found = []
    start = 0
    while start + size < len(text):
        end = _cut_before(text, start + size, slack)
        found.append(Span(start, end))
        start = _cut_before(text, end - overlap, slack)
    # The last window is a full one too: a scrap out of context is judged badly.
    space = text.find(" ", max(0, len(text) - size), start)
    return [*found, Span(start if space < 0 else space, len(text))]


def window_texts(text: str, size: int, overlap: int) -> list[str]:
    return [text[start:end] for start, end in windows(text, size, overlap)]


def sentences(text: str) -> list[str]:
    return _SENTENCE.findall(text) or [text]


def _cut_before(text: str, position: int, slack: int) -> int:
    space = text.rfind(" ", position - slack, position + 1)
    return position if space < 0 else space
