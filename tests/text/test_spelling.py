import re

import numpy as np
import polars as pl
from hypothesis import given
from hypothesis import strategies as st

from umbrage.text.spelling import find_words, letter_grams


def keys_of(texts):
    words = find_words(texts)
    return words.keys[words.numbers].tolist()


@given(st.lists(st.text("ab9*é я'.—🙂\0", max_size=40), min_size=1, max_size=8))
def test_words_are_those_that_a_pattern_finds(texts):
    pattern = re.compile("[ab9*éя]+")
    found = list(pattern.finditer(" ".join(texts)))
    for batch in (texts, pl.Series(texts)):
        words = find_words(batch)
        assert words.counts.tolist() == [len(pattern.findall(text)) for text in texts]
        assert list(zip(words.starts, words.ends, strict=True)) == [word.span() for word in found]
        assert keys_of(batch) == [keys_of([word[0]])[0] for word in found]


def test_each_of_the_first_sixteen_letters_tells_words_apart():
    words = ["a" * size for size in range(1, 17)]
    words += ["a" * at + "b" + "a" * (size - at - 1) for size in range(1, 17) for at in range(size)]
    assert len(set(keys_of(words))) == len(words)


def test_hashes_stay_as_trained_models_know_them():
    assert keys_of(["idiot unbelievably"]) == [11048488411720718493, 5894790712710038129]
    grams = letter_grams(find_words(["ox"]).spellings, 1000)
    assert grams[grams != 0].tolist() == [113, 606, 836]


def test_a_misspelt_word_shares_most_of_its_grams():
    def grams(word):
        return set(np.trim_zeros(np.unique(letter_grams(find_words([word]).spellings, 1 << 20))))

    assert len(grams("disgusting") & grams("disgustin")) > len(grams("disgusting")) * 0.7
    assert not grams("disgusting") & grams("lovely")
