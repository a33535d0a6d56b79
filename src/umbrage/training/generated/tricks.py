"""Ways to write one word so that a word list misses it and a reader does not."""

import random
import re
from collections.abc import Callable

Trick = Callable[[str, random.Random], str]

_LEET = {
    "a": "4@",
    "b": "8",
    "e": "3",
    "g": "96",
    "i": "1!",
    "l": "1|",
    "o": "0",
    "s": "5$",
    "t": "7+",
    "u": "v",
}
_LOOK_ALIKES = {
    "a": "аαáàä",
    "c": "сçϲ",
    "d": "ԁ",
    "e": "еéëè",
    "h": "һ",
    "i": "іíïıι",
    "k": "кκ",
    "n": "ñп",
    "o": "оοöóø",
    "p": "рρ",
    "s": "ѕšś",
    "t": "тτ",
    "u": "υüúù",
    "x": "х",
    "y": "уý",
}
# Where "a" is in Unicode's wide, circled, bold, script, sans-serif and typewriter alphabets.
_ALPHABETS = (0xFF41, 0x24D0, 0x1D41A, 0x1D4EA, 0x1D5EE, 0x1D68A)
_INVISIBLE = "\u200b\u200c\u200d\u2060\ufeff\u00ad"
_MARKUP = (
    ("**", "**"),
    ("*", "*"),
    ("__", "__"),
    ("_", "_"),
    ("~~", "~~"),
    ("||", "||"),
    ("`", "`"),
    ("<b>", "</b>"),
    ("<i>", "</i>"),
    ("[b]", "[/b]"),
)
_SOUNDS = (
    ("ck", "k"),
    ("ck", "q"),
    ("ck", "cc"),
    ("ck", "kk"),
    ("^f", "ph"),
    ("ph", "f"),
    ("c(?=[aour])", "k"),
    ("ss", "zz"),
    ("s$", "z"),
    ("er$", "a"),
    ("er$", "ur"),
    ("ing$", "in"),
    ("ing$", "en"),
    ("(?<=[^aeiou])i(?=[^aeiou])", "y"),
    ("(?<=[^aeiou])i(?=[^aeiou])", "ee"),
    ("(?<=[^aeiouq])u(?=[^aeiou])", "oo"),
    ("tch", "ch"),
    ("^wh", "w"),
    ("mb", "m"),
    ("y$", "ie"),
    (r"([b-df-hj-np-t])\1", r"\1"),
)


def spaced(word: str, rng: random.Random) -> str:
    return " ".join(word)


def dotted(word: str, rng: random.Random) -> str:
    return rng.choice((".", ".", ".", "-", "-", "_", "/", "*", ". ", "·", ",")).join(word)


def broken(word: str, rng: random.Random) -> str:
    cut = rng.randrange(1, len(word))
    return word[:cut] + rng.choice(" .-_") + word[cut:]


def leet(word: str, rng: random.Random) -> str:
    return _substitute(word, _LEET, rng)


def look_alike(word: str, rng: random.Random) -> str:
    return _substitute(word, _LOOK_ALIKES, rng)


def fancy(word: str, rng: random.Random) -> str:
    shift = rng.choice(_ALPHABETS) - ord("a")
    return re.sub("[a-z]", lambda letter: chr(ord(letter[0]) + shift), word.lower())


def starred(word: str, rng: random.Random) -> str:
    at = _vowel_or_inner(word, rng)
    return word[:at] + rng.choice("****#%") + word[at + 1 :]


def blanked(word: str, rng: random.Random) -> str:
    """Hides so much that only a well-known swear word stays legible."""
    hidden = rng.randint(2, max(2, min(3, len(word) - 1)))
    return word[0] + "*" * hidden + word[1 + hidden :]


def stretched(word: str, rng: random.Random) -> str:
    at = rng.choice((_vowel_or_inner(word, rng), rng.randrange(len(word)), len(word) - 1))
    return word[:at] + word[at] * rng.randint(2, 7) + word[at:]


def swapped(word: str, rng: random.Random) -> str:
    if len(word) < 4:
        return word
    at = rng.randrange(1, len(word) - 2)
    return word[:at] + word[at + 1] + word[at] + word[at + 2 :]


def dropped(word: str, rng: random.Random) -> str:
    if len(word) < 4:
        return word
    at = _vowel_or_inner(word, rng)
    return word[:at] + word[at + 1 :]


def phonetic(word: str, rng: random.Random) -> str:
    spellings = [re.sub(sound, spelling, word, count=1) for sound, spelling in _SOUNDS]
    return rng.choice([spelling for spelling in spellings if spelling != word] or [word])


def invisible(word: str, rng: random.Random) -> str:
    cut, mark = rng.randrange(1, len(word)), rng.choice(_INVISIBLE)
    return mark.join(word) if rng.random() < 0.4 else word[:cut] + mark + word[cut:]


def marked_up(word: str, rng: random.Random) -> str:
    start = rng.randrange(1, len(word))
    end = rng.randint(start + 1, len(word))
    opening, closing = rng.choice(_MARKUP)
    return word[:start] + opening + word[start:end] + closing + word[end:]


def _vowel_or_inner(word: str, rng: random.Random) -> int:
    inner = range(1, len(word) - 1)
    return rng.choice([at for at in inner if word[at].lower() in "aeiou"] or inner)


def _substitute(word: str, table: dict[str, str], rng: random.Random) -> str:
    letters = list(word)
    places = [at for at, letter in enumerate(letters) if letter.lower() in table]
    for at in rng.sample(places, rng.randint(1, len(places))) if places else ():
        letters[at] = rng.choice(table[letters[at].lower()])
    return "".join(letters)


# A normaliser can undo some tricks exactly; those it cannot undo get more of the examples.
WEIGHTS: dict[Trick, int] = {
    spaced: 3,
    dotted: 2,
    broken: 2,
    leet: 4,
    look_alike: 1,
    fancy: 1,
    starred: 3,
    stretched: 2,
    swapped: 2,
    dropped: 2,
    phonetic: 3,
    invisible: 1,
    marked_up: 1,
}
