"""A fine-tuned transformer, as int8 ONNX."""

from collections.abc import Iterator
from itertools import chain, compress
from pathlib import Path

import numpy as np
import onnxruntime
from tokenizers import Encoding, Tokenizer

from umbrage.models.manifest import Manifest
from umbrage.models.probabilities import sigmoid
from umbrage.results import Span
from umbrage.text.batches import Texts, as_list, distinct, in_parallel

GRAPH = "model.onnx"
TOKENIZER = "tokenizer.json"
_TEXTS_A_TASK = (4, 16)  # fewest and most


def read_tokenizer(folder: Path) -> Tokenizer:
    tokenizer = Tokenizer.from_file(str(folder / TOKENIZER))
    tokenizer.encode_special_tokens = True  # a "[SEP]" that someone typed is only text
    return tokenizer


class Encoder:
    """Runs one text a call, on one single-threaded worker a core.

    Activations are quantised by their range in the call, so in a batch a text's score would
    depend on its neighbours.
    """

    def __init__(self, folder: Path, threads: int | None) -> None:
        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        options.log_severity_level = 3
        options.enable_mem_pattern = False  # it would keep a plan for every length of text
        self._session = onnxruntime.InferenceSession(
            str(folder / GRAPH), options, providers=["CPUExecutionProvider"]
        )
        self._tokenizer = read_tokenizer(folder)
        self._threads = threads

    def logits(self, texts: Texts) -> np.ndarray:
        different, places = distinct(as_list(texts))
        parts = in_parallel(self._in_turn, different, _TEXTS_A_TASK, self._threads)
        return np.concatenate(parts)[places]

    def _in_turn(self, texts: Texts) -> np.ndarray:
        rows = []
        for text in texts:
            # Unlike `encode`, this skips the offsets and lets other threads run.
            [encoding] = self._tokenizer.encode_batch_fast([text])
            parts = [logits for _, logits in self._run("logits", encoding)]
            rows.append(max(parts, key=lambda logits: logits[0]))
        return np.array(rows)

    def _run(self, output: str, encoding: Encoding) -> Iterator[tuple[Encoding, np.ndarray]]:
        """A window of mostly symbols can hold more tokens than the encoder has positions."""
        for part in (encoding, *encoding.overflowing):
            ids = np.array([part.ids], dtype=np.int64)
            yield part, self._session.run([output], {"ids": ids})[0][0]


class ExplainingEncoder(Encoder):
    def blame(self, texts: list[str], least: float) -> list[list[Span]]:
        def in_turn(part: Texts) -> list[list[Span]]:
            return [self._blame(text, least) for text in part]

        return list(chain(*in_parallel(in_turn, texts, _TEXTS_A_TASK, self._threads)))

    def _blame(self, text: str, least: float) -> list[Span]:
        return [
            Span(start, end)
            for part, logits in self._run("token_logits", self._tokenizer.encode(text))
            for start, end in compress(part.offsets, sigmoid(logits) >= least)
            if end > start
        ]


def load(folder: Path, manifest: Manifest, threads: int | None) -> Encoder:
    return (ExplainingEncoder if manifest.config["spans"] else Encoder)(folder, threads)
