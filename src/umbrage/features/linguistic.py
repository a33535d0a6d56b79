"""Features from a spaCy parse: named entities, grammatical number and dependencies."""

from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path
from threading import Lock
from typing import Any

import numpy as np

from umbrage.errors import InputError, MissingExtraError, needs_extra
from umbrage.features.cache import once

PIPELINE = "en_core_web_sm"
# The types of OntoNotes 5.
ENTITY_TYPES = (
    *("CARDINAL", "DATE", "EVENT", "FAC", "GPE", "LANGUAGE", "LAW", "LOC", "MONEY", "NORP"),
    *("ORDINAL", "ORG", "PERCENT", "PERSON", "PRODUCT", "QUANTITY", "TIME", "WORK_OF_ART"),
)
_SINGULAR_NOUNS = ("NN", "NNP")
_PLURAL_NOUNS = ("NNS", "NNPS")
_SINGULAR_PRONOUNS = {"he", "she", "him", "her", "his", "hers", "himself", "herself"}
# A parse is a row a token, and holds no words. An entity is marked on its first token.
_TOKEN = np.dtype([("tag", "S5"), ("dependency", "S12"), ("entity", "S11"), ("pronoun", "?")])
_ONE_AT_A_TIME = Lock()  # memory zones of several threads must not overlap


def parse(texts: Sequence[str]) -> list[np.ndarray]:
    pipeline = parser()

    def compute(new: list[str]) -> list[np.ndarray]:
        # Outside this block spaCy would keep every word that it has ever read.
        with pipeline.memory_zone():
            return [_tokens(document) for document in pipeline.pipe(new, batch_size=64)]

    with _ONE_AT_A_TIME:
        return once(f"parses-{PIPELINE}-{pipeline.meta['version']}", texts, compute)


def load_pipeline(name: str, **options: Any) -> Any:
    """An installed spaCy pipeline, or one in a folder. The options are `spacy.load`'s."""
    with needs_extra("train"):
        import spacy
    folder = Path(name).expanduser()
    if not (folder.is_dir() or spacy.util.is_package(name)):
        raise MissingExtraError(
            f"This needs the spaCy pipeline '{name}'. Run: python -m spacy download {name}"
        )
    try:
        return spacy.load(name if spacy.util.is_package(name) else folder, **options)
    except (OSError, ValueError) as error:
        raise InputError(f"Could not load the spaCy pipeline '{name}': {error}") from error


@cache
def parser() -> Any:
    return load_pipeline(PIPELINE, exclude=["lemmatizer"])


def _tokens(document: Any) -> np.ndarray:
    rows = [
        (
            token.tag_,
            token.dep_,
            token.ent_type_ if token.ent_iob_ == "B" else "",
            token.lower_ in _SINGULAR_PRONOUNS,
        )
        for token in document
        if not token.is_space
    ]
    return np.array(rows, dtype=_TOKEN)


def dependency_labels(tokens: np.ndarray) -> list[str]:
    return [label.decode() for label in tokens["dependency"].tolist()]


def _counts(labels: np.ndarray, names: Sequence[str]) -> list[int]:
    found = labels.tolist()
    return [found.count(name.encode()) for name in names]


def _named_entities(tokens: np.ndarray) -> Sequence[float]:
    return _counts(tokens["entity"], ENTITY_TYPES)


def _noun_distribution(tokens: np.ndarray) -> Sequence[float]:
    counts = _counts(tokens["tag"], _SINGULAR_NOUNS + _PLURAL_NOUNS)
    return [count / max(1, len(tokens)) for count in counts]


def _singular_plural_ratio(tokens: np.ndarray) -> Sequence[float]:
    singular = sum(_counts(tokens["tag"], _SINGULAR_NOUNS))
    plural = sum(_counts(tokens["tag"], _PLURAL_NOUNS))
    return [(singular + 1) / (plural + 1)]


def _singular_pronouns(tokens: np.ndarray) -> Sequence[float]:
    return [tokens["pronoun"].sum()]


# Each gives a fixed number of figures for a parse.
COUNTS: dict[str, Callable[[np.ndarray], Sequence[float]]] = {
    "ne": _named_entities,
    "nd": _noun_distribution,
    "spnr": _singular_plural_ratio,
    "spc": _singular_pronouns,
}
