"""What an `--embeddings` value means."""

import re
from collections.abc import Collection
from pathlib import Path

import numpy as np

from umbrage.downloads import download
from umbrage.errors import InputError
from umbrage.features.linguistic import load_pipeline
from umbrage.features.vectors.files import Keep, collect, read_file
from umbrage.features.vectors.table import WordVectors, spellings
from umbrage.files import cache_folder

DEFAULT_VECTORS = "hf:sentence-transformers/all-MiniLM-L6-v2"
MOST_WORDS = 200_000
_PIPELINE = re.compile(r"spacy:.+|[a-z]{2,3}_[a-z_]+_(?:sm|md|lg|trf)")

ORIGINALS = {
    "glove-twitter": "https://huggingface.co/stanfordnlp/glove/resolve/main/glove.twitter.27B.zip",
    "word2vec": "https://github.com/RaRe-Technologies/gensim-data/releases/download/"
    "word2vec-google-news-300/word2vec-google-news-300.gz",
    "fasttext": "https://dl.fbaipublicfiles.com/fasttext/vectors-english/crawl-300d-2M.vec.zip",
}


def load_vectors(source: str, wanted: Collection[str] = (), most: int = MOST_WORDS) -> WordVectors:
    """The `most` commonest words of a source, and the `wanted` ones however rare."""
    forms = {spelling for word in wanted for spelling in spellings(word)}

    def keep(place: int, word: str) -> bool:
        return place < most or word in forms

    path = Path(source).expanduser()
    if url := ORIGINALS.get(source.lower()):
        return read_file(download(url, downloaded_to(source.lower()), None), keep)
    if path.is_file():
        return read_file(path, keep)
    if _PIPELINE.fullmatch(source) or (path / "vocab" / "vectors").is_file():
        return _spacy_vectors(source.removeprefix("spacy:"), keep)
    if source.startswith("hf:") or (path / "config.json").is_file():
        return _input_table(source)
    raise InputError(
        f"There are no word vectors at '{source}'. Give a file, {', '.join(ORIGINALS)}, "
        "spacy:PIPELINE or hf:OWNER/ENCODER."
    )


def downloaded_to(name: str) -> Path:
    return cache_folder() / "vectors" / ORIGINALS[name].rpartition("/")[2]


def _spacy_vectors(name: str, keep: Keep) -> WordVectors:
    # Only the vocabulary is needed, so no component is built.
    vocabulary = load_pipeline(name, config={"nlp": {"pipeline": []}}).vocab
    vectors = vocabulary.vectors
    if not vectors.key2row:
        raise InputError(f"The spaCy pipeline '{name}' has no word vectors. Try en_core_web_lg.")
    # Rows are in order of frequency, and several words may share one.
    words = ((vocabulary.strings[key], row) for key, row in vectors.key2row.items())
    by_row = sorted(words, key=lambda entry: entry[1])
    table = np.asarray(vectors.data)
    return collect((word, table[row]) for at, (word, row) in enumerate(by_row) if keep(at, word))


def _input_table(name: str) -> WordVectors:
    """An encoder's input table, less the part that all its rows share."""
    from umbrage.features.pretrained import load_encoder

    encoder, tokenizer = load_encoder(name)
    table = encoder.get_input_embeddings().weight.detach().numpy()
    table = table - table.mean(axis=0)
    pieces = tokenizer.get_vocab()
    rows = {piece.lstrip("Ġ▁") or piece: pieces[piece] for piece in sorted(pieces)}
    return WordVectors(rows, table.astype(np.float16), tokenizer)
