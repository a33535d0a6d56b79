"""Sites' exports, which nest replies and repeat texts."""

import json
from pathlib import Path

import polars as pl
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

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


def test_replies_are_rows_after_their_thread(umbrage, save):
    threads = [
        {"snippet": {"topLevelComment": youtube(KIND)}, "replies": {"comments": [youtube(RUDE)]}},
        {"snippet": {"topLevelComment": youtube(RUDE)}},
    ]
    path = save("a.json", json.dumps({"items": threads}))
    for options in ([], ["--column", "snippet.topLevelComment.snippet.textDisplay"]):
        found = rows(umbrage("scan", path, *options))
        assert [(row["offensive"], row.get("reply_depth")) for row in found] == [
            (False, None),
            (True, 1),
            (True, None),
        ]
        assert found[0]["replies"] == threads[0]["replies"]
    for output in ("out.jsonl", "out.csv"):
        umbrage("scan", path, "--censor", "-o", output)
        assert "fucking" not in path.with_name(output).read_text(encoding="utf-8")


def test_replies_to_replies_keep_their_depth(umbrage, save):
    thread = {"text": KIND, "replies": [{"text": KIND, "replies": [{"text": RUDE}]}, {"text": ""}]}
    found = rows(umbrage("scan", save("a.jsonl", json.dumps(thread))))
    assert [row.get("reply_depth") for row in found] == [None, 1, 2, 1]
    assert [row["offensive"] for row in found] == [False, False, True, False]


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
    assert "fucking" not in run.out


def test_channels_with_no_messages_add_no_rows(umbrage, save):
    save("all/a.json", json.dumps({"channel": {"topic": "talk about games"}, "messages": []}))
    save("all/b.json", "[]")
    folder = save("all/c.json", json.dumps({"messages": [{"content": RUDE}]})).parent
    assert [row["content"] for row in rows(umbrage("scan", folder))] == [RUDE]


def test_a_post_without_a_text_stays_with_its_replies(umbrage, save):
    path = save("a.jsonl", json_lines({"text": KIND}, {"id": 2, "replies": [{"text": RUDE}]}))
    assert [row["offensive"] for row in rows(umbrage("scan", path))] == [False, False, True]


def test_messages_without_a_text_are_not_lost_with_their_holder(umbrage, save):
    messages = [{"photo": "a.png"}, {"text": KIND, "replies": [{"replies": [{"text": RUDE}]}]}]
    found = rows(umbrage("scan", save("a.jsonl", json_lines({"messages": messages}))))
    assert [row.get("text") for row in found] == [None, KIND, None, RUDE]
    assert found[0]["photo"] == "a.png"


@pytest.mark.parametrize(
    "lists",
    [
        {"comments": [{"id": 1}], "reviews": [4, 5], "messages": ["a"], "answers": []},
        {"reviews": [{"user": {"description": KIND}, "verdict": "keep"}]},
        {"children": [{"title": "Miss"}]},
        {"error_messages": [{"message": "timed out"}], "related_posts": [{"body": RUDE}]},
    ],
)
def test_lists_that_hold_no_replies_add_no_rows(umbrage, save, lists):
    records = [{"text": KIND} | lists, {"text": ""} | lists]
    found = rows(umbrage("scan", save("a.jsonl", json_lines(*records)), "--censor"))
    assert [{key: row[key] for key in records[0]} for row in found] == records
    assert not any(row["offensive"] for row in found)


def test_a_record_with_a_text_of_another_name_is_no_mere_holder(umbrage, save):
    path = save("a.jsonl", json_lines({"prompt": RUDE, "responses": [{"text": KIND}]}))
    assert [row["offensive"] for row in rows(umbrage("scan", path))] == [True, False]


def test_replies_in_a_page_of_their_own_are_judged_and_masked(umbrage, save):
    post = {"message": KIND, "comments": {"data": [{"message": RUDE}], "paging": {}}}
    run = umbrage("scan", save("a.jsonl", json_lines(post)), "--censor")
    assert [row["offensive"] for row in rows(run)] == [False, True] and "fucking" not in run.out


@pytest.mark.parametrize("cut", ["you are a fucking… https://t.co/a1", "RT @a_b: you are a fucki…"])
def test_the_start_of_a_tweet_that_was_cut_short_is_masked(umbrage, save, cut):
    tweet = {"text": cut, "retweeted_status": {"full_text": f"{RUDE} and you always have been"}}
    run = umbrage("scan", save("a.jsonl", json_lines(tweet)), "--censor")
    assert "fuck" not in run.out and run.out.count("you are a *") == 2


def test_replies_under_a_chosen_key_are_judged_and_masked(umbrage, save):
    path = save("a.jsonl", json_lines({"said": KIND, "replies": [{"said": RUDE}]}))
    run = umbrage("scan", path, "--column", "said", "--censor")
    assert [row["offensive"] for row in rows(run)] == [False, True] and "fucking" not in run.out


def test_pages_of_results_give_a_row_for_each_result(umbrage, save):
    page = {"data": [{"text": KIND}, {"text": RUDE}], "meta": {"next": "a"}}
    path = save("a.jsonl", json_lines(page, page))
    assert [row["offensive"] for row in rows(umbrage("scan", path))] == [False, True] * 2


def test_an_exports_list_of_channels_is_left_out(umbrage, save):
    save("all/channels.json", json.dumps([{"topic": KIND, "purpose": KIND}]))
    assert "Which column" in umbrage("scan", "all").err
    save("all/general/monday.json", json.dumps([{"text": RUDE}]))
    run = umbrage("scan", "all")
    assert len(rows(run)) == 1 and "Left out" in run.err and "channels.json" in run.err


@pytest.mark.parametrize(
    "start", ["31/01/2024, 09:30 - Dick: ", "[1/31/24, 9:30:00\u202fAM] Dick: "]
)
def test_a_whatsapp_senders_name_is_not_judged(umbrage, save, start):
    found = rows(umbrage("scan", save("chat.txt", f"{start}ok\n{start}note: hi\n{RUDE}\n")))
    assert [(row["sender"], row["text"], row["offensive"]) for row in found] == [
        ("Dick", "ok", False),
        ("Dick", "note: hi", False),
        (None, RUDE, True),
    ]


@pytest.mark.parametrize(
    ("name", "line", "is_chat"),
    [
        ("a.txt", "2024-01-31 09:30 - you idiot: stop", False),
        ("a.txt", "[2024-01-31 09:30:00] you idiot: stop", False),
        ("a.txt", "31/01/2024 09:30:00 - INFO - you idiot: stop", False),
        ("a.txt", "31/01/2024 09:30 - notes of the meeting", False),
        ("a.log", "[31/01/2024 09:30:00] you idiot: stop", False),
        ("WhatsApp-chatt med Ann.txt", "2024-01-31 09:30 - Ann: stop", True),
    ],
)
def test_a_log_is_not_taken_for_a_chat(umbrage, save, name, line, is_chat):
    assert rows(umbrage("scan", save(name, line)))[0]["text"] == ("stop" if is_chat else line)


KEYS = ["text", "body", "title", "full_text", "extended_tweet", "replies", "data", "a.b", "", "*"]
LEAVES = st.sampled_from([None, 1, True, "", KIND, RUDE, f"<b>{RUDE}</b>", "[1]", "\ud83d"])
VALUES = st.recursive(
    LEAVES, lambda inner: st.lists(inner) | st.dictionaries(st.sampled_from(KEYS), inner)
)


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=40)
@given(st.lists(st.dictionaries(st.sampled_from(KEYS), VALUES, min_size=1), max_size=4))
def test_no_shape_of_record_is_lost_or_crashes_a_scan(umbrage, save, records):
    path = save("a.jsonl", json_lines({"text": KIND}, *records))
    run = umbrage("scan", path, "--model", "fast", "--spans", "--censor")
    if run.status:
        assert "Which column" in run.err
    else:
        assert sum("reply_depth" not in row for row in rows(run)) == 1 + len(records)


def json_lines(*records):
    return "".join(json.dumps(record) + "\n" for record in records)


@pytest.mark.parametrize(
    "record",
    [
        {"message": RUDE},
        {"title": RUDE, "selftext": KIND},
        {"body": "", "embeds": [{"title": KIND, "description": RUDE}]},
        {"subtype": "message_changed", "message": {"body": RUDE}},
        {"id": "a1", "what_they_said": RUDE},
    ],
)
@pytest.mark.parametrize("options", [[], ["--column", "body"]])
def test_a_text_under_another_key_is_judged_and_masked(umbrage, save, record, options):
    path = save("a.jsonl", json_lines({"body": KIND}, {"body": KIND}, record))
    run = umbrage("scan", path, "--censor", *options)
    assert [row["offensive"] for row in rows(run)] == [False, False, True]
    assert "fucking" not in run.out and run.out.count(KIND) - 2 == json.dumps(record).count(KIND)
    assert "another field in 1 row" in run.err


@pytest.mark.parametrize(
    "record",
    [
        {"body": None, "title": RUDE},
        {"body": "", "referenced_message": {"body": RUDE}},
        {"author": {"description": RUDE}, "display_name": RUDE},
        {"body": "", "reply": {"text": RUDE}},
        {"body": "", "error": {"message": RUDE}},
        {"removal_reason": RUDE, "town": "Shit Creek", "outcome": "deleted", "comments": "4"},
    ],
)
def test_what_stands_around_a_missing_text_is_not_taken_for_it(umbrage, save, record):
    usual = {"body": KIND, "title": RUDE, "reply": {"text": "a pleasure"}}
    run = umbrage("scan", save("a.jsonl", json_lines(usual, record)))
    assert [row["offensive"] for row in rows(run)] == [False, False]
    assert "1 row with no text" in run.err


@pytest.mark.parametrize("source", ["a.jsonl", "a.parquet", "a.csv"])
def test_a_tweet_that_was_cut_short_is_judged_in_full(umbrage, save, source):
    cut, whole = {"text": f"{KIND}…"}, {"full_text": f"{KIND} but {RUDE}"}
    tweets = [
        cut | {"extended_tweet": whole},
        cut | whole,
        cut | {"retweeted_status": cut | {"extended_tweet": whole}},
        {"text": KIND, "quoted_status": {"text": RUDE}},
        {"text": RUDE},
    ]
    save("a.jsonl", json_lines(*tweets))
    pl.DataFrame(tweets).write_parquet("a.parquet")
    pl.json_normalize(tweets).write_csv("a.csv")
    umbrage("scan", source, "--censor", "-o", "out.jsonl")
    scanned = Path("out.jsonl").read_text(encoding="utf-8")
    assert [json.loads(row)["offensive"] for row in scanned.splitlines()] == [1, 1, 1, 0, 1]
    assert scanned.count("fucking") == 1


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
