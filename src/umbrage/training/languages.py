"""Whether a base can read the data, and which languages the new model has."""

from collections import Counter

import polars as pl
from tokenizers import Tokenizer

from umbrage.errors import InputError
from umbrage.text import clean
from umbrage.text.language import identify, unsupported

MULTILINGUAL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"

_SAMPLE = 2_000
_FAIR_SHARE = 0.1
# An English vocabulary has the first whole, and spells the second in pieces.
_ENGLISH_WORDS = "although yesterday believe through whether afternoon enough already"
_OTHER_WORDS = (
    "vielleicht können porque también toujours beaucoup questo sempre jeszcze değil misschien "
    "också dengan которые сейчас 我们 です 있는 التي लेकिन"
)


def reads_only_english(tokenizer: Tokenizer) -> bool:
    def whole(words: str) -> int:
        pieces = (tokenizer.encode(f" {w}", add_special_tokens=False) for w in words.split())
        # Decoding leaves out the token for the unknown.
        return sum(len(piece.ids) == 1 and bool(tokenizer.decode(piece.ids)) for piece in pieces)

    return whole(_ENGLISH_WORDS) >= 7 and whole(_OTHER_WORDS) <= 2


def languages_of(examples: pl.DataFrame) -> tuple[str, ...]:
    """The languages of which the examples have a fair share, commonest first.

    None, which means any, if a model of those languages would refuse much of its own data.
    """
    texts = _sample(examples)
    counts = Counter(filter(None, map(identify, texts)))
    least = max(_FAIR_SHARE * counts.total(), 3)
    found = tuple(name for name, count in counts.most_common() if count >= least)
    # Texts in a language that is unknown here scatter over those that are known.
    unrecognised = sum(counts[name] for name in found) < len(texts) / 2
    return () if unrecognised or unsupported(texts, found).mean() >= _FAIR_SHARE else found


def is_english(examples: pl.DataFrame) -> bool:
    """Whether most texts are English, and few are clearly something else."""
    texts = _sample(examples)
    worded = texts.filter(texts.str.contains(r"\p{L}"))
    english = sum(identify(text) == "en" for text in worded)
    return 2 * english >= len(worded) and unsupported(texts, ["en"]).mean() < _FAIR_SHARE


def require_english(examples: pl.DataFrame, base: str) -> None:
    if not is_english(examples):
        found = ", ".join(name for name in languages_of(examples) if name != "en")
        raise InputError(
            f"Much of this data is not English{f' ({found})' if found else ''}, and '{base}' reads "
            f"only English. Start from a multilingual encoder: --base {MULTILINGUAL} "
            "(or, if the data is English, add --set languages=en)."
        )


def _sample(examples: pl.DataFrame) -> pl.Series:
    texts = examples["text"].sample(min(len(examples), _SAMPLE), seed=0)
    return pl.Series(clean(texts, "standard"))
