"""A convolution over word vectors, turned into table look-ups and integer sums.

A filter's answer to a window is the sum of its answers to each word in its place. Those are worked
out once for each distinct word of a batch, so a word in a text costs a few short additions. They
are exact integers, so a text's score does not depend on the texts around it.
"""

from collections.abc import Mapping
from pathlib import Path

import numpy as np
from safetensors.numpy import load_file

from umbrage.models.manifest import Manifest
from umbrage.models.probabilities import sigmoid
from umbrage.results import Span
from umbrage.text.batches import Texts, in_parallel, lengths
from umbrage.text.spelling import Words, find_words, letter_grams, padded_numbers

WEIGHTS = "lookup.safetensors"
UNIT = 127  # the int8 that stands for 1.0 in word and letter vectors

_TEXTS_A_TASK = (2048, 16_384)  # fewest and most
# Small enough for the cache, and large enough that threads seldom wait for the interpreter.
_TEXTS_A_BLOCK = 512
_WORDS_A_BLOCK = 2048
# Above this many multiplications OpenBLAS starts threads of its own, which fight with ours.
_SMALL_PRODUCT = 262_144


class Lookup:
    """Scores what `umbrage.networks.lookup.LookupClassifier` learned."""

    def __init__(self, weights: Mapping[str, np.ndarray], threads: int | None) -> None:
        self._keys, self._words, self._grams = weights["keys"], weights["words"], weights["grams"]
        self._threads = threads
        filters = weights["filters"]  # by place in the window, width and filter
        self._window = len(filters)
        # An answer of 1.0 as an integer, so small that a window's sum fits int8.
        scale = self._most = UNIT // self._window
        # In 4096ths, float32 adds them up exactly, in whatever order.
        self._filters = np.rint(np.hstack(list(filters)) * (scale / UNIT * 4096)) / 4096
        self._hidden = np.abs(weights["hidden.weight"].T / scale, order="C"), weights["hidden.bias"]
        self._output = np.abs(weights["output.weight"].T, order="C"), weights["output.bias"]
        self._context = (weights["context.weight"].T / scale).copy(), weights["context.bias"]
        self._centre, self._leeway = weights["centre"] * scale, weights["leeway"]
        self._blaming = weights["blame.weight"].T / scale, weights["blame.bias"]

    def logits(self, texts: Texts) -> np.ndarray:
        return np.concatenate(in_parallel(self._logits, texts, _TEXTS_A_TASK, self._threads))

    def _logits(self, texts: Texts) -> np.ndarray:
        words = find_words(texts)
        answers = self._answers(words)
        if len(texts) == 1:  # nothing to sort or pad
            return self._decide(_slide(answers, words.numbers[:, None]))
        firsts = words.counts.cumsum() - words.counts
        by_length = words.counts.argsort()
        logits = np.empty((len(texts), len(self._output[1])), dtype=np.float32)
        for at in range(0, len(texts), _TEXTS_A_BLOCK):
            rows = by_length[at : at + _TEXTS_A_BLOCK]
            numbers = padded_numbers(words.numbers, firsts[rows], words.counts[rows])
            logits[rows] = self._decide(_slide(answers, numbers))
        return logits

    def _decide(self, windows: np.ndarray) -> np.ndarray:
        centred = np.maximum(windows.max(axis=0), 0) - self._centre
        logits = _linear(np.tanh(_linear(centred, *self._hidden)), *self._output)
        return logits + self._leeway * np.tanh(_linear(centred, *self._context))

    def _answers(self, words: Words) -> np.ndarray:
        """By word, place in the window and filter. The last word is the padding, all zeros."""
        rows = self._keys.searchsorted(words.keys)
        vectors = self._words.take(rows, axis=0, mode="clip")
        unknown = (self._keys.take(rows, mode="clip") != words.keys).nonzero()[0]
        for at in range(0, len(unknown), _WORDS_A_BLOCK):
            block = unknown[at : at + _WORDS_A_BLOCK]
            vectors[block] = self._spell(words.spellings[block])
        answers = np.zeros((len(vectors) + 1, self._filters.shape[1]), dtype=np.int8)
        for at in range(0, len(vectors), _WORDS_A_BLOCK):
            block = _product(vectors[at : at + _WORDS_A_BLOCK].astype(np.float32), self._filters)
            answers[at : at + len(block)] = _rounded(block, self._most)
        return answers.reshape(len(answers), self._window, -1)

    def _spell(self, spellings: np.ndarray) -> np.ndarray:
        grams = letter_grams(spellings, len(self._grams)).T
        total = self._grams.take(grams, axis=0).sum(axis=0, dtype=np.int16)
        share = np.float32(1) / np.sqrt((grams != 0).sum(axis=0, dtype=np.float32))
        return _rounded(total * share[:, None], UNIT)


class ExplainingLookup(Lookup):
    def blame(self, texts: list[str], least: float) -> list[list[Span]]:
        blocks = (texts[at : at + _TEXTS_A_BLOCK] for at in range(0, len(texts), _TEXTS_A_BLOCK))
        return [spans for block in blocks for spans in self._blame(block, least)]

    def _blame(self, texts: list[str], least: float) -> list[list[Span]]:
        words = find_words(texts)
        rows = np.arange(len(texts)).repeat(words.counts)
        # The texts are read as one, with enough padding between them to keep them apart.
        gap = self._window // 2
        places = np.arange(len(rows)) + rows * gap
        numbers = np.full((len(rows) + len(texts) * gap, 1), -1)
        numbers[places, 0] = words.numbers
        centred = _slide(self._answers(words), numbers)[places + gap, 0]
        blamed = sigmoid(_linear(np.maximum(centred, 0), *self._blaming)[:, 0]) >= least
        offsets = np.cumsum([0, *(lengths(texts) + 1)])[rows]
        found = np.stack([rows, words.starts - offsets, words.ends - offsets], axis=1)[blamed]
        spans: list[list[Span]] = [[] for _ in texts]
        for row, start, end in found.tolist():
            spans[row].append(Span(start, end))
        return spans


def _rounded(values: np.ndarray, most: int) -> np.ndarray:
    return np.rint(values, out=values).clip(-most, most, out=values)


def _product(inputs: np.ndarray, weight: np.ndarray) -> np.ndarray:
    """`inputs @ weight`, as a stack of small products."""
    rows = 1 << (_SMALL_PRODUCT // weight.size // 2).bit_length()
    if len(inputs) <= rows:
        return inputs @ weight
    if spare := -len(inputs) % rows:
        inputs = np.concatenate([inputs, np.zeros((spare, inputs.shape[1]), inputs.dtype)])
    stack = inputs.reshape(-1, rows, len(weight)) @ weight
    return stack.reshape(len(inputs), -1)[: len(inputs) - spare]


def _linear(inputs: np.ndarray, weight: np.ndarray, bias: np.ndarray) -> np.ndarray:
    return _product(inputs, weight) + bias


def _slide(answers: np.ndarray, numbers: np.ndarray) -> np.ndarray:
    """Every window that touches a word, by its position, text and filter."""
    _, window, filters = answers.shape
    table, margin = answers.reshape(-1, filters), window - 1
    rows = np.full((len(numbers) + 2 * margin, numbers.shape[1]), -window)
    rows[margin:-margin] = numbers * window
    windows = table.take(rows[:-margin], axis=0)
    for place in range(1, window):
        windows += table.take(rows[place : len(rows) - margin + place] + place, axis=0)
    return windows


def load(folder: Path, manifest: Manifest, threads: int | None) -> Lookup:
    kind = ExplainingLookup if manifest.config["spans"] else Lookup
    return kind(load_file(folder / WEIGHTS), threads)
