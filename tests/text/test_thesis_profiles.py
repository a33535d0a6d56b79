import emoji
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from umbrage.text import clean
from umbrage.text.thesis.emojis import remove_emoji
from umbrage.text.thesis.segmenting import segment, word_counts
from umbrage.text.tokens import split_words

PROFILES = ("svm", "glove", "word2vec", "bert")


@pytest.mark.parametrize(
    ("profile", "text", "expected"),
    [
        ("svm", "@USER Clowns URL 😡 :-(", "clowns"),
        ("svm", "@real_name see https://t.co/x?a=1 nonsense", "nonsense"),
        ("svm", "What's a GREEEEAT   day!!!", "great day !"),
        ("svm", "I'm sure they don't", "sure"),
        ("glove", "@USER@USER @real_name URL www.a.org/b", "<user> <user> <user> <url> <url>"),
        ("glove", "write to a@b.org", "write to a @b . org"),
        ("glove", "1,000.5 at 10:30 on the 2nd", "<number> at <number> on the 2nd"),
        ("glove", "ok:) :-P :( :/ <3", "ok <smile> <lolface> <sadface> <neutralface> <heart>"),
        ("glove", "👍🏽👍 🤦🏿‍♀️", "thumbs up thumbs up woman facepalming"),
        ("glove", "#DissolveTheUnion #guncontrolnow", "dissolve the union gun control now"),
        ("glove", "#Vote2020 #café_noir", "vote <number> café noir"),
        ("glove", "no!!! why?!", "no ! <repeat> why ? <repeat>"),
        ("glove", "wayyyy cooool asssss", "way <elong> cool <elong> ass <elong>"),
        ("glove", "I DON’T care", "i do not <allcaps> care"),
        ("glove", "idk, u won't", "i do not know , you will not"),
        ("glove", "a u-turn by the U.S.", "a u - turn by the u . s ."),
        ("glove", "Ann's f**k &amp; it's", "ann 's f**k & it is"),
        ("word2vec", "@USER URL 5 20 120 1,000", "user url 5 ## ### ####"),
        (
            "word2vec",
            "Ann's #GunControl, y'all! :) 😂",
            "ann gun control you all face with tears of joy",
        ),
        ("bert", "@USER You're #Wrong!!! :( 👍🏻 URL", "You are #Wrong!!! sad face thumbs up"),
        ("bert", "Note:Doors (see 3:4) who'd've", "Note:Doors (see 3:4) who would have"),
    ],
)
def test_steps(profile, text, expected):
    assert clean([text], profile) == [expected]


@pytest.mark.parametrize("profile", PROFILES)
@given(st.text() | st.text("#@:;)(<3 aA'!.1🏽\u200d😂"))
def test_any_text_is_cleaned_alike_in_a_list_and_a_column(profile, text):
    [cleaned] = clean([text], profile)
    assert clean(pl.Series([text]), profile).to_list() == [cleaned]
    assert cleaned == " ".join(cleaned.split())


def test_words_keep_their_marks():
    assert split_words("<user> don't, f**k ## नमस्ते!") == [
        *("<user>", "don't", ",", "f**k", "##", "नमस्ते", "!")
    ]


@given(st.lists(st.sampled_from(["a", "i", "in", "to", "the", "he", "now", "here", "xq", "z"])))
def test_hashtags_are_split_as_wordsegment_splits_them(words):
    letters = "".join(words)[:60]
    assert list(segment(letters)) == word_counts().segment(letters)


@given(st.lists(st.sampled_from([*"👨👩😂🇬x\u200d", "👩‍❤️‍💋‍👨", "👨‍👩‍👧"]), min_size=1))
def test_emoji_are_read_in_short_pieces_with_the_same_result(parts):
    text, read = "".join([*parts, "\u200d"]) * 70, []
    whole = emoji.replace_emoji(text, " ").replace("\u200d", "")
    with pytest.MonkeyPatch.context() as patch:
        replace = emoji.replace_emoji
        patch.setattr(emoji, "replace_emoji", lambda t, way: read.append(t) or replace(t, way))
        assert remove_emoji(text) == whole
    assert max(piece.count("\u200d") for piece in read) < 64
