"""What a disguised word stands for. A word that is not understood is left as it is."""

import re
from collections.abc import Iterator
from itertools import islice, product

from umbrage.text.characters import EMOJI, to_latin, without_accents
from umbrage.text.lexicon import GLUE, LONGEST_WORD, NEVER_LAST, SECOND_PERSON, Lexicon, english

_LEET = str.maketrans("03456789@$+(", "oeasgtbgastc")
_I_OR_L = re.compile("[1!|]")
_MOST_READINGS = 16
_LONGEST_RUN = 120
_VERY_COMMON = 600

_SEPARATORS = re.compile(rf"[-.,_*~`|/\\^·•+={EMOJI}]+")
_MASKS = re.compile(rf"[*#%@$&!?_\-{EMOJI}]")
_SURE_MASKS = re.compile(rf"[*{EMOJI}]|[#%@$&!]{{2}}|--|__")
_TWO_DIGITS = re.compile(r"(\d)(?!\1)\d")
_EDGES = re.compile(rf"([-.,_~`|/\\^·•+=!?&%(#{EMOJI}]*)(.*[^-.,_~`|/\\^·•=!?&({EMOJI}])?(.*)")
_ENDINGS = frozenset({"ss", "ing", "er", "ers", "ed", "hole", "holes"})
_LETTER = re.compile(r"[^\W\d_]")
# From Hebrew to Tai Tham, and from Chinese to Korean, no letter is read as a Latin one.
_NEVER_LATIN = re.compile("[\u0590-\u1aaf\u3000-\ud7ff]")
_INNER_LEET = re.compile(r"[a-z][013457@$!]{1,2}[a-z]")
_QUANTITY = re.compile(r"\$?\d[\d.,]*(?:[a-z]{1,2}|min|sec)|[a-z]\d+|.*\d{4}.*")
_STRETCH = re.compile(r"([^\W\d_])\1{2,}")
_LONG_STRETCH = re.compile(r"([^\W\d_])\1{3,}")
_WORD_PARTS = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+")


def unmask(written: str, lexicon: Lexicon) -> str:
    """Read one run of letters, digits and symbols, keeping the punctuation around it."""
    if written.isalpha():
        return _read_letters(written, lexicon)
    if not _LETTER.search(written) and written != "@$$":
        return written
    if len(written) <= _LONGEST_RUN:
        before, core, after = _EDGES.match(written).groups("")  # type: ignore[union-attr]
        for word, around in ((core, (before, after)), (before[-1:] + core, (before[:-1], after))):
            found = None if word.isalpha() else _read_symbols(word, lexicon)
            # Punctuation in front is a letter only in "(unt" or "!diot", not in "(rap".
            if found and (word == core or found in lexicon.plain):
                return found.join(around)
            if lexicon.knows(word.lower()) or not before:
                break
    return written


def _read_letters(written: str, lexicon: Lexicon) -> str:
    word = written.lower()
    if word in lexicon.targets:
        return lexicon.targets[word]
    if not word.isascii():
        word = _read_look_alikes(written, lexicon)
    if lexicon.knows(word):
        return lexicon.targets.get(word, word)
    if _STRETCH.search(word):
        return _shorten(word, lexicon)
    return _split_abuse(word, lexicon) or word


def _read_look_alikes(written: str, lexicon: Lexicon) -> str:
    word = written.lower()
    if len(word) > _LONGEST_RUN or _NEVER_LATIN.search(word):
        return word
    latin = without_accents(to_latin(written)).lower()
    if not latin.isascii():
        return word
    if latin in lexicon.plain or (_STRETCH.search(latin) and lexicon.unstretch(latin)):
        return latin
    bare = without_accents(word)
    has_latin = any(letter.isascii() or letter in "ѕһԁԛԝ" for letter in bare)
    has_other = any("\u0370" <= letter <= "\u058f" for letter in bare)
    # Symbols such as μs and Δt mix scripts too, but are short and are no words.
    if has_latin and has_other and len(word) > 2:
        mostly_latin = 2 * sum(map(str.isascii, bare)) > len(bare) > 4
        if mostly_latin or lexicon.knows(latin) or _split_abuse(latin, lexicon):
            return latin
    return word


def _shorten(word: str, lexicon: Lexicon) -> str:
    """Undo stretching. Three of a letter may be spelling (Schifffahrt, www, viii); four are not."""
    if len(set(word)) == 1:
        return word[:3]
    if target := lexicon.unstretch(word):
        return target
    ranks = english()
    # Abbreviations and Roman numerals are not stretched: pppoe, wwiii.
    if re.fullmatch(r"([^aeiouy])\1\1[a-z]{2}|[^aeiou]+iii", word) and len(set(word)) < 4:
        return word
    known = [short for short in _shortenings(word) if short in ranks]
    if known and (len(word) > 4 or min(map(ranks.__getitem__, known)) < _VERY_COMMON):
        # "goood" is good, not god; "sooo" has only one reading.
        return min(known, key=lambda short: ranks[short] / 4 ** len(short))
    for short in _shortenings(word):
        if words := _split_abuse(short, lexicon):
            return words
    return _LONG_STRETCH.sub(r"\1\1", word)


def _shortenings(word: str) -> Iterator[str]:
    pieces = _STRETCH.split(word)
    if len(pieces) < LONGEST_WORD:
        choices = [(piece, piece * 2) if at % 2 else (piece,) for at, piece in enumerate(pieces)]
        yield from map("".join, islice(product(*choices), _MOST_READINGS))


def _split_abuse(word: str, lexicon: Lexicon) -> str | None:
    """Take run-together abuse apart, but no name or word that merely contains a rude one."""
    if not 5 <= len(word) <= _LONGEST_RUN or not lexicon.is_hinted(word):
        return None
    words = lexicon.split(word, any_words=False)
    if not words and (len(word) >= 12 or "fuck" in word):
        words = lexicon.split(word, any_words=True)
        if words and "fuck" not in word and (len(words) < 3 or GLUE.isdisjoint(words)):
            return None
    if not words or words[-1] in NEVER_LAST or ("r" in words and "u" not in words):
        return None
    # One letter before a word makes another word: apathetic.
    if len(words) == 2 and len(words[0]) == 1 and words[0] != "u":
        return None
    aimed = not SECOND_PERSON.isdisjoint(words) and any(part in lexicon.targets for part in words)
    return _spell(words, lexicon) if aimed or not lexicon.plain.isdisjoint(words) else None


def _spell(words: list[str], lexicon: Lexicon) -> str:
    return " ".join(lexicon.targets.get(word, word) for word in words)


def _readings(word: str) -> list[str]:
    first, *others = _I_OR_L.split(word.translate(_LEET))
    readings = [first]
    for piece in others:
        readings = [start + one + piece for start in readings for one in "il"][:_MOST_READINGS]
    return readings


def _read_symbols(written: str, lexicon: Lexicon) -> str | None:
    word = (written if written.isascii() else to_latin(written)).lower()
    if word in lexicon.targets:
        return lexicon.targets[word]
    # In capitals, A55 is a road or a phone.
    if _QUANTITY.fullmatch(word) and written not in ("a55", "d13"):
        return _read_leet(word, lexicon) if word[:1] == "0" or word[1:] in ("0", "3") else None
    return (
        _read_leet(word, lexicon) or _read_separated(word, lexicon) or _read_masked(word, lexicon)
    )


def _read_leet(word: str, lexicon: Lexicon) -> str | None:
    readings = _readings(word)
    if not readings[0].isalpha():
        return None
    # A number after a whole word counts something: top5, pig5.
    counted = word[-1].isdigit() and len(word) > 3 and lexicon.knows(word.rstrip("0123456789"))
    if counted:
        return None
    # "idiot!just" lacks a space.
    if "!" in word and all(len(part) > 1 and lexicon.knows(part) for part in word.split("!")):
        return None
    for reading in readings:
        if reading in lexicon.targets:
            return lexicon.targets[reading]
    ranks = english()
    inner = _INNER_LEET.search(word)
    # Two different digits in a row are a number: l10n, f1a75.
    wordlike = not _TWO_DIGITS.search(word)
    for reading in readings:
        if _STRETCH.search(reading) and (target := lexicon.unstretch(reading)):
            return target
        if (
            reading in ranks
            and wordlike
            and (
                (inner and (len(word) > 3 or lexicon.is_common(reading)))
                or (ranks[reading] < _VERY_COMMON and not re.search(r"[5-9(+|]|^\d\d|^[@!]", word))
            )
        ):
            return reading
    return next(filter(None, (_split_abuse(reading, lexicon) for reading in readings)), None)


def _read_separated(word: str, lexicon: Lexicon) -> str | None:
    pieces = [piece for piece in _SEPARATORS.split(word) if piece]
    if len(pieces) < 2:
        return None
    joined = "".join(pieces)
    if len(joined) == len(pieces):
        found = join_letters(joined, lexicon)
        return found if found in lexicon.targets or len(set(word[1::2])) == 1 else None
    if all(map(lexicon.is_common, pieces)) or _QUANTITY.fullmatch(joined):
        return None
    for reading in filter(lexicon.targets.__contains__, _readings(joined)):
        # An ambiguous word could be chance (di-e, a.ss) unless markup or many cuts show intent.
        if reading in lexicon.plain or len(pieces) > 2 or not re.search(r"[-.,_/+=]", word):
            return lexicon.targets[reading]
    return None


def _read_masked(word: str, lexicon: Lexicon) -> str | None:
    if not _MASKS.search(word):
        return None
    bare = word.strip("*")
    if bare in _ENDINGS and word.endswith(bare):
        return lexicon.fill(word)
    emphasis = word[0] == word[-1] == "*" or word.startswith("**") or bare in lexicon.plain
    if emphasis or (len(bare) > 2 and lexicon.knows(bare) and len(word) - len(bare) < 3):
        found = bare != word and not bare.isalpha() and bare and _read_symbols(bare, lexicon)
        return found or None
    # These also join words and numbers, so they count as masks only inside a plain rude word.
    doubtful = not _SURE_MASKS.search(word)
    if len(word) < 3 + doubtful or word[0] in "@$#":
        return None
    for reading in dict.fromkeys([*_readings(word), word]):
        masked = _MASKS.sub("*", reading)
        if "*" in masked and (masked[0] != "*" or len(bare) > 2):
            target = lexicon.fill(masked)
            if target and (
                not doubtful or (target in lexicon.plain and _masks_vowel(masked, target))
            ):
                return target
    # The number of stars is often not the number of letters: f***k, f*ing.
    if not doubtful and re.fullmatch(r"[a-z]+\*+[a-z]+", word):
        for stars in range(1, 5):
            target = lexicon.fill(re.sub(r"\*+", "*" * stars, word))
            if target and (len(word) > 5 or (target in lexicon.plain and len(word) > 3)):
                return target
    return None


def _masks_vowel(masked: str, target: str) -> bool:
    return all(
        letter in "aeiou" for mask, letter in zip(masked, target, strict=True) if mask == "*"
    )


def join_letters(letters: str, lexicon: Lexicon) -> str | None:
    """The words spelt by letters that were written apart."""
    if len(letters) < 3 or 2 * sum(map(str.isdigit, letters)) > len(letters):
        return None
    if len(letters) <= _LONGEST_RUN:
        if "*" in letters:
            return lexicon.fill(letters)
        for reading in _readings(letters):
            if lexicon.knows(reading) and (reading == letters or reading in lexicon.targets):
                return lexicon.targets.get(reading, reading)
            if len(reading) > 3 and (target := lexicon.unstretch(reading)):
                return target
    reading = _readings(letters)[0]
    words = lexicon.split(reading, any_words=True) if len(letters) > 3 else None
    if words and (reading == letters or any(word in lexicon.targets for word in words)):
        return _spell(words, lexicon)
    return letters if len(letters) > 4 and letters.isalpha() else None


def split_hashtag(word: str, lexicon: Lexicon) -> str:
    """Take apart a long hashtag that has no capitals to go by, if it is made of likely words."""
    letters = word.lower()
    if not 8 < len(letters) <= _LONGEST_RUN or lexicon.knows(letters):
        return word
    words = lexicon.split(letters, any_words=True)
    if not words or len(letters) < 2.5 * len(words):
        return word
    # A rude word beside an unlikely one is a name: #penistone, #dumbarton.
    others = [part for part in words if part not in lexicon.targets]
    unlikely = any(english()[part] > _VERY_COMMON for part in others) or words[-1] in NEVER_LAST
    is_name = len(letters) < 11 and len(others) < len(words) and unlikely
    return word if is_name else " ".join(words)


def split_name(name: str) -> list[str]:
    """The parts of a hashtag or handle, by its capitals, digits and underscores."""
    return _WORD_PARTS.findall(name) if name.isascii() else name.replace("_", " ").split()
