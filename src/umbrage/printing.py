"""Printing that keeps users' text from acting on the terminal."""

import re
import sys

# Control characters start escape sequences; the bidirectional ones reorder what is shown.
_ACTIVE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str) -> str:
    """The text at the same length, with nothing in it that a terminal would obey."""
    return _ACTIVE.sub("\ufffd", text)


def say(message: str) -> None:
    """Tell the person at the terminal, leaving standard output to the results."""
    print(printable(message), file=sys.stderr)
