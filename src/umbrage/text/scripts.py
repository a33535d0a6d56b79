"""Writing systems other than the Latin alphabet, and the languages that use each."""

import re
from functools import cache
from typing import NamedTuple


class Script(NamedTuple):
    letters: str
    # The commonest language first.
    languages: tuple[str, ...]
    # How many Latin letters one of its characters is worth.
    density: int = 1


SCRIPTS = (
    Script("\u0370-\u03ff\u1f00-\u1fff", ("el",)),
    Script("\u0400-\u052f", ("ru", "uk", "bg", "mk", "sr", "be", "kk", "ky", "mn", "tg")),
    Script("\u0531-\u0587", ("hy",)),
    Script("\u05d0-\u05f2", ("he", "yi")),
    Script("\u0620-\u06ff\u0750-\u077f", ("ar", "fa", "ur", "ps", "ku", "sd", "ug")),
    Script("\u0780-\u07b1", ("dv",)),
    Script("\u0900-\u097f", ("hi", "mr", "ne")),
    Script("\u0980-\u09ff", ("bn", "as")),
    Script("\u0a00-\u0a7f", ("pa",)),
    Script("\u0a80-\u0aff", ("gu",)),
    Script("\u0b00-\u0b7f", ("or",)),
    Script("\u0b80-\u0bff", ("ta",)),
    Script("\u0c00-\u0c7f", ("te",)),
    Script("\u0c80-\u0cff", ("kn",)),
    Script("\u0d00-\u0d7f", ("ml",)),
    Script("\u0d80-\u0dff", ("si",)),
    Script("\u0e00-\u0e7f", ("th",)),
    Script("\u0e80-\u0eff", ("lo",)),
    Script("\u0f00-\u0fff", ("bo", "dz")),
    Script("\u1000-\u109f", ("my",)),
    Script("\u10a0-\u10ff", ("ka",)),
    Script("\u1200-\u137f", ("am", "ti"), 2),
    Script("\u1780-\u17ff", ("km",)),
    Script("\uac00-\ud7a3", ("ko",), 2),
    Script("\u3041-\u30fa\u30fc\u3400-\u9fff", ("zh", "ja"), 3),
)
ANY_SCRIPT = f"[{''.join(script.letters for script in SCRIPTS)}]"
KANA = re.compile("[\u3041-\u30fa]")

_ANY = re.compile(ANY_SCRIPT)
# A lone character is a symbol or a part of a face: π, ¯\_(ツ)_/¯, ಠ_ಠ.
_WORDS = [re.compile(f"[{script.letters}]{{2,}}") for script in SCRIPTS]
_LATIN = re.compile("[a-z]")
_LEAST_LETTERS = 4


@cache
def _script_of(letter: str) -> int:
    return next(at for at, words in enumerate(_WORDS) if words.match(letter * 2))


def main_script(text: str) -> Script | None:
    """The script that most of the text is in, unless that is Latin."""
    used = set(map(_script_of, set(_ANY.findall(text))))
    if not used:
        return None
    written = {SCRIPTS[at]: "".join(_WORDS[at].findall(text)) for at in sorted(used)}
    script = max(written, key=lambda script: len(written[script]) * script.density)
    varied = len(set(written[script])) * script.density >= _LEAST_LETTERS
    outweighs = len(written[script]) * script.density >= 0.7 * len(_LATIN.findall(text))
    return script if varied and outweighs else None
