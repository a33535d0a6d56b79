"""TF-IDF weighted n-grams: of characters, words, stems or dependency labels."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer

from umbrage.features.linguistic import dependency_labels

NGRAMS = ("chars", "words", "stems", "dep", "tfidf")


def vectorizer(name: str, longest: int = 1, **options: Any) -> TfidfVectorizer:
    """`dep` reads parses and the others texts. `longest` is for `tfidf`, the plain tokens."""
    kinds: dict[str, Callable[[], dict[str, Any]]] = {
        "chars": lambda: {"analyzer": "char", "ngram_range": (2, 6)},
        "words": lambda: {"stop_words": "english", "ngram_range": (1, 2)},
        "stems": lambda: _of_tokens(_stemming_tokenizer(), 1, 2),
        "dep": lambda: _of_tokens(dependency_labels, 2, 4) | {"lowercase": False},
        "tfidf": lambda: _of_tokens(str.split, 1, longest),
    }
    return TfidfVectorizer(dtype=np.float64, **kinds[name](), **options)


def _of_tokens(tokenizer: Callable[[Any], list[str]], least: int, most: int) -> dict[str, Any]:
    return {"tokenizer": tokenizer, "token_pattern": None, "ngram_range": (least, most)}


def _stemming_tokenizer() -> Callable[[str], list[str]]:
    from nltk.stem import SnowballStemmer
    from nltk.tokenize import TweetTokenizer

    split = TweetTokenizer(strip_handles=True, reduce_len=True).tokenize
    stem = lru_cache(maxsize=50_000)(SnowballStemmer("english").stem)
    return lambda text: [stem(token) for token in split(text)]
