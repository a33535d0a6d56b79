import json

import polars as pl
import pytest

from umbrage.errors import InputError
from umbrage.tables import find_text_column
from umbrage.tables.columns import written_texts

RECORDS = [{"id": 1, "text": "first one"}, {"id": 2.5e-30, "text": 'a "b" \\ é\u2028😀'}]
LINES = "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in RECORDS)
SAVED = {
    "lines": LINES,
    "windows lines": LINES.replace("\n", "\r\n\r\n"),
    "list": json.dumps(RECORDS),
    "indented objects": "".join(json.dumps(record, indent=2) for record in RECORDS),
    "envelope": json.dumps(
        {"count": 1.25, "users": [{"name": "a"}] * 3, "data": {"rows": RECORDS}, "tags": ["x"]},
        indent=1,
    ),
    "utf-16": json.dumps(RECORDS, indent=1).encode("utf-16"),
}


@pytest.mark.parametrize("ending", ["json", "jsonl"])
@pytest.mark.parametrize("way", SAVED)
def test_the_records_are_found(read, small_chunks, way, ending):
    frame = read(f"a.{ending}", SAVED[way])
    assert frame.rows() == [("1", "first one"), ("2.5e-30", RECORDS[1]["text"])]


def test_values_keep_their_spelling_and_late_keys_get_a_column(read):
    frame = read(
        "a.jsonl",
        '{"n": 123456789012345678901234567890, "text": "cut \\ud83d"}\n'
        '{"n": 1.10, "late": {"a": [true, null]}}\n{"n": NaN}\n{}\n',
    )
    assert frame.rows() == [
        ("123456789012345678901234567890", "cut \ufffd", None),
        ("1.10", None, '{"a": [true, null]}'),
        ("nan", None, None),
    ]


def test_a_video_sites_nested_html(read):
    snippet = {"textDisplay": "it&#39;s <b>so</b> good", "author": {"name": "a b"}}
    frame = read("a.json", json.dumps({"items": [{"id": "x", "snippet": {"top": snippet}}]}))
    column = find_text_column(frame)
    assert column == "snippet.top.textDisplay"
    assert written_texts(frame, column).to_list() == [snippet["textDisplay"]]


def test_a_chat_message_in_pieces_is_read_as_one(read):
    messages = [{"text": "plain"}, {"text": ["you ", {"type": "bold", "text": "clown"}]}]
    frame = read("a.json", json.dumps({"name": "chat", "messages": messages}))
    assert written_texts(frame, "text").to_list() == ["plain", "you clown"]


@pytest.mark.parametrize(
    "cell",
    ['{"text":"@bo","mention":{}},{"text":" hi"}', '{"takeoutSegments":[{"text":"@bo hi"}]}'],
)
def test_youtubes_csv_has_its_texts_in_pieces(cell):
    frame = pl.DataFrame({"Comment Text": [cell]})
    assert written_texts(frame, find_text_column(frame)).to_list() == ["@bo hi"]


def test_twitters_archive_is_json_in_a_script(read):
    assert read("tweets.js", f"window.YTD.tweets.part0 = {json.dumps(RECORDS)}").height == 2


def test_of_two_lists_of_texts_the_user_chooses(read):
    content = json.dumps({"posts": [{"text": "a"}], "replies": [{"text": "b"}]})
    with pytest.raises(InputError, match=r"'posts', 'replies'.*--sheet"):
        read("a.json", content)
    assert read("a.json", content, sheet="replies")["text"].to_list() == ["b"]


@pytest.mark.parametrize(
    ("name", "content", "line"),
    [
        ("a.jsonl", '{"text": "a"}\n\n{"text": \n', 3),
        ("a.json", '[\n{"text": "a"},\n{"text": "b"}', 3),
        ("a.json", "[" * 100_000, 1),
    ],
    ids=["bad line", "cut off", "too deep"],
)
def test_invalid_json_gets_its_line(read, name, content, line):
    with pytest.raises(InputError, match=f"Line {line} of .* is not valid JSON"):
        read(name, content)
