import gzip
import json

import pytest

from umbrage.tables import read_table


def answer(process, line):
    process.stdin.write(line)
    process.stdin.flush()
    return process.stdout.readline()


def test_each_line_is_answered_before_the_next_arrives(start):
    process = start("-")
    for line, text in ((b"hello\n", "hello"), (b"caf\xe9 time\r\n", "café time")):
        assert json.loads(answer(process, line))["text"] == text
    out, err = process.communicate(b"no line end")
    assert json.loads(out)["text"] == "no line end"
    assert process.returncode == 0 and b"Scanned 3 rows" in err


def test_a_table_is_answered_row_by_row(start):
    process = start("-", "--format", "csv")
    assert answer(process, b'id,text\n1,hi\n2,"open, and\n').startswith(b"id,text,offensive")
    assert process.stdout.readline().startswith(b"1,hi,false")
    assert answer(process, b'closed"\n') == b'2,"open, and\n'


def test_a_pipe_can_be_scanned_into_a_file(start):
    start("-", "--format", "json", "-o", "out.csv").communicate(gzip.compress(b'[{"text": "hi"}]'))
    assert read_table("out.csv").row(0)[:2] == ("hi", "false")


def test_a_closed_pipe_ends_the_scan_quietly(start):
    process = start("-")
    answer(process, b"hello\n")
    process.stdout.close()
    process.stdin.write(b"anyone there?\n")
    process.stdin.flush()
    assert process.wait() == 0
    assert process.stderr.read().splitlines() == [b"Reading the column 'text' of standard input."]


@pytest.mark.parametrize("format", ["lines", "csv"])
def test_an_empty_pipe_is_no_error(start, format):
    process = start("-", "--format", format)
    assert b"Scanned 0 rows" in process.communicate(b"")[1] and process.returncode == 0
