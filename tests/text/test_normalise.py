import random
import subprocess
import sys

import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from umbrage.text.normalise import Normaliser, normalise, normalise_with_offsets

DISGUISES = {
    "fuck": [
        *("FUCK", "f*ck", "f**k", "f***", "f#%k", "f@ck", "f_ck", "fuuuck", "fvck", "f🖕ck"),
        *("f u c k", "f.u.c.k", "f-u-c-k", "f . u . c . k", "f*u*c*k", "fu.ck", "f uck"),
        *("ｆｕｃｋ", "𝐟𝐮𝐜𝐤", "ⓕⓤⓒⓚ", "ꜰᴜᴄᴋ", "🅵🆄🅲🅺", "🇫🇺🇨🇰", "🇫 🇺 🇨 🇰", "fuсk", "fück"),
        *("f\u200bu\u00adck", "f̶u̶c̶k̶", "f̷̛̖u̴̢͝c̵k̶", "&#102;uck"),
    ],
    "idiot": [
        *("1d10t", "id**t", "idiooot", "іdіоt", "**idiot**", "||idiot||", "~~idiot~~", "_idiot_"),
        *("id**io**t", "id`io`t", "id<b>io</b>t", "[b]id[/b]iot", '<span class="a b">idiot</span>'),
    ],
    "ass": ["@ss", "a$$", "@$$", "a55", "a**", "a s s"],
    "asshole": ["@sshole", "a$$hole", "***hole"],
    "fuck you": ["f u c k y o u", "fuckyou", "#FuckYou", "fuuuckyouuu"],
    "you stupid idiot": ["youstupididiot", "#youstupididiot", "y0u 5tup1d 1diot"],
    "i will kill you": ["iwillkillyou", "i w1ll k1ll y0u", "i w i l l k i l l y o u"],
}
TIDIED = {
    "@USER @USER @bob_1 hi URL": "@user hi http",
    "[USER], see https://example.com/a?b=1": "@user, see http",
    "@stupid_idiot": "@user stupid idiot",
    "@DickCheney": "@user",
    "#penistone #dumbarton": "penistone dumbarton",
    "#BuildTheWall #blacklivesmatter": "build the wall black lives matter",
    "ha😂😂 😂 🖕🏽": "ha [face with tears of joy middle finger]",
    "🇫🇷": "[flag]",
    "Tom &amp;amp; Jerry’s “show”": 'tom & jerry\'s "show"',
    " one\r\n\ttwo\u00a0 ": "one two",
    "sooooo goood!!!!!!": "so good!!!",
    "**this is a** test": "this is a test",
    "don`t": "don't",
    "\u200b": "",
}
UNHARMED = [
    "Scunthorpe Penistone Dickinson Slutsky Dumbarton Matsushita Fukuoka Moroni Cockburn",
    "assassin cocktail therapist retardant apathetic snigger shiitake oxymoron who're pen-is",
    "v1.2.3 100k 45s 1st 5am 455 8008 $5 50% 10² #1 #fff A55 AK-47 top5 1 2 3",
    "mp3 x86_64 l10n pppoe 0xffffff /dev/sda1 a[i]*2 x**2 a*b *.txt snake_case c++ me@example.com",
    "Schifffahrt für arbeitsloser Straße löser",
    "Привет, как дела? сок йод",
    "Καλημέρα κόσμε 10μm",
    "مَرْحَبًا می\u200cخواهم",
    "नमस्ते दुनिया क्षत्रिय",
    "你好世界 こんにちは 안녕하세요 น้ำ",
    "Tiếng Việt ẹ́",
]


def every_path(text):
    return {
        normalise([text])[0],
        normalise(pl.Series(["other words", text, ""]))[1],
        normalise_with_offsets(text)[0],
    }


@pytest.mark.parametrize(("plain", "disguises"), DISGUISES.items())
def test_disguises_are_undone(plain, disguises):
    texts = [f"well, {disguise} then" for disguise in disguises]
    assert normalise(texts) == [f"well, {plain} then"] * len(texts)
    assert normalise(pl.Series(texts)).to_list() == normalise(texts)


@pytest.mark.parametrize(("text", "tidied"), TIDIED.items())
def test_chat_is_tidied(text, tidied):
    assert every_path(text) == {tidied}


@pytest.mark.parametrize("text", UNHARMED)
def test_innocent_text_only_loses_its_capitals(text):
    assert every_path(text) == {text.lower()}


@pytest.mark.parametrize(
    "disguise", ["F*CK", "f u c k", "𝐟𝐮𝐜𝐤", "fuckkkk", "fu\u200bck", "f.u.c.k"]
)
def test_offsets_cover_the_disguise_and_no_more(disguise):
    text = f"👩‍👩‍👧 @someone  &amp; İ oh,\n{disguise}! fine"
    cleaned, starts, ends = normalise_with_offsets(text)
    at = cleaned.index("fuck")
    assert text[starts[at] : ends[at + 3]] == disguise


def test_offsets_find_one_word_of_a_run():
    text = "#YouStupidIdiot"
    cleaned, starts, ends = normalise_with_offsets(text)
    at = cleaned.index("stupid")
    assert text[starts[at] : ends[at + 5]] == "Stupid"


def test_listed_words_are_seen_through_disguises():
    texts = ["bl0rg0n", "bl*rgon", "b l o r g o n", "blooorgon", "youblorgon"]
    expected = ["blorgon"] * 4 + ["you blorgon"]
    assert Normaliser(["blorgon"])(texts) == expected
    assert Normaliser(["blorgon"])(pl.Series(texts)).to_list() == expected


FRAGMENTS = [
    *"   \n\x00\x1c\u00a0\u200b\u200d\u0301\u0336\ufe0f",
    *"*_`~|@#$!.,-/()'\"’“”&;<>[]aAfuckSİΣßс015😂🖕🇫🇺你",
    *("you", "URL", "@USER", "http://", "www.", "&amp;", "&#10;", "<b>", "<a href=", "[b]", "**"),
    *("Word", "idiot", "shit", "ooo", "f u c k", "@user", "#TagName"),
]
any_text = st.text() | st.lists(st.sampled_from(FRAGMENTS), max_size=14).map("".join)


@settings(max_examples=100)
@given(st.lists(any_text, max_size=12))
def test_every_path_agrees_and_offsets_lie_in_order_inside_the_text(texts):
    cleaned = normalise(texts)
    assert normalise(pl.Series(texts, dtype=pl.String)).to_list() == cleaned
    for text, expected in zip(texts, cleaned, strict=True):
        found, starts, ends = normalise_with_offsets(text)
        assert found == expected == " ".join(expected.split())
        assert len(found) == len(starts) == len(ends)
        assert all(0 <= start < end <= len(text) for start, end in zip(starts, ends, strict=True))
        assert starts == sorted(starts)


def test_a_column_of_many_odd_tokens_is_cleaned_as_a_list_is():
    chance = random.Random(0)
    pieces = [*FRAGMENTS, *"½❶🏽жЖоΣά가", "жжж", "привет", "ѕһіт", "ѕЁЁ!"]
    pieces += [disguise for disguises in DISGUISES.values() for disguise in disguises]
    texts = ["".join(chance.choices(pieces, k=chance.randint(1, 4))) for _ in range(8000)]
    normaliser = Normaliser()
    cleaned = normaliser(pl.Series(texts)).to_list()
    assert normaliser.hard_tokens  # so Polars did screen them
    assert cleaned == normaliser(texts) == normaliser(pl.Series(texts)).to_list()


def test_only_so_many_odd_tokens_are_remembered(monkeypatch):
    monkeypatch.setattr("umbrage.text.columns.MOST_REMEMBERED", 100)
    normaliser = Normaliser()
    for letter in "abcd":
        normaliser(pl.Series([f"{letter}_{number}" for number in range(1000)]))
        assert 0 < len(normaliser.hard_tokens) <= 200


@pytest.mark.parametrize(
    ("text", "cleaned"),
    [("a" * 200_000, "aaa"), ("!" * 200_000, "!!!"), ("e" + "\u0301\u0316" * 50_000, "e")],
    ids=["letters", "punctuation", "marks"],
)
def test_endless_runs_collapse(text, cleaned):
    assert normalise([text]) == [cleaned]


def test_lists_do_not_import_polars():
    script = (
        "import sys; from umbrage.text import language, normalise;"
        "language.unsupported(normalise.normalise(['f*ck el perro']), ['en']);"
        "sys.exit('polars' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", script], check=False).returncode == 0
