"""Which language a normalised text is in, by its script and its common words.

Only words that are far commoner in one language than in English count as evidence, so names,
slang, disguises and technical terms count for nothing, and such text stays judged.
"""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cache
from itertools import groupby
from typing import TYPE_CHECKING

import numpy as np

from umbrage.text.batches import as_list, select
from umbrage.text.lexicon import DATA, english
from umbrage.text.normalise import standard
from umbrage.text.rules import HANDLE, LINK
from umbrage.text.scripts import ANY_SCRIPT, KANA, SCRIPTS, main_script

if TYPE_CHECKING:
    import polars as pl

    from umbrage.text.batches import Texts

# Polars runs these patterns too, so they keep to what Rust and Python read alike.
_SURELY_ENGLISH = (
    " (?:the|and|you|your|you're|that|this|are|they|she|have|not|what|it|it's|i'm|don't|about"
    "|from|his|who|just|would|how|there|their|when|if|can|should|because|people|were|been) "
)
_CHARACTERS_PER_SURE_WORD = 70
# Handles, links, emoji names, paths and addresses are in no language.
_NO_LANGUAGE = rf"{HANDLE}|{LINK}|\[[^\[\]]*\]|[^ ]*[a-z0-9][./_=@\\][a-z0-9][^ ]*"
_WORD = "[a-zß-öø-ɏ\u1e00-\u1eff]+"

_LEAST_SCORE = 6
_LEAST_WORDS = 3
_CLOSE_ENOUGH = 0.7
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
    # Anchoring at the start of a token keeps the search linear.
    return re.sub(_NO_LANGUAGE.replace("|[^ ]*", "|(?<![^ ])[^ ]*"), " ", text)


def _scores(words: Sequence[str]) -> tuple[Counter[str], Counter[str]]:
    """Each language's weight of evidence, and how many different words gave it."""
    evidence = _evidence()
    scores: Counter[str] = Counter()
    witnesses: Counter[str] = Counter()
    for word in dict.fromkeys(words):
        for language, weight in evidence.get(word, ()):
            scores[language] += weight
            witnesses[language] += 1
    return scores, witnesses


def _clear_languages(text: str) -> tuple[str, ...]:
    """The languages that the text may be in; none when that is not clear."""
    prose = _prose(text)
    if script := main_script(prose):
        return script.languages
    words = set(re.findall(_WORD, prose))
    if len(words) < _LEAST_WORDS:
        return ()
    scores, witnesses = _scores(list(words))
    if not scores:
        return ()
    language, score = scores.most_common(1)[0]
    rival = max(
        (n for other, n in scores.items() if (other == "en") != (language == "en")), default=0
    )
    # An unlisted word with accents is some foreign word, most likely an inflected one.
    accented = (
        0 if language == "en" else sum(not w.isascii() and w not in _evidence() for w in words)
    )
    enough = witnesses[language] >= 2 and score + 2 * accented >= _LEAST_SCORE
    if enough and score > 1.5 * rival and 4 * (witnesses[language] + accented) >= len(words):
        return tuple(other for other, n in scores.items() if n >= _CLOSE_ENOUGH * score)
    return ()


def _may_be_foreign(texts: Texts) -> np.ndarray:
    """False for the texts that are thick with words that only English has."""
    if isinstance(texts, list):
        sure = np.array([len(re.findall(_SURELY_ENGLISH, text)) for text in texts])
        return (sure - 1) * _CHARACTERS_PER_SURE_WORD < np.array([len(text) for text in texts]) - 40
    sure = texts.str.count_matches(_SURELY_ENGLISH).to_numpy().astype(np.int64)
    doubtful = (sure - 1) * _CHARACTERS_PER_SURE_WORD < texts.str.len_chars().to_numpy().astype(
        np.int64
    ) - 40
    doubtful[doubtful] = _has_foreign_words(select(texts, doubtful))
    return doubtful


@cache
def _foreign_words() -> pl.Series:
    import polars as pl

    return pl.Series([word for word, votes in _evidence().items() if votes[-1][0] != "en"])


def _has_foreign_words(texts: pl.Series) -> np.ndarray:
    import polars as pl

    foreign = pl.element().is_in(_foreign_words().implode())
    count = texts.str.extract_all(_WORD).list.eval(foreign).list.sum()
    return ((count >= 2) | texts.str.contains(ANY_SCRIPT)).to_numpy()


def unsupported(texts: Texts, languages: Sequence[str]) -> np.ndarray:
    """True where a text is clearly in none of `languages` (ISO 639-1; empty means any)."""
    marked = np.zeros(len(texts), dtype=bool)
    listed = {*languages, *(_READ_AS.get(language, language) for language in languages)}
    # Text in a listed language that is unknown here could be taken for any other.
    if not listed or (listed != {"en"} and listed - _known_languages() - set(_READ_AS)):
        return marked
    doubtful = _may_be_foreign(texts) if "en" in listed else ~marked
    found = map(_clear_languages, as_list(select(texts, doubtful)))
    marked[doubtful] = [bool(clear) and listed.isdisjoint(clear) for clear in found]
    return marked


def identify(text: str) -> str | None:
    """The likeliest language of a text, or None when nothing in it tells."""
    prose = _prose(text.lower())
    if script := main_script(prose):
        if "ja" in script.languages and KANA.search(prose):
            return "ja"
        scores, _ = _scores(re.findall(r"\w+", prose))
        return max(script.languages, key=scores.__getitem__)
    words = re.findall(_WORD, prose)
    scores, _ = _scores(words)
    known = sum(word in english() for word in words)
    if not _clear_languages(prose) and 2 * known > len(words):
        return "en"
    return scores.most_common(1)[0][0] if scores else None


def english_parts(text: str) -> str:
    """The stretches of a foreign text that are unmistakably English."""
    parts = []
    for could_be_english, run in groupby(_prose(text).split(), key=_could_be_english):
        tokens = list(run)
        if could_be_english and _unmistakable(re.findall(_WORD, " ".join(tokens))):
            parts += tokens
    return " ".join(parts)


def _could_be_english(token: str) -> bool:
    lexicon = standard().lexicon
    return all(len(w) < 3 or lexicon.knows(w) for w in re.findall(r"[^\W\d_]+", token))


def _unmistakable(words: list[str]) -> bool:
    return _scores(words)[0]["en"] >= 2
