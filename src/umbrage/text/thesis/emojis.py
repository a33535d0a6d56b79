"""Finding emoji, without their skin tones."""

from collections.abc import Callable, Iterator

import emoji
import regex

_SKIN_TONE = regex.compile("[\U0001f3fb-\U0001f3ff]")
_INVISIBLE = regex.compile("[\u200d\ufe0e\ufe0f]")
_NOT_WORDS = regex.compile(r"[\W_]+")
_JOINER = "\u200d"
# A cut is made within the group. The rest shows whether an emoji goes on past its end.
_MANY_JOINERS = regex.compile("((?:[^\u200d]*+\u200d){56})(?:[^\u200d]*+\u200d){8}")
_EMOJI_STYLE = "\ufe0f"


def name_emoji(text: str) -> str:
    return _replace(text, lambda _, about: f" {_NOT_WORDS.sub(' ', about['en']).lower()} ")


def remove_emoji(text: str) -> str:
    return _replace(text, lambda *_: " ")


def find_emoji(text: str) -> list[str]:
    """Each emoji in one spelling. A flag or a family counts as one."""
    if text.isascii():
        return []
    found = (match["emoji"] for piece in _pieces(text) for match in emoji.emoji_list(piece))
    bare = (one.rstrip(_EMOJI_STYLE) for one in found)
    return [one + _EMOJI_STYLE * emoji.is_emoji(one + _EMOJI_STYLE) for one in bare]


def _replace(text: str, replacement: Callable[[str, dict[str, str]], str]) -> str:
    if text.isascii():
        return text
    return _INVISIBLE.sub("", "".join(emoji.replace_emoji(p, replacement) for p in _pieces(text)))


def _pieces(text: str) -> Iterator[str]:
    """The text cut between emoji, since the library's time grows with the square of its joiners."""
    text, start = _SKIN_TONE.sub("", text), 0
    while ahead := _MANY_JOINERS.match(text, start):
        cuts = {at + 1 for at, mark in enumerate(ahead[1]) if mark == _JOINER}
        for match in emoji.emoji_list(ahead[0]):
            cuts.difference_update(range(match["match_start"], match["match_end"]))
            cuts.add(match["match_start"])
        cut = max(at for at in cuts if at <= len(ahead[1]))
        yield ahead[0][:cut]
        start += cut
    yield text[start:]
