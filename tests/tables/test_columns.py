import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from umbrage.errors import InputError
from umbrage.tables import cells, find_text_column, markup

PROSE = "this is a whole sentence"


@pytest.mark.parametrize(
    ("row", "expected"),
    [
        ({"id": "1", "Comment Text": "hi", "bio": PROSE}, "Comment Text"),
        ({"comments": "12", "author": "some body", "feedback": PROSE}, "feedback"),
        ({"post": "p17", "message": PROSE}, "message"),
        ({"text": PROSE, "quoted": {"text": PROSE}}, "text"),
        ({"data": {"textDisplay": PROSE, "textOriginal": PROSE}}, "data.textOriginal"),
        ({"id": "1", "text": ""}, "text"),
        ({"id": "1", "text": "007"}, "text"),
    ],
)
def test_the_obvious_column_is_taken(row, expected):
    assert find_text_column(pl.DataFrame([row])) == expected


@pytest.mark.parametrize(
    "row",
    [
        {"question": PROSE, "answer": PROSE},
        {"text": PROSE, "reply": PROSE},
        {"comment": "", "answer": PROSE},
        {"id": "1", "author": "someone"},
        {"id": "1"},
    ],
)
def test_otherwise_the_columns_are_listed(row):
    with pytest.raises(InputError, match="--column") as caught:
        find_text_column(pl.DataFrame([row]))
    assert all(repr(name) in str(caught.value) for name in row)


def test_a_chosen_column_may_be_nested_or_in_another_case():
    frame = pl.DataFrame([{"a.b": "flat", "meta": {"Note": "deep"}, "json": '{"x.y": 5}'}])
    found = [
        cells(frame, find_text_column(frame, name)) for name in ("A.B", "meta.note", "json.x.y")
    ]
    assert [column.item() for column in found] == ["flat", "deep", "5"]
    with pytest.raises(InputError, match="no column 'nope'"):
        find_text_column(frame, "nope")


@pytest.mark.parametrize(
    "text",
    ["a < b > c", "<3 you", "if a<b and c>d", "x<b>y", "<you idiot>", "AT&T; R&D", "?a=1&copy=2"],
)
def test_plain_text_is_not_taken_for_html(text):
    assert markup.decode_column(pl.Series([text])).item() == text


def test_html_is_read_as_it_is_shown():
    text = '<p>id<B>io</B>t<br/>&lt;3 <a href="x?a=1&b">&#128512;</a>'
    assert markup.decode_column(pl.Series([text])).item() == "\nidiot\n<3 😀"


@given(st.lists(st.sampled_from(["a", "<b>", "</b>", "<br>", "&amp;", "&#0;", "&#1;", "&", "<"])))
def test_every_decoded_character_has_its_place_in_the_original(pieces):
    text = "".join(pieces)
    for character, (start, end) in zip(markup.decode(text), markup.origins(text), strict=True):
        assert character == markup.decode(text[start:end])
