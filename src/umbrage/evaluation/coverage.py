"""How much of some texts a set of word vectors knows, before and after cleaning."""

from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path

from umbrage.evaluation.summary import Table
from umbrage.features.vectors import WordVectors, load_vectors
from umbrage.text.thesis import clean_text

_PROFILES = ("glove", "word2vec")


def coverage(counts: Counter[str], known: WordVectors | set[str]) -> tuple[float, float]:
    """The known share of the distinct words, and of all the words in the text."""
    found = [count for word, count in counts.items() if word in known]
    return len(found) / max(len(counts), 1), sum(found) / max(counts.total(), 1)


def coverage_table(texts: Iterable[str], embeddings: Sequence[str]) -> Table:
    words: dict[str, Counter[str]] = {profile: Counter() for profile in ("none", *_PROFILES)}
    for text in texts:
        words["none"].update(text.split())
        for profile in _PROFILES:
            words[profile].update(clean_text(text, profile).split())
    rows = []
    for source in embeddings:
        vectors = load_vectors(source, wanted=set().union(*words.values()))
        name = Path(source).name if Path(source).exists() else source
        for profile, counts in words.items():
            shares = (f"{share:.2%}" for share in coverage(counts, vectors))
            rows.append([name, profile, f"{len(counts):,}", *shares])
    header = ["Embeddings", "Cleaning", "Distinct words", "Vocabulary known", "Text known"]
    return Table("", header, rows, words=2)
