import csv
import datetime as dt
import io
import json
import sys
from pathlib import Path

import openpyxl
import polars as pl
import pytest

from umbrage.detector import Detector
from umbrage.results import MAX_TEXT_LENGTH, VERDICT_COLUMNS
from umbrage.tables import read_table
from umbrage.tables.formats import WRITTEN

EXAMPLE = Path(__file__).parents[2] / "examples" / "comments.csv"
RUDE = "you are a fucking idiot"
KIND = "thanks for the help"


def csv_rows(text):
    return list(csv.reader(io.StringIO(text, newline="")))


def json_rows(text):
    return [json.loads(line) for line in text.splitlines()]


@pytest.mark.parametrize("ending", WRITTEN)
def test_the_example_comes_back_with_the_detectors_verdicts(umbrage, ending):
    run = umbrage("scan", EXAMPLE, "-o", f"out.{ending}")
    before, after = read_table(EXAMPLE), read_table(f"out.{ending}")
    assert (run.status, run.out) == (0, "")
    assert "'comment'" in run.err and "Scanned 12 rows" in run.err and "ok 12" in run.err
    assert after.columns == [*before.columns, *VERDICT_COLUMNS]
    assert after[before.columns].equals(before)
    expected = Detector().score(before["comment"])["score"].to_list()
    assert after["score"].cast(pl.Float64).to_list() == pytest.approx(expected, abs=1e-4)
    assert [path.name for path in Path().iterdir()] == [f"out.{ending}"]


def test_the_header_is_kept_and_ours_takes_a_prefix(umbrage, save):
    run = umbrage("scan", save("a.csv", f",text,n,n,Score,umbrage_status\n0,{KIND},1,2,3,4\n"))
    header, row = csv_rows(run.out)
    assert header[:7] == [
        "",
        "text",
        "n",
        "n",
        "Score",
        "umbrage_status",
        "umbrage_umbrage_offensive",
    ]
    assert row[:7] == ["0", KIND, "1", "2", "3", "4", "false"]


def test_json_records_come_back_as_they_were(umbrage, save):
    lines = [
        '{"id": 1e400, "text": "a \\ud83d", "": 0}',
        '{"id": "7", "x": {"n": 18446744073709551617}}',
    ]
    run = umbrage("scan", save("a.jsonl", "\n".join(lines)))
    for before, after in zip(lines, run.out.splitlines(), strict=True):
        assert after.startswith(before[:-1] + ',"offensive":false')


def test_typed_cells_keep_their_types(umbrage, save):
    save("a.json", json.dumps([{"id": 2**60, "ok": True, "code": "007", "text": KIND}]))
    umbrage("scan", "a.json", "-o", "json.parquet")
    assert pl.read_parquet("json.parquet").row(0)[:3] == (2**60, True, "007")
    book = openpyxl.Workbook()
    row = (KIND, 5, 0.1, dt.datetime(2024, 1, 31, 9, 30, 1, 500000), dt.time(9, 30), "007")
    book.active.append(["text", *"abcde"])
    book.active.append(row)
    book.save("a.xlsx")
    umbrage("scan", "a.xlsx", "-o", "out.xlsx")
    assert list(openpyxl.load_workbook("out.xlsx").active.values)[1][:6] == row


def test_the_summary_counts_statuses_and_formulas(umbrage, save):
    long = "a " * (MAX_TEXT_LENGTH // 2 + 1)
    run = umbrage("scan", save("a.csv", f"n,text\n-1,=1+1\n=A1,{long}\n3,{RUDE}\n"), "-o", "o.csv")
    out = read_table("o.csv")
    assert out["n"].to_list() == ["-1", "'=A1", "3"]
    assert out.select("offensive", "score", "status").row(1) == ("", "", "too_long")
    assert "ok 2, too_long 1" in run.err and "before 2 cells" in run.err


def test_a_text_that_spills_past_the_header_is_judged_whole(umbrage, save):
    save("a.csv", f"id,text\n1,well, {RUDE}\n2,{KIND}\n")
    _, first, second = csv_rows(umbrage("scan", "a.csv", "--censor").out)
    assert (first[3], len(first[1]), len(first[2])) == ("true", 4, len(RUDE) + 1)
    assert "fucking" not in first[2]
    assert second[:4] == ["2", KIND, "", "false"]


def test_spans_and_masks_point_into_the_html(umbrage, save):
    text = "<p>&quot;well&quot; you are a f<b>uck</b>ing idiot</p>"
    save("a.json", json.dumps({"items": [{"n": 1, "a": {"text": t}} for t in (text, KIND)]}))
    rude, kind = json_rows(umbrage("scan", "a.json", "--spans", "--censor").out)
    masked = rude["a"]["text"]
    assert len(masked) == len(text) and masked.startswith("<p>") and "*<b>***</b>***" in masked
    assert all(masked[start] == masked[end - 1] == "*" for start, end in rude["spans"])
    assert (kind["a"], kind["spans"]) == ({"text": KIND}, [])


def test_a_nested_parquet_text_is_censored(umbrage):
    pl.DataFrame({"a": [{"text": RUDE, "n": 1}, {"text": KIND, "n": 2}, None]}).write_parquet(
        "a.parquet"
    )
    umbrage("scan", "a.parquet", "--censor", "-o", "out.parquet")
    rude, *others = pl.read_parquet("out.parquet")["a"]
    assert "fucking" not in rude["text"] and others == [{"text": KIND, "n": 2}, None]


def test_options_reach_the_detector(umbrage, save):
    run = umbrage("scan", save("a.txt", KIND), "--threshold", "0", "--all-scores")
    (row,) = json_rows(run.out)
    assert row["offensive"] and "score_targeted" in row


def test_a_policy_decides_and_is_counted(umbrage, save):
    policy = save("rules.toml", 'block = ["help"]')
    run = umbrage("scan", save("a.txt", KIND), "--policy", policy, "--censor")
    (row,) = json_rows(run.out)
    assert (row["text"], row["status"]) == ("thanks for the ****", "rule")
    assert "rule 1" in run.err


@pytest.mark.parametrize("ending", WRITTEN)
def test_a_header_alone_gives_a_header_alone(umbrage, save, ending):
    run = umbrage("scan", save("a.csv", "id,text\n"), "-o", f"out.{ending}")
    assert run.status == 0 and "Scanned 0 rows" in run.err and Path(f"out.{ending}").exists()


def test_a_terminal_gets_the_worst_rows_and_no_escape_codes(umbrage, save, monkeypatch):
    monkeypatch.setattr(type(sys.stdout), "isatty", lambda _: True, raising=False)
    run = umbrage("scan", save("a.txt", f"{KIND}\n{RUDE} \x1b]0;x\x07 [/b]\n"))
    assert RUDE in run.out and "[/b]" in run.out
    assert KIND not in run.out and "\x1b]" not in run.out


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["a.csv", "-o", "a.csv", "--force"], "would replace an input"),
        ([".", "-o", "a.csv", "--force"], "would replace an input"),
        (["a.csv", "-o", "b.csv"], "--force"),
        (["a.csv", "-o", "c.doc"], "must end in"),
        (["a.csv", "-o", "no/c.csv"], "no folder"),
        (["a.csv", "--column", "nope"], "'id', 'text'"),
        (["nope.csv"], "no file"),
        (["a.csv", "b.csv", "--format", "jsonl", "-o", "c.csv"], "not valid JSON"),
    ],
)
def test_a_refusal_names_the_cause_and_changes_nothing(umbrage, save, arguments, message):
    files = {save(name, f"id,text\n1,{KIND}\n") for name in ("a.csv", "b.csv")}
    run = umbrage("scan", *arguments)
    assert (run.status, run.out) == (1, "") and message in run.err
    assert set(Path.cwd().iterdir()) == files
    assert {file.read_text(encoding="utf-8") for file in files} == {f"id,text\n1,{KIND}\n"}


@pytest.mark.parametrize("inputs", ["in", "in/**/*"])
def test_a_folder_is_scanned_without_its_own_output(umbrage, save, inputs):
    save("in/a.csv", f"id,text\n007,{KIND}\n")
    save("in/b/c.jsonl", json.dumps({"id": 8, "body": RUDE}))
    for name in ("in/.hidden.csv", "in/photo.png"):
        save(name, "text\nnot this\n")
    save("in/empty.csv", "")
    for _ in range(2):
        assert umbrage("scan", inputs, "-o", "in/out.csv", "--force").status == 0
        assert read_table("in/out.csv")[:, :5].rows() == [
            ("007", KIND, "", str(Path("in/a.csv")), "false"),
            ("8", "", RUDE, str(Path("in/b/c.jsonl")), "true"),
        ]
