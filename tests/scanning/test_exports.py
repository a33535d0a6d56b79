"""Sites' exports, which nest replies and repeat texts."""

import json

import polars as pl
import pytest

RUDE = "you are a fucking idiot"
KIND = "thanks for the help"


def rows(run):
    return [json.loads(line) for line in run.out.splitlines()]


def youtube(text):
    return {"snippet": {"textDisplay": text.replace("idiot", "<b>idiot</b>"), "textOriginal": text}}


def listing(*children):
    return {"kind": "Listing", "data": {"children": list(children)}}


def reddit(text, *replies):
    return {"data": {"body": text, "replies": listing(*replies) if replies else ""}}


def test_a_thread_is_judged_by_its_own_text_and_its_replies_on_request(umbrage, save):
    threads = [
        {"snippet": {"topLevelComment": youtube(KIND)}, "replies": {"comments": [youtube(RUDE)]}},
        {"snippet": {"topLevelComment": youtube(RUDE)}},
    ]
    path = save("a.json", json.dumps({"items": threads}))
    run = umbrage("scan", path)
    assert [row["offensive"] for row in rows(run)] == [False, True]
    assert "1 message nested" in run.err and "--sheet items/comments" in run.err
    (reply,) = rows(umbrage("scan", path, "--sheet", "items/comments"))
    assert reply["offensive"] and reply["snippet"]["textOriginal"] == RUDE


@pytest.mark.parametrize(
    "export",
    [
        [listing(reddit(KIND, reddit(RUDE))), listing(reddit(KIND))],
        {
            "contacts": {"list": [{"first_name": "Sam"}]},
            "chats": {"list": [{"messages": [{"text": text}]} for text in (KIND, RUDE, KIND)]},
        },
    ],
)
def test_records_that_only_hold_messages_give_a_row_for_each(umbrage, save, export):
    run = umbrage("scan", save("a.json", json.dumps(export)), "--censor")
    assert [row["offensive"] for row in rows(run)] == [False, True, False]
    assert "fucking" not in run.out and "nested" not in run.err


def test_channels_with_no_messages_add_no_rows(umbrage, save):
    save("all/a.json", json.dumps({"channel": {"topic": "talk about games"}, "messages": []}))
    save("all/b.json", "[]")
    folder = save("all/c.json", json.dumps({"messages": [{"content": RUDE}]})).parent
    assert [row["content"] for row in rows(umbrage("scan", folder))] == [RUDE]


def test_rows_without_the_text_are_counted(umbrage, save):
    path = save("a.jsonl", f'{{"body": "{KIND}"}}\n{{"title": "{RUDE}"}}\n')
    assert "1 row with no text" in umbrage("scan", path).err


@pytest.mark.parametrize("output", ["out.jsonl", "out.csv"])
@pytest.mark.parametrize("source", ["a.json", "a.parquet"])
def test_censoring_masks_the_copies_and_nothing_else(umbrage, save, tmp_path, source, output):
    record = {
        "text": RUDE,
        "backup": RUDE,
        "html_body": f"<p>{RUDE}</p>",
        "body_html": f"&lt;p&gt;{RUDE}&lt;/p&gt;",
        "blocks": [{"elements": [{"text": "you are a "}, {"text": "fucking idiot"}]}],
        "permalink": "/r/fucking_idiot",
        "moderator_comment": "banned for saying fucking again",
    }
    save("a.json", json.dumps([record]))
    pl.DataFrame([record]).write_parquet("a.parquet")
    umbrage("scan", source, "--censor", "-o", output)
    written = (tmp_path / output).read_text(encoding="utf-8")
    assert written.count("fucking") == 2
    assert record["permalink"] in written and record["moderator_comment"] in written
