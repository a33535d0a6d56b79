"""The words of a batch as numbers, found without a Python step for each text or word.

Trained `lookup` models hold these numbers, so a change to any constant here breaks them.
"""

from typing import NamedTuple

import numpy as np

from umbrage.text.batches import Texts, lengths, merge_repeats

_LONGEST = 16  # a word is known by this many letters: two 64-bit numbers
_MASKS = np.array([(1 << 8 * letters) - 1 for letters in range(9)], dtype=np.uint64)
_MIXERS = np.array([0x9E3779B97F4A7C15, 0xC2B2AE3D27D4EB4F], dtype=np.uint64)


def _alphabet() -> np.ndarray:
    """A byte for each character, 0 between words. Ranges, as Unicode's classes keep changing."""
    codes = np.arange(0xD801)  # the last stands for all above it
    letters = np.where(codes < 0xC0, 0, 128 + codes % 128).astype(np.uint8)
    letters[0x2000:0x2C00] = letters[0x2E00:0x3040] = letters[-1] = 0  # punctuation and symbols
    for code in b"abcdefghijklmnopqrstuvwxyz0123456789@*":
        letters[code] = code
    return letters


_ALPHABET = _alphabet()


class Words(NamedTuple):
    """The words of lower-case texts, one text after another.

    Attributes:
        counts: How many words each text has.
        starts: Where each word starts in the texts joined by spaces; `ends` likewise.
        numbers: Each word's row in `keys` and `spellings`. In bulk, equal words mostly share one.
        keys: A hash of each spelling.
        spellings: Letters, packed as two little-endian numbers a word.
    """

    counts: np.ndarray
    starts: np.ndarray
    ends: np.ndarray
    numbers: np.ndarray
    keys: np.ndarray
    spellings: np.ndarray


def find_words(texts: Texts) -> Words:
    joined = " ".join(texts) if isinstance(texts, list) else texts.str.join(" ").item()
    codes = np.frombuffer(joined.encode("utf-32-le", "replace"), dtype="<u4")
    letters = np.zeros(len(codes) + 1 + _LONGEST, dtype=np.uint8)
    _ALPHABET.take(codes, mode="clip", out=letters[1 : len(codes) + 1])
    inside = letters != 0
    starts, ends = (inside[1:] != inside[:-1]).nonzero()[0].reshape(-1, 2).T.copy()

    eight_from = np.ndarray(len(codes) + 8, "<u8", letters, offset=1, strides=(1,))
    sizes = ends - starts
    heads = eight_from[starts] & _MASKS.take(sizes, mode="clip")
    tails = np.zeros(len(heads), dtype=np.uint64)
    long = (sizes > 8).nonzero()[0]
    tails[long] = eight_from[starts[long] + 8] & _MASKS.take(sizes[long] - 8, mode="clip")
    keys = tails * _MIXERS[1]
    keys ^= keys >> 32
    keys ^= heads
    keys *= _MIXERS[0]

    chosen, numbers = merge_repeats(keys)
    spellings = np.empty((len(chosen), 2), dtype="<u8")
    spellings[:, 0], spellings[:, 1] = heads[chosen], tails[chosen]
    counts = starts.searchsorted((lengths(texts) + 1).cumsum(dtype=np.int64))
    counts[1:] -= counts[:-1].copy()
    return Words(counts, starts, ends, numbers, keys[chosen], spellings)


def letter_grams(spellings: np.ndarray, buckets: int) -> np.ndarray:
    """A row for each word: its runs of 3 and 4 letters, edges included, hashed. 0 is no run."""
    letters = np.zeros((len(spellings), _LONGEST + 3), dtype=np.uint32)
    letters[:, 1:-2] = spellings.view(np.uint8)
    threes = letters[:, :-3] | letters[:, 1:-2] << 8 | letters[:, 2:-1] << 16
    fours = threes | (letters[:, 3:] + 1) << 24
    hashes = np.concatenate([threes, fours], axis=1) * _MIXERS[0] >> 32
    real = np.concatenate([letters[:, 1:-2], letters[:, 2:-1]], axis=1) != 0
    return ((hashes * (buckets - 1) >> 32).view(np.int64) + 1) * real


def padded_numbers(numbers: np.ndarray, firsts: np.ndarray, counts: np.ndarray) -> np.ndarray:
    """A column for each text, of the `counts` numbers from `firsts` on. -1 fills it up."""
    steps = np.arange(counts.max())[:, None]
    return np.where(steps < counts, numbers.take(firsts + steps, mode="clip"), -1)
