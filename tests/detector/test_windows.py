import re
from itertools import pairwise

from hypothesis import given
from hypothesis import strategies as st

from umbrage.text.windows import sentences, windows

texts = st.lists(st.integers(0, 70).map("x".__mul__), max_size=60).map(" ".join)


@given(texts)
def test_windows_cover_the_text_and_overlap(text):
    found = windows(text, 80, 20)
    assert (found[0].start, found[-1].end) == (0, len(text))
    assert all(end - start <= 80 for start, end in found)
    assert all(one.end - two.start >= 20 for one, two in pairwise(found))


def test_windows_do_not_cut_ordinary_words():
    text = "the class passed a classic assessment " * 40
    words = {word for start, end in windows(text, 120, 30) for word in text[start:end].split()}
    assert words == set(re.findall(r"\w+", text))


def test_sentences_are_no_scraps_and_lose_nothing():
    text = "no. it costs 3.50 here! is that all there is? yes"
    assert sentences(text) == ["no. it costs 3.50 here!", "is that all there is?", "yes"]
