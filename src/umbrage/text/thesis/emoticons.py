"""Faces made of keyboard characters, under the names that the GloVe-Twitter vectors have."""

import re

_EYES, _NOSE = "[:;=]", "['^-]?"
# Marker: its pattern, and the words for a model that has no such marker.
_FACES = {
    "smile": (rf"{_EYES}{_NOSE}(?:[)\]]+|D+)|(?<!\S)\(+{_NOSE}[:;]|\^_*\^", "smile"),
    "lolface": (rf"{_EYES}{_NOSE}[pP]+|\b[xX]D+", "laughing face"),
    "sadface": (rf"{_EYES}{_NOSE}[(\[]+|(?<!\S)\)+{_NOSE}:|\bT_T|;_;", "sad face"),
    "neutralface": (rf"{_EYES}{_NOSE}[/|\\]+|-_+-", "neutral face"),
    "heart": ("<3+", "heart"),
}
EMOTICON = re.compile(
    "(?:" + "|".join(f"(?P<{name}>{face})" for name, (face, _) in _FACES.items()) + r")(?![\w/])"
)


def mark_emoticons(text: str) -> str:
    return EMOTICON.sub(lambda face: f" <{face.lastgroup}> ", text)


def describe_emoticons(text: str) -> str:
    return EMOTICON.sub(lambda face: f" {_FACES[str(face.lastgroup)][1]} ", text)


def remove_emoticons(text: str) -> str:
    return EMOTICON.sub(" ", text)
