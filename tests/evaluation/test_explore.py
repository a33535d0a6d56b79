from collections import Counter

import numpy as np
import pytest

from umbrage.datasets import load
from umbrage.evaluation.coverage import coverage
from umbrage.evaluation.exploration import hashtags
from umbrage.text.thesis.emojis import find_emoji


def test_emoji_are_counted_whole_and_without_skin_tones():
    assert find_emoji("👍🏽👍 🇺🇸 ❤❤️ 12 #") == ["👍", "👍", "🇺🇸", "❤️", "❤️"]


def test_hashtags_are_not_numbers_or_anchors():
    assert hashtags("#GoTeam is #1 at example.org/#top, #2nd") == ["#goteam", "#2nd"]


def test_coverage_of_vocabulary_and_of_text():
    assert coverage(Counter("aaab"), {"a"}) == (0.5, 0.75)


def test_the_page_describes_each_class(umbrage, tmp_path):
    rows = ["You CLOWN! #Fail 🤡🤡,toxic", "clown again :),toxic", "a lovely garden,ok"]
    (tmp_path / "d.csv").write_text("\n".join(["text,label", *rows]), encoding="utf-8")
    (tmp_path / "v.txt").write_text("clown 1 0\ngarden 0 1\nyou 1 1\n", encoding="utf-8")
    page = tmp_path / "page.html"
    run = umbrage("explore", tmp_path / "d.csv", "-o", page, "--embeddings", tmp_path / "v.txt")
    assert run.status == 0, run.err
    html = page.read_text(encoding="utf-8")
    for expected in ("offensive: 2 (66.7%)", ">clown<", "#fail", "🤡", ">:)<", ">2.00<", "20.00%"):
        assert expected in html
    assert str(tmp_path) not in html


def test_olid_gives_the_thesis_emoji_counts(public_data):
    counts = np.array([len(find_emoji(text)) for text in load("olid")["text"]])
    assert (counts > 0).mean() == pytest.approx(0.11, abs=0.005)
    assert counts[counts > 0].mean() == pytest.approx(2.4, abs=0.05)
