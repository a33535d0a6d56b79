import gzip
import json

import polars as pl
import pytest

from umbrage.datasets import read_labelled
from umbrage.results import VERDICT_COLUMNS
from umbrage.server import limits
from umbrage.tables import read_table, write_table

ROWS = pl.DataFrame({"id": ["007", "008"], "comment": ["thanks &amp; bye", "you idiot, café"]})


def send(server, job, content, **about):
    return server.http.post(f"/review/{job}", content=json.dumps(about).encode() + b"\n" + content)


@pytest.mark.parametrize("ending", ["csv", "tsv", "jsonl", "parquet", "xlsx"])
def test_a_file_comes_back_in_its_format_with_verdicts_and_decisions(server, tmp_path, ending):
    file, scanned = tmp_path / f"in.{ending}", tmp_path / f"scanned.{ending}"
    write_table(ROWS, file)
    texts = send(server, "rows", file.read_bytes(), name=file.name).json()["texts"]
    assert texts == ["thanks & bye", "you idiot, café"]
    verdicts = server.http.post("/v1/batch", json={"texts": texts}).json()["results"]
    about = {"name": file.name, "verdicts": verdicts, "decisions": {1: "ok"}}
    answer = send(server, "scanned", file.read_bytes(), **about)
    assert scanned.name in answer.headers["Content-Disposition"]
    scanned.write_bytes(answer.content)
    table = read_table(scanned)
    assert table.columns == [*ROWS.columns, *VERDICT_COLUMNS, "human_label"]
    assert table.select(ROWS.columns).equals(ROWS)
    assert read_labelled(scanned).examples.select("text", "offensive").rows() == [(texts[1], 0)]


def reviewed(server, file, decisions):
    """Replaces `file` with its download from the page."""
    texts = send(server, "rows", file.read_bytes(), name=file.name).json()["texts"]
    verdicts = server.http.post("/v1/batch", json={"texts": texts}).json()["results"]
    about = {"name": file.name, "verdicts": verdicts, "decisions": decisions}
    file.write_bytes(send(server, "scanned", file.read_bytes(), **about).raise_for_status().content)


@pytest.mark.parametrize("ending", ["csv", "jsonl", "parquet", "xlsx"])
def test_train_reads_the_latest_decisions_on_a_file_that_is_reviewed_again(
    server, tmp_path, ending
):
    file = tmp_path / f"in.{ending}"
    write_table(pl.DataFrame({"text": ["you idiot", "hello", "a clown", "bye"]}), file)
    for decisions in ({}, {0: "ok", 1: "ok"}, {0: "offensive", 2: "offensive"}):
        reviewed(server, file, decisions)
    labels = read_labelled(file).examples.select("text", "offensive").rows()
    assert labels == [("you idiot", 1), ("hello", 0), ("a clown", 1)]


@pytest.mark.parametrize("second", [', "human_label": "spam"', ""])
def test_a_files_own_human_label_is_left_alone(server, tmp_path, second):
    file = tmp_path / "in.jsonl"
    file.write_bytes(f'{{"text": "hi", "human_label": "ok"}}\n{{"text": "bye"{second}}}'.encode())
    before = read_table(file)["human_label"].to_list()
    reviewed(server, file, {0: "offensive", 1: "ok"})
    assert read_table(file)["human_label"].to_list() == before
    assert read_table(file)["umbrage_human_label"].to_list() == ["offensive", "ok"]


def test_labels_hold_only_what_a_person_decided(server, tmp_path):
    about = {"name": "chat.txt", "decisions": {2: "offensive", 0: "ok"}}
    labels = tmp_path / "labels.csv"
    labels.write_bytes(
        send(server, "labels", b"you idiot\nhello\nbless your heart", **about).content
    )
    examples = read_labelled(labels).examples
    assert examples.select("text", "offensive").rows() == [
        ("you idiot", 0),
        ("bless your heart", 1),
    ]


def test_train_reads_the_very_text_that_was_shown(server, tmp_path):
    content = b"write &lt;b&gt;bold&lt;/b&gt; and &amp;amp;\n<i>you</i> idiot"
    about = {"name": "chat.txt", "decisions": {0: "ok", 1: "offensive"}}
    labels = tmp_path / "labels.csv"
    labels.write_bytes(send(server, "labels", content, **about).content)
    shown = send(server, "rows", content, **about).json()["texts"]
    assert shown == ["write <b>bold</b> and &amp;", "you idiot"]
    assert read_labelled(labels).examples["text"].to_list() == shown


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("chat.txt", "31/01/2024, 09:30 - Ann: hi there\n31/01/2024, 09:31 - Bob: you idiot"),
        ("saved by a spreadsheet.txt", "id\tcomment\n1\thi there\n2\tyou idiot"),
        ("tweets.js", 'window.YTD.tweets.part0 = [{"text": "hi there"}, {"text": "you idiot"}]'),
        ("posts.jsonl", '{"body": "hi there"}\n{"selftext": "you idiot"}'),
    ],
)
def test_an_export_is_read_as_scan_reads_it(server, name, content):
    texts = send(server, "rows", content.encode(), name=name).json()["texts"]
    assert texts == ["hi there", "you idiot"]


def test_an_unclear_text_column_is_asked_for(server):
    content = b"question,answer\nhow are you today,very well thank you\n"
    unclear = send(server, "rows", content, name="a.csv").json()
    assert (unclear["column"], unclear["columns"]) == (None, ["question", "answer"])
    chosen = send(server, "rows", content, name="a.csv", column="answer").json()
    assert chosen["texts"] == ["very well thank you"]


@pytest.mark.parametrize(
    ("name", "content", "status", "cause"),
    [
        ("a.docx", b"x", 400, "not a kind of file"),
        ("a.csv", b"", 400, "no rows"),
        ("a.xlsx", b"x", 400, "not an xlsx"),
        ("a.parquet", b"x", 400, "not a Parquet"),
        ("a.txt.gz", gzip.compress(b"hello")[:-4], 400, "damaged"),
        ("a.txt", b"x\n" * 11, 413, "more than 10 rows"),
        ("a.txt.gz", gzip.compress(b"x" * 2000), 413, "unpacks"),
    ],
    ids=range(7),
)
def test_a_bad_file_gets_its_cause(server, monkeypatch, name, content, status, cause):
    monkeypatch.setattr(limits, "UPLOAD_ROWS", 10)
    monkeypatch.setattr(limits, "UNPACKED_BYTES", 1000)
    answer = send(server, "rows", content, name=name)
    message = answer.json()["error"]["message"]
    assert answer.status_code == status and cause in message and message.startswith(name)
