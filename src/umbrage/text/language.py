"""Which language a normalised text is in, by its script and its common words.

Only words that are far commoner in one language than in English count as evidence, so names,
slang, disguises and technical terms count for nothing, and such text stays judged.
"""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cache
from itertools import groupby
from typing import TYPE_CHECKING

import numpy as np

from umbrage.text.batches import as_list, lengths, select
from umbrage.text.characters import without_accents
from umbrage.text.lexicon import DATA, GLUE, english
from umbrage.text.normalise import standard
from umbrage.text.rules import HANDLE, LINK
from umbrage.text.scripts import ANY_SCRIPT, KANA, SCRIPTS, main_script

if TYPE_CHECKING:
    import polars as pl

    from umbrage.text.batches import Texts

Votes = tuple[tuple[str, int], ...]

# Polars runs these two patterns too, so they keep to what Rust and Python read alike.
_SURELY_ENGLISH = re.compile(
    "(?:^| )(?:the|and|you|your|you're|that|that's|this|are|they|she|have|not|what|it|it's|i'm"
    "|don't|can't|about|from|his|him|who|just|would|how|why|there|their|them|when|if|should"
    "|because|people|were|been|our|know|think|than|only|these|those|does|did|get|out|is a|to be"
    "|he is|he's|she's|with a|for a|of a)(?:[ ,.!?]|$)"
)
_WORD = re.compile("[a-zß-öø-ɏ\u1e00-\u1eff]+")
# Handles, links, emoji names, paths and addresses are in no language.
_NO_LANGUAGE = re.compile(
    rf"{HANDLE}|{LINK}|\[[a-z ]*\]"
    r"|(?<![^ ])(?=[^ ]*(?:[/_=@\\][a-z]|\.[a-z]+\.[a-z]))[!-~]+(?![^ ])"
)

_TWO_ACCENTS = "[ß-ɏ\u1e00-\u1eff](?s:.*)[ß-ɏ\u1e00-\u1eff]"
_NOT_ENGLISH = "und"

# A word's weight is how many powers of ten commoner it is in one language than in English.
_LEAST_LISTED = 4
_LEAST_TOTAL = 6
_CLEAR_LEAD = 1.5
_LEAST_WORDS = 3
_CHARACTERS_PER_SURE_WORD = 100
_CLOSE_ENOUGH = 0.7
# Rude in English, but also words of other languages: Swedish "slut" is "end".
_SHARED_ABUSE = re.compile("slut|retard|idiot|stupid$|moron|bastard|cretin|imbecil|dildo|pa?edo")
# Languages that the word tables cannot tell from one that they hold.
_READ_AS = {"nb": "no", "nn": "no", "ms": "id", "sr": "hr", "bs": "hr", "gl": "pt", "az": "tr"}


@cache
def _evidence() -> dict[str, Votes]:
    """For each word, the languages that it speaks for, and how strongly."""
    table: dict[str, Votes] = {}
    for name in ("languages.txt", "more_languages.txt"):
        for line in (DATA / name).read_text(encoding="utf-8").splitlines():
            if not line.startswith("#"):
                language, weight, *words = line.split()
                vote = ((language, int(weight)),)
                for word in words:
                    table[word] = table.get(word, ()) + vote
    return table


@cache
def _known_languages() -> frozenset[str]:
    by_words = {language for votes in _evidence().values() for language, _ in votes}
    return frozenset(by_words.union(*(script.languages for script in SCRIPTS)))


def _prose(text: str) -> str:
    return _NO_LANGUAGE.sub(" ", text)


def _votes(words: Iterable[str]) -> dict[str, list[int]]:
    """For each language, the weights of the words that speak for it."""
    evidence = _evidence()
    votes = defaultdict(list)
    for word in words:
        for language, weight in evidence.get(word, ()):
            votes[language].append(weight)
    return votes


def _is_english(word: str) -> bool:
    return (word if word.isascii() else without_accents(word)) in english()


def _clear_languages(text: str) -> tuple[str, ...]:
    """The languages that the text may be in, the likeliest first; none when that is not clear."""
    prose = _prose(text)
    if script := main_script(prose):
        return script.languages
    words = dict.fromkeys(_WORD.findall(prose))
    if len(words) < _LEAST_WORDS:
        return ()
    votes = _votes(words)
    scores = {language: sum(weights) for language, weights in votes.items()}
    english_score = scores.pop("en", 0)
    ranked = sorted(scores, key=scores.__getitem__, reverse=True)
    score, witnesses = (scores[ranked[0]], len(votes[ranked[0]])) if ranked else (0, 0)
    if english_score >= max(_CLEAR_LEAD * score, _LEAST_LISTED):
        return ("en",)
    # No table holds every inflection; length and accents are weak signs of one.
    unlisted = [w for w in words if w not in _evidence() and not _is_english(w)]
    accented = sum(not word.isascii() for word in unlisted)
    total = score + 2 * accented + min(sum(len(word) > 6 for word in unlisted), 2)
    widespread = witnesses >= 2 and 4 * (witnesses + accented) >= len(words)
    if widespread and score >= _LEAST_LISTED and total >= _LEAST_TOTAL + english_score:
        close = (language for language in ranked if scores[language] >= _CLOSE_ENOUGH * score)
        return tuple(close) if score > _CLEAR_LEAD * english_score else ()
    if accented >= 2 and not english_score and len(words) >= 4 and 2 * len(unlisted) >= len(words):
        return (*ranked, _NOT_ENGLISH)
    return ()


def _may_be_foreign(texts: Texts) -> np.ndarray:
    """False for texts thick with words that only English has: nearly all English, and cheaply."""
    needed = np.maximum(lengths(texts) // _CHARACTERS_PER_SURE_WORD, 2)
    if isinstance(texts, list):
        return np.array([len(_SURELY_ENGLISH.findall(text)) for text in texts]) < needed
    sure = _SURELY_ENGLISH.pattern
    # Finding two stops early, where counting reads to the end.
    doubtful = ~texts.str.contains(f"{sure}(?s:.*){sure}").to_numpy()
    long = needed > 2
    doubtful[long] = texts.filter(long).str.count_matches(sure).to_numpy() < needed[long]
    if doubtful.any():
        doubtful[doubtful] = _has_foreign_words(texts.filter(doubtful))
    return doubtful


@cache
def _foreign_weights() -> tuple[np.ndarray, np.ndarray]:
    """The sorted hashes of the listed words, and the greatest foreign weight of each."""
    import polars as pl

    @cache
    def heaviest(votes: Votes) -> int:
        return 0 if votes[0][0] == "en" else max(weight for _, weight in votes)

    hashes = pl.Series(list(_evidence())).hash().to_numpy()
    order = np.argsort(hashes)
    return hashes[order], np.fromiter(map(heaviest, _evidence().values()), np.int64)[order]


def _has_foreign_words(texts: pl.Series) -> np.ndarray:
    """What `_clear_languages` needs at the least, so that Python sees few English texts."""
    words = texts.str.extract_all(_WORD.pattern).to_frame("word").with_row_index().explode("word")
    hashes = words["word"].hash().to_numpy()
    known, weights = _foreign_weights()
    at = known.searchsorted(hashes) % len(known)
    totals = np.bincount(words["index"].to_numpy(), weights[at] * (known[at] == hashes), len(texts))
    return (totals >= _LEAST_LISTED) | texts.str.contains(f"{ANY_SCRIPT}|{_TWO_ACCENTS}").to_numpy()


def unsupported(texts: Texts, languages: Sequence[str]) -> np.ndarray:
    """True where a text is clearly in none of `languages` (ISO 639-1; empty means any)."""
    marked = np.zeros(len(texts), dtype=bool)
    listed = {_READ_AS.get(language, language) for language in languages}
    # Text in a listed language that is unknown here could be taken for any other.
    if not listed or (listed != {"en"} and listed - _known_languages()):
        return marked
    listed.update(languages, [_NOT_ENGLISH] if listed != {"en"} else [])
    doubtful = _may_be_foreign(texts) if "en" in listed else ~marked
    if doubtful.any():
        found = map(_clear_languages, as_list(select(texts, doubtful)))
        marked[doubtful] = [bool(clear) and listed.isdisjoint(clear) for clear in found]
    return marked


def identify(text: str) -> str | None:
    """The likeliest language of a text, or None when nothing in it tells."""
    prose = _prose(text.lower())
    if script := main_script(prose):
        if "ja" in script.languages and KANA.search(prose):
            return "ja"
        votes = _votes(re.findall(r"\w+", prose))
        return max(script.languages, key=lambda language: len(votes[language]))
    if clear := _clear_languages(prose):
        return None if clear[0] == _NOT_ENGLISH else clear[0]
    words = _WORD.findall(prose)
    votes = _votes(words)
    likeliest = max(votes, key=lambda language: sum(votes[language]), default=None)
    mostly_english = 3 * sum(map(standard().lexicon.knows, words)) >= 2 * len(words) > 0
    return "en" if mostly_english else likeliest


def english_parts(text: str) -> str:
    """The stretches of a normalised foreign text that are unmistakably English."""
    if not (_WORD.search(text) and _WORD.search(prose := _prose(text))):
        return ""
    local = set(_clear_languages(text))
    # Apostrophes stay in their word; a letter of another script ends a stretch.
    words = re.findall(rf"{_WORD.pattern}(?:'[a-z]{{1,2}}\b)?|{ANY_SCRIPT}+", prose)
    runs = (_trimmed(list(run), local) for fits, run in groupby(words, _could_be_english) if fits)
    return " ".join(word for run in runs if _unmistakable(run) for word in run)


def _could_be_english(word: str) -> bool:
    stem = word.partition("'")[0]
    return stem.isascii() and (len(stem) < 3 or standard().lexicon.knows(stem) or "n't" in word)


def _trimmed(words: list[str], local: set[str]) -> list[str]:
    """Without the words at either end that the text's own language has too, as German has "die"."""
    own = [at for at, word in enumerate(words) if local.isdisjoint(_votes([word]))]
    if not own:
        return []
    # After "you" or "go", "die" is English.
    following = words[own[-1] + 1 : own[-1] + 2]
    completed = words[own[-1]] in GLUE and any(w in standard().lexicon.targets for w in following)
    return words[own[0] : own[-1] + (2 if completed else 1)]


def _unmistakable(words: list[str]) -> bool:
    """Whether the words hold abuse that only English has, or are a phrase of English."""
    if any(word in standard().lexicon.plain and not _SHARED_ABUSE.match(word) for word in words):
        return True
    return len(words) > 1 and sum(_votes(word.split("'")[0] for word in words)["en"]) >= 2
