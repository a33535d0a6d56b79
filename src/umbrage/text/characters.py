"""Single characters: invisible ones, compatibility forms, stacked marks, look-alikes and emoji."""

import re
import unicodedata
from functools import cache, lru_cache

# Accents that any script may carry, as opposed to the vowel signs of one script.
MARKS = "\u0300-\u036f\u0483-\u0489\u1ab0-\u1aff\u1dc0-\u1dff\u20d0-\u20ff\ufe20-\ufe2f"
EMOJI = "\u231a-\u23ff\u2600-\u27bf\u2b05-\u2b55\U0001f300-\U0001faff"
FLAG_LETTERS = "\U0001f1e6-\U0001f1ff"

_REAL_ACCENTS = re.compile(
    "[\u0300-\u0304\u0306-\u030c\u0313\u0314\u031b\u0323\u0326-\u0328\u0342]{1,2}"
)
_MARK = re.compile(f"[{MARKS}]")
_SURROGATE = re.compile("[\ud800-\udfff]")
_MOST_MARKS = 4
_ANY_FLAG = "\U0001f3f3"
_BLANK = re.compile(
    "[\u034f\u115f\u1160\u17b4\u17b5\u180b-\u180f\u3164\ufe00-\ufe0f\uffa0\U0001f3fb-\U0001f3ff\U000e0000-\U000e0fff]"
)
# Their compatibility forms would change a number, or spell Thai, Lao and Korean another way.
_KEPT = re.compile("[²³¹¼-¾⁰⁴-⁹₀-₉⅐-⅟ªºµ\u0e00-\u0eff\u3131-\u318e]")
_JOINERS = "\u200c\u200d"
_ALPHABET = "abcdefghijklmnopqrstuvwxyz"
_PLAIN_FORMS = {
    **dict.fromkeys("‘’‚‛ʼ´′", "'"),
    **dict.fromkeys("“”„‟″", '"'),
    **dict.fromkeys("‐‑‒−", "-"),
    **dict.fromkeys("\u2800™®©", " "),
    **dict.fromkeys("∗⁎✱", "*"),
    **dict(zip("ᴀʙᴄᴅᴇꜰɢʜɪᴊᴋʟᴍɴᴏᴘꞯʀꜱᴛᴜᴠᴡxʏᴢ", _ALPHABET, strict=True)),
    # Letters in brackets, black circles and black squares.
    **{
        chr(first + n): letter
        for first in (0x249C, 0x1F110, 0x1F150, 0x1F170)
        for n, letter in enumerate(_ALPHABET)
    },
    "İ": "i",
}
# The letters that have a plainer form which Unicode does not give them.
_SPECIAL = frozenset([*_PLAIN_FORMS, *"\u115f\u1160"])
_LOOK_ALIKES = {
    "a": "аАαΑɑ", "b": "ВЬьвΒβƅ", "c": "сСϲςƈ¢", "d": "ԁđÐ", "e": "еЕёΕεєЄɛ€", "f": "ƒғϝ",
    "g": "ɡԍց", "h": "һНнΗհħ", "i": "іІїΙιίıɩ¡", "j": "јЈϳ", "k": "кКΚκ", "l": "ӏӀłŁ",
    "m": "МмΜ", "n": "ΝηпոИи", "o": "оОοΟόσօøØ", "p": "рРΡρ", "q": "ԛ", "r": "гЯя",
    "s": "ѕЅʂ§", "t": "ТтΤτ†ŧ", "u": "υսцμµʋ", "v": "νѵ", "w": "ԝԜωшѡ", "x": "хХΧχ",
    "y": "уУүΥγ¥", "z": "Ζ",
}  # fmt: skip
LOOK_ALIKES = "".join(_LOOK_ALIKES.values())
_TO_LATIN = {ord(twin): letter for letter, twins in _LOOK_ALIKES.items() for twin in twins}


def repaired(text: str) -> str:
    """With U+FFFD for half of a cut emoji, which UTF-8 cannot hold. Offsets stay as they were."""
    return text if text.isascii() else _SURROGATE.sub("\ufffd", text)


@lru_cache(maxsize=1 << 14)
def _plain_form(character: str) -> str:
    if character in _PLAIN_FORMS:
        return _PLAIN_FORMS[character]
    category = unicodedata.category(character)
    if category in ("Cc", "Cf") or _BLANK.match(character):
        return " " if character.isspace() else ""
    # Emoji newer than this Python's Unicode tables count as unassigned.
    if category in ("Cs", "Co", "Cn") and not "\U0001f300" <= character <= "\U0001faff":
        return ""
    return character if _KEPT.match(character) else unicodedata.normalize("NFKC", character)


def plain_forms(run: str) -> str:
    """Fold compatibility forms and drop what cannot be seen."""
    if len(run) == 1:
        return _plain_form(run)
    if run.isalpha() and unicodedata.is_normalized("NFKC", run) and _SPECIAL.isdisjoint(run):
        return run
    kept: list[str] = []
    marks = 0
    for before, character in zip(" " + run, run, strict=False):
        # Persian and the Indic scripts spell with joiners.
        spelling = character in _JOINERS and "\u0620" <= before <= "\u0dff"
        form = character if spelling else _plain_form(character)
        if form:
            marks = marks + 1 if unicodedata.category(form[0])[0] == "M" else 0
            if marks <= _MOST_MARKS:
                kept.append(form)
    return unicodedata.normalize("NFC", "".join(kept))


def unstack(cluster: str) -> str:
    """A letter and its marks: keep accents as languages use them, and drop decoration."""
    if _REAL_ACCENTS.fullmatch(cluster, 1) and cluster[0].isalpha():
        composed = unicodedata.normalize("NFC", cluster)
        if not composed[0].isascii():
            return composed
    return _MARK.sub("", cluster)


def to_latin(word: str) -> str:
    """Read look-alike letters as the Latin ones that they resemble."""
    return word.translate(_TO_LATIN)


def without_accents(word: str) -> str:
    return _MARK.sub("", unicodedata.normalize("NFD", word))


@cache
def _emoji_names() -> dict[str, str]:
    from emoji import EMOJI_DATA  # Slow to import, and most texts have no emoji.

    return {
        symbol: " ".join(re.findall(r"[^\W_]+", data["en"].lower()))
        for symbol, data in EMOJI_DATA.items()
        if len(symbol) <= 2
    } | {_ANY_FLAG: "flag"}


def name_emoji(run: str) -> str:
    """The short name of each different emoji in a run, in brackets to set it off from words."""
    names = _emoji_names()
    found = [names[symbol] for symbol in dict.fromkeys(run) if symbol in names]
    return f" [{' '.join(found)}] " if found else run


def read_flags(run: str) -> str:
    """Regional indicators are letters, or a blank flag: no country should sway a verdict."""
    names = _emoji_names()
    pairs = dict.fromkeys(run[at : at + 2] for at in range(0, len(run), 2))
    if all(len(pair) == 2 and pair in names for pair in pairs):
        return _ANY_FLAG
    return "".join(_ALPHABET[ord(symbol) - 0x1F1E6] for symbol in run)
