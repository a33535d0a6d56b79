"""Loading a Hugging Face encoder by name or from a folder."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import torch
from tokenizers import Tokenizer
from transformers import AutoModel, AutoTokenizer
from transformers.utils import logging

from umbrage.errors import DownloadError, InputError

MINILM = "sentence-transformers/all-MiniLM-L6-v2"


def load_encoder(name: str, kind: Any = AutoModel) -> tuple[Any, Tokenizer]:
    """The encoder in float32, and its tokenizer, which neither pads nor cuts."""
    name = name.removeprefix("hf:")
    if name.startswith((".", "~")) or Path(name).is_absolute():
        if not Path(name).expanduser().is_dir():
            raise InputError(f"There is no folder '{name}'.")
        name = str(Path(name).expanduser())
    try:
        with _quiet():
            encoder = kind.from_pretrained(name, dtype=torch.float32, trust_remote_code=False)
            tokenizer = AutoTokenizer.from_pretrained(name, trust_remote_code=False)
    except (OSError, ValueError) as error:
        reason = str(error).splitlines()[0]
        raise DownloadError(f"Could not load the encoder '{name}': {reason}") from error
    if encoder.config.is_encoder_decoder or not tokenizer.is_fast:
        raise InputError(f"'{name}' is not a plain text encoder with a fast tokenizer, as BERT is.")
    backend = tokenizer.backend_tokenizer
    backend.no_padding()
    backend.no_truncation()
    backend.encode_special_tokens = True
    return encoder, backend


def most_tokens(encoder: Any) -> int:
    """How many tokens the encoder can read at once; RoBERTa reserves two positions."""
    return min(512, getattr(encoder.config, "max_position_embeddings", 514) - 2)


@contextmanager
def _quiet() -> Iterator[None]:
    """A checkpoint's unused pre-training heads are no news to the user."""
    verbosity, bars = logging.get_verbosity(), logging.is_progress_bar_enabled()
    logging.set_verbosity_error()
    logging.disable_progress_bar()
    try:
        yield
    finally:
        logging.set_verbosity(verbosity)
        if bars:
            logging.enable_progress_bar()
