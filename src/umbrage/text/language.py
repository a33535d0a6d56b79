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
from umbrage.text.lexicon import DATA, GLUE, english
from umbrage.text.normalise import standard
from umbrage.text.rules import HANDLE, LINK
from umbrage.text.scripts import ANY_SCRIPT, KANA, SCRIPTS, main_script

if TYPE_CHECKING:
    import polars as pl

    from umbrage.text.batches import Texts

# Polars runs these two patterns too, so they keep to what Rust and Python read alike.
_SURELY_ENGLISH = re.compile(
    " (?:the|and|you|your|you're|that|this|are|they|she|have|not|what|it|it's|i'm|don't|about"
    "|from|his|who|just|would|how|there|their|when|if|can|should|because|people|were|been) "
)
_WORD = re.compile("[a-zß-öø-ɏ\u1e00-\u1eff]+")
# Handles, links, emoji names, paths and addresses are in no language.
_NO_LANGUAGE = re.compile(
    rf"{HANDLE}|{LINK}|\[[a-z ]*\]"
    r"|(?<![^ ])(?=[^ ]*(?:[/_=@\\][a-z]|\.[a-z]+\.[a-z]))[!-~]+(?![^ ])"
)

_LEAST_SCORE = 6
_LEAST_FOREIGN = 4
_LEAST_WORDS = 3
_CHARACTERS_PER_SURE_WORD = 70
_CLOSE_ENOUGH = 0.7
# Rude in English, but also words of other languages: Swedish "slut" is "end".
_SHARED_ABUSE = re.compile("slut|retard|idiot|stupid$|moron|bastard|cretin|imbecil|dildo|pa?edo")
# Languages that the word tables cannot tell from one that they hold.
_READ_AS = {"nb": "no", "nn": "no", "ms": "id", "sr": "hr", "bs": "hr", "gl": "pt", "az": "tr"}


@cache
def _evidence() -> dict[str, list[tuple[str, int]]]:
    """For each word, the languages that it speaks for, and how strongly."""
    table = defaultdict(list)
    for name in ("languages.txt", "more_languages.txt"):
        for line in (DATA / name).read_text(encoding="utf-8").splitlines():
            if not line.startswith("#"):
                language, weight, *words = line.split()
                vote = (language, int(weight))
                for word in words:
                    table[word].append(vote)
    return dict(table)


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


def _clear_languages(text: str) -> tuple[str, ...]:
    """The languages that the text may be in, the likeliest first; none when that is not clear."""
    prose = _prose(text)
    if script := main_script(prose):
        return script.languages
    words = dict.fromkeys(_WORD.findall(prose))
    votes = _votes(words) if len(words) >= _LEAST_WORDS else {}
    scores = {language: sum(weights) for language, weights in votes.items()}
    english_score = scores.pop("en", 0)
    best = max(scores, key=scores.__getitem__, default=None)
    score = scores[best] if best else 0
    if english_score > 1.5 * score:
        return ("en",) if english_score >= _LEAST_SCORE - 2 else ()
    if best is None or len(votes[best]) < 2:
        return ()
    # No table holds every inflection, and such words are often told by their accents.
    unlisted = [word for word in words if word not in _evidence() and word not in english()]
    accented = sum(not word.isascii() for word in unlisted)
    score_needed = _LEAST_SCORE - 2 * accented - min(sum(len(word) > 5 for word in unlisted), 1)
    widespread = 4 * (len(votes[best]) + accented) >= len(words)
    if score >= max(score_needed, _LEAST_FOREIGN) and score > 1.5 * english_score and widespread:
        close = [language for language in scores if scores[language] >= _CLOSE_ENOUGH * score]
        return tuple(sorted(close, key=scores.__getitem__, reverse=True))
    return ()


def _may_be_foreign(texts: Texts) -> np.ndarray:
    """False for texts thick with words that only English has: nearly all English, and cheaply."""
    if isinstance(texts, list):
        sure = np.array([len(_SURELY_ENGLISH.findall(text)) for text in texts], dtype=np.int64)
    else:
        sure = texts.str.count_matches(_SURELY_ENGLISH.pattern).to_numpy().astype(np.int64)
    doubtful = sure * _CHARACTERS_PER_SURE_WORD <= lengths(texts) + _CHARACTERS_PER_SURE_WORD // 2
    if not isinstance(texts, list) and doubtful.any():
        doubtful[doubtful] = _has_foreign_words(texts.filter(doubtful))
    return doubtful


@cache
def _foreign_weights() -> pl.DataFrame:
    import polars as pl

    heaviest = {
        word: max(weight for _, weight in votes)
        for word, votes in _evidence().items()
        if votes[0][0] != "en"
    }
    return pl.DataFrame({"word": list(heaviest), "weight": list(heaviest.values())})


def _has_foreign_words(texts: pl.Series) -> np.ndarray:
    """What `_clear_languages` needs at the least, so that Python sees few English texts."""
    words = texts.str.extract_all(_WORD.pattern).to_frame("word").with_row_index().explode("word")
    found = words.join(_foreign_weights(), on="word")
    weights = np.bincount(found["index"].to_numpy(), found["weight"].to_numpy(), len(texts))
    return (weights >= _LEAST_FOREIGN) | texts.str.contains(ANY_SCRIPT).to_numpy()


def unsupported(texts: Texts, languages: Sequence[str]) -> np.ndarray:
    """True where a text is clearly in none of `languages` (ISO 639-1; empty means any)."""
    marked = np.zeros(len(texts), dtype=bool)
    listed = {_READ_AS.get(language, language) for language in languages}
    # Text in a listed language that is unknown here could be taken for any other.
    if not listed or (listed != {"en"} and listed - _known_languages()):
        return marked
    listed.update(languages)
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
        return clear[0]
    words = _WORD.findall(prose)
    votes = _votes(words)
    likeliest = max(votes, key=lambda language: sum(votes[language]), default=None)
    mostly_english = 3 * sum(map(standard().lexicon.knows, words)) >= 2 * len(words) > 0
    return "en" if mostly_english else likeliest


def english_parts(text: str) -> str:
    """The stretches of a normalised foreign text that are unmistakably English."""
    local = set(_clear_languages(text))
    # Apostrophes stay in their word; a letter of another script ends a stretch.
    words = re.findall(rf"{_WORD.pattern}(?:'[a-z]{{1,2}}\b)?|{ANY_SCRIPT}+", _prose(text))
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
    # After "you" or "go", the next word is English too.
    return words[own[0] : own[-1] + (2 if words[own[-1]] in GLUE else 1)]


def _unmistakable(words: list[str]) -> bool:
    """Whether the words hold abuse that only English has, or are a phrase of English."""
    if any(word in standard().lexicon.plain and not _SHARED_ABUSE.match(word) for word in words):
        return True
    return len(words) > 1 and sum(_votes(word.split("'")[0] for word in words)["en"]) >= 2
